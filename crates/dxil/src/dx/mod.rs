//! What DXIL says in its `dx.*` metadata: versions, entry points, signatures, resources and annotations.
//!
//! Each [record](records) and [tag](tags) is a row of a table, which one [`Reader`] reads and one [`Writer`] writes. A
//! record refers to other nodes by [`Link`]s, which cost nothing until they are followed.
//!
//! ```
//! use dxschema_dxil::Module;
//! use dxschema_dxil::dx::records::{NamedNode, Resources, Uav};
//! use dxschema_dxil::dx::Reader;
//!
//! # let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/dxc/pipelines/blur_cs.dxil"))?;
//! # let container = dxschema_runtime::Container::parse(&bytes)?;
//! # let bitcode = container.part(dxschema_runtime::container::PartType::DXIL).unwrap().view::<dxschema_runtime::program::Program>()?.bitcode;
//! let module = Module::read_declarations(bitcode)?;
//! let reader = Reader::new(&module);
//! let resources: Resources = reader.single(NamedNode::RESOURCES)?.unwrap_or_default();
//! for link in reader.list(resources.uavs) {
//!     let uav: Uav = reader.record(link?)?;
//!     assert_eq!((uav.register, uav.space), (0, 0));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Reading fails only when an operand is missing or of the wrong kind. What DXC would refuse besides, such as an
//! unknown tag or a further operand, is stepped over and kept in [`Reader::take_flaws`].

mod error;
mod operand;
mod reader;
mod rows;
mod writer;

pub use error::Error;
pub use reader::{Link, Reader};
pub use rows::Tag;
pub use writer::Writer;

pub use crate::generated::{dx_counters as counters, dx_operands as operands, dx_records as records, dx_tags as tags};

/// The result of reading metadata.
pub type Result<T> = std::result::Result<T, Error>;
