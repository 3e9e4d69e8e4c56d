//! Lays out declared buffers with the runtime's rules.

use std::collections::HashMap;
use std::sync::Arc;

use dxschema::cbuffer::{self, Declaration, Footprint, LayoutError, Numeric, Place, Rules};

use super::syntax::BufferDeclaration;
use super::{Element, Error, Field, Result, Span, Struct, Type};
use crate::buffer::{self, Buffer, Member};

/// The buffer that holds constants declared outside any other.
pub const GLOBALS: &str = "$Globals";

pub fn lay_out(declarations: &[BufferDeclaration], rules: Rules) -> Result<Vec<Buffer>> {
    let mut types = Types { rules, structs: HashMap::new() };
    let mut buffers = Vec::new();
    for declaration in declarations {
        let entries = declaration.fields.iter().map(|field| types.field(field)).collect::<Result<_>>()?;
        let (size, members) = place(entries, cbuffer::lay_out_buffer)?;
        if size > 0 || declaration.name != GLOBALS {
            buffers.push(Buffer::new(&declaration.name, size, members));
        }
    }
    Ok(buffers)
}

/// A member before it is placed.
struct Entry<'a> {
    declaration: Declaration<'a>,
    span: Span,
    /// `None` for what DXC leaves out of a buffer's description.
    member: Option<Member>,
}

fn place<'a, T>(
    entries: Vec<Entry<'a>>,
    lay_out: fn(&[Declaration<'a>], &mut [Place]) -> std::result::Result<T, LayoutError<'a>>,
) -> Result<(T, Vec<Member>)> {
    let declarations: Vec<_> = entries.iter().map(|entry| entry.declaration).collect();
    let mut places = vec![Place::EMPTY; entries.len()];
    let whole = lay_out(&declarations, &mut places);
    let whole = whole.map_err(|error| Error::new(entries[error.index].span, error.to_string()))?;
    let placed = entries
        .into_iter()
        .zip(places)
        .filter_map(|(entry, Place { offset, size, bits, .. })| Some(Member { offset, size, bits, ..entry.member? }));
    Ok((whole, placed.collect()))
}

struct Types {
    rules: Rules,
    /// Each struct is laid out once, however often it is used.
    structs: HashMap<*const Struct, (Footprint, Arc<buffer::Struct>)>,
}

impl Types {
    fn field<'a>(&mut self, field: &'a Field) -> Result<Entry<'a>> {
        let (footprint, ty) = self.resolve(&field.ty)?;
        let declaration = Declaration::new(&field.name, footprint);
        let declaration = field.packoffset.map_or(declaration, |offset| declaration.at(offset));
        let declaration = field.bit_width.map_or(declaration, |width| declaration.bit_field(width));
        let member = ty.filter(|_| field.bit_width != Some(0)).map(|ty| Member::new(&field.name, 0, 0, ty));
        Ok(Entry { declaration, span: field.span, member })
    }

    fn resolve(&mut self, ty: &Type) -> Result<(Footprint, Option<buffer::Type>)> {
        let (footprint, element) = match &ty.element {
            Element::Object => (Footprint::OBJECT, None),
            &Element::Numeric(numeric) => {
                let scalar = if self.rules.native_16bit { numeric.scalar.native() } else { numeric.scalar };
                (
                    Footprint::numeric(numeric, self.rules),
                    Some(buffer::Element::Numeric(Numeric::new(scalar, numeric.shape))),
                )
            }
            Element::Struct(structure) => {
                let (footprint, laid_out) = self.structure(structure)?;
                (footprint, Some(buffer::Element::Struct(laid_out)))
            }
        };
        let footprint = ty.dimensions.iter().rfold(footprint, |element, &length| element.array(length));
        Ok((footprint, element.map(|element| buffer::Type::new(element, ty.dimensions.clone()))))
    }

    fn structure(&mut self, structure: &Arc<Struct>) -> Result<(Footprint, Arc<buffer::Struct>)> {
        if let Some(known) = self.structs.get(&Arc::as_ptr(structure)) {
            return Ok(known.clone());
        }
        let mut entries = Vec::new();
        for base in &structure.bases {
            let (name, (footprint, laid_out)) = (&base.structure.name, self.structure(&base.structure)?);
            let ty = buffer::Type::new(buffer::Element::Struct(laid_out), Vec::new());
            let member = (footprint.size() > 0).then(|| Member { is_base: true, ..Member::new(name, 0, 0, ty) });
            entries.push(Entry { declaration: Declaration::new(name, footprint).base(), span: base.span, member });
        }
        for field in &structure.fields {
            entries.push(self.field(field)?);
        }
        let (footprint, members) = place(entries, cbuffer::lay_out_struct)?;
        let laid_out = (footprint, Arc::new(buffer::Struct::new(&structure.name, footprint.size(), members)));
        self.structs.insert(Arc::as_ptr(structure), laid_out.clone());
        Ok(laid_out)
    }
}
