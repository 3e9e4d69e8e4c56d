//! The module that the macro defines.

use std::path::Path;

use dxschema_diagnostic::printable;
use dxschema_host::rust;
use dxschema_runtime::root_signature::RootSignature;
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
    if let Some(error) = root_signature::check_own(reflection).iter().find(|it| it.is_error() && root.is_none()) {
        let message = format!("`{}` holds a root signature that does not serve it: {error}", shader.file);
        return Err(Error::new(arguments.path.span, printable(&message)));
    }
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
    let root = root_signature::held_by(&reflection, None).map_err(|error| refuse(format!("`{file}`: {error}")))?;
    if let Some(error) = root_signature::check_shader(&root, &shader.reflection).iter().find(|it| it.is_error()) {
        return Err(refuse(format!("`{file}` does not serve `{}`: {error}", shader.file)));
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
