//! Headers compile with warnings denied, and put each value where the shader reads it.

use std::fmt::Write;
use std::process::Command;

use dxschema_host::Bindings;
use dxschema_shader::Reflection;
use dxschema_shader::buffer::{Buffer, Element, Member, Shape};
use dxschema_shader::reflect::Binding;

use crate::{bindings, reflect};

/// Compiles and runs one program that includes all `headers`, each twice, and has `checks` as its `main`.
fn run(headers: &[String], checks: &str) {
    let (folder, mut program) = (tempfile::tempdir().unwrap(), String::new());
    for (at, header) in headers.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{at}.h")), header).unwrap();
        program += &format!("#include \"{at}.h\"\n").repeat(2);
    }
    program += "#include <cstdio>
        #define AT(root, path, offset) if ((const char*)&root path - (const char*)&root != offset) { std::puts(#path); wrong = 1; }\n";
    std::fs::write(
        folder.path().join("main.cpp"),
        format!("{program}int main() {{ int wrong = 0;\n{checks}return wrong; }}"),
    )
    .unwrap();
    let compiler = std::env::var("CXX").unwrap_or_else(|_| "g++".to_owned());
    let options = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror", "main.cpp", "-o", "main"];
    let Ok(compiled) = Command::new(&compiler).args(options).current_dir(folder.path()).output() else {
        return corpus::skipped(&compiler);
    };
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
    let ran = Command::new(folder.path().join("main")).output().unwrap();
    assert!(ran.status.success(), "misplaced: {}", String::from_utf8_lossy(&ran.stdout));
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic()) && name.chars().all(|next| next.is_ascii_alphanumeric())
}

/// The path to the last component of each member that `header` spells as HLSL does, with its offset.
fn last_components(members: &[Member], path: &str, start: u64, header: &str) -> Vec<(String, u64)> {
    let is_spelled = |name: &str| is_plain(name) && header.contains(&format!(", {name}) =="));
    let members = members.iter().filter(|member| member.size > 0 && member.bits.is_none() && is_spelled(&member.name));
    let inside = |member: &Member| {
        let subscripts: String = member.ty.dimensions.iter().map(|length| format!("[{}]", length - 1)).collect();
        let path = format!("{path}.{}{subscripts}", member.name);
        let offset = start + u64::from(member.offset) + (member.ty.element_count() - 1) * member.ty.element_stride();
        let numeric = match &member.ty.element {
            Element::Struct(inner) => return last_components(inner.members(), &path, offset, header),
            Element::Numeric(numeric) => numeric,
        };
        let (vector, component, size) =
            (numeric.vector_count() - 1, numeric.vector_length() - 1, numeric.scalar.size());
        let path = match numeric.shape {
            Shape::Scalar => path,
            Shape::Vector(_) => format!("{path}[{component}]"),
            Shape::Matrix { .. } => format!("{path}[{vector}][{component}]"),
        };
        vec![(path, offset + u64::from(vector * member.ty.packing.stride((component + 1) * size) + component * size))]
    };
    members.flat_map(inside).collect()
}

fn checks(namespace: &str, shader: &Reflection, header: &str) -> String {
    let mut checks = String::new();
    let elements = shader.bindings.iter().filter_map(|binding| binding.element.as_ref());
    for buffer @ Buffer { name, members, .. } in shader.buffers.iter().chain(elements) {
        let (name, members) = buffer.wrapped_struct().map_or((&**name, &**members), |own| (own.name(), own.members()));
        let has_twin =
            header.contains(&format!("struct {name}Element {{")) || header.contains(&format!("struct {name}_2 {{"));
        if header.contains(&format!("struct {name} {{")) && !has_twin {
            writeln!(checks, "{{ static {namespace}::{name} root;").unwrap();
            for (path, offset) in last_components(members, "", 0, header) {
                writeln!(checks, "AT(root, {path}, {offset})").unwrap();
            }
            checks += "(void)root; }\n";
        }
    }
    checks
}

#[test]
fn every_case_compiles_and_has_the_offsets_of_the_shader() {
    let compiled = [corpus::case_files("operations", &["dxil"]), corpus::corpus_files("dxc", &["dxil"])].concat();
    let mut shaders: Vec<_> =
        compiled.iter().map(|path| Reflection::parse(&std::fs::read(path).unwrap()).unwrap()).collect();
    for path in corpus::files_below(&corpus::fixtures().join("layout"), &["hlsl"]) {
        let mut options = dxschema_shader::hlsl::Options::default();
        options.rules.native_16bit = true;
        let mut sources = dxschema_shader::hlsl::Sources::new(&path, &std::fs::read(&path).unwrap());
        // Some are refused on purpose.
        shaders.extend(dxschema_host::reflect_source(&mut sources, &options).ok().map(|(shader, _)| shader));
    }
    let (mut headers, mut all_checks) = (Vec::new(), String::new());
    for (at, shader) in shaders.into_iter().enumerate() {
        let namespace = format!("cases::n{at}");
        headers.push(Bindings::new().namespace(&namespace).add("shader", shader.clone()).cpp().unwrap());
        all_checks += &checks(&namespace, &shader, &headers[at]);
    }
    assert!(all_checks.matches("AT(").count() > 200);
    run(&headers, &all_checks);
}

