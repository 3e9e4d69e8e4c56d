//! Uses the crate as a downstream user does.

mod own_parts;
mod scan;
mod unexplained;
mod yaml;
