//! `dxschema validate`.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, bail};
use dxschema_runtime::Version;
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_shader::Shader;
use dxschema_shader::validate::{self, FILE_UNREADABLE};
use serde_json::json;

use crate::findings::{Format, Report, Style};
use crate::folders::{self, Candidate};
use crate::pdbs::Pdbs;
use crate::policy::{Leniency, NamedRoot};
use crate::text::counted;
use crate::{Answer, CannotRun, files};

/// Check shaders, libraries and root signatures, without a GPU
///
/// Refuses what Microsoft's dxv refuses, checks the digest and HASH, and warns of what would fail only on a GPU.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema validate build/shaders
  dxschema validate lit_vs.dxil lit_ps.dxil --root-signature lit_root.hlsl
  dxschema validate build/shaders --deny-feature doubles --deny-feature int64 --json
  dxschema validate build/shaders --max-shader-model 6.5 --deny-warnings --allow root-too-large")]
pub struct Args {
    /// Containers, PDBs, folders to search for containers, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Check this many files at a time [default: one per processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    pdbs: Pdbs,
    #[command(flatten)]
    demands: Demands,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What is demanded")]
struct Demands {
    /// Fail a shader that needs this feature, such as `doubles` or `wave-ops`; repeat it, or use commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = validate::find_features)]
    deny_feature: Vec<FeatureFlags>,
    /// Accept a container whose digest is absent or a bypass marker
    #[arg(long)]
    allow_unsigned: bool,
    /// Fail a shader that is compiled for a later shader model than this, such as `6.5`
    #[arg(long, value_name = "MODEL")]
    max_shader_model: Option<Version>,
    #[command(flatten)]
    leniency: Leniency,
    #[command(flatten)]
    root: NamedRoot,
}

impl Demands {
    fn options(&self) -> Result<validate::Options> {
        let mut options = self.leniency.options();
        (options.allow_unsigned, options.max_shader_model) = (self.allow_unsigned, self.max_shader_model);
        options.denied_features = self.deny_feature.iter().fold(FeatureFlags::empty(), |all, &flag| all | flag);
        options.root_signature = self.root.read()?;
        Ok(options)
    }
}

pub fn run(args: &Args) -> Result<Answer> {
    let (options, style) = (args.demands.options()?, &args.style);
    let (mut batch, mut report, mut unreadable) = (style.batch(), Report::new(style), 0);
    // It gives `None` for a file in a folder that is no container.
    let check = |candidate: &Candidate| {
        Some((
            candidate.path.clone(),
            candidate.read().transpose()?.map(|bytes| {
                let mut found = findings_of(&bytes, &options);
                args.pdbs.locate(&candidate.path, &mut found, || Some(bytes));
                found
            }),
        ))
    };
    batch.run(&folders::candidates(&args.paths), args.jobs, check, |(path, found), text| {
        let mut said = String::new();
        let failure =
            found.as_ref().err().and_then(|error| error.downcast_ref()).map(|CannotRun(reason)| crate::fail(reason));
        let found = found.unwrap_or_else(|error| vec![FILE_UNREADABLE.finding(error.to_string())]);
        report.add(&files::label(&path), json!({ "file": path.to_string_lossy() }), found, &mut said);
        unreadable += usize::from(failure.is_some());
        // People have just read that on standard error.
        if failure.is_none() || style.format() != Format::Plain {
            text.push_str(&said);
        }
    })?;
    if report.checked == 0 {
        bail!(CannotRun("there is no container to check in the folders given".to_owned()));
    }
    report.finish(style, batch, &[("file", report.failed, report.checked)])?;
    if unreadable > 0 {
        bail!(CannotRun(format!("{} could not be read", counted(unreadable, "file"))));
    }
    Ok((report.failed == 0).into())
}

/// A file that holds no shader has one finding, which says what it is instead.
fn findings_of(file: &[u8], options: &validate::Options) -> Vec<dxschema_runtime::Finding> {
    Shader::parse(file).map(|shader| shader.validate_with(options)).unwrap_or_else(|error| {
        let mut found = validate::check(file, options);
        found.iter_mut().for_each(|malformed| malformed.message = error.to_string());
        found
    })
}
