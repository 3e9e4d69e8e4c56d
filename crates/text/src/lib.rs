//! Outlines, JSON, YAML and comparisons of any part that dxschema generates, your own included.
//!
//! With this in `engine.toml`:
//!
//! ```toml
#![doc = include_str!("engine.toml")]
//! ```
//!
//! ```
//! use dxschema_text::{Json, diff, outline, yaml};
//!
//! dxschema::schema!("engine.toml");
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let brick = Material { name: "brick".into(), keywords: vec![7, 9], ..Default::default() };
//! let text = yaml::to_string(&brick);
//! assert_eq!(text, "name: brick\nkeywords: [7, 9]\n");
//!
//! let stone: Material = yaml::from_str(&text.replace("brick", "stone"))?;
//! assert_eq!(diff::fields(&brick, &stone), ["name changed from `brick` to `stone`"]);
//!
//! assert_eq!(outline::plain(&stone), "name      stone\nkeywords  7, 9\n");
//! assert_eq!(serde_json::to_string(&Json(&stone))?, r#"{"name":"stone","keywords":[7,9]}"#);
//! # Ok(())
//! # }
//! ```
//!
//! | To | One model | A whole container |
//! | --- | --- | --- |
//! | Show it to people | [`outline`] | [`Inspection`] |
//! | Write JSON | [`Json`] | [`Inspection`] |
//! | Write YAML | [`yaml::to_string`] | [`yaml::from_container`], [`yaml::from_container_as_llvm`] |
//! | Read YAML | [`yaml::from_str`] | [`yaml::to_container`] |
//! | Compare two | [`diff::fields`] | [`diff::containers`] |
//! | Find it in an archive or a C header | | [`scan::containers`] |
//!
//! The calls for containers know the built-in parts, and those that you add to their [`Schemas`].
//!
//! The default feature `shader` shows root signatures in HLSL's syntax, and compares shaders by what they bind and do.

#[cfg(feature = "shader")]
#[doc(hidden)]
pub mod cells;
pub mod diff;
#[cfg(feature = "shader")]
pub mod findings;
mod inspection;
mod json;
mod model;
pub mod outline;
#[cfg(feature = "shader")]
pub mod reflection;
pub mod scan;
mod schemas;
#[cfg(feature = "shader")]
#[doc(hidden)]
pub mod settings;
#[cfg(feature = "shader")]
pub mod stats;
#[doc(hidden)]
pub mod terminal;
mod words;
pub mod yaml;

pub use inspection::Inspection;
pub use json::Json;
pub use schemas::Schemas;
