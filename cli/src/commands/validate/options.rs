//! What the user demands of each shader.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_runtime::Version;
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_shader::validate;

use crate::commands::flags::features;
use crate::hlsl_file::{self, read_root_signature};

#[derive(clap::Args)]
#[command(next_help_heading = "What is demanded")]
pub struct Demands {
    /// Check bindings against this root signature: a container that has one, HLSL source, or its bare text
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
    /// In HLSL source with several root signatures, the macro, subobject or entry point to take
    #[arg(long, value_name = "NAME", requires = "root_signature")]
    root_signature_name: Option<String>,
    /// Fail a shader that needs this feature, such as `doubles` or `wave-ops`; repeat it, or use commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = features)]
    deny_feature: Vec<FeatureFlags>,
    /// Accept a container whose digest is absent or a bypass marker
    #[arg(long)]
    allow_unsigned: bool,
    /// Fail a shader that is compiled for a later shader model than this, such as `6.5`
    #[arg(long, value_name = "MODEL", value_parser = crate::containers::shader_model)]
    max_shader_model: Option<Version>,
    /// Do not report this rule, given by its id or by dxv's name for it; repeat it, or use commas
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule)]
    allow: Vec<String>,
    /// Make every warning an error, unless its rule is allowed
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    compiler: hlsl_file::Options,
}

impl Demands {
    pub fn options(&self) -> Result<validate::Options> {
        let mut options = validate::Options::default();
        options.allow_unsigned = self.allow_unsigned;
        options.max_shader_model = self.max_shader_model;
        options.allowed_rules.clone_from(&self.allow);
        options.deny_warnings = self.deny_warnings;
        options.denied_features = self.deny_feature.iter().fold(FeatureFlags::empty(), |all, &flag| all | flag);
        let read = |path| read_root_signature(path, self.root_signature_name.as_deref(), &self.compiler);
        options.root_signature = self.root_signature.as_deref().map(read).transpose()?;
        Ok(options)
    }
}

fn rule(name: &str) -> Result<String, String> {
    let known = || validate::rules().flat_map(|rule| [Some(rule.id), rule.dxv]).flatten();
    known().find(|known| known.eq_ignore_ascii_case(name)).map(str::to_owned).ok_or_else(|| {
        let hint = dxschema_diagnostic::did_you_mean(name, known());
        format!("no rule has this name; {}", hint.as_deref().unwrap_or("a finding shows its rule in square brackets"))
    })
}
