//! Checks a container as Microsoft's `dxv` does, and also its digest, its `HASH` and what would fail only on a GPU.
//!
//! ```
//! use dxschema_runtime::shader_flags::FeatureFlags;
//! use dxschema_validate::{self as validate, Options};
//!
//! # let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/dxc/flags/doubles_divide.dxil"))?;
//! let mut options = Options::default();
//! assert!(validate::check(&bytes, &options).is_empty());
//!
//! options.denied_features = FeatureFlags::DOUBLES;
//! assert_eq!(validate::check(&bytes, &options)[0].rule, "feature-denied");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
#[rustfmt::skip]
pub mod generated;
mod agreement;
mod code;
mod constants_read;
mod debug;
mod dxil;
mod features;
mod fxc;
pub mod link;
mod module;
mod parts;
mod policy;
mod report;
mod roots;
mod structure;

use std::cell::OnceCell;

use dxschema_reflect::analysed::Analysed;
use dxschema_runtime::container::PartType;
use dxschema_runtime::{Container, Finding, Tag};
pub use features::{features_named, find_features};
pub use policy::{Options, rule_named, rules};
#[doc(hidden)]
pub use structure::is_debug_only;

use self::report::Report;
use self::structure::Content;
use crate::generated::validation as rules;
pub use crate::generated::validation::FILE_UNREADABLE;
use dxschema_reflect::reflect::{self, Reflection};

/// All that is wrong with a container or a PDB. It is valid if no finding [is an error](Finding::is_error).
pub fn check(file: &[u8], options: &Options) -> Vec<Finding> {
    options.apply(findings(file, options))
}

/// Like [`check`], for a container whose `DXIL` part has been read and analysed already.
#[doc(hidden)]
pub fn check_analysed(container: Container<'_>, analysed: &Analysed<'_>, options: &Options) -> Vec<Finding> {
    options.apply(Checker { analysed: Some(analysed), ..Checker::new(container, options) }.run())
}

fn findings(file: &[u8], options: &Options) -> Vec<Finding> {
    if dxschema_fxc::is_effect(file) {
        return fxc::effect(file, options);
    }
    let malformed = |message: String| vec![rules::CONTAINER_MALFORMED.finding(message)];
    let unwrapped = match dxschema_runtime::pdb::container(file) {
        Ok(unwrapped) => unwrapped,
        Err(error) => return malformed(error.to_string()),
    };
    match Container::parse(unwrapped.as_deref().unwrap_or(file)) {
        Ok(container) => Checker::new(container, options).run(),
        Err(error) => malformed(error.to_string()),
    }
}

/// One container and what has been found so far. Each file of this module adds the methods for its subject.
struct Checker<'a> {
    container: Container<'a>,
    options: &'a Options,
    findings: Vec<Finding>,
    /// The parts that later checks need not report again.
    unreadable: Vec<Tag>,
    reflection: OnceCell<Result<Reflection, reflect::Error>>,
    /// The module of the `DXIL` part, if the caller has it.
    analysed: Option<&'a Analysed<'a>>,
}

impl<'a> Checker<'a> {
    fn new(container: Container<'a>, options: &'a Options) -> Self {
        let (findings, unreadable, reflection, analysed) = Default::default();
        Self { container, options, findings, unreadable, reflection, analysed }
    }

    fn run(mut self) -> Vec<Finding> {
        let content = Content::of(&self.container);
        self.structure(content);
        self.digest(content);
        self.parts(content);
        let embedded = self.root_signatures(content);
        match content {
            Content::Dxil => self.dxil(embedded.as_ref()),
            Content::Fxc => self.fxc(embedded.as_ref()),
            _ => {}
        }
        self.debug_parts(content);
        self.findings
    }

    fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// What `reflect` makes of the container. Beside a DXIL program only `STAT` adds anything: names and annotations.
    fn reflection(&self) -> &Result<Reflection, reflect::Error> {
        let read = if self.has(PartType::DXIL) { reflect::of_module } else { Reflection::of };
        self.reflection.get_or_init(|| read(&self.container))
    }

    fn has(&self, tag: PartType) -> bool {
        self.container.part(tag).is_some()
    }
}
