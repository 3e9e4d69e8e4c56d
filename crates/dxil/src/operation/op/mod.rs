//! A struct for each DXIL operation, with a field for each operand. One struct both reads a call and makes one.
//!
//! ```
//! use dxschema_dxil::operation::Call;
//! use dxschema_dxil::{Module, TypeId, op};
//!
//! let mut module = Module::default();
//! let load = module.call_operation(op::LoadInput::new(2, 0, 1).of(TypeId::FLOAT))?;
//!
//! let call = Call::of(&module, &load).ok_or("no operation")?;
//! let op::LoadInput { input_sig_id, gs_vertex_axis, .. } = call.view().ok_or("another operation")?;
//! assert_eq!(module.name(call.function), "dx.op.loadInput.f32");
//! assert_eq!(module.unsigned(input_sig_id), Some(2));
//! assert!(module.is_undef(gs_vertex_axis));
//!
//! let mistake = module.call_operation(op::Dot2::new(1.0, 2.0, input_sig_id, 4.0)).unwrap_err();
//! assert_eq!(mistake.operand(), Some("bx"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `new` takes the operands that a call needs. Each of the others has a method, and is `undef` otherwise. `of` gives the
//! overload where no operand shows it. Whatever implements [`Emit`] gains a method for every operation.

#![allow(clippy::too_many_arguments, reason = "a function takes what its operation does")]

use crate::operation::{Input, Operands, Operation, Request};
use crate::{TypeId, Value};

/// The struct of one operation. It is generic, so it costs no code until it is used.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident = $code:ident ()) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl Operands for $name {
            type Operand = Value;
            const OPERATION: Operation = Operation::$code;

            fn from_fn(_: impl FnMut() -> Value) -> Self {
                Self
            }

            fn for_each(self, _: impl FnMut(Value)) {}
        }

        impl $name {
            /// The call, with the type that it is overloaded on.
            #[inline]
            pub fn of(self, ty: TypeId) -> Request {
                Request::from(self).of(ty)
            }
        }
    };
    (
        $(#[$doc:meta])* $name:ident = $code:ident ($($needed:ident)*) ($($optional:ident)*)
        $($field:ident $about:literal)*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<T = Value> {
            $(#[doc = $about] pub $field: T,)*
        }

        impl<T> Operands for $name<T> {
            type Operand = T;
            const OPERATION: Operation = Operation::$code;

            fn from_fn(mut next: impl FnMut() -> T) -> Self {
                Self { $($field: next(),)* }
            }

            fn for_each(self, mut visit: impl FnMut(T)) {
                $(visit(self.$field);)*
            }
        }

        impl $name<Input> {
            /// A call with the operands that it needs.
            pub fn new($($needed: impl Into<Input>),*) -> Self {
                Self { $($needed: $needed.into(),)* $($optional: Input::Undef,)* }
            }

            $(
                /// Gives this operand, which is `undef` otherwise.
                #[must_use]
                pub fn $optional(mut self, value: impl Into<Input>) -> Self {
                    self.$optional = value.into();
                    self
                }
            )*

            /// The call, with the type that it is overloaded on.
            #[inline]
            pub fn of(self, ty: TypeId) -> Request {
                Request::from(self).of(ty)
            }
        }
    };
}

/// A call with the operands that it needs, if it has any.
macro_rules! with_needed {
    ($name:ident) => { $name };
    ($name:ident $($needed:ident)+) => { $name::new($($needed),+) };
}

macro_rules! operations {
    ($(
        $(#[$doc:meta])*
        $name:ident = $code:ident, fn $method:ident $(<$ty:ident>)? ($($needed:ident),*)
        $(optional($($optional:ident),*) { $($field:ident: $about:literal,)* })?;
    )*) => {
        $(view! { $(#[$doc])* $name = $code ($($needed)*) $(($($optional)*) $($field $about)*)? })*

        /// A place to put calls, such as a builder. Implement [`emit`](Self::emit), and every operation has a method.
        ///
        /// A method takes the operands that its operation needs, after a type if none of them shows the overload. To
        /// give the others, pass the operation's struct to `emit`.
        pub trait Emit {
            /// Why a call cannot be made.
            type Error;

            /// Makes a call, and gives its result.
            fn emit(&mut self, call: impl Into<Request>) -> Result<Value, Self::Error>;

            $(
                $(#[$doc])*
                fn $method(&mut self, $($ty: TypeId,)? $($needed: impl Into<Input>),*) -> Result<Value, Self::Error> {
                    self.emit(with_needed!($name $($needed)*)$(.of($ty))?)
                }
            )*
        }
    };
}

include!("generated.rs");
