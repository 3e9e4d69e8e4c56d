//! Enums and flags
//!
//! A file may hold a value that has no name here.

// Each is the number inside the enum of the tables that has its name. The header gets their rows and docs from there.
#![allow(missing_docs)]

pub type ShaderKind = u32;
pub type FeatureFlags = u64;
pub type ResourceClass = u32;
pub type ResourceKind = u32;
pub type ComponentType = u32;
pub type RegisterComponentType = u32;
pub type MinPrecision = u32;
pub type ComponentMask = u8;
pub type SystemValue = u32;
pub type InterpolationMode = u32;
