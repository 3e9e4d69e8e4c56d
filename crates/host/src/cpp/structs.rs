//! Types as C++ structs, with their padding spelled out and each offset and size asserted.

use std::collections::{HashMap, HashSet};

use dxschema_shader::buffer::{Element, Member, Numeric, Scalar, Shape};

use crate::names::{Names, Style};
use crate::types::{Definition, Form, Types};
use crate::{Error, Result};

pub const PADDED_ARRAY: &str = "::dxschema::PaddedArray";

/// No compiler takes larger types on every platform.
const MAX_SIZE: u64 = i32::MAX as u64;

/// The source of each struct. Their names are added to `names`.
pub fn items(types: &Types<'_>, names: &mut Names) -> Result<Vec<String>> {
    let (mut items, mut written) = (Vec::new(), Vec::new());
    // A struct serves both packings if they agree on it.
    let mut by_content = HashMap::<(&str, Body), CppType>::new();
    for definition @ Definition { form, label, .. } in &types.definitions {
        let body = Body::of(definition, &written)?;
        // An empty struct would take a byte.
        if body.size == 0 {
            written.push(None);
            continue;
        }
        let ty = by_content.entry((label, body)).or_insert_with_key(|(_, body)| {
            let suffix = if *form == Form::Element && names.has(label, Style::Cpp) { "Element" } else { "" };
            let mut name = names.add(&format!("{label}{suffix}"), Style::Cpp);
            // `Light::Light` would be a constructor.
            while body.member_names.contains(&name) {
                name = names.add(&format!("{name}Type"), Style::Cpp);
            }
            items.push(body.source(&name));
            CppType { base: name, lengths: String::new(), size: body.size, alignment: body.alignment() }
        });
        written.push(Some(ty.clone()));
    }
    Ok(items)
}

#[derive(Clone)]
struct CppType {
    base: String,
    /// What follows the name in a declaration: `[4][3]`.
    lengths: String,
    size: u64,
    alignment: u64,
}

impl CppType {
    fn scalar(scalar: Scalar) -> Self {
        let size = u64::from(scalar.size());
        let base = match scalar {
            Scalar::Double => "double".to_owned(),
            _ if scalar.is_float() && size == 4 => "float".to_owned(),
            Scalar::Int | Scalar::Int16 | Scalar::Int64 | Scalar::Min16Int | Scalar::Min12Int => {
                format!("std::int{}_t", 8 * size)
            }
            // C++17 has no 16-bit float, and its `bool` has one byte.
            _ => format!("std::uint{}_t", 8 * size),
        };
        Self { base, lengths: String::new(), size, alignment: size }
    }

    fn numeric(numeric: Numeric, member: &Member) -> Option<Self> {
        let scalar = Self::scalar(numeric.scalar);
        if numeric.shape == Shape::Scalar {
            return Some(scalar);
        }
        let vector = scalar.array(numeric.vector_length(), numeric.scalar.size().into())?;
        if !matches!(numeric.shape, Shape::Matrix { .. }) {
            return Some(vector);
        }
        let stride = member.ty.packing.stride(numeric.vector_length() * numeric.scalar.size());
        vector.array(numeric.vector_count(), stride.into())
    }

    /// `None` if the elements overlap, or are too many.
    fn array(self, length: u32, stride: u64) -> Option<Self> {
        let size = stride
            .checked_mul(u64::from(length.checked_sub(1)?))?
            .checked_add(self.size)
            .filter(|&size| size <= MAX_SIZE)?;
        if length == 1 || stride == self.size {
            return Some(Self { lengths: format!("[{length}]{}", self.lengths), size, ..self });
        }
        let base = format!("{PADDED_ARRAY}<{}{}, {length}, {stride}>", self.base, self.lengths);
        (stride > self.size).then_some(Self { base, lengths: String::new(), size, ..self })
    }

    /// The type of `member`, whose elements are of this type.
    fn with_dimensions(self, member: &Member) -> Option<Self> {
        let (mut ty, mut stride) = (self, member.ty.element_stride());
        for &length in member.ty.dimensions.iter().rev() {
            (ty, stride) = (ty.array(length, stride)?, stride.saturating_mul(length.into()));
        }
        Some(ty)
    }
}

/// What stands between a struct's braces.
#[derive(Default, PartialEq, Eq, Hash)]
struct Body {
    lines: Vec<String>,
    member_names: Vec<String>,
    /// The name, offset and size of each member that is no bit field.
    assertions: Vec<(String, u64, u64)>,
    size: u64,
    /// The alignment that C++ would give it.
    natural_alignment: u64,
    /// The offsets that are less aligned than C++ would have them, with their bits joined.
    misaligned: u64,
    /// The unit that the last line is a bit field of: its type, and the bits in use.
    open_unit: Option<(String, u32, u32)>,
    paddings: usize,
}

