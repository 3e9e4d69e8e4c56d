//! The Rust that `dxschema-host` writes, for which see `build/main.rs`.

use dxschema::cbuffer::{Element, Layout};
use dxschema_shader::buffer::Member;
use dxschema_shader::{Reflection, hlsl};

include!(concat!(env!("OUT_DIR"), "/bindings.rs"));

#[test]
fn every_case_compiles_and_has_the_offsets_of_the_shader() {
    check_every_case();
}

#[test]
fn a_renderer_shares_what_it_can_and_uses_the_types_given() {
    use dxschema::{ConstantBuffer, Structured};
    use renderer::{STEP, Side, Sky, bloom, blur, sky};

    assert_eq!((bloom::TAPS, blur::TAPS, sky::TAPS, Side::RIGHT, STEP), (5, 5, 9, 1, [1, -1]));
    let shared = blur::Wrapper { params: bloom::Params { radius: 1.0 }, handle: 7 };
    assert_eq!(bloom::Wrapper::elements_to_vec(&[shared]), [0, 0, 0x80, 0x3f, 7, 0, 0, 0]);
    let sky = Sky { params: sky::Params { sun: glam::Vec3::Y }, view: glam::Mat4::ZERO, tints: [glam::Vec3::ONE; 2] };
    assert_eq!(sky.to_bytes::<108>()[104..], 1f32.to_le_bytes());
}

/// Each buffer, element and record with members has a derived layout that holds them all.
fn check(path: &str, layouts: &[Layout]) {
    let bytes = std::fs::read(path).unwrap();
    let shader = match dxschema_host::is_compiled(&bytes) {
        true => Reflection::parse(&bytes).unwrap(),
        false => dxschema_host::reflect_source(&mut hlsl::Sources::new(path, &bytes), &Default::default()).unwrap().0,
    };
    let elements = shader.bindings.iter().filter_map(|binding| binding.element.as_ref());
    for buffer in shader.buffers.iter().chain(elements).chain(shader.records.iter().map(|record| &record.layout)) {
        let members = buffer.wrapped_struct().map_or(&*buffer.members, |content| content.members());
        if members.first().is_some_and(|first| first.name != dxschema_shader::buffer::LONE_ELEMENT) {
            let fits = |layout: &Layout| layout.packing == buffer.packing && holds(layout, members);
            assert!(layouts.iter().any(fits), "`{}` of {path}", buffer.name);
        }
    }
}

fn holds(layout: &Layout, members: &[Member]) -> bool {
    members.iter().filter(|member| member.size > 0 && !member.name.is_empty()).all(|member| {
        layout.members.iter().any(|own| {
            let has_content = match (&own.ty.element, member.ty.as_struct()) {
                (Element::Struct(inner), Some(expected)) => holds(inner, expected.members()),
                (_, expected) => expected.is_none() && own.size == member.size,
            };
            (own.name, own.offset, own.bits) == (&member.name, member.offset, member.bits) && has_content
        })
    })
}
