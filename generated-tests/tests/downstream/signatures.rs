//! Semantics, packing and `#[derive(Signature)]`.

#![allow(dead_code, reason = "the structs are only described")]

use dxschema::components::{ComponentType, VertexFormat};
use dxschema::program::ShaderKind;
use dxschema::semantics::{
    InterpolationMode, InterpolationModifiers, Interpretation, IoType, SamplingLocation, SemanticKind, SignatureKind,
    SignaturePoint,
};
use dxschema::varyings::{self, Member, Options, Problem, Semantic, Start, Type, VertexInput};
use dxschema::{Signature, Version};
use dxschema_shader::{hlsl, signature};
use proptest::prelude::*;

#[test]
fn names_give_kinds_and_indices() {
    const KIND: SemanticKind = SemanticKind::of_name("sV_viewportARRAYindex");
    assert_eq!(KIND, SemanticKind::VIEWPORT_ARRAY_INDEX);
    for (text, name, index, kind) in [
        ("Position", "Position", 0, SemanticKind::ARBITRARY),
        ("UV2_SET007", "UV2_SET", 7, SemanticKind::ARBITRARY),
        ("SV", "SV", 0, SemanticKind::ARBITRARY),
        ("É4294967295", "É", u32::MAX, SemanticKind::ARBITRARY),
        ("SV_Arbitrary", "SV_Arbitrary", 0, SemanticKind::INVALID),
        ("sv_1", "sv_", 1, SemanticKind::INVALID),
        ("SV_CullPrimitive", "SV_CullPrimitive", 0, SemanticKind::CULL_PRIMITIVE),
    ] {
        let semantic = Semantic::parse(text).unwrap();
        assert_eq!((semantic.name, semantic.index, semantic.kind()), (name, index, kind));
    }
    assert_eq!(Semantic::parse("UV4294967296"), None);
}

#[test]
fn availability_is_known_by_point_and_by_stage() {
    let (rate, point) = (SemanticKind::SHADING_RATE, SignaturePoint::VS_OUT);
    assert_eq!(rate.interpretation(point, Version::new(6, 3)), Interpretation::NOT_AVAILABLE);
    assert_eq!(rate.interpretation(point, Version::new(6, 10)), Interpretation::SYSTEM_VALUE);
    assert_eq!(SemanticKind::POSITION.stored_at(SignaturePoint::VS_IN, Version::new(6, 0)), SemanticKind::ARBITRARY);

    let stages = |kind: SemanticKind| kind.stages().map(|it| (it.stage, it.io, it.interpretation)).collect::<Vec<_>>();
    let generated = Interpretation::GENERATED;
    let front = [(ShaderKind::GEOMETRY, IoType::OUT, generated), (ShaderKind::PIXEL, IoType::IN, generated)];
    assert_eq!(stages(SemanticKind::IS_FRONT_FACE), front);
    assert_eq!(stages(SemanticKind::VIEW_ID).iter().filter(|(stage, ..)| *stage == ShaderKind::HULL).count(), 1);
    assert_eq!(stages(SemanticKind::INVALID), []);

    let patch = IoType::PATCH_CONSTANT_OR_PRIMITIVE;
    assert_eq!(SemanticKind::POSITION.interpretation_in(ShaderKind::HULL, patch), Interpretation::ARBITRARY);
    assert_eq!(SemanticKind::POSITION.interpretation_in(ShaderKind::HULL, IoType::IN), Interpretation::SYSTEM_VALUE);
    assert_eq!(SemanticKind::TARGET.interpretation_in(ShaderKind::PIXEL, IoType::IN), Interpretation::NOT_AVAILABLE);
    assert_eq!(SignaturePoint::of(ShaderKind::DOMAIN, SignatureKind::INPUT), Some(SignaturePoint::DSCP_IN));
    assert_eq!(SignaturePoint::of(ShaderKind::COMPUTE, SignatureKind::INPUT), None);
}

