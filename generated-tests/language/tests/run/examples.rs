//! The examples of the manual, against bytes worked out by hand.

use dxschema::part::Context;
use dxschema::{Part, Record, Severity, Version};
use language_tests::*;

use crate::hex::bytes;

fn decode<T: Part>(hex: &str) -> dxschema::Result<T> {
    T::decode(&bytes(hex), Context::new(T::TAGS[0]))
}

/// The model of `hex`, which must also be what a fresh layout gives.
#[track_caller]
fn canonical<T: Part>(hex: &str) -> T {
    let mut model = decode::<T>(hex).unwrap();
    model.compact();
    assert_eq!(model.encode().unwrap(), bytes(hex));
    model
}

#[test]
fn enums_have_names_and_columns_in_const_code() {
    use enums::{Channel, Precision};
    const FOUND: Option<Channel> = Channel::from_suffix_name("_D");
    assert_eq!(FOUND, Some(Channel::DIFFUSE));
    assert_eq!((Channel::from_name("Diffuse"), Channel::from_name("albedo")), (Some(Channel::ALBEDO), None));
    assert_eq!(Channel::from_hlsl_name("albedo"), Some(Channel::ALBEDO));
    assert_eq!(
        Channel::values().iter().map(|it| it.llvm_name()).collect::<Vec<_>>(),
        [Some("Albedo"), Some("TexCoords"), None]
    );
    assert_eq!((Channel::ALBEDO.bits(), Channel::UVS.precision()), (Some(32), Some(Precision::HALF)));
    assert_eq!(format!("{} {}", Channel::MASK, Channel(7)), "Mask 7");
}

#[test]
fn flags_keep_unknown_bits_and_convert() {
    use flags::{DeviceNeeds, NeedsSource, Passes};
    assert_eq!(Passes(0x83).to_string(), "Shadow | Forward | 0x80");
    assert_eq!(Passes(0x83).unknown(), Passes(0x80));
    assert_eq!((NeedsSource::NARROW | NeedsSource::DOUBLES).to_device(), DeviceNeeds(0b10001));
    assert_eq!((NeedsSource::NARROW | NeedsSource::NATIVE).to_device(), DeviceNeeds::empty());
}

#[test]
fn a_matrix_has_its_cells_and_its_default() {
    use matrices::{Drawn, Material, Pass, Schedule};
    assert_eq!(Schedule::of(Material::GLASS, Pass::FORWARD).since, Some(Version::new(6, 1)));
    assert_eq!(Schedule::of(Material::GLASS, Pass::SHADOW).is, Drawn::NEVER);
}

#[test]
fn fields_are_packed_in_order() {
    use records_and_parts::{EngineData, Quality};
    let header = "'ENGN 01 a3 01 00 0000803f 00000000 00000000";
    let mut data: EngineData = canonical(&format!("{header} 0100 0900000000000000 'ab 00 000000 02000000 cafe ff"));
    assert_eq!((data.header.quality, data.header.lod, data.header.skinned), (Quality::HIGH, 3, true));
    assert_eq!((data.header.lod_reserved, data.header.scale), (0x20, [1.0, 0.0, 0.0]));
    assert_eq!((&data.keys[..], &data.script[..], &data.tail[..]), (&[9][..], &[0xca, 0xfe][..], &[0xff][..]));

    assert_eq!(EngineData::default().header.scale, [1.0, 1.0, 0.5]);

    data.header.lod = 16;
    assert_eq!(data.encode().unwrap_err().to_string(), "part ENGN, field header.lod: 16 does not fit in 4 bits");
    let error = decode::<EngineData>(&format!("{header} ffff 00")).unwrap_err();
    assert_eq!((error.field(), error.offset()), ("keys", Some(22)));
}

#[test]
fn optional_fields_follow_their_conditions() {
    use optional_and_computed_fields::Slots;
    let mut slots: Slots = canonical("02000000 03000000 00 01000000 05000000 07000000 ffffffff");
    assert_eq!((slots.words, slots.slots[0].flags, slots.slots[0].parent), (None, Some(7), None));
    slots.slots[0].parent = Some(1);
    assert_eq!(slots.check()[0].to_string(), "SLOT slots[0].parent: it names row 1 of `slots`, which has 1");
    slots.version = 1;
    assert_eq!(slots.encode().unwrap_err().reason(), "it is set, but has a place only if `version >= 2`");
    assert_eq!(canonical::<Slots>("01000000 63000000 00 00000000").words, Some(99));
}

#[test]
fn longer_records_keep_their_tails() {
    use growth::Lights;
    let mut lights: Lights = canonical("02000000 0200 06000000 01000000 aabb 02000000 0000 0400 0900");
    assert_eq!((lights.lights[0].range, &lights.lights[0].tail[..], lights.kind), (None, &[0xaa, 0xbb][..], 9));
    lights.lights.iter_mut().for_each(|light| light.tail.clear());
    (lights.lights[1].range, lights.probes) = (Some(1.0), Some(5));
    let grown = "04000000 0200 0500 08000000 01000000 00000000 02000000 0000803f 00 0400 0900";
    assert_eq!(lights.encode().unwrap(), bytes(grown));
}

