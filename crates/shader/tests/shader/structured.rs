//! Reflection of elements, records and used constants, and of files that lack a part of that.

use dxschema_shader::Reflection;
use dxschema_shader::buffer::{Buffer, Member};
use dxschema_shader::reflect::RecordKind;
use serde_json::{Value, json};

use crate::{case, cases};

fn reflect(path: &str) -> Reflection {
    Reflection::parse(&case(path)).unwrap()
}

fn innermost_offsets(members: &[Member], start: u32) -> Vec<u32> {
    let offsets = |member: &Member| match member.ty.as_struct() {
        Some(inner) => innermost_offsets(inner.members(), start + member.offset),
        None => vec![start + member.offset],
    };
    members.iter().flat_map(offsets).collect()
}

fn describe(layout: &Buffer) -> String {
    let members = layout.members.iter().map(|own| format!("{} {} {}+{}", own.ty, own.name, own.offset, own.size));
    format!("{} {}: {}", layout.name, layout.size, members.collect::<Vec<_>>().join(", "))
}

#[test]
fn elements_and_used_constants_are_dxcs() {
    let (mut elements, mut buffers) = (0, 0);
    for (path, bytes, answer) in cases("operations") {
        let shader = Reflection::parse(&bytes).unwrap();
        for (name, expected) in answer["elements"].as_object().unwrap() {
            let element = shader.binding(name).unwrap().element.as_ref().unwrap();
            let found = json!({"size": element.size, "offsets": innermost_offsets(&element.members, 0)});
            assert_eq!(&found, expected, "{name} of {path:?}");
            elements += 1;
        }
        for (name, expected) in answer["used"].as_object().unwrap() {
            let members = shader.buffer(name).unwrap().members.iter();
            let found: Value = members.map(|member| (member.name.as_str(), json!(member.used))).collect();
            assert_eq!(&found, expected, "{name} of {path:?}");
            buffers += 1;
        }
    }
    assert!(elements > 5 && buffers > 2);
}

#[test]
fn an_element_has_bit_fields_and_tail_padding() {
    let element = reflect("operations/structured_bit_fields.dxil").bindings.remove(0).element.unwrap();
    assert_eq!(
        describe(&element),
        "Object 56: Flags flags 0+8, Short colour 8+2, Wide[2] links 16+32, float radius 48+4"
    );
    let flags = element.members[0].ty.as_struct().unwrap().members();
    let places: Vec<_> =
        flags.iter().map(|own| (own.offset, own.bits.unwrap().offset, own.bits.unwrap().width)).collect();
    assert_eq!(places, [(0, 0, 1), (0, 1, 7), (0, 8, 12), (4, 0, 20)]);
}

#[test]
fn an_entry_point_knows_its_payload_and_attributes() {
    let shader = reflect("operations/ray_hit_stages.dxil");
    let point = shader.entry_points.iter().find(|point| point.name == "shade").unwrap();
    let [payload, attributes] = [point.payload, point.attributes].map(|place| &shader.records[place.unwrap()]);
    assert_eq!((payload.kind, attributes.kind), (RecordKind::RAY_PAYLOAD, RecordKind::HIT_ATTRIBUTES));
    assert_eq!(describe(&payload.layout), "Surface 40: float3 position 0+12, float3 normal 12+12, uint4 ids 24+16");
    assert_eq!(shader.records.len(), 2);
}

#[test]
fn records_have_the_sizes_that_the_entry_points_state() {
    let mut count = 0;
    for (path, bytes, _) in cases("operations") {
        let shader = Reflection::parse(&bytes).unwrap();
        for point in &shader.entry_points {
            for (place, size) in [(point.payload, point.payload_size), (point.attributes, point.attribute_size)] {
                let Some(place) = place else { continue };
                assert_eq!(Some(shader.records[place].layout.size), size, "{} of {path:?}", point.name);
                count += 1;
            }
        }
    }
    assert!(count > 4);
}

#[test]
fn a_node_record_has_members_without_names() {
    let records = reflect("operations/node_broadcasting.dxil").records;
    assert!(records.iter().all(|record| record.kind == RecordKind::NODE_RECORD));
    assert_eq!(
        records.iter().map(|record| describe(&record.layout)).collect::<Vec<_>>(),
        ["Pixel 24: int[2] 0 0+8, float[4] 1 8+16", "Tile 32: int[3] 0 0+12, Bounds 1 12+16, int 2 28+4"]
    );
}

#[test]
fn an_unread_constant_is_marked() {
    let members = reflect("reports/files/unused_constant.dxil").buffers.remove(0).members;
    let marks: Vec<_> = members.iter().map(|member| (member.name.as_str(), member.used)).collect();
    assert_eq!(marks, [("idle", Some(false)), ("busy", Some(true))]);
}

#[test]
fn a_linked_shader_lacks_members_but_was_not_stripped() {
    let linked = reflect("reports/files/linked.dxil");
    assert_eq!((linked.members_missing, linked.names_stripped), (true, false));
    let stripped = reflect("reports/files/separate_reflection.dxil");
    assert_eq!((stripped.members_missing, stripped.names_stripped), (true, true));
}

#[test]
fn separate_reflection_is_read_unless_it_is_cut_short() {
    let bytes = case("reports/files/separate_reflection.refl");
    let shader = Reflection::parse(&bytes).unwrap();
    assert_eq!(shader.binding("Look").unwrap().register, 2);
    assert_eq!(describe(&shader.buffers[0]), "Look 16: float4 tint 0+16");
    assert_eq!(shader.entry_points[0].outputs[0].semantic, "SV_Target");
    for length in [4, 8, bytes.len() - 1] {
        let error = Reflection::parse(&bytes[..length]).unwrap_err();
        assert_eq!(error.to_string(), "part STAT: the file ends within this part");
    }
}

#[test]
fn a_signature_has_a_limit_on_its_rows() {
    let rows = 65_537_u32;
    let mut data = [rows, 8].map(u32::to_le_bytes).concat();
    data.resize(8 + 32 * rows as usize, 0);
    let mut container = dxschema_runtime::ContainerBuf::new();
    container.set_data(dxschema_runtime::container::PartType::ISG1, data);
    let error = Reflection::parse(&container.to_bytes().unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "part ISG1: it has 65537 rows, but the limit is 65536");
}
