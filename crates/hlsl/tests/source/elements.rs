//! The elements of structured buffers.

use dxschema_hlsl::buffer::Member;
use dxschema_hlsl::{Disk, Options, Sources, read_sources};
use serde_json::{Value, json};

use crate::{members, read};

/// The offsets of the innermost members. Bit fields that share a unit count once.
fn innermost(members: &[Member], start: u32) -> Vec<u32> {
    let units = members.iter().filter(|member| member.bits.is_none_or(|bits| bits.offset == 0));
    let inside = |member: &Member| match member.ty.as_struct() {
        Some(inner) => innermost(inner.members(), start + member.offset),
        None => vec![start + member.offset],
    };
    units.flat_map(inside).collect()
}

#[test]
fn the_cases_have_the_elements_of_dxc() {
    let expected = std::fs::read(corpus::cases().join("operations/expected.json")).unwrap();
    let (expected, mut compared) = (serde_json::from_slice::<Value>(&expected).unwrap(), 0);
    for path in corpus::case_files("operations", &["hlsl"]) {
        let compiled = path.with_extension("dxil");
        let Some(elements) = expected[compiled.file_name().unwrap().to_str().unwrap()]["elements"].as_object() else {
            continue;
        };
        let mut sources = Sources::new(&path, &std::fs::read(&path).unwrap()).with_includes(Disk, [""; 0]);
        let mut options = Options::default();
        options.rules.native_16bit = sources.text().lines().next().unwrap().contains("-enable-16bit-types");
        let command = sources.text().lines().next().unwrap().split_whitespace();
        options.defines =
            command.filter_map(|word| word.split_once('=')).map(|(name, value)| (name.into(), value.into())).collect();
        let file = read_sources(&mut sources, &options).unwrap();
        for (name, expected) in elements {
            let element = file.element(name).unwrap_or_else(|| panic!("{} lacks {name}", path.display())).unwrap();
            let found = json!({"size": element.size, "offsets": innermost(&element.members, 0)});
            assert_eq!(&found, expected, "{name} in {}", path.display());
            compared += 1;
        }
    }
    assert!(compared > 0);
}

#[test]
fn what_only_an_element_can_hold() {
    let source =
        "enum Wide : uint64_t { X }; struct S { float a; Wide b; vector<float, 7> c; }; struct T { Texture2D t; };";
    let file = read(source, &Options::default()).unwrap();
    let element = file.element("S").unwrap().unwrap();
    assert_eq!((members(&element.members).as_str(), element.size), ("float a@0, uint64_t b@8, float7 c@16", 48));
    assert!(file.element("T").unwrap().unwrap_err().message().contains("is an object"));
    assert!(file.element("U").is_none());
    crate::assert_refused("vector<float, 7> a;", "7", "expected 1 to 4 components");
}

#[test]
fn a_matrix_as_the_element_has_the_default_order() {
    let element =
        read("StructuredBuffer<row_major float3x4> palette;", &Options::default()).unwrap().element("palette");
    assert_eq!(members(&element.unwrap().unwrap().members), "column_major float3x4 $Element@0");
}

#[test]
fn any_struct_can_be_asked_for() {
    let source = "template <typename T, int N> struct Box { T v[N]; };
        namespace a { struct Only { int x; }; struct Both { int x; }; } namespace b { struct Both { int y; }; }";
    let sizes = [
        ("Box<vector<uint, 2>, 3>", Some(24)),
        ("Box<Box<a::Only, 2>, 2>", Some(16)),
        ("RayDesc", Some(32)),
        ("Only", Some(4)),
        ("Both", None),
        ("Box<Missing, 2>", None),
        ("Box<int, 2> {", None),
        ("", None),
    ];
    let mut options = Options::default();
    options.types = sizes.map(|(name, _)| name.to_owned()).into();
    let file = read(source, &options).unwrap();
    for (name, size) in sizes {
        assert_eq!(file.element(name).map(|element| element.unwrap().size), size, "{name}");
    }
}

#[test]
fn structs_can_have_the_names_that_dxc_gives_them() {
    let source = "namespace a { struct P { int x; }; template <typename T> struct W { T v; struct In { T q; } n; }; }
        namespace b { struct S { a::W<uint2> u; a::W<a::P> p; a::W<float[2]> f; }; }";
    let mut options = Options::default();
    options.compiled_names = true;
    let element = read(source, &options).unwrap().element("b::S").unwrap().unwrap();
    assert_eq!(element.name, "b::S");
    assert_eq!(members(&element.members), "a::W<vector<unsigned int, 2> > u@0, a::W<a::P> p@16, a::W<float [2]> f@24");
    assert_eq!(members(element.members[1].ty.as_struct().unwrap().members()), "a::P v@0, a::W<a::P>::In n@4");
}
