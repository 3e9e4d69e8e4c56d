//! `#[derive(ConstantBuffer)]`.

use dxschema::ConstantBuffer;
use dxschema::cbuffer::{Element, Half, Layout, Scalar};
use dxschema_shader::{buffer, hlsl};
use serde_json::{Value, json};

include!("../../../fixtures/layout/structs.rs");

#[test]
fn structs_from_the_layout_command_match_dxc() {
    check_every_case();
}

fn check_case<T: ConstantBuffer>(file: &str) {
    let cases = std::fs::read(corpus::fixtures().join("layout/expected.json")).unwrap();
    let cases: Value = serde_json::from_slice(&cases).unwrap();
    let by_dxc = cases[file]["cbuffers"].as_array().unwrap().iter().find(|buffer| buffer["name"] == T::LAYOUT.name);
    let derived = json!({"name": T::LAYOUT.name, "size": T::SIZE, "members": offsets(&T::LAYOUT, 0)});
    assert_eq!(Some(&derived), by_dxc, "{file}");
    check_bytes::<T>();
    check_hlsl::<T>();
}

fn offsets(layout: &Layout, start: u32) -> Value {
    let members = layout.members.iter().map(|member| {
        let mut object = json!({"name": member.name, "offset": start + member.offset});
        if let Element::Struct(inner) = &member.ty.element {
            object["members"] = offsets(inner, start + member.offset);
        }
        object
    });
    members.collect()
}

/// Values survive reading and writing, all padding becomes zero, and nothing past the end is touched.
fn check_bytes<T: ConstantBuffer>() {
    let pattern: Vec<u8> = (0..T::SIZE).map(|at| 1 + (at % 101) as u8).collect();
    let mut expected = vec![0; T::SIZE];
    copy_values(&T::LAYOUT, &pattern, &mut expected);
    expected.push(0xff);
    let mut written = vec![0xff; T::SIZE + 1];
    T::read_from(&pattern).unwrap().write_to(&mut written).unwrap();
    assert_eq!(written, expected, "{}", T::hlsl());
}

fn copy_values(layout: &Layout, from: &[u8], to: &mut [u8]) {
    for member in layout.members {
        let size = match member.ty.element {
            Element::Numeric(numeric) => numeric.size(),
            Element::Struct(inner) => inner.size,
        };
        for index in 0..member.ty.dimensions().iter().product() {
            let start = (member.offset + index * size.next_multiple_of(16)) as usize;
            match member.ty.element {
                Element::Struct(inner) => copy_values(&inner, &from[start..], &mut to[start..]),
                Element::Numeric(numeric) => {
                    for vector in 0..numeric.vector_count() {
                        let start = start + (vector * numeric.vector_stride()) as usize;
                        let range = start..start + (numeric.vector_length() * numeric.scalar.size()) as usize;
                        if numeric.scalar == Scalar::Bool {
                            to[range].iter_mut().step_by(4).for_each(|byte| *byte = 1);
                        } else {
                            to[range.clone()].copy_from_slice(&from[range]);
                        }
                    }
                }
            }
        }
    }
}

/// The HLSL reader finds the same members in the declaration that the type writes.
fn check_hlsl<T: ConstantBuffer>() {
    fn compare(derived: &Layout, read: &[buffer::Member]) {
        assert_eq!(derived.members.len(), read.len());
        for (derived, read) in derived.members.iter().zip(read) {
            assert_eq!(
                (derived.name, derived.offset, derived.size, derived.bits),
                (&*read.name, read.offset, read.size, read.bits)
            );
            match &derived.ty.element {
                Element::Struct(inner) => compare(inner, read.ty.as_struct().unwrap().members()),
                Element::Numeric(_) => assert_eq!(derived.ty.to_string(), read.ty.to_string()),
            }
        }
    }
    let (source, mut options) = (T::hlsl(), hlsl::Options::default());
    options.rules.native_16bit = source.contains("-enable-16bit-types");
    if source.contains("-Zpr") {
        options.rules.default_order = buffer::Order::RowMajor;
    }
    let read =
        &hlsl::read_sources(&mut hlsl::Sources::from(&*source), &options).unwrap().constant_buffers().unwrap()[0];
    compare(&T::LAYOUT, read.wrapped_struct().map_or(&read.members, |content| content.members()));
}

