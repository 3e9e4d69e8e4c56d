//! Semantics and signatures: the values that enter and leave a stage.

mod semantics;

pub use semantics::{Semantic, StageUse};