#[test]
fn modifiers_give_modes() {
    use {InterpolationMode as Mode, InterpolationModifiers as Word};
    for &mode in Mode::values().iter().filter(|mode| **mode != Mode::INVALID) {
        assert_eq!(mode.modifiers().mode(), mode);
    }
    assert_eq!((Word::CENTROID | Word::SAMPLE | Word::NO_PERSPECTIVE).mode(), Mode::LINEAR_NOPERSPECTIVE_SAMPLE);
    assert_eq!((Word::NO_INTERPOLATION | Word::CENTER).mode(), Mode::INVALID);
    assert_eq!(Word::CENTER.mode(), Mode::LINEAR);
    assert_eq!((Word::CENTER | Word::CENTROID).sampling_location(), Some(SamplingLocation::CENTROID));
    assert_eq!(Word::LINEAR.sampling_location(), None);

    let default = |component, kind, stage, io| Mode::UNDEFINED.stored_in(component, kind, stage, io);
    let (any, pixel) = (SemanticKind::ARBITRARY, ShaderKind::PIXEL);
    assert_eq!(default(ComponentType::F16, any, pixel, IoType::IN), Mode::LINEAR);
    assert_eq!(default(ComponentType::U32, any, pixel, IoType::IN), Mode::CONSTANT);
    assert_eq!(default(ComponentType::F32, SemanticKind::POSITION, pixel, IoType::IN), Mode::LINEAR_NOPERSPECTIVE);
    assert_eq!(default(ComponentType::F32, SemanticKind::TARGET, pixel, IoType::OUT), Mode::UNDEFINED);
    assert_eq!(default(ComponentType::F32, any, ShaderKind::MESH, IoType::PATCH_CONSTANT_OR_PRIMITIVE), Mode::CONSTANT);
}

/// Each element as `SEMANTIC[indices] row.column`, or the refusal.
fn packed(source: &str, options: Options) -> String {
    let file = hlsl::read_sources(&mut hlsl::Sources::from(source), &hlsl::Options::default()).unwrap();
    let show = |declared: &signature::Declared| {
        let element = &declared.element;
        let start = element.start_row.zip(element.start_column).map(|(row, column)| format!(" {row}.{column}"));
        format!("{}{:?}{}", element.name, element.indices, start.unwrap_or_default())
    };
    match signature::pack(&file.structure("Io").unwrap().unwrap(), options) {
        Ok(elements) => elements.iter().map(show).collect::<Vec<_>>().join("; "),
        Err(error) => error.to_string(),
    }
}

fn members_at(point: SignaturePoint, members: &str) -> String {
    packed(&format!("struct Io {{ {members} }};"), Options::new(point))
}

#[test]
fn nested_structs_are_flattened() {
    let options = Options::new(SignaturePoint::VS_OUT);
    let pair = "struct Empty {}; struct Pair { float a : A; Empty e[9]; float2 b[2] : B; };";
    let with = |io: &str| packed(&format!("{pair} struct Io {io};"), options);
    assert_eq!(with(": Pair { float c : C; }"), "A[0] 0.0; B[0, 1] 0.1; C[0] 0.3");
    assert_eq!(with("{ Pair p[2] : T4; }"), "T[4, 7] 0.0; T[5, 6, 8, 9] 0.1");
    assert_eq!(
        with("{ Pair p[2]; }"),
        "`A` on `a` repeats the index 0; an array of structs needs a semantic of its own"
    );
    let inherited =
        "struct In { float a : A; sample float b : B; }; struct Io { centroid In i; centroid float c : C; };";
    assert_eq!(packed(inherited, options), "A[0] 0.0; B[0] 1.0; C[0] 0.1");
}

#[test]
fn shared_structs_and_huge_arrays_end_quickly() {
    for (innermost, expected) in [("", ""), ("float x;", "`T` on `x` does not fit in the 32 rows of a signature")] {
        let levels: String = (1..28).map(|n| format!("struct S{n} {{ S{0} a, b, c, d; }};", n - 1)).collect();
        let source = format!("struct S0 {{ {innermost} }}; {levels} struct Io {{ S27 s[60000][60000] : T; }};");
        assert_eq!(packed(&source, Options::new(SignaturePoint::VS_OUT)), expected);
    }
}

