//! What a compiled shader binds, reads and writes.

mod binding;
mod entry_point;
mod node;
mod parameter;

pub use binding::Binding;
pub use entry_point::{EntryPoint, Geometry, Mesh, Tessellation, WaveSize};
pub use node::{DispatchGrid, Node, NodeId, NodeIo};
pub use parameter::Parameter;
