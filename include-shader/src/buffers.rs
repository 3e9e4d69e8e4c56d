//! Describes a shader's constant buffer to the runtime, which compares it with a Rust type.

use dxschema_shader::buffer::{Bits, Buffer, Element, Member, Numeric, Shape};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, LitStr, Result};

use crate::names::printable;
use crate::shader::Shader;
use crate::tokens::{assertion, option};

/// The most bytes of description for one buffer. Shared structs can unfold into far more than a file holds.
const MAX_DESCRIPTION: usize = 4 << 20;
const BYTES_PER_MEMBER: usize = 64;

pub fn check(runtime: &syn::Path, shader: &Shader, name: &LitStr, ty: &syn::Type) -> Result<TokenStream> {
    let refuse = |message: String| Error::new(name.span(), printable(&message));
    let buffer = find(shader, &name.value()).map_err(refuse)?;
    let (file, name, is_wrapper) = (&shader.file, printable(&buffer.name), buffer.wrapped_struct().is_some());
    let members = Describer { runtime, room: MAX_DESCRIPTION }
        .members(&buffer.members)
        .ok_or_else(|| refuse(format!("`{name}` in `{file}` has too many nested members to compare")))?;
    let outcome = quote! {
        #runtime::included::check::ShaderBuffer { file: #file, name: #name, members: &[#members], is_wrapper: #is_wrapper }
            .compare(&<#ty as #runtime::cbuffer::ConstantBuffer>::LAYOUT)
    };
    Ok(assertion(runtime, ty, quote!(BufferFields), outcome))
}

fn find<'a>(Shader { file, reflection, .. }: &'a Shader, name: &str) -> std::result::Result<&'a Buffer, String> {
    let namesakes = reflection.buffers.iter().filter(|buffer| buffer.name == name).count();
    match reflection.buffer(name) {
        // FXC allows this.
        Some(_) if namesakes > 1 => Err(format!("`{file}` has {namesakes} buffers named `{name}`; rename them")),
        Some(buffer) if !(buffer.members.is_empty() && reflection.names_stripped) => Ok(buffer),
        _ if reflection.names_stripped => Err(format!(
            "`{name}` cannot be checked, because `{file}` was stripped of names and members; compile it without \
             -Qstrip_reflect, or check an unstripped copy"
        )),
        _ if !reflection.embedded.is_empty() => {
            Err(format!("`{file}` is an FXC library or effect, whose buffers cannot be checked"))
        }
        _ => {
            let names: Vec<_> = reflection.buffers.iter().map(|buffer| format!("`{}`", buffer.name)).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            Err(format!("`{file}` uses no constant buffer `{name}`; it uses {known}"))
        }
    }
}

struct Describer<'a> {
    runtime: &'a syn::Path,
    room: usize,
}

impl Describer<'_> {
    /// The items of a list of `ShaderMember`s, or `None` past the limit. Reflection has bounded the depth.
    fn members(&mut self, members: &[Member]) -> Option<TokenStream> {
        let (runtime, mut items) = (self.runtime, TokenStream::new());
        for member in members.iter().filter(|member| member.size > 0) {
            let (name, ty) = (printable(&member.name), printable(&member.ty.to_string()));
            self.room = self.room.checked_sub(BYTES_PER_MEMBER + name.len() + ty.len())?;
            let (offset, dimensions) = (member.offset, &member.ty.dimensions);
            let content = match &member.ty.element {
                Element::Struct(inner) => {
                    let (size, members) = (inner.size(), self.members(inner.members())?);
                    quote!(Struct(#size, &[#members]))
                }
                Element::Numeric(numeric) => self.numeric(*numeric),
            };
            let bits = member
                .bits
                .map(|Bits { offset, width }| quote!(#runtime::cbuffer::Bits { offset: #offset, width: #width }));
            let bits = option(bits);
            items.extend(quote! {
                #runtime::included::check::ShaderMember {
                    name: #name,
                    offset: #offset,
                    ty: #ty,
                    content: #runtime::included::check::Content::#content,
                    dimensions: &[#(#dimensions),*],
                    bits: #bits,
                },
            });
        }
        Some(items)
    }

    fn numeric(&self, numeric: Numeric) -> TokenStream {
        let (runtime, scalar) = (self.runtime, format_ident!("{}", format!("{:?}", numeric.scalar)));
        let shape = match numeric.shape {
            Shape::Scalar => quote!(Scalar),
            Shape::Vector(length) => quote!(Vector(#length)),
            Shape::Matrix { rows, columns, order } => {
                let order = format_ident!("{}", format!("{order:?}"));
                quote!(Matrix { rows: #rows, columns: #columns, order: #runtime::cbuffer::Order::#order })
            }
        };
        quote!(Numeric(#runtime::cbuffer::Numeric::new(#runtime::cbuffer::Scalar::#scalar, #runtime::cbuffer::Shape::#shape)))
    }
}