#[test]
fn special_values_have_their_own_places() {
    use SignaturePoint as Point;
    assert_eq!(members_at(Point::PS_OUT, "float4 c[2] : SV_Target3;"), "SV_Target[4] 4.0; SV_Target[3] 3.0");
    assert_eq!(members_at(Point::GS_IN, "uint p : SV_PrimitiveID; uint i : SV_GSInstanceID;"), "SV_PrimitiveID[0]");
    assert_eq!(
        members_at(Point::PC_OUT, "float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; float3 c : C;"),
        "SV_TessFactor[0, 1, 2] 0.3; SV_InsideTessFactor[0] 3.0; C[0] 0.0"
    );
    let distances = "struct Io { float2 uv : UV; float a : SV_CullDistance; float b[2] : SV_ClipDistance; };";
    let mut options = Options::new(Point::VS_OUT);
    assert_eq!(packed(distances, options), "UV[0] 0.0; SV_CullDistance[0] 1.0; SV_ClipDistance[0, 1] 1.1");
    options.optimized = true;
    assert_eq!(packed(distances, options), "UV[0] 0.0; SV_CullDistance[0] 0.3; SV_ClipDistance[0, 1] 0.2");
}

#[test]
fn what_dxc_refuses_is_refused() {
    use SignaturePoint as Point;
    for (point, members, reason) in [
        (Point::VS_IN, "float a;", "`a` has no semantic"),
        (Point::VS_IN, "float a : SV_Depth;", "is not available at VSIn; it is at PSOut"),
        (Point::VS_IN, "float a : SV_Positon;", "is not a known system value"),
        (Point::VS_IN, "int a : SV_StartVertexLocation;", "needs shader model 6.8"),
        (Point::VS_IN, "float a[32] : A; uint v : SV_VertexID;", "`v` does not fit"),
        (Point::VS_IN, "float a[2] : A4294967295;", "index above 4294967295"),
        (Point::VS_IN, "Texture2D a : A;", "an object"),
        (Point::VS_OUT, "float a[2] : A; float b : a1;", "has the index 1, which `a` already has"),
        (Point::VS_OUT, "float3 p : SV_Position;", "must be a `float4`"),
        (Point::VS_OUT, "float4 p : SV_Position1;", "index above 0"),
        (Point::VS_OUT, "float4 p[2] : SV_Position;", "must take one row"),
        (Point::VS_OUT, "nointerpolation float4 p : SV_Position;", "must be interpolated"),
        (Point::VS_IN, "uint64_t a : A;", "64-bit"),
        (Point::VS_OUT, "double a : A;", "64-bit"),
        (
            Point::VS_OUT,
            "float3 a : SV_ClipDistance; float3 b : SV_ClipDistance1; float2 c : SV_CullDistance;",
            "two rows",
        ),
        (Point::VS_OUT, "float4x4 a[8] : A; float b : B;", "`b` does not fit"),
        (Point::PS_IN, "linear int a : A;", "cannot be interpolated"),
        (Point::PS_IN, "nointerpolation centroid float a : A;", "excludes every other modifier"),
        (Point::PS_IN, "uint a : SV_Coverage; uint b : SV_InnerCoverage;", "together with `SV_Coverage`"),
        (Point::PS_IN, "uint a : SV_ViewID; uint b : SV_ViewID;", "which `a` already has"),
        (Point::PS_IN, "float3 a : SV_Barycentrics; float3 b : SV_Barycentrics1;", "`noperspective`"),
        (Point::PS_OUT, "float4 a : COLOR;", "is not available at PSOut"),
        (Point::PS_OUT, "float4 a[2] : SV_Target7;", "index above 7"),
        (Point::PS_OUT, "float2x2 a : SV_Target;", "must take one row"),
        (Point::PS_OUT, "float a : SV_Depth; float b : SV_DepthLessEqual;", "together with `SV_Depth`"),
        (Point::PC_OUT, "float a[4] : SV_TessFactor; float b : SV_InsideTessFactor;", "tessellator domain"),
        (Point::MSP_OUT, "linear float a : A;", "`nointerpolation`"),
    ] {
        let message = members_at(point, members);
        assert!(message.contains(reason), "{members}: {message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_prefix_packs_as_it_does_in_the_whole(shapes in prop::collection::vec((1..4u8, 1..=4u8, 0..32u8), 1..24)) {
        let semantics: Vec<_> = (0..shapes.len()).map(|at| format!("A{}", at * 4)).collect();
        let members = shapes.iter().zip(&semantics).map(|(&(rows, columns, words), semantic)| {
            let ty = Type::matrix(ComponentType::F32, rows, columns);
            Member::new("a", ty).semantic(semantic).modifiers(InterpolationModifiers(words & !1))
        });
        let (members, options) = (members.collect::<Vec<_>>(), Options::new(SignaturePoint::VS_OUT));
        match varyings::pack(&members, options) {
            Ok(whole) => {
                let prefix = varyings::pack(&members[..members.len() / 2], options).unwrap();
                prop_assert!(whole.elements().starts_with(prefix.elements()));
            }
            Err(error) => prop_assert_eq!(error.problem, Problem::NoRoom),
        }
    }
}

#[derive(Signature)]
#[repr(C)]
struct Bone {
    index: u32,
    weight: f32,
}

#[derive(Signature)]
#[signature(point = VSIn)]
#[repr(C)]
struct Vertex {
    #[signature(semantic = "POSITION")]
    position: glam::Vec3,
    #[signature(semantic = "COLOR", format = R8G8B8A8_UNORM)]
    colour: u32,
    #[signature(semantic = "NORMALS")]
    normals: glam::Mat3A,
    #[signature(semantic = "BONE")]
    bones: [Bone; 2],
    #[signature(skip)]
    unused: u64,
    #[signature(semantic = "SV_VertexID")]
    id: u32,
    #[signature(semantic = "WORLD")]
    world: mint::RowMatrix2x3<f32>,
    #[signature(semantic = "FADE", array, component = F16)]
    fade: [f32; 2],
    #[signature(semantic = "JOINTS")]
    joints: [u8; 4],
}

#[derive(Signature)]
#[signature(point = "PSIn", pack_optimized, enable_16bit_types, shader_model = "6.4")]
struct Fragment(
    #[signature(semantic = "UV", noperspective, centroid)] [f32; 2],
    #[signature(semantic = "sv_isfrontface")] bool,
    #[signature(semantic = "ID")] [u16; 2],
    #[signature(semantic = "SV_ViewID")] u32,
    #[signature(semantic = "SV_Position")] glam::Vec4,
);

fn assert_same_as_hlsl<T: Signature>(source: &str) {
    let mut options = hlsl::Options::default();
    options.rules.native_16bit = T::OPTIONS.native_16bit;
    let declared = signature::pack(
        &hlsl::read_sources(&mut hlsl::Sources::from(source), &options).unwrap().structure("Io").unwrap().unwrap(),
        T::OPTIONS,
    );
    let expected = declared.unwrap().into_iter().map(|signature::Declared { element: it, .. }| {
        let start = it.start_row.zip(it.start_column).map(|(row, column)| Start { row, column });
        (it.name.to_string(), it.indices, it.kind, it.component_type, it.interpolation, it.columns, start)
    });
    let derived = T::ELEMENTS.iter().map(|it| {
        (
            it.semantic.to_owned(),
            it.indices().to_vec(),
            it.kind,
            it.component_type,
            it.interpolation,
            it.columns,
            it.start,
        )
    });
    assert_eq!(derived.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
fn a_derived_signature_equals_that_of_its_hlsl() {
    assert_same_as_hlsl::<Vertex>(
        "struct Bone { uint index; float weight; };
        struct Io { float3 p : POSITION; float4 c : COLOR; float3x3 n : NORMALS; Bone b[2] : BONE; uint id : SV_VertexID;
            row_major float2x3 w : WORLD; min16float f[2] : FADE; uint4 j : JOINTS; };",
    );
    assert_same_as_hlsl::<Fragment>(
        "struct Io { noperspective centroid float2 uv : UV; bool f : SV_IsFrontFace; uint16_t2 id : ID;
            uint view : SV_ViewID; float4 p : SV_Position; };",
    );
    const POSITION: Option<Start> = Fragment::ELEMENTS[3].start;
    assert_eq!(POSITION, Some(Start { row: 0, column: 0 }));
    assert_eq!(Fragment::OPTIONS.shader_model, Version::new(6, 4));
}

#[test]
fn a_vertex_has_an_input_layout() {
    use VertexFormat as Format;
    let attributes: Vec<_> =
        Vertex::ATTRIBUTES.iter().map(|it| (it.semantic, it.index, it.format, it.offset)).collect();
    let expected = [
        ("POSITION", 0, Format::R32G32B32_FLOAT, 0),
        ("COLOR", 0, Format::R8G8B8A8_UNORM, 12),
        ("NORMALS", 0, Format::R32G32B32_FLOAT, 16),
        ("NORMALS", 1, Format::R32G32B32_FLOAT, 32),
        ("NORMALS", 2, Format::R32G32B32_FLOAT, 48),
        ("BONE", 0, Format::R32_UINT, 64),
        ("BONE", 1, Format::R32_FLOAT, 68),
        ("BONE", 2, Format::R32_UINT, 72),
        ("BONE", 3, Format::R32_FLOAT, 76),
        ("WORLD", 0, Format::R32G32B32_FLOAT, 92),
        ("WORLD", 1, Format::R32G32B32_FLOAT, 104),
        ("FADE", 0, Format::R32_FLOAT, 116),
        ("FADE", 1, Format::R32_FLOAT, 120),
        ("JOINTS", 0, Format::R8G8B8A8_UINT, 124),
    ];
    assert_eq!((&attributes[..], Vertex::STRIDE), (&expected[..], 128));
}

#[derive(Signature)]
struct Four(f32, f32, f32, f32);

#[derive(Signature)]
struct Sixteen(Four, Four, Four, Four);

#[derive(Signature)]
struct SixtyFour(Sixteen, Sixteen, Sixteen, Sixteen);

#[derive(Signature)]
#[signature(point = VSOut, pack_optimized)]
struct Full(#[signature(semantic = "TEXCOORD_A")] SixtyFour, #[signature(semantic = "TEXCOORD_B")] SixtyFour);

#[test]
fn the_largest_signature_is_packed_at_compile_time() {
    assert_eq!(Full::ELEMENTS[127].start, Some(Start { row: 31, column: 3 }));
}

#[allow(non_camel_case_types, non_upper_case_globals, unused_macros)]
#[no_implicit_prelude]
mod hostile {
    pub use ::dxschema as renamed;

    struct u32;
    struct usize;
    struct Some;
    struct Ok;
    mod core {}
    mod dxschema {}
    const options: () = ();
    macro_rules! panic {
        () => {};
    }

    macro_rules! declare {
        ($field:ident) => {
            #[derive(renamed::Signature)]
            #[dxschema(crate = renamed)]
            #[signature(point = VSIn)]
            pub struct Member {
                #[signature(semantic = "A", linear, array)]
                $field: [f32; 2],
            }
        };
    }
    declare!(r#type);
}

#[test]
fn the_derive_survives_renamed_and_shadowed_names() {
    assert_eq!((hostile::Member::ELEMENTS[0].member, hostile::Member::ELEMENTS[0].indices()), ("type", &[0, 1][..]));
}
