use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use super::Scalar::*;
use super::*;

const NATIVE: Rules = Rules::new(true, Order::ColumnMajor);

fn vector(scalar: Scalar, length: u8) -> Footprint {
    Footprint::numeric(Numeric::vector(scalar, length), NATIVE)
}

fn free(footprint: Footprint) -> Declaration<'static> {
    Declaration::new("", footprint)
}

fn structure(fields: &[Footprint]) -> Footprint {
    let members: Vec<_> = fields.iter().copied().map(free).collect();
    lay_out_struct(&members, &mut vec![Place::EMPTY; fields.len()]).unwrap()
}

/// The padded member list as text, where `#1` is the second member declared and `+8` is eight bytes of padding.
fn padded(members: &[Declaration<'_>]) -> String {
    let mut places = vec![Place::EMPTY; members.len()];
    lay_out_buffer(members, &mut places).unwrap();
    let (mut slots, mut indices) = (vec![Slot::EMPTY; 2 * members.len()], vec![0; members.len()]);
    let slots = padded_members(&places, &mut slots, &mut indices);
    for (member, &position) in indices.iter().enumerate() {
        assert_eq!(slots[position].member, Some(member));
    }
    let word = |slot: &Slot| slot.member.map_or(format!("+{}", slot.size), |member| format!("#{member}"));
    slots.iter().map(word).collect::<Vec<_>>().join(" ")
}

fn refusal(members: &[Declaration<'_>]) -> String {
    lay_out_buffer(members, &mut vec![Place::EMPTY; members.len()]).unwrap_err().to_string()
}

fn mixed_vectors() -> [Footprint; 9] {
    [
        (Double, 1),
        (Float, 3),
        (Float, 1),
        (Double, 3),
        (Float16, 1),
        (Double, 2),
        (Float, 1),
        (Float16, 3),
        (Float16, 3),
    ]
    .map(|(scalar, length)| vector(scalar, length))
}

// The next five tests hold the buffers with which Clang's first `packoffset` patch was tested.

#[test]
fn placed_members_are_listed_in_address_order() {
    let (float, float2) = (vector(Float, 1), vector(Float, 2));
    assert_eq!(padded(&[free(float).at(32), free(float).at(64), free(float2).at(40)]), "+32 #0 +4 #2 +16 #1");
    assert_eq!(padded(&[free(float), free(vector(Double, 1))]), "#0 +4 #1");
}

#[test]
fn free_scalars_follow_the_placed_ones() {
    let mut members = [Float, Double, Float, Float16, Int16, Int64, Int].map(|scalar| free(vector(scalar, 1)));
    (members[0], members[1]) = (members[0].at(24), members[1].at(8));
    assert_eq!(padded(&members), "+8 #1 +8 #0 #2 #3 #4 +4 #5 #6");
}

#[test]
fn free_vectors_follow_a_placed_member_declared_among_them() {
    let mut members = mixed_vectors().map(free);
    members[2] = members[2].at(24);
    assert_eq!(padded(&members), "+24 #2 +4 #0 +8 #1 +4 #3 #4 +6 #5 #6 #7 #8");
}

#[test]
fn members_fill_the_last_row_of_an_array() {
    let (float, half3) = (vector(Float, 1), vector(Float16, 3));
    let members = [
        free(vector(Double, 1).array(2)).at(0),
        free(vector(Float, 3).array(3)),
        free(float),
        free(vector(Double, 1).array(3)),
        free(vector(Float16, 1)),
        free(vector(Double, 2).array(1)),
        free(float),
        free(half3.array(2)),
        free(half3),
    ];
    assert_eq!(padded(&members), "#0 +8 #1 #2 #3 #4 +6 #5 #6 +12 #7 #8");
    assert_eq!(padded(&[free(vector(Double, 3).array(3)).at(0), free(half3)]), "#0 #1");
}

#[test]
fn nested_structs_have_no_tail_padding() {
    let vectors = structure(&mixed_vectors());
    let scalars = structure(&[Float, Double, Float, Float16, Int16, Int64, Int].map(|scalar| vector(scalar, 1)));
    let outer = structure(&[scalars, vector(Float, 1).array(1), vectors.array(2), vector(Float16, 1)]);
    assert_eq!((vectors.size(), scalars.size(), outer.size()), (96, 36, 258));
    let members =
        [(vector(Int, 1), 20), (vectors, 496), (vector(Float16, 1), 16), (outer, 32), (vector(Double, 1), 24)];
    assert_eq!(padded(&members.map(|(footprint, offset)| free(footprint).at(offset))), "+16 #2 +2 #0 #4 #3 +206 #1");
}

#[test]
fn the_offset_and_not_the_size_decides_whether_a_row_is_crossed() {
    let pair = |first, second| padded(&[free(first), free(second)]);
    assert_eq!(pair(vector(Float, 1), vector(Float, 3)), "#0 #1");
    assert_eq!(pair(vector(Float, 3), vector(Float, 2)), "#0 +4 #1");
    assert_eq!(pair(vector(Float, 1), vector(Float, 4)), "#0 +12 #1");
    assert_eq!(pair(vector(Float, 2), vector(Double, 2)), "#0 +8 #1");
}

#[test]
fn errors_name_the_members() {
    let (float, float3) = (vector(Float, 1), vector(Float, 3));
    let named = Declaration::new;
    assert_eq!(
        refusal(&[named("a", float.array(100)).at(16), named("b", float).at(1600), named("c", float)]),
        "`b` at c100 overlaps `a` at c1: the first free place after `a` is c100.y"
    );
    assert_eq!(
        refusal(&[named("a", float3).at(8)]),
        "`a` at c0.z crosses into the next row: it has 3 components, and the row has room for 2"
    );
    assert_eq!(
        refusal(&[named("a", float.array(1)).at(4)]),
        "`a` at c0.y is misaligned: a matrix, array or struct must start a row"
    );
    let too_large = "`b` ends past the 65536 bytes that a constant buffer can hold";
    assert_eq!(refusal(&[named("a", vector(Float, 4).array(4096)), named("b", float)]), too_large);
    assert_eq!(refusal(&[named("a", float), named("b", float.array(u32::MAX).array(u32::MAX))]), too_large);
    assert_eq!(refusal(&[named("b", float).at(u32::MAX - 3)]), too_large);
}

#[test]
fn c_padding_is_reserved_only_if_every_member_is_placed() {
    let float = vector(Float, 1);
    let members = [free(structure(&[vector(Double, 1), float])).at(0), free(float).at(12), free(float)];
    assert_eq!(padded(&members), "#0 #1 #2");
    assert!(refusal(&members[..2]).contains("overlaps"));
}

#[test]
fn bit_fields_share_units_of_one_size() {
    let fields = [(Uint, 20), (Int, 12), (Uint, 1), (Uint, 0), (Uint, 1), (Uint16, 3), (Uint64, 40)];
    let members = fields.map(|(scalar, width)| free(vector(scalar, 1)).bit_field(width));
    let mut places = [Place::EMPTY; 7];
    assert_eq!(lay_out_struct(&members, &mut places).unwrap().size(), 24);
    assert_eq!(places.map(|place| place.offset), [0, 0, 4, 8, 8, 12, 16]);
    assert_eq!(places[1].bits, Some(Bits { offset: 20, width: 12 }));
    let wide = lay_out_struct(&[free(vector(Uint, 1)).bit_field(33)], &mut places);
    assert_eq!(wide.unwrap_err().problem, Problem::BadBitField);
}

#[test]
fn an_empty_struct_starts_a_row_only_as_a_field() {
    let (float, empty) = (vector(Float, 1), structure(&[]));
    assert_eq!(structure(&[float, empty, float]).size(), 20);
    assert_eq!(structure(&[float, Footprint::OBJECT, float]).size(), 8);
    assert_eq!(padded(&[free(float), free(empty), free(float)]), "#0 #1 #2");
    let derived = [free(structure(&[float])).base(), free(empty).base(), free(float)];
    assert_eq!(lay_out_struct(&derived, &mut [Place::EMPTY; 3]).unwrap().size(), 8);
}
