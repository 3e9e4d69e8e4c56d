//! The DXContainer, its parts and its digest, and what generated code calls. It knows nothing of HLSL.
//!
//! Depend on the crate `dxschema`, which has all of this under the same names, and the introduction.

#![no_std]

extern crate alloc;

mod coding;
mod container_file;
mod conveniences;
mod digest;
mod error;
mod finding;
#[rustfmt::skip]
mod generated;
#[doc(hidden)]
pub mod message {
    pub use dxschema_packed::message::Message;

    pub use crate::coding::same_case as same_text;
}
mod name;
pub mod operand;
pub mod part;
pub mod pdb;
mod semantic_kinds;
#[doc(hidden)]
pub mod support;
mod tag;
mod version;
pub mod visit;

pub use container_file::{Container, ContainerBuf, PartBuf, RawPart};
pub use digest::{DigestKind, md5};
pub use dxschema_packed::{self as packed, Packed};
pub use error::{Error, ErrorKind, Result};
pub use finding::{Finding, Place, Rule, Severity};
pub use generated::*;
pub use name::{Name, NameRef};
pub use part::{Part, Record};
pub use semantic_kinds::StageUse;
pub use tag::Tag;
pub use version::Version;
