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
pub use report::{Change, Report, Topic};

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
    let mut report = Report::default();
    report.is_identical = (old.bytes(), old.trailing_bytes()) == (new.bytes(), new.trailing_bytes());
    if report.is_identical {
        return report;
    }
    #[cfg(feature = "shader")]
    meaning::compare(old, new, &mut report);
    parts::compare(old, new, options, &mut report);
    #[cfg(feature = "shader")]
    match code::compare(old, new) {
        Ok(changes) => report.add_instructions(changes),
        Err(reason) => report.warnings.push(format!("{reason}; instructions are not compared")),
    }
    let (before, after) = (old.digest_kind(), new.digest_kind());
    if before != after {
        let which = if report.is_same() { "only the digest changed, from" } else { "the digest changed from" };
        report.add(Topic::Digest, [format!("{which} {before} to {after}")]);
    }
    report
}
