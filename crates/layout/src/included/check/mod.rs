//! Compares Rust types with what `include_shader!` found in a shader. None of it is meant to be called by hand.
//!
//! The macro cannot see a type's fields, and a derive cannot see the shader. So the macro stores a comparison's result
//! in a [`Verdict`], and the derive implements a trait that raises any verdict at the field that it blames.

mod buffer;
mod signature;

pub use buffer::{Content, ShaderBuffer, ShaderMember};
pub use signature::{Row, ShaderSignature, Side};

use dxschema_runtime::message::Message;

/// The first difference between a Rust type and a shader, if there is one.
#[derive(Clone, Copy, Debug)]
pub struct Outcome(Option<(Option<usize>, Message)>);

impl Outcome {
    const MATCH: Self = Self(None);

    const fn mismatch(field: Option<usize>, message: Message) -> Self {
        Self(Some((field, message)))
    }

    /// What is wrong with the field at this position or, for `None`, with the type as a whole.
    pub const fn fault(&self, field: Option<usize>) -> Option<&str> {
        match (&self.0, field) {
            (Some((None, message)), None) => Some(message.as_str()),
            (Some((Some(blamed), message)), Some(field)) if *blamed == field => Some(message.as_str()),
            _ => None,
        }
    }
}

/// Carries an [`Outcome`] as a type.
pub trait Verdict {
    /// The result of the comparison.
    const OUTCOME: &'static Outcome;
}

/// Implemented by `#[derive(ConstantBuffer)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` must derive `ConstantBuffer` to be compared with a shader")]
pub trait BufferFields<V: Verdict> {
    /// Panics at the field that `V` blames.
    const MATCH: ();
}

/// Implemented by `#[derive(Structured)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` must derive `Structured` to be compared with a structured buffer")]
pub trait ElementFields<V: Verdict> {
    /// Panics at the field that `V` blames.
    const MATCH: ();
}

/// Implemented by `#[derive(Signature)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` must derive `Signature`, with a `point`, to be compared with a shader"
)]
pub trait SignatureFields<V: Verdict> {
    /// Panics at the field that `V` blames.
    const MATCH: ();
}

/// Appends the middle of "is X in Rust, but Y in the shader".
const fn but(message: Message) -> Message {
    message.text(" in Rust, but ")
}
