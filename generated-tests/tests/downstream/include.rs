//! `include_shader!`. Its checks pass by compiling; `ui/include/` shows each of them fail.

#![allow(dead_code, reason = "most structs are only compared with a shader")]

#[path = "include/sm5.rs"]
mod sm5_builder;

use dxschema::included::Binding;
use dxschema::program::ShaderKind;
use dxschema::resources::{ResourceClass, ResourceKind};
use dxschema::shader_flags::FeatureFlags;
use dxschema::{ConstantBuffer, Signature, Version};
use dxschema_include::include_shader;

macro_rules! fixture {
    ($path:literal $($options:tt)*) => {
        include_shader!(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/dxc/", $path) $($options)*);
    };
}

include_shader!("../../../fixtures/dxc/pipelines/blur_cs.dxil");

#[test]
fn one_argument_gives_bytes_and_constants() {
    assert_eq!(blur_cs::BYTES, include_bytes!("../../../fixtures/dxc/pipelines/blur_cs.dxil"));
    assert_eq!((blur_cs::STAGE, blur_cs::SHADER_MODEL), (ShaderKind::COMPUTE, Version::new(6, 0)));
    assert_eq!((blur_cs::THREAD_GROUP, blur_cs::FEATURES), ([64, 1, 1], FeatureFlags::default()));
    use blur_cs::bindings::{BLUR, SOURCE, TARGET};
    assert_eq!(blur_cs::BINDINGS, [BLUR, SOURCE, TARGET]);
    assert_eq!((BLUR.name, BLUR.size), ("Blur", Some(48)));
    assert_eq!((TARGET.class, TARGET.kind, TARGET.count), (ResourceClass::UAV, ResourceKind::TEXTURE_2D, Some(1)));
}

#[test]
fn features_are_listed() {
    fixture!("flags/doubles_divide.dxil");
    assert_eq!(doubles_divide::FEATURES, FeatureFlags::DOUBLES | FeatureFlags::DOUBLE_EXTENSIONS);
}

#[test]
fn a_stripped_shader_names_bindings_by_register() {
    fixture!("stages/strip_reflection.dxil");
    use strip_reflection::bindings::{B2, T1};
    assert_eq!((B2.name, B2.register, B2.size, T1.kind), ("", 2, Some(16), ResourceKind::TEXTURE_2D));
}

#[test]
fn libraries_and_root_signatures_can_be_included() {
    fixture!("stages/lib_work_graph.dxil");
    fixture!("pipelines/terrain_root.dxil");
    assert_eq!((lib_work_graph::STAGE, terrain_root::BINDINGS), (ShaderKind::LIBRARY, &[][..]));
}

#[test]
fn every_kind_of_member_matches() {
    #[derive(ConstantBuffer)]
    struct Inner {
        a: f32,
        b: glam::Vec2,
    }

    #[derive(ConstantBuffer)]
    struct Outer<const N: usize> {
        first: Inner,
        after_struct: f32,
        pair: [Inner; N],
        enabled: bool,
    }

    #[derive(ConstantBuffer)]
    struct Everything<T> {
        two: [f32; 2],
        _padding: u32,
        would_straddle: glam::Vec3,
        fills: f32,
        #[cbuffer(array)]
        scalars: [f32; 3],
        after_array: f32,
        #[cbuffer(row_major)]
        rows: [[f32; 3]; 2],
        columns: [[f32; 2]; 3],
        after_matrix: f32,
        outer: T,
        wide: f64,
        #[cbuffer(name = "big")]
        large: u64,
        bases: [glam::Mat3; 2],
    }

    #[derive(ConstantBuffer)]
    struct Placed {
        #[cbuffer(packoffset(c0.z))]
        early: [f32; 2],
        #[cbuffer(packoffset(c2.y))]
        middle: u32,
        #[cbuffer(packoffset(c5))]
        late: [f32; 4],
    }

    #[derive(ConstantBuffer)]
    struct Globals {
        loose_scale: f32,
        loose_offset: [i32; 3],
    }

    fixture!("stages/cs_cbuffer_layouts.dxil", buffers = { Packed: Everything<Outer<2>>, Placed, "$Globals": Globals, },);
    use cs_cbuffer_layouts::bindings::{GLOBALS, PACKED, PLACED, RESULT};
    let sizes = [Globals::SIZE, Everything::<Outer<2>>::SIZE, Placed::SIZE].map(|size| Some(size as u32));
    assert_eq!(([GLOBALS.size, PACKED.size, PLACED.size], RESULT.stride), (sizes, Some(4)));
}

/// In another order than the shader's, with an attribute to spare, and without `SV_InstanceID`.
#[derive(Signature)]
#[signature(point = VSIn)]
struct Vertex {
    #[signature(semantic = "color", format = R8G8B8A8_UNORM)]
    colour: [u8; 4],
    #[signature(semantic = "TEXCOORD")]
    uv: [f32; 2],
    #[signature(semantic = "POSITION")]
    position: [f32; 3],
}

#[derive(Signature)]
#[signature(point = VSOut)]
struct Varyings {
    #[signature(semantic = "SV_Position")]
    position: [f32; 4],
    #[signature(semantic = "COLOR")]
    colour: [f32; 4],
    #[signature(semantic = "NORMAL")]
    normal: [f32; 3],
    #[signature(semantic = "OBJECT")]
    object: u32,
}

fixture!("pipelines/link_vs.dxil", inputs = Vertex, outputs = Varyings);
fixture!("pipelines/link_ps_same.dxil", inputs = Varyings);
fixture!("pipelines/link_ps_system_values.dxil", inputs = Varyings);

#[test]
fn shader_model_5_and_odd_names() {
    #[derive(ConstantBuffer)]
    struct Light {
        tint: [f32; 3],
    }

    #[derive(ConstantBuffer)]
    struct Spot {
        #[cbuffer(base)]
        light: Light,
        angle: f32,
    }

    #[derive(ConstantBuffer)]
    struct Globals {
        spot: Spot,
        #[cbuffer(array)]
        grid: [[f32; 3]; 2],
    }

    include_shader!("include/sm5.dxbc", inputs = Vertex, buffers = { "$Globals": Globals });
    assert_eq!(sm5::BYTES, sm5_builder::build());
    assert_eq!((sm5::STAGE, sm5::SHADER_MODEL), (ShaderKind::VERTEX, Version::new(5, 0)));
    use sm5::bindings::{BYTES, COLOR_MAP_T0, COLOR_MAP_T1, X};
    let names = [COLOR_MAP_T0, COLOR_MAP_T1, BYTES, X].map(|binding: Binding| binding.name);
    assert_eq!(names, ["colorMap", "color_map", "BYTES", "\"]; x!(\n"]);
}

/// The expansion names nothing but `core` and the runtime, under the path that it is given.
#[no_implicit_prelude]
mod hygiene {
    use ::dxschema as renamed;

    struct Option;
    struct Binding;
    #[allow(non_camel_case_types)]
    struct u32;

    #[derive(renamed::ConstantBuffer)]
    #[dxschema(crate = self::renamed)]
    struct Blur {
        axis: [i32; 2],
        size: [i32; 2],
        #[cbuffer(vector)]
        weights: [[f32; 4]; 2],
    }

    ::dxschema_include::include_shader!(
        /// Blurs.
        pub(super) mod blur = "../../../fixtures/dxc/pipelines/blur_cs.dxil",
        buffers = { Blur },
        crate = self::renamed,
    );
}

#[test]
fn the_runtime_can_be_renamed() {
    assert_eq!(hygiene::blur::BINDINGS, blur_cs::BINDINGS);
}

/// No fixture has a base or a bit field, so this describes `struct S : Light { uint low : 3; }` as DXC reflects it.
#[test]
fn bases_and_bit_fields_are_compared() {
    use dxschema::cbuffer::{Bits, Numeric, Scalar};
    use dxschema::included::check::{Content, ShaderBuffer, ShaderMember};

    #[derive(ConstantBuffer)]
    struct Light {
        id: u32,
    }

    #[derive(ConstantBuffer)]
    struct Spot {
        #[cbuffer(base)]
        base: Light,
        #[cbuffer(bits = 3)]
        low: u32,
    }

    let content = Content::Numeric(Numeric::scalar(Scalar::Uint));
    let id = [ShaderMember { name: "id", offset: 0, ty: "uint", content, dimensions: &[], bits: None }];
    let fault = |width| {
        let base = ShaderMember { name: "Light", ty: "Light", content: Content::Struct(4, &id), ..id[0] };
        let low = ShaderMember { name: "low", offset: 4, bits: Some(Bits { offset: 0, width }), ..id[0] };
        let outcome =
            ShaderBuffer { file: "f", name: "s", members: &[base, low], is_wrapper: false }.compare(&Spot::LAYOUT);
        [None, Some(0), Some(1)].into_iter().find_map(|field| outcome.fault(field).map(str::to_owned))
    };
    assert_eq!(fault(3), None);
    assert!(fault(4).unwrap().ends_with("`low` is bits 0..3 in Rust, but bits 0..4 in the shader"));
}
