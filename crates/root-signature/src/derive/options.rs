//! What a user asks of a derived root signature.

use dxschema_runtime::root_signature::RootSignature;

/// How [`derive_with`](super::derive_with) departs from [`derive`](super::derive()).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeriveOptions {
    /// A root signature to start from. Its version and parameters stay, and only what it lacks is added after them.
    pub base: Option<RootSignature>,
    /// The bindings that stand in the root signature itself, each by its name or by a register such as `b1,space2`.
    pub placements: Vec<(String, Placement)>,
    /// Promises that every descriptor of a bounded range is written before its table is set, and stays until the
    /// commands have run.
    pub static_descriptors: bool,
    /// Promises that the data behind constant buffers and read-only views does not change while they are set.
    pub static_data: bool,
}

/// A place for a binding outside the descriptor tables.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// Root constants that hold a whole constant buffer.
    Constants,
    /// A root descriptor, for a constant buffer or for a raw or structured buffer without a counter.
    View,
    /// A static sampler with these arguments of HLSL's `StaticSampler`, such as `filter=FILTER_MIN_MAG_MIP_POINT`.
    /// There may be none.
    StaticSampler(String),
}
