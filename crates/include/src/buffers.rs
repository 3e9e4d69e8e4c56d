//! Describes a shader's constant buffer or structured buffer to the runtime, which compares it with a Rust type.

use dxschema_diagnostic::printable;
use dxschema_shader::buffer::{Bits, Buffer, Element, Member, Numeric, Packing, Shape};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, Result};

use crate::arguments::BufferCheck;
use crate::shader::Shader;
use crate::tokens::{assertion, option};

/// The most bytes of description for one buffer. Shared structs can unfold into far more than a file holds.
const MAX_DESCRIPTION: usize = 4 << 20;
const BYTES_PER_MEMBER: usize = 64;

pub fn check(
    runtime: &syn::Path,
    shader: &Shader,
    BufferCheck { name, ty, is_optional }: &BufferCheck,
) -> Result<TokenStream> {
    let (refuse, wanted) = (|message: String| Error::new(name.span(), printable(&message)), name.value());
    let buffer = match find(shader, &wanted).map_err(refuse)? {
        Some(buffer) => buffer,
        // The type counts as used, and a misspelt one is still an error.
        None if *is_optional => {
            return Ok(quote!(const _: ::core::marker::PhantomData<#ty> = ::core::marker::PhantomData;));
        }
        None => return Err(refuse(absence(shader, &wanted))),
    };
    let (file, name, is_wrapper) = (&shader.file, printable(&wanted), buffer.wrapped_struct().is_some());
    let members = Describer { runtime, room: MAX_DESCRIPTION }
        .members(&buffer.members)
        .ok_or_else(|| refuse(format!("`{name}` in `{file}` has too many nested members to compare")))?;
    let described = quote! {
        #runtime::included::check::ShaderBuffer { file: #file, name: #name, members: &[#members], is_wrapper: #is_wrapper }
    };
    let (fields_trait, comparison) = match (buffer.packing, buffer.size) {
        (Packing::Constant, _) => {
            (quote!(BufferFields), quote!(compare(&<#ty as #runtime::cbuffer::ConstantBuffer>::LAYOUT)))
        }
        (_, stride) => (
            quote!(ElementFields),
            quote!(compare_element(&<#ty as #runtime::cbuffer::Structured>::ELEMENT_LAYOUT, #stride)),
        ),
    };
    Ok(assertion(runtime, ty, fields_trait, quote!(#described.#comparison)))
}

/// The constant buffer or structured buffer `name`, or else the element or record whose struct has that name. It is
/// `None` if the shader is known to have none.
fn find<'a>(
    Shader { file, reflection, .. }: &'a Shader,
    name: &str,
) -> std::result::Result<Option<&'a Buffer>, String> {
    let namesakes = reflection.buffers.iter().filter(|buffer| buffer.name == name).count();
    let binding = reflection.binding(name).filter(|binding| binding.size.or(binding.stride).is_some());
    let elements = reflection.bindings.iter().filter_map(|binding| binding.element.as_ref());
    let mut structs = elements.chain(reflection.records.iter().map(|record| &record.layout));
    let found =
        reflection.buffer(name).or_else(|| binding?.element.as_ref()).or_else(|| structs.find(|own| own.name == name));
    match found {
        // FXC allows this.
        Some(_) if namesakes > 1 => Err(format!("`{file}` has {namesakes} buffers named `{name}`; rename them")),
        Some(buffer) if !buffer.members.is_empty() || buffer.size == 0 => Ok(found),
        _ if reflection.names_stripped => Err(format!(
            "`{name}` cannot be checked, because `{file}` was stripped of names and members; compile it without \
             -Qstrip_reflect, or check an unstripped copy"
        )),
        _ if found.is_some() || binding.is_some() => {
            Err(format!("`{name}` cannot be checked, because the compiler of `{file}` left out its members"))
        }
        _ if !reflection.embedded.is_empty() => {
            Err(format!("`{file}` is an FXC library or effect, whose buffers cannot be checked"))
        }
        _ => Ok(None),
    }
}

fn absence(Shader { file, reflection, .. }: &Shader, name: &str) -> String {
    let structured = reflection.bindings.iter().filter(|binding| binding.stride.is_some()).map(|binding| &binding.name);
    let names = reflection.buffers.iter().map(|buffer| &buffer.name).chain(structured);
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    let known = if names.is_empty() { "none".into() } else { names.join(", ") };
    format!("`{file}` uses no buffer `{name}`; it uses {known}. Write `{name}?` if only some permutations use it")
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
