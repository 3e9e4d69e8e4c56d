//! Signatures from HLSL structs, packed by [`dxschema_layout::varyings`].
//!
//! ```
//! use dxschema_layout::varyings::Options;
//! use dxschema_runtime::semantics::SignaturePoint;
//! use dxschema_hlsl as hlsl;
//! use dxschema_reflect::signature;
//!
//! let mut sources = hlsl::Sources::from("struct Io { float3 normal : NORMAL; float fog : FOG; };");
//! let file = hlsl::read_sources(&mut sources, &hlsl::Options::default())?;
//! let io = file.structure("Io").expect("it is declared")?;
//! let fog = &signature::pack(&io, Options::new(SignaturePoint::VS_OUT))?[1];
//! assert_eq!((fog.element.start_row, fog.element.start_column), (Some(0), Some(3)));
//! # Ok::<(), hlsl::Error>(())
//! ```

mod declared;

pub use declared::{Declared, pack};