impl Body {
    fn of(definition: &Definition<'_>, written: &[Option<CppType>]) -> Result<Self> {
        let is_empty = |inner: Option<usize>| inner.is_some_and(|inner| written[inner].is_none());
        let mut names = Names::default();
        let members =
            definition.members.iter().filter(|&&(member, inner)| member.ty.element_count() > 0 && !is_empty(inner));
        let is_padding = |member: &Member| member.name.is_empty() && member.bits.is_some();
        let members = members.filter(|(member, _)| !is_padding(member));
        let mut members: Vec<_> =
            members.map(|&(member, inner)| (names.add(&member.name, Style::Cpp), member, inner)).collect();
        members.sort_by_key(|(_, member, _)| (member.offset, member.bits.map(|bits| bits.offset)));

        let member_names: Vec<_> = members.iter().map(|(name, ..)| name.clone()).collect();
        let hiding: HashSet<_> = member_names.iter().cloned().collect();
        let mut body = Self { member_names, natural_alignment: 1, ..Self::default() };
        for (name, member, inner) in members {
            let element = match member.ty.element {
                Element::Numeric(numeric) => CppType::numeric(numeric, member),
                // A member may have the name of a type.
                Element::Struct(_) => {
                    inner.and_then(|inner| written[inner].clone()).map(|ty| match hiding.contains(&ty.base) {
                        true => CppType { base: format!("struct {}", ty.base), ..ty },
                        false => ty,
                    })
                }
            };
            let refuse = |reason| Error::inexpressible("C++", &member.name, definition.name, reason);
            let ty =
                element.and_then(|element| element.with_dimensions(member)).ok_or_else(|| refuse("it is too large"))?;
            body.add(name, member, ty).ok_or_else(|| refuse("it overlaps another member"))?;
        }
        body.close_unit();
        if !body.lines.is_empty() {
            body.pad_to(body.size.max(definition.size.into()));
            body.note_alignment(body.size, body.natural_alignment);
        }
        Ok(body)
    }

    fn add(&mut self, name: String, member: &Member, ty: CppType) -> Option<()> {
        let offset = u64::from(member.offset);
        let continues_unit = member.bits.is_some() && self.open_unit.is_some() && offset + ty.size == self.size;
        if !continues_unit {
            self.close_unit();
            (self.size <= offset && offset + ty.size <= MAX_SIZE).then(|| self.pad_to(offset))?;
            self.note_alignment(offset, ty.alignment);
            self.size += ty.size;
        }
        let CppType { base, lengths, size, .. } = ty;
        let comment = match member.ty.element {
            Element::Numeric(numeric) if is_disguised(numeric) => format!(" // {}", member.ty),
            _ => String::new(),
        };
        let Some(bits) = member.bits else {
            self.lines.push(format!("{base} {name}{lengths};{comment}"));
            self.assertions.push((name, offset, size));
            return Some(());
        };
        let (used, all) = (self.open_unit.as_ref().map_or(0, |&(_, used, _)| used), 8 * size as u32);
        let end = bits.offset.checked_add(bits.width).filter(|&end| end <= all && bits.width > 0)?;
        self.skip_bits(&base, bits.offset.checked_sub(used)?);
        self.lines.push(format!("{base} {name} : {};{comment}", bits.width));
        self.open_unit = Some((base, end, all));
        Some(())
    }

    /// Compilers agree on bit fields that fill their unit.
    fn close_unit(&mut self) {
        if let Some((base, used, all)) = self.open_unit.take() {
            self.skip_bits(&base, all.saturating_sub(used));
        }
    }

    fn skip_bits(&mut self, base: &str, count: u32) {
        self.lines.extend((count > 0).then(|| format!("{base} : {count};")));
    }

    /// No other name starts with an underscore.
    fn pad_to(&mut self, offset: u64) {
        if offset > self.size {
            self.lines.push(format!("std::uint8_t _padding{}[{}];", self.paddings, offset - self.size));
            (self.size, self.paddings) = (offset, self.paddings + 1);
        }
    }

    fn note_alignment(&mut self, offset: u64, wanted: u64) {
        self.natural_alignment = self.natural_alignment.max(wanted);
        self.misaligned |= offset % wanted;
    }

    /// The largest alignment under which C++ adds no padding of its own.
    fn alignment(&self) -> u64 {
        1 << (self.natural_alignment | self.misaligned).trailing_zeros()
    }

    fn source(&self, name: &str) -> String {
        let lines: String = self.lines.iter().map(|line| format!("    {line}\n")).collect();
        let mut text = format!("struct {name} {{\n{lines}}};\n");
        if self.misaligned != 0 {
            text = format!("#pragma pack(push, {})\n{text}#pragma pack(pop)\n", self.alignment());
        }
        for (member, offset, size) in &self.assertions {
            text += &format!("static_assert(offsetof({name}, {member}) == {offset});\n");
            text += &format!("static_assert(sizeof({name}::{member}) == {size});\n");
        }
        text + &format!("static_assert(sizeof({name}) == {});\n", self.size)
    }
}

/// Whether the C++ type hides something about the HLSL type.
fn is_disguised(numeric: Numeric) -> bool {
    matches!(numeric.shape, Shape::Matrix { .. }) || matches!(numeric.scalar, Scalar::Bool | Scalar::Float16)
}
