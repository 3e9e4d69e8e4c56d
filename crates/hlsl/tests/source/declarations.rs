//! What a text declares.

use dxschema_hlsl::{Modifier, Normalized, Options};

use crate::{assert_refused, buffers, members, read, read_with, summary};

#[test]
fn sizes_come_from_macros_constants_and_enums() {
    let source = "
        #define TWICE(x) (2 * (x))
        #define ALIAS TWICE
        #define JOIN(a, b) a ## b
        namespace Limits { static const uint Lights = ALIAS(1) + 1, Mask = ~0u >> 30; }
        enum Kind { Point, Spot = 4, Count };
        enum class Side : uint { Left, Right };
        typedef float2 Pair[2];
        using Row = vector<unsigned int, (int)Side::Right + 2>;
        cbuffer A : register(b0, space1) { Pair a[Limits::Lights]; JOIN(float, 3) b[Count - Limits::Mask]; Row c; Kind d; }";
    assert_eq!(summary(source), "A: float2[3][2] a@0, float3[2] b@96, uint3 c@128, int d@140");
}

#[test]
fn other_declarations_are_skipped() {
    let source = r#"
        template <typename T, int N = 2> T first(T items[N]) { return items[0]; }
        static float3 scratch = vector<float, 3>(1, 2, 3), other;
        groupshared Unknown tile[64];
        Texture2D<vector<float, 4>> textures[] : register(t0);
        SamplerState old { Filter = MIN_MAG_MIP_LINEAR; };
        struct Tone { float gain; static const int Steps = 2; float scaled(float x) { return x * gain; }
                      bool operator<(Tone other) { return false; } float2 curve[Steps]; };
        [[vk::binding(0)]] ConstantBuffer<Tone> tones[] : register(b1);
        uniform float2 sample = { 1, 2 }, center : register(vs, c2);
        cbuffer A { static const int N = 1; Texture2D inside; float x[N]; float twice() { return 2 * x[0]; } };
        [numthreads(1, 1, 1)] ATTRIBUTE void main(uint3 id : SV_DispatchThreadID) { printf("}"); }"#;
    assert_eq!(summary(source), "$Globals: float2 sample@40, float2 center@32; tones: Tone tones@0; A: float[1] x@0");
}

#[test]
fn a_groupshared_variable_takes_room_in_a_buffer_that_declares_it() {
    let source = "groupshared int outside; int q; tbuffer T { int a; groupshared int g; int b; }
        cbuffer C { int c; static groupshared int none; namespace N { groupshared int h; } int z; }";
    assert_eq!(summary(source), "$Globals: int q@0; T: int a@0, int g@4, int b@8; C: int c@0, int N::h@4, int z@8");
}

#[test]
fn line_ends_and_comments_do_not_matter() {
    let source =
        "#define N \\\n 2 // two \\\n float lost;\ncbuffer/**/A{float a[N]; /* ;\n} */ float b:packoffset( c3 . y );}";
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(summary(&source.replace('\n', line_end)), "A: float[2] a@64, float b@52");
    }
}

#[test]
fn pack_matrix_applies_from_its_line_on() {
    let source =
        "cbuffer A { float2x3 a;\n#pragma pack_matrix(row_major)\nmatrix<float, 2, 3> b; column_major matrix c; }";
    assert_eq!(summary(source), "A: column_major float2x3 a@0, row_major float2x3 b@48, column_major float4x4 c@80");
}

