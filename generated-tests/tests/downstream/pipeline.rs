//! What `include_shader!` and `#[derive(Signature)]` give for a pipeline.

#![allow(dead_code, reason = "most structs are only compared with a shader")]

use dxschema::cbuffer::Half;
use dxschema::components::{ComponentType, VertexFormat};
use dxschema::root_signature::RootSignature;
use dxschema::root_signature_values::RootParameterType;
use dxschema::varyings::{Stream, VertexInput};
use dxschema::{Container, DigestKind, Packed, Signature};
use dxschema_include::include_shader;

#[derive(Signature)]
#[repr(C)]
struct Frame {
    #[signature(semantic = "NORMAL", format = R10G10B10A2_UNORM)]
    normal: u32,
    /// The shader has a `float4`.
    #[signature(semantic = "TANGENT")]
    tangent: [f32; 3],
}

#[derive(Signature)]
#[repr(C)]
struct Instance {
    #[signature(semantic = "TEXCOORD0")]
    uv: [f32; 2],
    #[signature(semantic = "WORLD1")]
    world: [[f32; 4]; 2],
}

#[derive(Signature)]
#[signature(point = VSIn)]
struct Streams {
    #[signature(slot = 0, semantic = "POSITION")]
    position: [Half; 4],
    #[signature(slot = 1)]
    frame: Frame,
    #[signature(slot = 5, per_instance = 2)]
    instance: Instance,
}

include_shader!("../../../fixtures/dxc/pipelines/lit_vs.dxil", inputs = Streams);
include_shader!("../../../fixtures/dxc/pipelines/lit_ps.dxil");

#[test]
fn vertex_inputs_come_from_several_buffers() {
    assert_eq!(Streams::STREAMS, [Stream::new(0, 8, None), Stream::new(1, 16, None), Stream::new(5, 40, Some(2))]);
    let layout = Streams::ATTRIBUTES
        .iter()
        .map(|own| (own.semantic_name, own.index, own.format, own.slot, own.offset, own.step_rate));
    assert_eq!(
        layout.collect::<Vec<_>>(),
        [
            (c"POSITION", 0, VertexFormat::R16G16B16A16_FLOAT, 0, 0, None),
            (c"NORMAL", 0, VertexFormat::R10G10B10A2_UNORM, 1, 0, None),
            (c"TANGENT", 0, VertexFormat::R32G32B32_FLOAT, 1, 4, None),
            (c"TEXCOORD", 0, VertexFormat::R32G32_FLOAT, 5, 0, Some(2)),
            (c"WORLD", 1, VertexFormat::R32G32B32A32_FLOAT, 5, 8, Some(2)),
            (c"WORLD", 2, VertexFormat::R32G32B32A32_FLOAT, 5, 24, Some(2)),
        ]
    );
}

#[test]
fn bindings_know_their_place_in_the_embedded_root_signature() {
    use lit_ps::bindings::{MATERIAL, SHADOW_FILTER, SHADOW_MAP};
    let places = [MATERIAL, SHADOW_MAP, SHADOW_FILTER]
        .map(|own| (own.root_parameter, own.root_parameter_type, own.table_offset));
    let in_table = (Some(3), Some(RootParameterType::DESCRIPTOR_TABLE), Some(3));
    assert_eq!(places, [(Some(2), Some(RootParameterType::CBV), None), in_table, (None, None, None)]);
    assert_eq!((SHADOW_MAP.component_type, MATERIAL.component_type), (Some(ComponentType::F32), None));

    let [alone, whole] = [lit_ps::ROOT_SIGNATURE, lit_ps::BYTES].map(|bytes| Container::parse(bytes).unwrap());
    assert_eq!(alone.decode::<RootSignature>().unwrap().unwrap(), whole.decode::<RootSignature>().unwrap().unwrap());
    assert_eq!((alone.parts().count(), alone.digest_kind()), (1, DigestKind::Retail));
}

#[test]
fn a_root_signature_may_come_from_another_file() {
    include_shader!(mod alone = "../../../fixtures/cases/mesa/lit_vs.dxil");
    include_shader!(
        mod rooted = "../../../fixtures/dxc/pipelines/terrain_ds.dxil",
        root_signature = "../../../fixtures/dxc/pipelines/terrain_root.dxil",
    );
    assert!(!alone::BINDINGS.is_empty() && alone::BINDINGS.iter().all(|binding| binding.root_parameter.is_none()));
    assert!(rooted::BINDINGS.iter().any(|binding| binding.root_parameter.is_some()));
}

#[test]
fn counters_and_the_thread_groups_of_a_library_are_given() {
    include_shader!("../../../fixtures/cases/mesa/blur_cs.dxil");
    include_shader!("../../../fixtures/dxc/stages/cs_every_uav_kind.dxil");
    include_shader!("../../../fixtures/cases/operations/node_broadcasting.dxil");
    assert_eq!(blur_cs::THREAD_GROUP, [64, 1, 1]);
    let counted = cs_every_uav_kind::BINDINGS.iter().filter(|binding| binding.has_counter);
    assert_eq!(counted.map(|binding| binding.name).collect::<Vec<_>>(), ["counted", "born", "freeSlots"]);
    assert_eq!(node_broadcasting::thread_groups::SCATTER, [8, 8, 1]);
}

#[test]
fn halves_and_glam_types_are_packed_without_padding() {
    #[derive(Packed, Debug, PartialEq)]
    #[packed(size = 32)]
    struct Key {
        weight: Half,
        at: glam::Vec3A,
        mirrored: glam::BVec2,
        warp: glam::Mat2,
    }

    let warp = glam::Mat2::from_cols_array(&[4.0, 5.0, 6.0, 7.0]);
    let key = Key {
        weight: Half::from_f32(1.0),
        at: glam::vec3a(1.0, 2.0, 3.0),
        mirrored: glam::BVec2::new(false, true),
        warp,
    };
    let floats = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let bytes = [vec![0x00, 0x3c], floats(&[1.0, 2.0, 3.0]), vec![0, 1], floats(&[4.0, 5.0, 6.0, 7.0])].concat();
    assert_eq!((key.pack_to_vec().unwrap(), Key::unpack(&bytes).unwrap()), (bytes.clone(), key));
    assert!(Key::unpack(&bytes[..8]).unwrap_err().to_string().starts_with("at[1] at offset 6"));
}
