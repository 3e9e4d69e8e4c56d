//! The macro's syntax.

use dxschema_runtime::semantics::IoType;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Ident, LitStr, Result, Token, Type, Visibility, parse_quote};

use crate::path::ShaderPath;

pub struct Arguments {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Option<Ident>,
    pub path: ShaderPath,
    pub root_signature: Option<ShaderPath>,
    pub runtime: syn::Path,
    pub checks: Vec<Check>,
}

pub enum Check {
    Buffer(BufferCheck),
    Signature { io: IoType, ty: Type },
}

pub struct BufferCheck {
    pub name: LitStr,
    pub ty: Type,
    /// Whether the shader may lack the buffer.
    pub is_optional: bool,
}

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (attributes, visibility) = (Attribute::parse_outer(input)?, input.parse()?);
        let mut name = None;
        if input.parse::<Option<Token![mod]>>()?.is_some() {
            name = Some(input.parse()?);
            input.parse::<Token![=]>()?;
        }
        let (path, mut runtime, mut checks, mut seen) = (input.parse()?, parse_quote!(::dxschema), vec![], vec![]);
        let mut root_signature = None;
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if input.is_empty() {
                break;
            }
            let key = Ident::parse_any(input)?;
            if seen.contains(&key) {
                return Err(Error::new(key.span(), format!("`{key}` is given twice")));
            }
            let value = || input.parse::<Token![=]>().map(|_| input);
            match key.to_string().as_str() {
                "buffers" => {
                    let value = value()?;
                    let content;
                    syn::braced!(content in value);
                    checks.extend(content.parse_terminated(buffer, Token![,])?.into_iter().map(Check::Buffer));
                }
                "inputs" => checks.push(Check::Signature { io: IoType::IN, ty: value()?.parse()? }),
                "outputs" => checks.push(Check::Signature { io: IoType::OUT, ty: value()?.parse()? }),
                "root_signature" => root_signature = Some(value()?.parse()?),
                "crate" => runtime = syn::Path::parse_mod_style(value()?)?,
                _ => {
                    return Err(Error::new(
                        key.span(),
                        "expected `buffers`, `inputs`, `outputs`, `root_signature` or `crate`",
                    ));
                }
            }
            seen.push(key);
        }
        Ok(Self { attributes, visibility, name, path, root_signature, runtime, checks })
    }
}

/// `name: Type`, `"name": Type`, or a type that has the buffer's name. A `?` may follow the name.
fn buffer(input: ParseStream<'_>) -> Result<BufferCheck> {
    let text = |ident: &Ident| LitStr::new(&ident.unraw().to_string(), ident.span());
    let is_optional = || input.parse::<Option<Token![?]>>().map(|mark| mark.is_some());
    let has_colon = input.peek2(Token![:]) && !input.peek2(Token![::]) && !input.peek(Token![::]);
    if input.peek(LitStr) || has_colon || input.peek2(Token![?]) && input.peek3(Token![:]) {
        let name = if input.peek(LitStr) { input.parse()? } else { text(&Ident::parse_any(input)?) };
        let (is_optional, _) = (is_optional()?, input.parse::<Token![:]>()?);
        return Ok(BufferCheck { name, ty: input.parse()?, is_optional });
    }
    let ty = input.parse()?;
    let name = last_name(&ty).ok_or_else(|| Error::new_spanned(&ty, "expected `name: Type`"))?;
    Ok(BufferCheck { name: text(name), ty, is_optional: is_optional()? })
}

/// The `Light` of `scene::Light<4>`.
pub fn last_name(ty: &Type) -> Option<&Ident> {
    match ty {
        Type::Group(group) => last_name(&group.elem),
        Type::Path(path) => path.path.segments.last().map(|segment| &segment.ident),
        _ => None,
    }
}
