//! Finds attributes and padding under which the derive puts each member where a description has it.
//!
//! A description does not say how it was compiled, so this tries the few possibilities with the derive's own rules.

use dxschema_layout::buffer::{Element, Member, Type};
use dxschema_layout::cbuffer::{
    BufferCursor, Declaration, Footprint, Numeric, Order, Packing, Place, ROW_SIZE, Rules, Scalar, StructCursor,
    lay_out_buffer,
};

/// A member, with the footprint that its struct type has in Rust.
pub type Wanted<'a> = (&'a Member, Option<Footprint>);

/// A field to be written.
pub struct Field {
    pub member: Member,
    /// The position of the wanted member that it is, or `None` for padding.
    pub position: Option<usize>,
    pub has_packoffset: bool,
}

pub struct Arrangement {
    pub rules: Rules,
    pub fields: Vec<Field>,
}

/// The member that cannot be put at its offset.
pub type Stuck<'a> = &'a Member;

fn footprint((member, structure): Wanted<'_>, rules: Rules) -> Footprint {
    let element = match member.ty.element {
        Element::Numeric(numeric) => Footprint::numeric(numeric, rules),
        Element::Struct(_) => structure.unwrap_or(Footprint::OBJECT),
    };
    member.ty.dimensions.iter().rfold(element, |element, &length| element.array(length))
}

fn declaration(wanted: Wanted<'_>, rules: Rules) -> Declaration<'static> {
    let declaration = Declaration::new("", footprint(wanted, rules));
    match wanted.0.bits {
        Some(bits) => declaration.bit_field(bits.width),
        None if wanted.0.is_base => declaration.base(),
        None => declaration,
    }
}

/// Of the arrangements that work, the first with the fewest fields, or else the first failure.
fn simplest<'a, T>(
    attempts: impl IntoIterator<Item = Result<(Arrangement, T), Stuck<'a>>>,
) -> Result<(Arrangement, T), Stuck<'a>> {
    let cost =
        |attempt: &Result<(Arrangement, T), _>| attempt.as_ref().map_or(usize::MAX, |(found, _)| found.fields.len());
    attempts.into_iter().min_by_key(cost).expect("there is an attempt")
}

/// Arranges the members of a struct, and returns its footprint too.
pub fn structure<'a>(
    members: &[Wanted<'a>],
    has_16bit: bool,
    packing: Packing,
) -> Result<(Arrangement, Footprint), Stuck<'a>> {
    simplest([Order::ColumnMajor, Order::RowMajor].map(|order| {
        let (rules, mut cursor, mut fields) = (Rules::new(has_16bit, order), StructCursor::new(packing), Vec::new());
        for (position, &wanted) in members.iter().enumerate() {
            let mut place =
                |cursor: &mut StructCursor, wanted: Wanted<'_>| cursor.place(&declaration(wanted, rules)).ok();
            append((position, wanted), &mut cursor, &mut place, StructCursor::end, &mut fields)?;
        }
        Ok((Arrangement { rules, fields }, cursor.footprint()))
    }))
}

/// Arranges the members of a `cbuffer`. Those before some offset get a `packoffset`, and the rest follow them.
pub fn buffer<'a>(members: &[Wanted<'a>], has_16bit: bool) -> Result<Arrangement, Stuck<'a>> {
    let can_be_placed =
        |wanted: &&Wanted<'_>| declaration(**wanted, Rules::DEFAULT).at(wanted.0.offset).check_in_buffer().is_ok();
    let must_follow = members.iter().filter(|wanted| !can_be_placed(wanted)).map(|(member, _)| member.offset).min();
    // A member that cannot have a `packoffset` may also need its neighbours in the row to go without.
    let last_row = must_follow.or(members.iter().map(|(member, _)| member.offset).max()).unwrap_or(0);
    let fallbacks = (last_row - last_row % ROW_SIZE..=last_row).rev().filter(|offset| offset % 2 == 0);
    let boundaries = [0, u32::MAX].into_iter().chain(fallbacks);
    let has_min_precision = members
        .iter()
        .any(|(member, _)| matches!(member.ty.element, Element::Numeric(numeric) if numeric.scalar.is_min_precision()));
    let modes = [has_16bit, has_16bit || !has_min_precision].map(|native| Rules::new(native, Order::ColumnMajor));
    simplest(boundaries.flat_map(|boundary| modes.map(|rules| split(members, boundary, rules))))
        .map(|(found, ())| found)
}

