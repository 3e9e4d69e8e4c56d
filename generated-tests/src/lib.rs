//! Tests that use the libraries as a downstream crate does. They are in `tests/`, and in the manual.

/// Compiles the Rust of each page, and runs what needs no files.
macro_rules! manual {
    ($($name:ident = $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

manual! {
    readme = "../../README.md",
    assemble = "../../docs/assemble.md",
    bindings = "../../docs/bindings.md",
    builder = "../../docs/builder.md",
    constant_buffers = "../../docs/constant-buffers.md",
    costs = "../../docs/costs.md",
    editing = "../../docs/editing.md",
    fxc = "../../docs/fxc.md",
    hlsl = "../../docs/hlsl.md",
    linking = "../../docs/linking.md",
    modules = "../../docs/modules.md",
    packed = "../../docs/packed.md",
    project = "../../docs/project.md",
    reflection = "../../docs/reflection.md",
    root_signatures = "../../docs/root-signatures.md",
    shader_flags = "../../docs/shader-flags.md",
    signatures = "../../docs/signatures.md",
    specialize = "../../docs/specialize.md",
    text_forms = "../../docs/text-forms.md",
    using_schemas = "../../docs/using-schemas.md",
    validation = "../../docs/validation.md",
}
