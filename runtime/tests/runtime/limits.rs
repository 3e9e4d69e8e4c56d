//! Parts whose offsets share a target, so that they unfold into far more than they store.

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::runtime_data::{RuntimeData, RuntimeResource};
use dxschema_runtime::{Container, ContainerBuf, Part, PartBuf};

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A root signature whose tables all point to one list of ranges, each of an unknown class.
fn shared_ranges(tables: u32, ranges: u32) -> Vec<u8> {
    let table_at = 24 + 12 * tables;
    [
        words(&[2, tables, 24, 0, 0, 0]),
        words(&[0, 0, table_at]).repeat(tables as usize),
        words(&[ranges, table_at + 8]),
        words(&[99, 1, 0, 0, 0, 0]).repeat(ranges as usize),
    ]
    .concat()
}

/// Why the first of `copies` equal parts cannot be decoded, if it cannot.
fn refusal(tag: PartType, data: &[u8], copies: usize) -> Option<String> {
    let mut container = ContainerBuf::new();
    container.parts = vec![PartBuf::new(tag, data.to_vec()); copies];
    let bytes = container.to_bytes().unwrap();
    let part = Container::parse(&bytes).unwrap().part(tag).unwrap();
    part.decode_any().err().map(|error| error.reason().to_owned())
}

#[test]
fn many_parts_share_the_room_to_unfold() {
    let data = shared_ranges(50, 100);
    assert_eq!(refusal(PartType::RTS0, &data, 16), None);
    assert!(refusal(PartType::RTS0, &data, 160).unwrap().contains("unfolds"));
    assert_eq!(refusal(PartType::RTS0, &shared_ranges(1, 1000), 160), None);
}

#[test]
fn a_nested_part_has_no_room_to_unfold() {
    let decode = |data: &[u8]| RootSignature::decode(data, Context::nested(PartType::RTS0));
    assert!(decode(&shared_ranges(50, 100)).unwrap_err().reason().contains("unfolds"));
    assert_eq!(decode(&shared_ranges(1, 1000)).unwrap().parameters.len(), 1);
}

#[test]
fn a_small_stream_cannot_inflate_to_the_whole_limit() {
    let header = words(&[1 << 16, 4, 32 << 20, 0]);
    assert!(refusal(PartType::PDBI, &header, 1).unwrap().contains("past the limit"));
}

#[test]
fn a_fault_in_a_shared_list_is_counted_and_not_listed_for_every_user() {
    let findings = RootSignature::decode(&shared_ranges(50, 100), Context::new(PartType::RTS0)).unwrap().check();
    let summary = findings.last().unwrap();
    assert_eq!(summary.message, "this rule is broken 5000 times, and only 100 are listed");
    assert!(summary.is_error());
    assert_eq!(findings.iter().filter(|finding| finding.rule == summary.rule).count(), 101);
}

#[test]
fn one_wide_element_cannot_have_any_number_of_others_filled_up() {
    let encode = |count: usize| {
        let mut data = RuntimeData::default();
        data.resources = vec![RuntimeResource::default(); count];
        data.resources[0].tail = vec![1; 8000];
        data.encode()
    };
    assert!(encode(10).unwrap().len() > 80_000);
    assert!(encode(3000).unwrap_err().reason().contains("other fields call for"));
}
