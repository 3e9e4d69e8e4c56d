//! Describes an HLSL struct to the runtime, and its answer in terms of the source.

use std::collections::{HashMap, HashSet};

use dxschema_layout::cbuffer::{Numeric, Scalar};
use dxschema_layout::varyings::{self, Member, Options, Problem, Type};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::semantics::InterpolationModifiers;

use crate::elements::Element;
use dxschema_hlsl::{self as hlsl, Error, Field, Modifier, Normalized, Span, Struct};

/// An element, and the member that it comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declared {
    /// The name of the innermost member.
    pub member: String,
    /// Where that name is.
    pub span: Span,
    /// The element as DXC would store it. Its masks, which depend on the code, are empty.
    pub element: Element,
}

/// The elements of a struct at a signature point, or the first thing that DXC would refuse.
pub fn pack(structure: &Struct, options: Options) -> Result<Vec<Declared>, Error> {
    let mut structs = Vec::new();
    inner_first(structure, &mut HashSet::new(), &mut structs);
    let mut lists = vec![Vec::new(); structs.len()];
    let mut described = Described { members: HashMap::new(), fields: Vec::new() };
    for (structure, list) in structs.into_iter().zip(&mut lists) {
        *list = described.members_of(structure)?;
        described.members.insert(structure, list);
    }

    let packed = varyings::pack(described.members[&std::ptr::from_ref(structure)], options);
    let packed = packed.map_err(|error| locate(&error, described.fields[error.origin]))?;
    let declared = packed.elements().iter().zip(0..).map(|(element, id)| Declared {
        member: element.member.to_owned(),
        span: described.fields[element.origin].span,
        element: Element {
            id,
            name: element.semantic.into(),
            component_type: element.component_type,
            kind: element.kind,
            indices: element.indices().to_vec(),
            interpolation: element.interpolation,
            rows: element.rows(),
            columns: element.columns,
            start_row: element.start.map(|start| start.row),
            start_column: element.start.map(|start| start.column),
            ..Element::default()
        },
    });
    Ok(declared.collect())
}

/// Lists each struct once, after all that it holds.
fn inner_first<'s>(structure: &'s Struct, seen: &mut HashSet<*const Struct>, structs: &mut Vec<&'s Struct>) {
    if !seen.insert(structure) {
        return;
    }
    for base in &structure.bases {
        inner_first(&base.structure, seen, structs);
    }
    for field in &structure.fields {
        if let hlsl::Element::Struct(inner) = &field.ty.element {
            inner_first(inner, seen, structs);
        }
    }
    structs.push(structure);
}

struct Described<'a> {
    members: HashMap<*const Struct, &'a [Member<'a>]>,
    /// Indexed by a member's origin.
    fields: Vec<&'a Field>,
}

impl<'a> Described<'a> {
    fn members_of(&mut self, structure: &'a Struct) -> Result<Vec<Member<'a>>, Error> {
        let bases = structure.bases.iter().map(|base| &*base.structure);
        let mut members: Vec<_> =
            bases.filter_map(|base| Some(Member::new(&base.name, self.structure(base)?))).collect();
        for field in &structure.fields {
            let refuse =
                |what| Err(Error::new(field.span, format!("`{}` is {what}, which no signature holds", field.name)));
            let ty = match &field.ty.element {
                _ if field.bit_width.is_some() => return refuse("a bit field"),
                _ if field.ty.is_long_vector() => return refuse("a vector of more than four components"),
                _ if field.ty.dimensions.contains(&0) => None,
                hlsl::Element::Numeric(numeric) => Some(value(*numeric, field.ty.normalized)),
                hlsl::Element::Struct(inner) => self.structure(inner),
                _ => return refuse("an object"),
            };
            let Some(ty) = ty else { continue };
            let ty = field.ty.dimensions.iter().fold(ty, |ty, &length| ty.array(length));
            let member = Member::new(&field.name, ty).origin(self.fields.len());
            let member = field.modifiers.iter().fold(member, |member, &(word, _)| member.modifiers(modifier(word)));
            members.push(field.semantic.as_ref().map_or(member, |semantic| member.semantic(&semantic.text)));
            self.fields.push(field);
        }
        Ok(members)
    }

    /// `None` for a struct without values. Leaving those out keeps a walk short, since all else soon fills the rows.
    fn structure(&self, structure: &Struct) -> Option<Type<'a>> {
        let members = self.members[&std::ptr::from_ref(structure)];
        (!members.is_empty()).then(|| Type::structure(members))
    }
}

fn value(numeric: Numeric, normalized: Option<Normalized>) -> Type<'static> {
    let float = |plain, signed, unsigned| match normalized {
        None => plain,
        Some(Normalized::Signed) => signed,
        Some(Normalized::Unsigned) => unsigned,
    };
    let component = match numeric.scalar.native() {
        Scalar::Bool => ComponentType::I1,
        Scalar::Int16 => ComponentType::I16,
        Scalar::Uint16 => ComponentType::U16,
        Scalar::Int => ComponentType::I32,
        Scalar::Uint => ComponentType::U32,
        Scalar::Int64 => ComponentType::I64,
        Scalar::Uint64 => ComponentType::U64,
        Scalar::Float16 => float(ComponentType::F16, ComponentType::SNORM_F16, ComponentType::UNORM_F16),
        Scalar::Float => float(ComponentType::F32, ComponentType::SNORM_F32, ComponentType::UNORM_F32),
        Scalar::Double => float(ComponentType::F64, ComponentType::SNORM_F64, ComponentType::UNORM_F64),
        _ => ComponentType::INVALID,
    };
    Type::matrix(component, numeric.vector_count() as u8, numeric.vector_length() as u8)
}

fn modifier(word: Modifier) -> InterpolationModifiers {
    match word {
        Modifier::Linear => InterpolationModifiers::LINEAR,
        Modifier::NoInterpolation => InterpolationModifiers::NO_INTERPOLATION,
        Modifier::NoPerspective => InterpolationModifiers::NO_PERSPECTIVE,
        Modifier::Centroid => InterpolationModifiers::CENTROID,
        Modifier::Sample => InterpolationModifiers::SAMPLE,
        Modifier::Center => InterpolationModifiers::CENTER,
        _ => InterpolationModifiers::empty(),
    }
}

fn locate(error: &varyings::Error<'_>, field: &Field) -> Error {
    let span = match (error.problem, &field.semantic) {
        (Problem::NotAvailable | Problem::IndexTooHigh(_) | Problem::Duplicate { .. }, Some(semantic)) => semantic.span,
        _ => field.span,
    };
    Error::new(span, error.to_string())
}
