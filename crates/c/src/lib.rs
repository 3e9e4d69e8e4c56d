//! Reads, checks and edits compiled Direct3D shaders, from DXC or FXC.
//!
//! - A function that can fail returns an error, or null if it succeeded. Its last argument receives the result, or
//!   null if it failed.
//! - Whatever you receive that way is yours, errors too. Give it to `dxschema_free`. Whatever it points to lives
//!   exactly as long, and does not depend on the shader or on your arguments.
//! - Nothing is ever changed after it is made, so any number of threads can read it. An edit gives a new shader.
//! - A null pointer is an error, unless a comment allows it. Text is UTF-8 and ends with a zero.
//! - Later versions add fields to the end of structs. So only the library makes results, lists hold pointers, and
//!   options start with their own size.

// `cargo xtask regenerate` writes `include/dxschema.h` from the public items of these modules, in this order.
// `no_mangle` is unsafe because two symbols could collide. Each of ours starts with `dxschema_`.
pub mod memory;

pub mod enums;

pub mod findings;

pub mod error;

pub mod shader;

pub mod reflection;

pub mod stats;

pub mod checks;

pub mod edits;

pub mod root_signatures;

pub mod d3d12;

mod arguments;