#[test]
fn a_header_reads_well() {
    let source = r#"struct Lamp { float3 at; bool on; };
        cbuffer Frame : register(b1) { float2 taps[2]; float gain; Lamp lamp; };
        RWStructuredBuffer<Lamp> lamps : register(u2, space1);
        [RootSignature("CBV(b1), DescriptorTable(UAV(u0, space = 1, numDescriptors = 4))")] [numthreads(8, 4, 1)] void main() {}"#;
    let header = bindings(&[("shaders/blur.hlsl", source)]).cpp().unwrap();
    let expected = "\
struct Frame {
    ::dxschema::PaddedArray<float[2], 2, 16> taps;
    float gain;
    std::uint8_t _padding0[4];
    Lamp lamp;
};
static_assert(offsetof(Frame, taps) == 0);
static_assert(sizeof(Frame::taps) == 24);
";
    assert!(header.contains(expected) && header.contains("    std::uint32_t on; // bool\n"), "{header}");
    let checks = "using namespace shaders::blur; using namespace bindings;
        static_assert(ThreadGroup[1] == 4 && Frame::Register == 1 && Frame::RootParameter == 0 && Frame::Size == 48);
        static_assert(lamps::Space == 1 && lamps::RootParameter == 1 && lamps::TableOffset == 2 && lamps::Stride == sizeof(shaders::Lamp));";
    run(&[header], checks);
}

#[test]
fn bindings_can_be_looped_over_and_shared_ones_stand_once() {
    let common: String = (0..40).map(|n| format!("Texture2D map{n} : register(t{n});")).collect();
    let root = "DescriptorTable(SRV(t0, numDescriptors = 40)), RootConstants(num32BitConstants = 1, b0), UAV(u1), StaticSampler(s0)";
    let source = |own: &str| format!("{common} {own} [RootSignature(\"{root}\")] void main() {{}}");
    let special =
        "cbuffer Push : register(b0) { int a; } RWByteAddressBuffer raw : register(u1); SamplerState s : register(s0);";
    let mut sources: Vec<_> = (0..30).map(|n| (format!("pass{n}.hlsl"), source(""))).collect();
    sources.extend([("special.hlsl".into(), source(special)), ("none.hlsl".into(), String::new())]);
    let header =
        bindings(&sources.iter().map(|(file, source)| (&**file, &**source)).collect::<Vec<_>>()).cpp().unwrap();
    assert!(header.matches("namespace map7 ").count() == 1 && header.lines().count() < 400, "{header}");
    let checks = "using namespace shaders; using dxschema::Parameter;
        static_assert(pass3::bindings::map7::TableOffset == 7 && pass3::Bindings.size() == 40 && none::Bindings.empty());
        static_assert(special::bindings::Push::RootKind == Parameter::Constants && special::Bindings[41].parameter == 2);
        static_assert(special::Bindings[41].parameter_kind == Parameter::UAV && special::Bindings[40].size == 4);
        static_assert(special::Bindings[42].parameter_kind == Parameter::StaticSampler);
        unsigned sum = 0;
        for (const auto& binding : special::Bindings) sum += binding.register_class == dxschema::Class::SRV ? binding.table_offset : 0;
        wrong |= sum != 780;";
    run(&[header], checks);
}

