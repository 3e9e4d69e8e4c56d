//! Semantics and signatures: the values that enter and leave a stage, and the registers that DXC gives them.
//!
//! Everything here is a `const fn`. Describe a struct as [`Member`]s and [`pack`] it, or derive
//! [`Signature`](trait@Signature), which does the same.
//!
//! ```
//! use dxschema::components::ComponentType;
//! use dxschema::semantics::SignaturePoint;
//! use dxschema::varyings::{Member, Options, Start, Type, pack};
//!
//! let float2 = Type::vector(ComponentType::F32, 2);
//! let members = [Member::new("uv", float2).semantic("TEXCOORD"), Member::new("lightmap", float2).semantic("TEXCOORD1")];
//! let packed = pack(&members, Options::new(SignaturePoint::VS_OUT)).unwrap();
//! assert_eq!(packed.elements()[1].start, Some(Start { row: 0, column: 2 }));
//! ```

/// `?`, which is not yet `const`.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

mod check;
mod declaration;
#[doc(hidden)]
pub mod derived;
mod element;
mod error;
mod flatten;
mod grid;
mod place;
mod semantics;
mod traits;

#[doc(hidden)]
pub use check::Checker;
pub use declaration::{Member, Type};
pub use dxschema_runtime::StageUse;
pub use element::{Attribute, Element, Packed, Start, Stream};
pub use error::{Error, Problem};
pub use semantics::Semantic;
pub use traits::{Signature, Varying, VertexInput};

use dxschema_runtime::Version;
use dxschema_runtime::semantics::SignaturePoint;
use dxschema_runtime::stages::TessellatorDomain;

/// The rows of a signature, which HLSL calls registers.
pub const ROWS: usize = 32;

/// The components in a row.
pub const COLUMNS: usize = 4;

/// No signature has more elements: one for each component, and the system values that take no register.
pub const MAX_ELEMENTS: usize = ROWS * COLUMNS + 16;

/// Where a signature stands, and the compiler options that change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Where values enter or leave.
    pub point: SignaturePoint,
    /// The shader model, which decides what system values exist.
    pub shader_model: Version,
    /// `-enable-16bit-types`. Native 16-bit values share no row with 32-bit ones, but minimum precision ones do.
    pub native_16bit: bool,
    /// `-pack-optimized`: use fewer rows, though a struct's prefix may then be packed unlike the whole.
    pub optimized: bool,
    /// What tessellation factors are for. Without it they must suit some domain.
    pub domain: Option<TessellatorDomain>,
}

impl Options {
    /// DXC's defaults, in shader model 6.6.
    pub const fn new(point: SignaturePoint) -> Self {
        Self { point, shader_model: Version::new(6, 6), native_16bit: false, optimized: false, domain: None }
    }
}

/// Flattens a struct into elements, places them as DXC does, and refuses what DXC or its validator would.
pub const fn pack<'a>(members: &[Member<'a>], options: Options) -> Result<Packed<'a>, Error<'a>> {
    let mut packed = Packed::EMPTY;
    attempt!(flatten::flatten(members, options, &mut packed));
    // A fault in an element itself explains more than the lack of room that it may cause.
    let mut at = 0;
    while at < packed.elements().len() {
        attempt!(check::declared(packed.elements(), at, options));
        at += 1;
    }
    attempt!(place::place(packed.elements_mut(), options));
    let (mut checker, mut at) = (Checker::new(options), 0);
    while at < packed.elements().len() {
        attempt!(checker.placement(packed.elements(), at));
        at += 1;
    }
    Ok(packed)
}