fn split<'a>(members: &[Wanted<'a>], boundary: u32, rules: Rules) -> Result<(Arrangement, ()), Stuck<'a>> {
    // A member without a size is nowhere in particular, and needs no `packoffset`.
    let is_placed = |wanted: Wanted<'_>| wanted.0.offset < boundary && footprint(wanted, rules).size() > 0;
    let declarations: Vec<_> = members
        .iter()
        .map(|&wanted| {
            if is_placed(wanted) { declaration(wanted, rules).at(wanted.0.offset) } else { declaration(wanted, rules) }
        })
        .collect();
    let mut places = vec![Place::EMPTY; members.len()];
    lay_out_buffer(&declarations, &mut places).map_err(|error| members[error.index].0)?;
    let ends = members.iter().zip(&places).filter(|(wanted, _)| is_placed(**wanted)).map(|(_, place)| place.end());
    let (mut cursor, mut fields) = (BufferCursor::after(ends.max().unwrap_or(0)), Vec::new());
    for (position, &wanted) in members.iter().enumerate() {
        if is_placed(wanted) || footprint(wanted, rules).size() == 0 {
            fields.push(Field {
                member: wanted.0.clone(),
                position: Some(position),
                has_packoffset: is_placed(wanted),
            });
        } else {
            let mut place = |cursor: &mut BufferCursor, wanted: Wanted<'_>| {
                Some(cursor.place(footprint(wanted, rules)))
                    .filter(|place| place.end() <= dxschema_layout::cbuffer::MAX_SIZE)
            };
            append((position, wanted), &mut cursor, &mut place, BufferCursor::end, &mut fields)?;
        }
    }
    Ok((Arrangement { rules, fields }, ()))
}

/// Adds `wanted` to `fields`, after as much padding as brings it to its place.
fn append<'a, C: Copy>(
    (position, wanted): (usize, Wanted<'a>),
    cursor: &mut C,
    place: &mut dyn FnMut(&mut C, Wanted<'_>) -> Option<Place>,
    end: fn(&C) -> u32,
    fields: &mut Vec<Field>,
) -> Result<(), Stuck<'a>> {
    let member = wanted.0;
    loop {
        let mut after = *cursor;
        let natural = place(&mut after, wanted).ok_or(member)?;
        if (natural.offset, natural.bits) == (member.offset, member.bits) {
            *cursor = after;
            fields.push(Field { member: member.clone(), position: Some(position), has_packoffset: false });
            return Ok(());
        }
        let mut padding = padding(member, natural, end(cursor)).ok_or(member)?;
        padding.offset = place(cursor, (&padding, None)).ok_or(member)?.offset;
        fields.push(Field { member: padding, position: None, has_packoffset: false });
    }
}

/// The next piece of padding that moves `member` on from `natural`, where the members so far end at `end`.
fn padding(member: &Member, natural: Place, end: u32) -> Option<Member> {
    if natural.offset > member.offset || member.is_base {
        return None;
    }
    if let (Some(mut bits), Some(target)) = (natural.bits, member.bits)
        && (bits.offset > 0 || natural.offset == member.offset)
    {
        let next = if natural.offset == member.offset { target.offset } else { natural.size * 8 };
        bits.width = next.checked_sub(bits.offset).filter(|&width| width > 0)?;
        let mut padding = member.clone();
        padding.bits = Some(bits);
        return Some(padding);
    }
    let (numeric, dimensions) = match member.offset.checked_sub(end)? {
        0..2 => return None,
        gap if gap < 4 || !end.is_multiple_of(4) => (Numeric::scalar(Scalar::Uint16), vec![]),
        gap @ ROW_SIZE.. if end.is_multiple_of(ROW_SIZE) => (Numeric::vector(Scalar::Uint, 4), vec![gap / ROW_SIZE]),
        _ => (Numeric::scalar(Scalar::Uint), vec![]),
    };
    Some(Member::new("", end, 0, Type::new(Element::Numeric(numeric), dimensions)))
}
