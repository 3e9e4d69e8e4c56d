//! Embeds a compiled Direct3D shader, and fails the build if a Rust type disagrees with it.
//!
//! The shader in this example, `shaders/lit_vs.dxil`, declares:
//!
//! ```hlsl
//! cbuffer Object : register(b1) { row_major float3x4 toWorld; float3x3 normalToWorld; float2 uvScale; };
//! ```
//!
//! ```
//! use dxschema::ConstantBuffer;
//! use dxschema::program::ShaderKind;
//! use dxschema_include::include_shader;
//!
//! #[derive(ConstantBuffer)]
//! struct Object {
//!     #[cbuffer(row_major)]
//!     to_world: [[f32; 4]; 3],
//!     normal_to_world: [[f32; 3]; 3],
//!     uv_scale: [f32; 2],
//! }
//!
//! include_shader!("../shaders/lit_vs.dxil", buffers = { Object });
//!
//! assert!(lit_vs::BYTES.starts_with(b"DXBC"));
//! assert_eq!(lit_vs::STAGE, ShaderKind::VERTEX);
//! assert_eq!(lit_vs::bindings::OBJECT.register, 1);
//! ```
//!
//! The expansion refers to the crate `dxschema`, whose feature `macros` has the derives. It needs no `std`.

mod arguments;
mod buffers;
mod constants;
mod path;
mod shader;
mod signatures;
mod tokens;

use arguments::{Arguments, Check};
use proc_macro2::TokenStream;
use quote::quote;
use shader::Shader;

/// Defines a module with the bytes of a shader from DXC or FXC, and constants that describe it.
///
/// ```
/// dxschema_include::include_shader!("../shaders/lit_vs.dxil");
/// dxschema_include::include_shader!(pub mod vertex = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/lit_vs.dxil"));
///
/// assert_eq!(lit_vs::BINDINGS, [vertex::bindings::FRAME, vertex::bindings::OBJECT]);
/// ```
///
/// The path is relative to the current file, as for [`include_bytes!`]. The module is private and named after the
/// file, unless `pub mod name =` says otherwise. A change to the file triggers a rebuild.
///
/// | Constant | Type |
/// | --- | --- |
/// | `BYTES` | `&[u8]` |
/// | `STAGE` | [`ShaderKind`](dxschema_runtime::program::ShaderKind), unless the file has no program |
/// | `SHADER_MODEL` | [`Version`](dxschema_runtime::Version), likewise |
/// | `FEATURES` | [`FeatureFlags`](dxschema_runtime::shader_flags::FeatureFlags) that a device needs |
/// | `THREAD_GROUP` | `[u32; 3]`, if the shader has `numthreads` |
/// | `thread_groups::BLUR` | The same for a library's entry point `blur` |
/// | `ROOT_SIGNATURE` | `&[u8]` for `CreateRootSignature`, if the shader holds a root signature or one is named |
/// | `BINDINGS` | A slice of every [`Binding`](dxschema_layout::included::Binding), with its root parameter and table offset |
/// | `bindings::SHADOW_MAP` | The binding `shadowMap`. One without a name is called after its register: `T8`, `B1_SPACE1` |
///
/// | After the path | Meaning |
/// | --- | --- |
/// | `buffers = { Frame, material: Material, "$Globals": Globals }` | Each named buffer matches a type that derives `ConstantBuffer` or `Structured`. `Frame` is short for `Frame: Frame` |
/// | `buffers = { Fog?, bones?: Bone }` | The same, if the shader has them |
/// | `root_signature = "lit.rts"` | The root signature is the one in this container, and must hold every binding |
/// | `inputs = Vertex` | The inputs match a type that derives `Signature` |
/// | `outputs = Surface` | The outputs do |
/// | `crate = path` | Where `dxschema` is, if it is renamed or re-exported |
///
/// Bindings whose names would give one constant get their registers too: `COLOR_MAP_T0` and `COLOR_MAP_T1`.
///
/// # Checking a buffer
///
/// Members are found by name, ignoring case and underscores, and must have the same offsets and types. A field whose
/// name starts with `_` may be padding that the shader lacks. `f32` also matches `min16float`, and `[[T; 3]; 2]` also
/// matches `T[6]`, since FXC records only the product.
///
/// A `ConstantBuffer<T>` is named by its variable, a structured buffer by its variable or its struct, and a payload or
/// node record by its struct. An element that is not a struct matches a struct with one field.
///
/// Compilers drop a buffer that the shader does not use, so naming it without `?` is an error. So is naming one whose
/// members were stripped, or one of two with the same name.
///
/// # Checking a signature
///
/// Rows are found by semantic. Inputs that the hardware supplies, such as `SV_InstanceID`, may be left out.
///
/// | Signature | What must agree | Fields that the shader lacks |
/// | --- | --- | --- |
/// | A vertex shader's inputs | Whether it is float, signed or unsigned. The field may have more components than the shader's, or three for its four, but otherwise no fewer | Allowed |
/// | Other inputs | Type, register and column, and in a pixel shader the interpolation mode | Allowed |
/// | Outputs | Type, register and column | An error |
///
/// # Limits
///
/// Each check reports only its first mismatch, and takes time that grows with the square of the members. Patch
/// constants, per-primitive outputs, further geometry streams and a library's signatures are not checked. Of an FXC
/// library or effect, only the outer container is described.
#[proc_macro]
pub fn include_shader(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(|arguments| expand(&arguments)).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(arguments: &Arguments) -> syn::Result<TokenStream> {
    let shader = Shader::read(&arguments.path)?;
    let module = constants::module(arguments, &shader)?;
    // The module stays even if a check cannot be made, so that its uses add no errors.
    let checks = arguments.checks.iter().map(|check| {
        let runtime = &arguments.runtime;
        match check {
            Check::Buffer(buffer) => buffers::check(runtime, &shader, buffer),
            Check::Signature { io, ty } => signatures::check(runtime, &shader, *io, ty),
        }
        .unwrap_or_else(syn::Error::into_compile_error)
    });
    Ok(quote!(#module #(#checks)*))
}

#[cfg(test)]
mod tests {
    use dxschema_shader::root_signature;

    use super::*;

    #[test]
    fn a_root_signature_that_validation_refuses_fails_the_build() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (root, shader, reason) in
            [("addresses", "blur_cs", "is a root descriptor"), ("denied", "lit_ps", "deny it access")]
        {
            let text =
                std::fs::read_to_string(corpus::fixtures().join(format!("cases/defaults/roots/{root}.txt"))).unwrap();
            let root = root_signature::parse(&text, &Default::default()).unwrap();
            std::fs::write(&file, root_signature::to_container(&root).unwrap()).unwrap();
            let shader = corpus::fixtures().join(format!("dxc/pipelines/{shader}.dxil"));
            let (shader, root) = (shader.to_str(), file.path().to_str());
            let error = expand(&syn::parse_quote!(#shader, root_signature = #root)).unwrap_err().to_string();
            assert!(error.contains(reason), "{error}");
        }
    }
}
