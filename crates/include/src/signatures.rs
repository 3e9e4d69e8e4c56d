//! Describes a shader's inputs or outputs to the runtime, which compares them with a Rust type.

use dxschema_diagnostic::printable;
use dxschema_runtime::components::{ComponentType, MinPrecision};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::{InterpolationMode, Interpretation, IoType, SemanticKind};
use dxschema_shader::reflect::Parameter;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Result};

use crate::arguments::last_name;
use crate::shader::Shader;
use crate::tokens::{assertion, number, option};

/// The outputs of a geometry shader.
const STREAMS: usize = 4;

pub fn check(runtime: &syn::Path, shader: &Shader, io: IoType, ty: &syn::Type) -> Result<TokenStream> {
    let (file, is_input) = (&shader.file, io == IoType::IN);
    let refuse = |fault: &str| Error::new_spanned(ty, format!("`{file}` {fault}"));
    let entry = shader.reflection.entry_point().ok_or_else(|| refuse("is not one shader, so it has no signature"))?;
    let (side, parameters) = match (is_input, entry.stage) {
        (true, ShaderKind::VERTEX) => (quote!(VertexInputs), &entry.inputs),
        (true, _) => (quote!(Inputs), &entry.inputs),
        (false, _) => (quote!(Outputs), &entry.outputs),
    };
    if parameters.is_empty() && entry.stage.has_thread_group() {
        return Err(refuse(if is_input { "has no input signature" } else { "has no output signature" }));
    }
    if parameters.len() > dxschema_layout::varyings::MAX_ELEMENTS * STREAMS {
        return Err(refuse("has more rows in its signature than Direct3D allows"));
    }
    let rows = parameters.iter().filter(|row| row.stream == 0).map(|own| row(runtime, own, entry.stage, is_input));
    let name = last_name(ty).map_or_else(|| ty.to_token_stream().to_string(), ToString::to_string);
    let check = quote!(#runtime::included::check);
    let outcome = quote!(#check::ShaderSignature { file: #file, side: #check::Side::#side, rows: &[#(#rows),*] }.compare::<#ty>(#name));
    Ok(assertion(runtime, ty, quote!(SignatureFields), outcome))
}

fn row(runtime: &syn::Path, parameter: &Parameter, stage: ShaderKind, is_input: bool) -> TokenStream {
    let (semantic, index, component) =
        (printable(&parameter.semantic), parameter.index, number(component(parameter).0));
    let (columns, column) = (number(parameter.mask.0.count_ones()), number(parameter.mask.0.trailing_zeros()));
    let start = option(parameter.register.map(|row| quote!(#runtime::varyings::Start { row: #row, column: #column })));
    // Only the pixel shader's declaration decides how the rasterizer interpolates.
    let is_interpolated = is_input && stage == ShaderKind::PIXEL;
    let interpolation = number(if is_interpolated { parameter.interpolation } else { InterpolationMode::UNDEFINED }.0);
    let is_supplied = is_input
        && match SemanticKind::of_name(&parameter.semantic).interpretation_in(stage, IoType::IN) {
            Interpretation::SYSTEM_VALUE => stage == ShaderKind::VERTEX,
            Interpretation::GENERATED => true,
            other => other != Interpretation::NOT_AVAILABLE && !other.has_register(),
        };
    quote! {
        #runtime::included::check::Row {
            semantic: #semantic,
            index: #index,
            component: #runtime::components::ComponentType(#component),
            columns: #columns,
            start: #start,
            interpolation: #runtime::semantics::InterpolationMode(#interpolation),
            is_supplied: #is_supplied,
        }
    }
}

/// FXC stores minimum precision beside a 32-bit type, and DXC beside a 16-bit one.
fn component(parameter: &Parameter) -> ComponentType {
    match (parameter.component_type.component_type().unwrap_or_default(), parameter.min_precision) {
        (full, MinPrecision::DEFAULT) => full,
        (ComponentType::F32, _) => ComponentType::F16,
        (ComponentType::I32, _) => ComponentType::I16,
        (ComponentType::U32, _) => ComponentType::U16,
        (narrow, _) => narrow,
    }
}