#[test]
fn mapped_types_are_used_and_asserted() {
    let source = "template <class T> struct Handle { uint index; };
        cbuffer A { float3 a, b[2]; Handle<int> c; float4x4 d; float3x3 padded; }";
    let mut bindings = bindings(&[("a.hlsl", source)]);
    bindings.header("0.h").map_type("float3", "Vec3").map_type("Handle", "own::Id");
    let header = bindings.map_type("float4x4", "Matrix<16>").map_type("float3x3", "Matrix<9>").cpp().unwrap();
    assert!(header.contains("static_assert(sizeof(Vec3) == 12, ") && !header.contains("struct Handle"), "{header}");
    let own = "#pragma once\nstruct Vec3 { float x, y, z; }; namespace own { enum class Id : unsigned {}; }
        template <int N> struct Matrix { float m[N]; };";
    run(
        &[own.to_owned(), header],
        "static shaders::A a; a.c = own::Id(); AT(a, .b[1].z, 40) AT(a, .d.m[15], 124) AT(a, .padded[2][0], 160)",
    );
    let rust = bindings.rust().unwrap();
    assert!(
        rust.contains("pub b: [Vec3; 2],") && rust.contains(r#"assert!(layout.offset_of("c") == 48 && "#),
        "{rust}"
    );
    assert_eq!(bindings.map_type("int", "int; int").cpp().unwrap_err().to_string(), "`int; int` cannot name a type");
}

#[test]
fn values_and_types_that_differ_stand_in_each_namespace() {
    let common =
        "static const float PI = 3.14159265; static const uint64_t ALL = ~0ull; static const int2 STEP = int2(1, -1);
        enum class Side : uint { Left, Right }; static const bool M_PI = true;";
    let source =
        |own: &str| format!("{common} {own} struct Wrapper {{ Params params; }}; StructuredBuffer<Wrapper> all;");
    let first = source("struct Params { float a; }; static const int N = 1; enum Kind { None, Spot };");
    let second = source(
        "struct Params { int b, c; }; static const int N = 2; enum Mode { Fast, None }; cbuffer Only { Params p; }",
    );
    let checks = "using namespace shaders;
        static_assert(PI > 3.14f && ALL == UINT64_MAX && STEP[1] == -1 && int(Side::Right) == 1 && M_PI_);
        static_assert(a::N == 1 && b::N == 2 && c::N == 1 && a::None == 0 && b::None == 1 && c::Spot == 1);
        static_assert(sizeof(a::Wrapper) == 4 && sizeof(b::Wrapper) == 8 && sizeof(Only) == 8);
        a::Params shared = c::Wrapper{}.params; (void)shared;";
    run(&[bindings(&[("a.hlsl", &first), ("b.hlsl", &second), ("c.hlsl", &first)]).cpp().unwrap()], checks);
}

#[test]
fn odd_layouts_and_names_compile() {
    let source = "struct Light { double d; float Light; }; struct Empty {};
        struct Bits { uint a : 3; uint : 2; int b : 4; uint : 0; uint c : 30; uint64_t wide : 40; float after; };
        cbuffer A { Light Light; float tail; Light lights[2][3]; Empty none; float zero[0]; Bits bits; float std, NULL, near, _X, X, _padding0, near_; };
        cbuffer B { float first : packoffset(c1); double odd : packoffset(c0.y); };";
    let mut shader = reflect(source);
    let names = [
        "",
        "class",
        "a\n#error",
        "*/ \\",
        "??/",
        "影",
        "a b",
        "a_b",
        "a_b_t7",
        "INT8_MAX",
        "Register",
        "bindings",
        "__LINE__",
    ];
    let mut strange = Vec::new();
    for (name, at) in names.into_iter().zip(0..) {
        let mut binding = Binding::default();
        (binding.name, binding.register) = (name.to_owned(), at);
        shader.bindings.push(binding);
        let ty = shader.buffers[1].members[0].ty.clone();
        strange.push(Member::new(name, 4 * at, 4, ty));
    }
    shader.buffers.extend(names.map(|name| Buffer::new(name, 4 * names.len() as u32, strange.clone())));
    let mut bindings = Bindings::new();
    for file in ["main.hlsl", "A", "other/main.dxil", "", "int"] {
        bindings.add(file, shader.clone());
    }
    let checks = "static shaders::A a; AT(a, .tail, 12) AT(a, .lights[1][2].Light, 104) AT(a, .Light.d, 0) wrong |= &a.near_ != &a._padding0 + 1;
        static shaders::Bits bits; bits.b = -1; bits.c = 1; const auto* bytes = (const unsigned char*)&bits;
        wrong |= bytes[0] != 0xe0 || bytes[1] != 1 || bytes[4] != 1; AT(bits, .after, 16)";
    run(&[bindings.cpp().unwrap()], checks);
    assert!(bindings.namespace("a; b").cpp().unwrap_err().to_string().contains("cannot name a namespace"));
}

#[test]
fn members_that_overlap_are_refused() {
    let overlapping = bindings(&[("a.hlsl", "float4 a : register(c0); int4 b : register(i0);")]);
    assert_eq!(
        overlapping.cpp().unwrap_err().to_string(),
        "C++ cannot express `b` of `$Globals`: it overlaps another member"
    );
    assert!(overlapping.rust().unwrap_err().to_string().starts_with("Rust cannot express `b` of `$Globals`"));
}
