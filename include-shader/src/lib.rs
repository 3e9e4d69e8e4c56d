//! `include_shader!`.
