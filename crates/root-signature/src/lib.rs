//! Root signatures: as HLSL text, [derived](derive()) from shaders, and the checks that span their records or involve a shader.
//!
//! ```
//! use dxschema_runtime::{program::ShaderKind, resources::ResourceType};
//! use dxschema_root_signature::{self as root_signature, Binding, Options};
//!
//! let root = root_signature::parse("CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 2))", &Options::default())?;
//! assert_eq!(root_signature::parse(&root_signature::to_text(&root), &Options::default())?, root);
//!
//! let albedo = Binding::new(ResourceType::SRV_TYPED, 0, 2, 2).named("albedo");
//! let findings = root_signature::check_bindings(&root, ShaderKind::PIXEL, &[albedo]);
//! assert!(findings[0].message.starts_with("`albedo` (t2, space 0) is not in the root signature"));
//! # Ok::<(), dxschema_hlsl::Error>(())
//! ```

#[doc(hidden)]
#[rustfmt::skip]
pub mod generated;
mod bindings;
mod check;
mod cursor;
mod derive;
mod direct3d;
mod embedded;
mod entries;
mod fields;
mod held;
mod library;
mod needs;
mod parse;
mod print;
mod shader;
mod slots;
mod source;
mod values;

pub use bindings::{Binding, check_bindings};
pub use check::{check, check_whole};
pub use derive::{DeriveOptions, Placement, derive, derive_with};
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::RootSignatureVersion;
pub use embedded::check_embedded;
#[doc(hidden)]
pub use generated::root_signature_rules::ROOT_CONSTANTS_INDEXED;
pub use held::held_by;
pub use print::to_text;
pub use shader::{check_own, check_shader};
pub use slots::{Slot, slots};
pub use source::{parse, parse_sources};

/// The pieces of [`check_shader`], for the validator, which knows more than reflection does. They change without notice.
#[doc(hidden)]
pub mod pieces {
    pub use crate::bindings::Reading;
    pub use crate::check::about;
    pub use crate::embedded::{as_embedded, check_embeddable};
    pub use crate::needs::Needs;
    pub use crate::shader::{check_fit, check_libraries};
}

use dxschema_hlsl::{self as hlsl, Error};

type Result<T> = std::result::Result<T, Error>;

/// How text is read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The version to make. Without it, a comment at the top such as `// rootsig_1_0` decides, or else it is 1.1.
    pub version: Option<RootSignatureVersion>,
    /// In HLSL source with several root signatures, the macro, subobject or entry point to take.
    pub name: Option<String>,
    /// The macros that HLSL source is read with.
    pub source: hlsl::Options,
}

/// A signed container that holds only the root signature, as `CreateRootSignature` takes it.
pub fn to_container(signature: &RootSignature) -> dxschema_runtime::Result<Vec<u8>> {
    let mut container = dxschema_runtime::ContainerBuf::new();
    container.set(signature)?;
    container.sign(dxschema_runtime::DigestKind::Retail)?;
    container.to_bytes()
}