#[test]
fn conditions_that_the_file_settles_are_followed() {
    let source = "#ifndef GUARD\n#define GUARD\n#ifndef N\n#define N 3\n#endif
        cbuffer A {\n#if N > 3 || defined(__cplusplus)\nit's not code\n#elif defined N || UNKNOWN\nint a;\n#else\nint b;\n#endif\n}
        #endif";
    assert_eq!(summary(source), "A: int a@0");
}

/// `source`, where `X` asks about the target.
fn by_target(source: &str) -> String {
    format!("#define X (__SHADER_TARGET_MINOR > 1)\n{source}")
}

#[test]
fn the_target_is_not_needed_where_it_does_not_matter() {
    let source = "#if X\n#define STEPS 1\nTexture2D t;\nstruct Unused { int a; };\n#endif
        void main() {\n#if X\nif (a) {\n#else\nif (STEPS) {\n#endif\n} }\n#define FLOAT float
        cbuffer A {\n#if defined(__SHADER_TARGET_STAGE) || X\nFLOAT a;\n#endif\n};";
    assert_eq!(summary(&by_target(source)), "A: float a@0");
}

#[test]
fn what_cannot_be_resolved_is_not_guessed() {
    for source in [
        "cbuffer A {\n#if X\nfloat a;\n#endif\nfloat b; }",
        "cbuffer A { float a[1 + X]; }",
        "#if X\ncbuffer A { float a; }\n#endif",
        "#if X\n#include <gone.h>\n#endif",
        "#if X\n#define N 1\n#else\n#define N 2\n#endif\ncbuffer A { float a[N]; }",
        "#if X\n#define ORDER row_major\n#else\n#define ORDER\n#endif\ncbuffer A { ORDER float2x3 a; }",
        "#if X\ntypedef int T;\n#else\ntypedef int2 T;\n#endif\nstruct S { T t; }; ConstantBuffer<S> s;",
        "#if X\n#pragma pack_matrix(row_major)\n#endif\ncbuffer A { float2x3 a; }",
        "#if X\nstatic const\n#endif\nfloat a;",
        "enum { P,\n#if X\nQ,\n#endif\nN }; cbuffer A { float a[N]; }",
        "#if X\nstruct A {\n#else\ncbuffer A {\n#endif\nfloat a; };",
    ] {
        assert_refused(&by_target(source), "X", "depends on the target");
    }
    assert_refused("#if __has_builtin(x)\nfloat a;\n#endif", "__has_builtin", "only DXC knows");
    assert_refused("#line 7\nfloat a[__LINE__];", "__LINE__", "is lost");
    assert_refused("BEGIN(A) float4 a; END\nvoid main() {}", "BEGIN", "macro `BEGIN` is not declared");
    assert_refused("BUFFER(A, 0) { float4 a; };", "BUFFER", "macro `BUFFER` is not declared");
    assert_refused("const int N = 2; cbuffer A { float a[N]; }", "N", "not `static`");
}

#[test]
fn a_continued_line_may_split_any_token() {
    let source = "#define TWO\\\n(x) 2\ncbu\\\r\nffer A { /\\\n* *\\\n/ float a[1 <\\\n< TWO(0)]; flo\\\n\\\nat b; }";
    assert_eq!(summary(source), "A: float[4] a@0, float b@52");
}

#[test]
fn a_member_is_named_from_the_namespace_of_its_buffer() {
    let source = "namespace a { float x; cbuffer B { float y; namespace c { float z; } } }";
    assert_eq!(summary(source), "$Globals: float a::x@0; B: float y@0, float c::z@4");
}

#[test]
fn only_a_tbuffer_may_be_large() {
    let source = "struct S { float4 a[5000]; }; tbuffer T { S s; float z; }";
    assert_eq!(summary(source), "T: S s@0, float z@80000");
    assert_refused(&source.replace("tbuffer", "cbuffer"), "s", "ends past the 65536 bytes");
}

#[test]
fn macros_in_functions_are_expanded_only_if_they_reach_out() {
    let doubling: String = (0..60).map(|n| format!("#define M{}(x) M{n}(x) M{n}(x)\n", n + 1)).collect();
    let macros = format!("#define M0(x) {{ x; }}\n{doubling}#define END }}\n#define FINISH END\n#define FLOAT float\n");
    let source = "float4 f() : A { M60(a++) FINISH cbuffer A : register(b0) { FLOAT a; void g() { M60(b) } FLOAT b; }";
    assert_eq!(summary(&(macros + source)), "A: float a@0, float b@4");
    let counted = "#define TWICE(x) x x\nvoid f() { TWICE(__COUNTER__;) } float a[__COUNTER__];";
    assert_refused(counted, "__COUNTER__", "is lost");
}

#[test]
fn undefined_macros_are_warned_about_once_and_within_a_limit() {
    let member = |n: usize| format!("#if M{}\nfloat a{n};\n#endif\n", n / 2);
    let buffers = |count| (0..count).map(|n| format!("cbuffer B{n} {{\n{}}}\n", member(n))).collect::<String>();
    assert_eq!([4, 100].map(|count| warnings(&buffers(count)).len()), [2, 20]);
}

#[test]
fn the_language_version_is_that_of_the_options() {
    let source = "cbuffer A { float4 a[__HLSL_VERSION - 2015]; }";
    let sizes = ["", "-HV 2018", "-Gec"].map(|options| read_with(source, options).constant_buffers().unwrap()[0].size);
    assert_eq!(sizes, [96, 48, 16]);
}

#[test]
fn options_settle_conditions() {
    let source = "cbuffer A {\n#ifdef X\nint a;\n#endif\nfloat b[N]; }";
    let mut options = Options::default();
    (options.defines, options.undefines) = (vec![("N".into(), "1 + 1".into())], vec!["X".into()]);
    assert_eq!(members(&read(source, &options).unwrap().constant_buffers().unwrap()[0].members), "float[2] b@0");
}

#[test]
fn mistakes_are_reported_where_they_are() {
    assert_refused("cbuffer A { float a\nfloat b; }", "float", "expected `;`");
    assert_refused("cbuffer A { float a[2 - 3]; }", "2", "cannot have -1 elements");
    assert_refused("cbuffer A { float a[1 / 0]; }", "/", "divides by zero");
    assert_refused("cbuffer A { int16_t a; }", "int16_t", "16-bit types");
    assert_refused("cbuffer A { float a; int a; }", "a", "declared twice");
    assert_refused("cbuffer A { float a : packoffset(b0); }", "b0", "expected a register");
    assert_refused("cbuffer A { float a : packoffset(c99999999999); }", "a", "ends past");
    assert_refused("cbuffer A { float a;", "{", "never closed");
    assert_refused("struct S { S s; }; cbuffer A { S s; }", "S", "not declared");
}

#[test]
fn structs_keep_what_a_signature_needs() {
    let source = "struct B { float4 p : SV_Position; };
        namespace N { typedef struct : B { precise centroid unorm float2 uv[2] : TEXCOORD3; uint bits : 3; } Io; }";
    let file = read(source, &Options::default()).unwrap();
    assert_eq!(file.struct_names().collect::<Vec<_>>(), ["B", "N::Io"]);
    assert!(file.structure("Io").is_none());
    let io = file.structure("N::Io").unwrap().unwrap();
    let uv = &io.fields[0];
    assert_eq!(io.bases[0].structure.fields[0].name, "p");
    assert_eq!(&source[uv.semantic.as_ref().unwrap().span.range()], "TEXCOORD3");
    assert!(uv.has(Modifier::Precise) && uv.has(Modifier::Centroid) && !uv.has(Modifier::Sample));
    assert_eq!((uv.ty.normalized, io.fields[1].bit_width), (Some(Normalized::Unsigned), Some(3)));
}

#[test]
fn deep_and_explosive_input_is_refused_or_stays_small() {
    let chain = |line: fn(usize) -> String, count| (0..count).map(line).collect::<String>();
    let doubling = chain(|n| format!("struct S{} {{ S{n} a, b; }};", n + 1), 60);
    let shared = buffers(&format!("struct S0 {{}}; {doubling} cbuffer A {{ S60 s; }}")).unwrap();
    assert_eq!(shared[0].nested_member_count(), (1 << 61) - 1);
    assert_refused(&format!("struct S0 {{ int a; }}; {doubling} cbuffer A {{ S60 s; }}"), "b", "ends past");
    let macros = chain(|n| format!("#define M{} M{n} M{n}\n", n + 1), 60);
    assert_refused(&format!("#define M0\n{macros}M60"), "M60", "limit");
    let long = "N".repeat(1025);
    assert_refused(&format!("typedef struct {{ int a; }} {long};"), &long, "limit of 1024 bytes");
    let nested = |open: &str, middle: &str, close: &str| format!("{}{middle}{}", open.repeat(2000), close.repeat(2000));
    for source in [
        format!("struct S0 {{}}; {} S2000 s;", chain(|n| format!("struct S{} {{ S{n} a; }};", n + 1), 2000)),
        format!("float a[{}];", nested("(-", "1", ")")),
        format!("#define F(x) x\nfloat a[{}];", nested("F(", "1", ")")),
        format!("{} a;", nested("vector<", "int", " >")),
        nested("struct {", "int a;", "} a;"),
        nested("namespace a {", "", "}"),
        format!("namespace {} {{}}", nested("a::", "a", "")),
    ] {
        assert!(buffers(&source).unwrap_err().message().contains("limit of 64"), "{}", &source[..40]);
    }
}

// The offsets in the tests below are DXC's.

#[test]
fn any_register_places_a_loose_constant() {
    let source = "bool a : register(b2) : register(c5); int4 b : register(i1); float c : register(ps, c1); float d;";
    assert_eq!(summary(source), "$Globals: bool a@80, int4 b@16, float c@16, float d@84");
    assert_eq!(warnings(source), ["`c` overlaps `b`, which DXC does not check"]);
    assert_eq!(summary("cbuffer A { float a : register(c3); }"), "A: float a@0");
}

#[test]
fn an_initializer_gives_an_array_its_length() {
    let source = "struct P { float a; int2 b; }; static const float2 K = { 1, 2 }; enum { ONE = 1 };
        P p[] = { { 1, { 2, 3 } }, { -ONE, K * 2 }, (P)0, }; float2 v[] = { 1, (2), float2(3, 4) }; int m[][2] = { 1, 2 };";
    assert_eq!(summary(source), "$Globals: P[3] p@0, float2[2] v@48, int[1][2] m@80");
    assert_refused("float a[];", "[", "needs a length");
    assert_refused("float2 a[] = { 1, 2, 3 };", "{", "3 values do not fill");
    assert_refused("float a[] = { sqrt(2) };", "sqrt", "cannot be counted");
}

#[test]
fn an_empty_array_ends_before_it_starts() {
    assert_eq!(summary("cbuffer A { float a; float e[0]; float z; }"), "A: float a@0, float[0] e@16, float z@4");
    assert_eq!(summary("struct H { float a; float4 e[0]; }; cbuffer A { H h; float z; }"), "A: H h@0, float z@16");
    assert_eq!(
        warnings("cbuffer A { float4 a; float e[0]; float z; }"),
        ["`z` overlaps `a`, which DXC does not check"]
    );
}

#[test]
fn a_structured_buffer_among_constants_takes_the_room_of_an_element() {
    let source = "struct B { uint c; StructuredBuffer<float3> p; Texture2D t; uint d; }; cbuffer A { B b; float z; }";
    assert_eq!(summary(source), "A: B b@0, float z@20");
    assert!(matches!(&warnings(source)[..], [only] if only.contains("`p` 12 bytes")));
    assert_eq!(summary("StructuredBuffer<Unknown> p; float z;"), "$Globals: float z@0");
}

#[test]
fn unsigned_and_built_in_types() {
    let source = "typedef int2 Two; cbuffer A { unsigned int2x3 a; unsigned Two b; unsigned c; RAY_FLAG d; RayDesc e; float z; }";
    assert_eq!(
        summary(source),
        "A: column_major uint2x3 a@0, uint2 b@40, uint c@48, uint d@52, RayDesc e@64, float z@96"
    );
}

fn warnings(source: &str) -> Vec<String> {
    read(source, &Options::default()).unwrap().warnings().iter().map(ToString::to_string).collect()
}
