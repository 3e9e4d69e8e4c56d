//! Lays out what is declared, by the rules of `dxschema-layout`.

use std::collections::HashMap;
use std::sync::Arc;

use dxschema_layout::buffer::{self, Buffer, Member};
use dxschema_layout::cbuffer::{self, Declaration, Footprint, LayoutError, Numeric, Packing, Place, Rules};

use crate::syntax::{BufferDeclaration, Placement};
use crate::{Element, Error, Field, Result, Span, Struct, Type};

/// The buffer that holds constants declared outside any other.
pub const GLOBALS: &str = "$Globals";

/// Lays out types by one set of rules.
pub struct Layouts {
    rules: Rules,
    packing: Packing,
    /// Each struct is laid out once, however often it is used. The first value keeps the key's address taken.
    structs: HashMap<*const Struct, (Arc<Struct>, Footprint, Arc<buffer::Struct>)>,
    /// What DXC accepts, and the author hardly means.
    pub warnings: Vec<Error>,
}

/// A member before it is placed.
struct Entry<'a> {
    declaration: Declaration<'a>,
    span: Span,
    /// `None` for what DXC leaves out of a buffer's description.
    member: Option<Member>,
}

type LayOut<'a, T> = fn(&[Declaration<'a>], &mut [Place]) -> std::result::Result<T, LayoutError<'a>>;

impl Layouts {
    pub fn new(rules: Rules, packing: Packing) -> Self {
        Self { rules, packing, structs: HashMap::new(), warnings: Vec::new() }
    }

    pub fn constant_buffers(&mut self, declarations: &[BufferDeclaration]) -> Result<Vec<Buffer>> {
        let mut buffers = Vec::new();
        for declaration in declarations {
            self.warnings.extend(declaration.assumption.clone());
            let entries = declaration.fields.iter().map(|field| self.field(field)).collect::<Result<_>>()?;
            let entries = if declaration.is_texture { large(entries) } else { entries };
            let (size, members) = self.place(entries, cbuffer::lay_out_buffer)?;
            if declaration.name != GLOBALS || declaration.fields.iter().any(|field| field.ty.has_data()) {
                buffers.push(Buffer::new(&declaration.name, size, members));
            }
        }
        Ok(buffers)
    }

    /// `ty` as the element of a structured buffer. `span` is blamed if it cannot be one.
    pub fn element(&mut self, ty: &Type, span: Span) -> Result<Buffer> {
        let (size, ty) = self.alone(ty, span)?;
        Ok(Buffer::element(ty, size))
    }

    /// `sizeof`.
    pub fn size_of(&mut self, ty: &Type, span: Span) -> Result<u32> {
        self.alone(ty, span).map(|(size, _)| size)
    }

    fn alone(&mut self, ty: &Type, span: Span) -> Result<(u32, buffer::Type)> {
        let field = Field::new(buffer::LONE_ELEMENT, span, ty.clone());
        let entry = self.field(&field)?;
        let (footprint, mut members) = self.place(vec![entry], cbuffer::lay_out_element)?;
        Ok((footprint.size(), members.pop().ok_or_else(|| not_data(span))?.ty))
    }

