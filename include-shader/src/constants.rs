//! The module that the macro defines.

use std::path::Path;

use dxschema_shader::reflect::Binding;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Error, Result};

use crate::arguments::Arguments;
use crate::names;
use crate::shader::Shader;
use crate::tokens::{number, option};

pub fn module(arguments: &Arguments, shader: &Shader) -> Result<TokenStream> {
    let (Arguments { attributes, visibility, .. }, Shader { path, reflection, .. }) = (arguments, shader);
    let name = arguments.name.clone().map_or_else(|| name_of_file(shader, arguments.path.span), Ok)?;
    let (import, written) = (import(&arguments.runtime), &arguments.path.tokens);
    let doc = attributes.iter().all(|own| !own.path().is_ident("doc")).then(|| quote!(#[doc = "A compiled shader."]));

    let stage = reflection.stage.map(|stage| number(stage.0)).into_iter();
    let model =
        reflection.shader_model.map(|model| [model.major, model.minor]).into_iter().map(|parts| quote!(#(#parts),*));
    let thread_group = reflection.entry_point().and_then(|entry| entry.thread_group).into_iter();
    let thread_group = thread_group.map(|size| quote!([#(#size),*]));
    let features = number(reflection.features.0);
    let constants: Vec<_> = names::bindings(&reflection.bindings).iter().map(|name| format_ident!("{name}")).collect();
    let bindings = constants.iter().zip(&reflection.bindings).map(|(constant, own)| binding(constant, own));
    Ok(quote! {
        const _: &::core::primitive::str = #written;

        #doc
        #(#attributes)*
        #[allow(dead_code, unused_imports)]
        #visibility mod #name {
            #import

            /// The whole container.
            pub const BYTES: &[::core::primitive::u8] = ::core::include_bytes!(#path);
            #(
                /// Its stage.
                pub const STAGE: __dxschema::program::ShaderKind = __dxschema::program::ShaderKind(#stage);
            )*
            #(
                /// The shader model that it was compiled for.
                pub const SHADER_MODEL: __dxschema::Version = __dxschema::Version::new(#model);
            )*
            #(
                /// Its `numthreads`.
                pub const THREAD_GROUP: [::core::primitive::u32; 3] = #thread_group;
            )*
            /// The optional features that a device needs to run it.
            pub const FEATURES: __dxschema::shader_flags::FeatureFlags = __dxschema::shader_flags::FeatureFlags(#features);
            /// Its resources, in the compiler's order.
            pub const BINDINGS: &[__dxschema::included::Binding] = &[#(self::bindings::#constants),*];

            /// Its resources, by name.
            pub mod bindings {
                use super::__dxschema;
                #(#bindings)*
            }
        }
    })
}

fn name_of_file(shader: &Shader, span: Span) -> Result<Ident> {
    let stem = Path::new(&shader.path).file_stem().unwrap_or_default().to_string_lossy();
    let unusable = || Error::new(span, format!("`{}` cannot name a module; put `mod name =` before it", shader.file));
    Ok(Ident::new(&names::module(&stem).ok_or_else(unusable)?, Span::call_site()))
}

/// Makes the runtime, whose path is written for the scope around the module, `__dxschema` inside it.
fn import(runtime: &syn::Path) -> TokenStream {
    let (first, rest) = (&runtime.segments[0].ident, runtime.segments.iter().skip(1));
    match first.to_string().as_str() {
        "self" => quote!(use super #(::#rest)* as __dxschema;),
        "super" => quote!(use super::#runtime as __dxschema;),
        _ => quote!(use #runtime as __dxschema;),
    }
}

fn binding(constant: &Ident, binding: &Binding) -> TokenStream {
    // Names stay out of the documentation, where they would be Markdown.
    let place = names::register(binding).map_or("no register yet".into(), |register| format!("`register({register})`"));
    let doc = format!("{} at {place}.", binding.class);
    let (Binding { name, space, register, .. }, class, kind) =
        (binding, number(binding.class.0), number(binding.kind.0));
    let [count, size, stride] = [binding.count, binding.size, binding.stride].map(option);
    quote! {
        #[doc = #doc]
        pub const #constant: __dxschema::included::Binding = {
            let mut binding = __dxschema::included::Binding::EMPTY;
            binding.name = #name;
            binding.class = __dxschema::resources::ResourceClass(#class);
            binding.kind = __dxschema::resources::ResourceKind(#kind);
            binding.space = #space;
            binding.register = #register;
            binding.count = #count;
            binding.size = #size;
            binding.stride = #stride;
            binding
        };
    }
}