fn floats<T: ConstantBuffer>(value: &T) -> Vec<f32> {
    let mut bytes = vec![0xff; T::SIZE];
    value.write_to(&mut bytes).unwrap();
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

fn types<T: ConstantBuffer>() -> Vec<String> {
    T::LAYOUT.members.iter().map(|member| member.ty.to_string()).collect()
}

#[test]
fn plain_arrays_need_no_padding_by_hand() {
    #[derive(ConstantBuffer, Debug, PartialEq)]
    struct Plain {
        basis: [[f32; 3]; 3],
        scale: f32,
        #[cbuffer(array)]
        weights: [f32; 2],
        r#type: [f32; 2],
    }
    let basis = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];
    let value = Plain { basis, scale: 10.0, weights: [11.0, 12.0], r#type: [13.0, 14.0] };
    assert_eq!(floats(&value), [1u8, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 10, 11, 0, 0, 0, 12, 13, 14].map(f32::from));
    assert_eq!(const { (Plain::LAYOUT.offset_of("type"), Plain::SIZE, Plain::PADDED_SIZE) }, (68, 76, 80));
    assert_eq!(Plain::read_from(&value.to_bytes::<{ Plain::PADDED_SIZE }>()).unwrap(), value);
    let too_short = value.write_to(&mut [0; 75]).unwrap_err();
    assert_eq!(too_short.to_string(), "the constant buffer needs 76 bytes, but the slice has 75");
    assert_eq!(Plain::read_from(&[0; 75]), Err(too_short));
}

#[test]
fn a_matrix_means_the_same_in_either_order() {
    #[derive(ConstantBuffer, Debug, PartialEq)]
    struct Orders<M> {
        by_columns: M,
        #[cbuffer(row_major)]
        by_rows: M,
    }
    fn check<M: dxschema::cbuffer::Value + Copy + PartialEq + std::fmt::Debug>(matrix: M) {
        let value = Orders { by_columns: matrix, by_rows: matrix };
        assert_eq!(types::<Orders<M>>(), ["column_major float2x3", "row_major float2x3"]);
        assert_eq!(floats(&value), [1u8, 4, 0, 0, 2, 5, 0, 0, 3, 6, 0, 0, 1, 2, 3, 0, 4, 5, 6].map(f32::from));
        assert_eq!(Orders::read_from(&value.to_bytes::<80>()).unwrap(), value);
    }
    let columns = [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]];
    check(glam::Affine2::from_cols_array_2d(&columns));
    check(mint::ColumnMatrix2x3::<f32>::from(columns));
    check(mint::RowMatrix2x3::<f32>::from([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]));
}

#[test]
fn vectors_of_other_crates_are_never_taken_for_matrices() {
    #[derive(ConstantBuffer)]
    struct Mixed {
        a: [glam::Vec3A; 2],
        b: glam::Mat3,
        c: glam::BVec2,
        d: mint::Vector3<Half>,
        e: glam::DVec3,
        f: mint::Quaternion<f32>,
    }
    assert_eq!(types::<Mixed>(), ["float3[2]", "column_major float3x3", "bool2", "float16_t3", "double3", "float4"]);
    check_bytes::<Mixed>();
    check_hlsl::<Mixed>();
}

#[test]
fn writes_the_matching_hlsl() {
    #[derive(ConstantBuffer)]
    struct Taps<const N: usize> {
        #[cbuffer(vector)]
        taps: [[f32; 2]; N],
    }
    #[derive(ConstantBuffer)]
    #[cbuffer(name = "PerPass")]
    struct Pass {
        wide: [Taps<3>; 2],
        narrow: Taps<1>,
        again: Taps<3>,
        #[cbuffer(packoffset(c2.z), name = "texelSize", min16)]
        texel_size: [f32; 2],
    }
    let expected = "struct Taps {\n    float2 taps[3];\n};\n\nstruct Taps_2 {\n    float2 taps[1];\n};\n\n\
        cbuffer PerPass {\n    Taps wide[2];\n    Taps_2 narrow;\n    Taps again;\n    \
        min16float2 texelSize : packoffset(c2.z);\n};\n";
    assert_eq!(Pass::hlsl(), expected);
    check_bytes::<Pass>();
    check_hlsl::<Pass>();
}

#[test]
fn a_type_is_laid_out_differently_as_a_buffer_and_as_a_member() {
    #[derive(ConstantBuffer)]
    struct Switch {
        #[cbuffer(min16)]
        low: f32,
        full: f32,
    }
    #[derive(ConstantBuffer)]
    struct Outer {
        inner: Switch,
    }
    assert_eq!(floats(&Switch { low: 1.0, full: 2.0 }), [1.0, 0.0, 0.0, 0.0, 2.0]);
    assert_eq!(floats(&Outer { inner: Switch { low: 1.0, full: 2.0 } }), [1.0, 2.0]);
}

#[test]
fn bases_and_bit_fields() {
    #[derive(ConstantBuffer, Debug, PartialEq)]
    struct Empty;
    #[derive(ConstantBuffer, Debug, PartialEq)]
    struct Base {
        id: u32,
    }
    #[derive(ConstantBuffer, Debug, PartialEq)]
    struct Flags {
        #[cbuffer(base)]
        base: Base,
        #[cbuffer(bits = 4)]
        kind: u32,
        #[cbuffer(bits = 4)]
        bias: i32,
        #[cbuffer(bits = 1)]
        lit: bool,
        #[cbuffer(bits = 64)]
        all: u64,
        nothing: [Empty; 2],
    }
    let value = Flags { base: Base { id: 7 }, kind: 0x15, bias: -2, lit: true, all: u64::MAX, nothing: [Empty, Empty] };
    let mut bytes = [0xaa; 16];
    value.write_to(&mut bytes).unwrap();
    assert_eq!(u128::from_le_bytes(bytes), 0xffff_ffff_ffff_ffff_0000_01e5_0000_0007);
    assert_eq!(Flags::read_from(&bytes).unwrap(), Flags { kind: 5, ..value });
    check_hlsl::<Flags>();
}

#[expect(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros, reason = "the names are traps")]
mod hygiene {
    #![no_implicit_prelude]

    use ::dxschema as renamed;

    struct Option;
    struct Some;
    struct None;
    struct Result;
    struct Value;
    struct u8;
    struct usize;
    mod core {}
    mod dxschema {}
    const bytes: () = ();
    macro_rules! panic {
        () => {};
    }

    #[derive(renamed::ConstantBuffer)]
    #[dxschema(crate = renamed)]
    pub struct Layout {
        #[cbuffer(packoffset(c0.y))]
        pub bytes: f32,
    }
}

#[test]
fn survives_a_renamed_crate_and_shadowed_names() {
    assert_eq!(floats(&hygiene::Layout { bytes: 1.0 }), [0.0, 1.0]);
}
