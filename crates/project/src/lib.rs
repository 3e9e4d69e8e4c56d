//! Reads `dxschema.toml`, and checks every shader and pipeline that it declares.
//!
//! ```
//! use dxschema_project::Project;
//!
//! # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/renderer/dxschema.toml");
//! let report = Project::open(path)?.check();
//! assert!(report.is_ok(), "{report:#?}");
//! # Ok::<(), dxschema_project::Error>(())
//! ```

mod check;
mod error;
mod file;
#[doc(hidden)]
pub mod folders;
mod input;
mod project;
mod read;

pub use check::{Checked, Report};
pub use error::{Error, Mistake};
pub use project::{BindingsSettings, Language, Pipeline, Project, RootSignatureFile};
