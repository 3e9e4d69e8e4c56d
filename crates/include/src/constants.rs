//! The module that the macro defines.

use std::path::Path;

use dxschema_diagnostic::printable;
use dxschema_host::rust;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::reflect::Binding;
use dxschema_shader::root_signature;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Error, Result};

use crate::arguments::Arguments;
use crate::path::ShaderPath;
use crate::shader::Shader;

pub fn module(arguments: &Arguments, shader: &Shader) -> Result<TokenStream> {
    let (Arguments { attributes, visibility, .. }, Shader { path, reflection, .. }) = (arguments, shader);
    let name = arguments.name.clone().map_or_else(|| name_of_file(shader, arguments.path.span), Ok)?;
    let (import, written) = (import(&arguments.runtime), &arguments.path.tokens);
    let doc = attributes.iter().all(|own| !own.path().is_ident("doc")).then(|| quote!(#[doc = "A compiled shader."]));

    let (root, root_dependency) =
        arguments.root_signature.as_ref().map(|path| read_root(path, shader)).transpose()?.unzip();
    let constants = rust::constants(reflection, root.as_ref(), "self::__dxschema");
    let constants: TokenStream = constants.map_err(|error| Error::new(arguments.path.span, error))?.parse()?;
    Ok(quote! {
        const _: &::core::primitive::str = #written;
        #root_dependency

        #doc
        #(#attributes)*
        #[allow(dead_code, unused_imports)]
        #visibility mod #name {
            #import

            /// The whole container.
            pub const BYTES: &[::core::primitive::u8] = ::core::include_bytes!(#path);
            #constants
        }
    })
}

/// The root signature in another file, which must serve `shader`, and what makes Cargo watch that file.
fn read_root(written: &ShaderPath, shader: &Shader) -> Result<(RootSignature, TokenStream)> {
    let (Shader { path, file, reflection }, tokens) = (Shader::read(written)?, &written.tokens);
    let refuse = |message: String| Error::new(written.span, printable(&message));
    let root = reflection.root_signature.ok_or_else(|| refuse(format!("`{file}` holds no root signature")))?;
    let mut slots = shader.reflection.bindings.iter().zip(root_signature::slots(&root, &shader.reflection));
    if let Some((binding, _)) = slots.find(|(binding, slot)| slot.is_none() && binding.register != Binding::UNASSIGNED)
    {
        let Binding { name, class, register, space, .. } = binding;
        let place = format!("{class} {register} in space {space}");
        return Err(refuse(format!("`{file}` does not give `{}` its `{name}` ({place})", shader.file)));
    }
    Ok((
        root,
        quote!(const _: (&::core::primitive::str, &[::core::primitive::u8]) = (#tokens, ::core::include_bytes!(#path));),
    ))
}

fn name_of_file(shader: &Shader, span: Span) -> Result<Ident> {
    let stem = Path::new(&shader.path).file_stem().unwrap_or_default().to_string_lossy();
    let unusable = || Error::new(span, format!("`{}` cannot name a module; put `mod name =` before it", shader.file));
    Ok(Ident::new(&rust::module_name(&stem).ok_or_else(unusable)?, Span::call_site()))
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
