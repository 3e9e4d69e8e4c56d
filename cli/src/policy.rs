//! The options that say what is demanded of shaders, and what is forgiven.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::validate;

use crate::hlsl_file::{self, read_root_signature};

/// Which findings count.
#[derive(clap::Args)]
pub struct Leniency {
    /// Do not report this rule, given by its id or by dxv's name for it; repeat it, or use commas
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = validate::rule_named)]
    allow: Vec<&'static str>,
    /// Make every warning an error, unless its rule is allowed
    #[arg(long)]
    deny_warnings: bool,
}

impl Leniency {
    /// The default policy, with this.
    pub fn options(&self) -> validate::Options {
        let mut options = validate::Options::default();
        self.add_to(&mut options);
        options
    }

    /// Adds this to a policy.
    pub fn add_to(&self, options: &mut validate::Options) {
        options.allowed_rules.extend(self.allow.iter().map(|&rule| rule.to_owned()));
        options.deny_warnings |= self.deny_warnings;
    }
}

/// A root signature that must serve the shaders.
#[derive(clap::Args)]
pub struct NamedRoot {
    /// Check against this root signature: a container or library that has one, HLSL source, or its bare text
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
    /// In a file with several root signatures, the macro, subobject or entry point to take
    #[arg(long, value_name = "NAME", requires = "root_signature")]
    root_signature_name: Option<String>,
    #[command(flatten)]
    compiler: hlsl_file::Options,
}

impl NamedRoot {
    /// Reads it, if one is named.
    pub fn read(&self) -> Result<Option<RootSignature>> {
        let read = |path| read_root_signature(path, self.root_signature_name.as_deref(), &self.compiler);
        self.root_signature.as_deref().map(read).transpose()
    }
}
