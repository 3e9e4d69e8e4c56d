//! The elements of structured buffers.

use dxschema_hlsl::buffer::Member;
use dxschema_hlsl::{Disk, Options, Sources, read, read_sources};
use serde_json::{Value, json};

use crate::members;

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
