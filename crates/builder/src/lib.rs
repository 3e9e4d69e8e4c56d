//! Builds a signed DXIL shader, or adds code to a compiled one, without DXC.
//!
//! ```
//! use dxschema_builder::{Builder, Emit, Resource, Stage, Type};
//!
//! let mut b = Builder::new(Stage::Compute { threads: [64, 1, 1] }, (6, 6))?;
//! let numbers = b.resource("numbers", "u0", Resource::structured(Type::FLOAT))?;
//! let id = b.thread_id(0)?;
//! let number = b.load(numbers.at(id))?;
//! let root = b.sqrt(number)?;
//! b.store(numbers.at(id), root)?;
//! let shader = b.finish()?;
//! assert_eq!(shader.reflect()?.bindings[0].name, "numbers");
//! # Ok::<(), dxschema_builder::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Start and end | [`Builder::new`] with a [`Stage`], or [`Builder::open`]; [`Builder::finish`] |
//! | Declare what the shader reads and writes | [`Builder::input`], [`Builder::resource`] and their like. Each gives a [`Place`] |
//! | Read and write it | [`Builder::load`], [`Builder::store`], [`Builder::atomic`] |
//! | Receive and send a work graph's records | [`Builder::node_input`], [`Builder::node_output`] |
//! | Compute | [`Builder::add`] and its like, and a method of [`Emit`] for each DXIL operation |
//! | Branch and loop | [`Builder::if_then`], [`Builder::for_range`], or [`Block`]s; [`Variable`]s carry values across |

mod annotations;
mod builder;
mod code;
mod node;
mod place;
mod port;
mod resource;
mod signature;
mod ssa;
mod stage;
mod types;

pub use builder::{Builder, Variable};
pub use code::{Block, Cursor};
pub use node::{Launch, NodeOutput, NodeRecord};
pub use place::Place;
pub use resource::Resource;
pub use signature::Semantic;
pub use stage::Stage;
pub use types::{Field, Type};

pub use dxschema_dxil::op::{self, Emit};
pub use dxschema_dxil::operation::{Input, Operation};
pub use dxschema_dxil::{AtomicOperator, BinaryOperator, CastOperator, Predicate, TypeId, Value};
pub use dxschema_runtime::resources::ResourceKind;
pub use dxschema_runtime::{Error, Result};