    fn place<'a, T>(&mut self, entries: Vec<Entry<'a>>, lay_out: LayOut<'a, T>) -> Result<(T, Vec<Member>)> {
        let declarations: Vec<_> = entries.iter().map(|entry| entry.declaration).collect();
        let mut places = vec![Place::EMPTY; entries.len()];
        let whole = lay_out(&declarations, &mut places);
        let whole = whole.map_err(|error| Error::new(entries[error.index].span, error.to_string()))?;
        let placed = entries.into_iter().zip(places).filter_map(|(entry, Place { offset, size, bits, .. })| {
            let mut member = entry.member?;
            (member.offset, member.size, member.bits) = (offset, size, bits);
            Some((member, entry.span))
        });
        let (members, spans): (Vec<_>, Vec<_>) = placed.unzip();
        if let Some([first, second]) = buffer::overlap(&members) {
            let (name, other) = (&members[second].name, &members[first].name);
            self.warnings
                .push(Error::new(spans[second], format!("`{name}` overlaps `{other}`, which DXC does not check")));
        }
        Ok((whole, members))
    }

    fn field<'a>(&mut self, field: &'a Field) -> Result<Entry<'a>> {
        let (footprint, ty) = self.resolve(&field.ty, field.span)?;
        if ty.is_none() && footprint.size() > 0 {
            let (name, size) = (&field.name, footprint.size());
            let message = format!(
                "DXC gives the structured buffer `{name}` {size} bytes among the constants, which hold nothing"
            );
            self.warnings.push(Error::new(field.span, message).with_help("declare it outside the constant buffer"));
        }
        let declaration = Declaration::new(&field.name, footprint);
        let declaration = match field.placement {
            Some(Placement::PackOffset(offset)) => declaration.at(offset),
            Some(Placement::Register(offset)) => declaration.at_register(offset),
            None => declaration,
        };
        let declaration = field.bit_width.map_or(declaration, |width| declaration.bit_field(width));
        let member = ty.filter(|_| field.bit_width != Some(0)).map(|ty| Member::new(&field.name, 0, 0, ty));
        Ok(Entry { declaration, span: field.span, member })
    }

    fn resolve(&mut self, ty: &Type, span: Span) -> Result<(Footprint, Option<buffer::Type>)> {
        if let (Some(error), Packing::Constant) = (&ty.only_structured, self.packing) {
            return Err(error.clone());
        }
        let (footprint, element) = match (&ty.element, ty.content.as_deref()) {
            (Element::Object, _) if self.packing == Packing::Structured => return Err(not_data(span)),
            (Element::Object, None) => (Footprint::OBJECT, None),
            (Element::Object, Some(content)) => {
                (self.resolve(content.as_ref().map_err(Error::clone)?, span)?.0.structured_buffer(), None)
            }
            (&Element::Numeric(numeric), _) => {
                let scalar = if self.rules.native_16bit { numeric.scalar.native() } else { numeric.scalar };
                let element = buffer::Element::Numeric(Numeric::new(scalar, numeric.shape));
                (Footprint::numeric(numeric, self.rules), Some(element))
            }
            (Element::Struct(structure), _) => {
                let (footprint, laid_out) = self.structure(structure)?;
                (footprint, Some(buffer::Element::Struct(laid_out)))
            }
        };
        let footprint = ty.dimensions.iter().rfold(footprint, |element, &length| element.array(length));
        Ok((footprint, element.map(|element| self.ty(element, ty.dimensions.clone()))))
    }

    fn ty(&self, element: buffer::Element, dimensions: Vec<u32>) -> buffer::Type {
        let mut ty = buffer::Type::new(element, dimensions);
        ty.packing = self.packing;
        ty
    }

    fn structure(&mut self, structure: &Arc<Struct>) -> Result<(Footprint, Arc<buffer::Struct>)> {
        if let Some((_, footprint, laid_out)) = self.structs.get(&Arc::as_ptr(structure)) {
            return Ok((*footprint, laid_out.clone()));
        }
        self.warnings.extend(structure.assumption.clone());
        let mut entries = Vec::new();
        for base in &structure.bases {
            let name = base.structure.short_name();
            let (footprint, laid_out) = self.structure(&base.structure)?;
            let ty = self.ty(buffer::Element::Struct(laid_out), Vec::new());
            let mut member = Member::new(name, 0, 0, ty);
            member.is_base = true;
            let member = (footprint.size() > 0).then_some(member);
            entries.push(Entry { declaration: Declaration::new(name, footprint).base(), span: base.span, member });
        }
        for field in &structure.fields {
            entries.push(self.field(field)?);
        }
        let lay_out =
            if self.packing == Packing::Constant { cbuffer::lay_out_struct } else { cbuffer::lay_out_element };
        // The buffer that holds it decides how large it may be.
        let (footprint, members) = self.place(large(entries), lay_out)?;
        let laid_out = Arc::new(buffer::Struct::new(&structure.name, footprint.size(), members));
        self.structs.insert(Arc::as_ptr(structure), (structure.clone(), footprint, laid_out.clone()));
        Ok((footprint, laid_out))
    }
}

fn large(mut entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    entries.iter_mut().for_each(|entry| entry.declaration = entry.declaration.large());
    entries
}

fn not_data(span: Span) -> Error {
    Error::new(span, "this is an object, which a structured buffer cannot hold")
}
