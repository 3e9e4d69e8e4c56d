//! Says what changed between two models or two containers, in sentences.
//!
//! A container states most things several times. So what two shaders bind, read and write is compared first, and the
//! parts' fields only where that leaves something unexplained.
//!
//! ```
//! use dxschema::Container;
//! use dxschema_text::diff::{self, Topic};
//!
//! # let read = |name: &str| std::fs::read(format!("{}/../../fixtures/dxc/pipelines/{name}", env!("CARGO_MANIFEST_DIR")));
//! let (old, new) = (read("link_ps_same.dxil")?, read("link_ps_wider.dxil")?);
//! let report = diff::containers(&Container::parse(&old)?, &Container::parse(&new)?, &diff::Options::default());
//! # #[cfg(feature = "shader")] {
//! let first = &report.changes[0];
//! assert_eq!(first.message, "input `NORMAL`: type changed from `float3` to `float4`");
//! assert_eq!(first.topic, Topic::Signatures);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "shader")]
mod code;
#[cfg(feature = "shader")]
mod costs;
mod embedded;
mod fields;
#[cfg(feature = "shader")]
mod items;
#[cfg(feature = "shader")]
mod meaning;
mod pairing;
mod parts;
mod report;

use dxschema_runtime::Container;
use dxschema_runtime::visit::Visit;
#[cfg(feature = "shader")]
use dxschema_shader::{Form, Shader};
pub use report::{Change, CostChange, LineChange, Report, Topic};

use crate::Schemas;

/// How [`containers`] compares.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether to list the fields that only repeat another change.
    pub all: bool,
    /// The parts that are compared by field. Any other is compared as bytes.
    pub schemas: Schemas,
}

/// A sentence for each difference between two models of one type. Where a part keeps its contents is no difference.
pub fn fields(old: &dyn Visit, new: &dyn Visit) -> Vec<String> {
    let mut changes = Vec::new();
    fields::changes("", old, new, &mut changes);
    changes
}

/// What changed between two containers, by meaning.
pub fn containers(old: &Container<'_>, new: &Container<'_>, options: &Options) -> Report {
    let mut report = outermost(old, new, options);
    embedded::compare(&embedded::in_parts(old), &embedded::in_parts(new), options, &mut report);
    report
}

/// What changed between two shaders, libraries or effects. Those that were given their PDBs have source lines.
#[cfg(feature = "shader")]
pub fn shaders(old: &Shader, new: &Shader, options: &Options) -> dxschema_runtime::Result<Report> {
    let both = [old.clone(), new.clone()];
    if both.iter().all(|shader| shader.form() == Form::Effect) {
        let mut report = effects(old.bytes(), new.bytes(), options);
        costs::compare(&both, &mut report);
        return Ok(report);
    }
    let (old, new) = (old.container()?, new.container()?);
    let mut report = outermost_with(&old, &new, options, |report| programs(&both, report));
    embedded::compare(&embedded::in_parts(&old), &embedded::in_parts(&new), options, &mut report);
    Ok(report)
}

/// What changed between two files that hold containers without being one, as FXC's `fx_5_0` effects do.
pub fn effects(old: &[u8], new: &[u8], options: &Options) -> Report {
    let mut report = Report::default();
    report.is_identical = old == new;
    if !report.is_identical {
        report.add(Topic::Parts, [format!("the effect {}", fields::run(old, new))]);
        embedded::compare(
            &Vec::from_iter(embedded::within(old)),
            &Vec::from_iter(embedded::within(new)),
            options,
            &mut report,
        );
    }
    report
}

/// Containers inside the two are only bytes here.
fn outermost(old: &Container<'_>, new: &Container<'_>, options: &Options) -> Report {
    outermost_with(old, new, options, |_report| {
        #[cfg(feature = "shader")]
        if let (Ok(old), Ok(new)) = (Shader::parse(old.bytes()), Shader::parse(new.bytes())) {
            programs(&[old, new], _report);
        }
    })
}

fn outermost_with(
    old: &Container<'_>,
    new: &Container<'_>,
    options: &Options,
    compare_programs: impl FnOnce(&mut Report),
) -> Report {
    let mut report = Report::default();
    report.is_identical = (old.bytes(), old.trailing_bytes()) == (new.bytes(), new.trailing_bytes());
    if report.is_identical {
        return report;
    }
    #[cfg(feature = "shader")]
    meaning::compare(old, new, &mut report);
    parts::compare(old, new, options, &mut report);
    compare_programs(&mut report);
    let (before, after) = (old.digest_kind(), new.digest_kind());
    if before != after {
        let which = if report.is_same() { "only the digest changed, from" } else { "the digest changed from" };
        report.add(Topic::Digest, [format!("{which} {before} to {after}")]);
    }
    report
}

#[cfg(feature = "shader")]
fn programs(shaders: &[Shader; 2], report: &mut Report) {
    costs::compare(shaders, report);
    match code::compare(shaders) {
        Ok(changes) => report.add_instructions(changes),
        Err(reason) => report.warnings.push(format!("{reason}; instructions are not compared")),
    }
}
