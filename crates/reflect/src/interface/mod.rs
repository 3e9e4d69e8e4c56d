//! What a shader shows to the pipeline, whichever part says it. [`reflect`](crate::reflect) publishes these types.

mod binding;
mod entry_point;
mod node;
mod parameter;

pub use binding::Binding;
pub use entry_point::{EntryPoint, Geometry, Mesh, Tessellation, WaveSize};
pub use node::{DispatchGrid, Node, NodeId, NodeIo};
pub use parameter::Parameter;