#[test]
fn offsets_are_followed_and_cycles_refused() {
    use offsets_and_pools::{Node, Scene};
    let mut scene = Scene::default();
    (scene.root.name, scene.root.ids, scene.blob) = ("a".into(), vec![7], vec![0xee]);
    scene.root.children = vec![Node::default()];
    scene.root.children[0].name = "a".into();
    // The header, the two pools, the child, the root and the blob.
    let stored = "3c000000 01000000 34000000  04000000 00 'a 00 ab  03000000 00000000 01000000 07000000 \
                  01000000 00000000 00000000 00000000  01000000 01000000 24000000 01000000  ee ababab";
    assert_eq!(canonical::<Scene>(stored), scene);

    let cyclic = "00000000 00000000 1c000000 04000000 00000000 01000000 00000000 00000000 01000000 1c000000 00000000";
    assert_eq!(decode::<Scene>(cyclic).unwrap_err().reason(), "it nests deeper than the limit of 64");
    let error = decode::<Scene>(&stored.replacen("34000000", "99000000", 1)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "part SCNE, field root, offset 8: it points to offset 153, outside the 72 bytes of the part"
    );
}

#[test]
fn shared_offsets_cannot_blow_up_a_model() {
    // Forty levels, at each of which two nodes point to the same two below: 2^40 nodes in a kilobyte.
    let mut data = bytes("00000000 00000000 1c000000 04000000 00000000 01000000 00000000");
    for level in 1..=40_u32 {
        let (count, below) = if level < 40 { (2, 28 + 32 * level) } else { (0, 0) };
        data.extend([0, count, below, 0].repeat(2).into_iter().flat_map(u32::to_le_bytes));
    }
    let error = offsets_and_pools::Scene::decode(&data, Context::new(b"SCNE")).unwrap_err();
    assert!(error.reason().contains("past the limit"), "{error}");
}

#[test]
fn the_lists_of_a_part_have_a_limit_whatever_its_size() {
    let error = dxschema::legacy::TokenProgram::decode(&vec![0; 33 << 20], Context::new(b"SHEX")).unwrap_err();
    assert_eq!(error.reason(), "the part's records pass the limit of 128 MiB");
}

#[test]
fn a_union_follows_its_selector() {
    use unions::{Collider, Extent, Shape};
    let mut collider = Collider::decode(&bytes("0500 0100 00")).unwrap();
    assert_eq!(collider.extent.as_circle().map(|circle| (circle.radius, &circle.tail[..])), Some((5, &[1][..])));
    collider.shape = Shape::CUBE;
    assert_eq!(collider.encode().unwrap_err().to_string(), "field extent: it holds `circle`, but its selector is Cube");
    assert_eq!(Collider::decode(&bytes("01020000 09")).unwrap().extent, Extent::Unknown(vec![1, 2]));
}

#[test]
fn sections_keep_their_order_and_unknown_kinds_guard_the_layout() {
    use sections_compression_and_shared_tags::Archive;
    let stored = "'ARCH 00000000 00000000 00000000 02000000 1c000000 28000000 \
                  09000000 04000000 01020304 03000000 04000000 'note";
    let mut archive = decode::<Archive>(stored).unwrap();
    assert_eq!((archive.other_sections[0].kind, &archive.notes[..]), (9, &b"note"[..]));
    assert_eq!(archive.encode().unwrap(), bytes(stored));

    (archive.method, archive.log) = (1, vec!["again and again".into(); 100]);
    assert!(archive.encode().unwrap_err().reason().contains("bytes of unknown meaning"));
    archive.compact();
    let encoded = archive.encode().unwrap();
    assert!(
        encoded.len() < 200
            && Archive::accepts(Archive::TAGS[0], &encoded)
            && !Archive::accepts(Archive::TAGS[0], b"else")
    );
    assert_eq!(Archive::decode(&encoded, Context::new(b"PRIV")).unwrap(), archive);
}

#[test]
fn rules_give_findings() {
    use rules_and_expressions::Cell;
    let findings = Cell::decode(&bytes("'x 00 02 02 05")).unwrap().check();
    assert_eq!((findings[0].rule, findings[0].severity), ("cell-too-wide", Severity::Warning));
    assert_eq!(findings[0].to_string(), "width: x is a Tall cell of width 5");
    assert_eq!(Cell::decode(&bytes("'x 00 01 02 21 01000000 02000000")).unwrap().check(), []);
}

#[test]
fn a_table_follows_the_rows_of_another_enum() {
    use dxschema::stages::TessellatorDomain as Domain;
    use more_columns_for_an_enum::{Domains, Patch};
    assert_eq!([Domain::QUAD, Domain::ISOLINE, Domain(9)].map(Patch::corners), [Some(4), None, None]);
    assert_eq!((Domain::from_word_name("tri"), Domain::ROWS.len()), (Some(Domain::TRIANGLE), 2));
    assert_eq!(Domains::SQUARE.0, 1 << Domain::QUAD.0);
}
