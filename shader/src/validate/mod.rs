//! Checks a container as Microsoft's `dxv` does, short of its instructions, and checks its digest and `HASH` too.
//!
//! ```
//! use dxschema::shader_flags::FeatureFlags;
//! use dxschema_shader::validate::{self, Options};
//!
//! # let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/dxc/flags/doubles_divide.dxil"))?;
//! let mut options = Options::default();
//! assert!(validate::check(&bytes, &options).is_empty());
//!
//! options.denied_features = FeatureFlags::DOUBLES;
//! assert_eq!(validate::check(&bytes, &options)[0].rule, "feature-denied");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod agreement;
mod dxil;
mod features;
mod fxc;
mod parts;
mod roots;
mod structure;

use dxschema::container::PartType;
use dxschema::root_signature::RootSignature;
use dxschema::shader_flags::FeatureFlags;
use dxschema::{Container, Finding, Tag};
pub use features::features_named;

use self::structure::Content;
use crate::generated::validation as rules;
pub use crate::generated::validation::FILE_UNREADABLE;

/// What is demanded of a container besides being valid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether the digest may be absent or a bypass marker. A wrong digest is an error in any case.
    pub allow_unsigned: bool,
    /// A root signature that must cover the shader's bindings. An embedded one is checked as well.
    pub root_signature: Option<RootSignature>,
    /// The features that the shader must not need.
    pub denied_features: FeatureFlags,
}

/// All that is wrong with a container or a PDB. It is valid if no finding [is an error](Finding::is_error).
pub fn check(file: &[u8], options: &Options) -> Vec<Finding> {
    let malformed = |message: String| vec![rules::CONTAINER_MALFORMED.finding(message)];
    let unwrapped = match dxschema::pdb::container(file) {
        Ok(unwrapped) => unwrapped,
        Err(error) => return malformed(error.to_string()),
    };
    let container = match Container::parse(unwrapped.as_deref().unwrap_or(file)) {
        Ok(container) => container,
        Err(error) => return malformed(error.to_string()),
    };
    let mut checker = Checker { container, options, findings: Vec::new(), unreadable: Vec::new() };
    let content = Content::of(&container);
    checker.structure(content);
    checker.digest(content);
    checker.parts(content);
    let embedded = checker.root_signatures();
    match content {
        Content::Dxil => checker.dxil(embedded.as_ref()),
        Content::Fxc => checker.fxc(embedded.as_ref()),
        _ => {}
    }
    checker.findings
}

/// One container and what has been found so far. Each file of this module adds the methods for its subject.
struct Checker<'a> {
    container: Container<'a>,
    options: &'a Options,
    findings: Vec<Finding>,
    /// The parts that later checks need not report again.
    unreadable: Vec<Tag>,
}

impl Checker<'_> {
    fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    fn has(&self, tag: PartType) -> bool {
        self.container.part(tag).is_some()
    }
}
