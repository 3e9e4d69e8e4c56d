//! Types that several shaders have, and reading files.

use dxschema_host::Bindings;
use dxschema_shader::root_signature;

use crate::bindings;

/// The names of the structs, which must be the same in both languages but for underscores, case and `InCBuffer`.
fn structs(bindings: &Bindings) -> Vec<String> {
    let names = |text: String, start: &str| -> Vec<String> {
        text.lines().filter_map(|line| line.strip_prefix(start)?.strip_suffix(" {")).map(str::to_owned).collect()
    };
    let (rust, cpp) = (names(bindings.rust().unwrap(), "pub struct "), names(bindings.cpp().unwrap(), "struct "));
    let plain = |names: &[String]| {
        let names = names.join(" ").replace("PaddedArray ", "").replace("Binding ", "").replace("InCBuffer", "");
        names.replace('_', "").to_lowercase()
    };
    assert_eq!(plain(&rust), plain(&cpp));
    rust
}

#[test]
fn a_shared_type_is_written_once_whether_it_comes_from_source_or_not() {
    let (mut bindings, folder) = (Bindings::new(), corpus::fixtures().join("dxc/pipelines"));
    for file in ["lit_vs.dxil", "lit_ps.dxil", "lit_ps.hlsl"] {
        bindings.add_file(folder.join(file)).unwrap();
    }
    assert_eq!(structs(&bindings), ["Camera", "Sun", "Lamp", "Frame", "Finish", "Material", "Object"]);
    assert!(bindings.rust().unwrap().contains("pub mod lit_ps_hlsl {"));
}

#[test]
fn every_case_agrees_with_its_source() {
    for compiled in corpus::case_files("operations", &["dxil"]) {
        let (source, mut options) = (compiled.with_extension("hlsl"), dxschema_shader::hlsl::Options::default());
        let command = std::fs::read_to_string(&source).unwrap().lines().next().unwrap().to_owned();
        options.rules.native_16bit = command.contains("-enable-16bit-types");
        let defines = command.split_whitespace().filter_map(|word| word.trim_start_matches("-D").split_once('='));
        options.defines = defines.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        if command.contains("-Zpr") {
            options.rules.default_order = dxschema_shader::buffer::Order::RowMajor;
        }
        let mut bindings = Bindings::new();
        let declared = bindings.hlsl_options(options).add_file(source).unwrap().cpp().unwrap();
        let both = bindings.add_file(compiled).unwrap().rust().and(bindings.cpp()).unwrap();
        // The instances of templates, whose names the compiler spells in its own way.
        let is_instance = |line: &&str| {
            line.starts_with("struct ") && ["Series", "Interval", "Ring"].iter().any(|it| line.contains(it))
        };
        assert_eq!(both.lines().filter(is_instance).count(), declared.lines().filter(is_instance).count(), "{both}");
    }
}

#[test]
fn a_struct_in_both_kinds_of_buffer_is_one_only_with_the_same_members() {
    let constant = "struct Light { float a[2]; row_major float2x2 m; float r; }; cbuffer A { Light light; }";
    let with = |light: &str| {
        let structured = format!("struct Light {{ float a[2]; float2x2 m; {light} }}; StructuredBuffer<Light> lights;");
        bindings(&[("a.hlsl", constant), ("b.hlsl", &structured)])
    };
    assert_eq!(structs(&with("float r;")), ["Light", "A", "LightElement"]);
    assert_eq!(with("uint r;").rust().unwrap().matches("    pub struct Light {").count(), 2);
}

#[test]
fn in_cpp_a_struct_has_its_plain_name_only_while_that_serves_every_buffer() {
    let names = |members: &str, uses: &str| {
        let header = bindings(&[("a.hlsl", &format!("struct Light {{ {members} }}; {uses}"))]).cpp().unwrap();
        let names = header.lines().filter_map(|line| line.strip_prefix("struct Light")?.strip_suffix(" {"));
        names.map(|rest| format!("Light{rest}")).collect::<Vec<_>>()
    };
    let (constant, element) = ("ConstantBuffer<Light> light;", "StructuredBuffer<Light> lights;");
    let (both, alike, unlike) = ([constant, element].concat(), "float3 a; float b;", "float3 a; float2 b;");
    assert_eq!([names(unlike, constant), names(unlike, element), names(alike, &both)], [["Light"]; 3]);
    assert_eq!(names(unlike, &both), ["LightInCBuffer", "LightElement"]);
}

#[test]
fn arrays_of_constants_are_written_and_what_is_left_out_is_named() {
    let source = "static const float weights[] = { 0.5, 0.25 }; static const int2 taps[2][1] = { 1, 2, int2(3, 4) };
        static const float root = sqrt(2); enum Side { Left, Right = RAY_FLAG_NONE };";
    let bindings = bindings(&[("a.hlsl", source), ("b.hlsl", source)]);
    let ends = |code: String| {
        let lines = code.lines().filter(|line| line.contains(" = ") && line.contains('[') || line.starts_with("// - "));
        lines.filter(|line| !line.starts_with(' ')).map(str::to_owned).collect::<Vec<_>>()
    };
    let in_cpp = [
        "inline constexpr float weights[2] = {0.5f, 0.25f};",
        "inline constexpr std::int32_t taps[2][1][2] = {{{1, 2}}, {{3, 4}}};",
    ];
    let in_rust =
        ["pub const WEIGHTS: [f32; 2] = [0.5, 0.25];", "pub const TAPS: [[[i32; 2]; 1]; 2] = [[[1, 2]], [[3, 4]]];"];
    let left_out = ["// - `Side::Right`", "// - `root`"];
    assert_eq!(ends(bindings.cpp().unwrap()), [in_cpp, left_out].concat());
    assert_eq!(ends(bindings.rust().unwrap()), [in_rust, left_out].concat());
}

#[test]
fn types_of_different_namespaces_do_not_disagree() {
    let first = "namespace A { struct P { float a; }; } cbuffer First { A::P p; }";
    let second = "namespace B { struct P { int2 a; }; } cbuffer Second { B::P p; }";
    assert_eq!(structs(&bindings(&[("a.hlsl", first), ("b.hlsl", second)])), ["AP", "First", "BP", "Second"]);
}

#[test]
fn the_order_of_the_files_changes_nothing() {
    let mut files = [
        ("sky/main.hlsl", "struct Draw { float a; }; ConstantBuffer<Draw> draw; float gain;"),
        ("sea/main.hlsl", "cbuffer Draw { int b; } int count;"),
        ("Draw.hlsl", "cbuffer Draw { int b; }"),
    ];
    let code = |files: &[(&str, &str)]| [bindings(files).rust().unwrap(), bindings(files).cpp().unwrap()];
    let [rust, cpp] = code(&files);
    assert!(rust.contains("pub mod sky_main {") && rust.contains("    pub type Draw = super::draw::Draw;"), "{rust}");
    assert!(cpp.contains("namespace sea_main {\nusing Draw = ::shaders::Draw::Draw;"), "{cpp}");
    files.reverse();
    assert_eq!(code(&files), [rust, cpp]);
}

#[test]
fn types_that_only_have_one_name_are_kept_apart() {
    let first =
        "float gain; struct Same { float4 a; }; struct Both { float a[2], b; }; namespace n { struct Same { int b; }; }
        cbuffer A { Same same; n::Same other; Both both; struct { int x; } anonymous; }
        StructuredBuffer<Same> sames; StructuredBuffer<Both> boths; StructuredBuffer<float4> plain;";
    let second = "int count; struct Same { float4 a; }; cbuffer B { Same same; struct { float y; } own; }";
    let bindings = bindings(&[("first.hlsl", first), ("second.hlsl", second)]);
    let expected = "FirstGlobals Same NSame Both AnonymousType A SecondGlobals OwnType B BothElement";
    assert_eq!(structs(&bindings).join(" "), expected);
    assert!(
        bindings
            .rust()
            .unwrap()
            .contains("ConstantBuffer, dxschema::Structured)]\n#[cbuffer(as_struct)]\npub struct Same {")
    );
}

#[test]
fn a_build_script_hears_of_every_file_and_of_what_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let (main, header) = (folder.path().join("main.hlsl"), folder.path().join("common/frame.h"));
    std::fs::create_dir(header.parent().unwrap()).unwrap();
    std::fs::write(&main, "#include <frame.h>\nConstantBuffer<Frame> frame;\n#warning soon").unwrap();
    std::fs::write(&header, "struct Frame { float time; };").unwrap();

    let error = Bindings::new().add_file(&main).unwrap_err().to_string();
    assert!(error.contains("main.hlsl:1:1: `frame.h` is not found"), "{error}");
    let mut bindings = Bindings::new();
    bindings.include_folder(header.parent().unwrap()).add_file(&main).unwrap();
    bindings.add_file(corpus::fixtures().join("dxc/stages/strip_reflection.dxil")).unwrap();
    bindings.root_signature(root_signature::parse("CBV(b2)", &Default::default()).unwrap());
    let instructions = bindings.cargo_instructions();
    for piece in
        [&*format!("rerun-if-changed={}\n", header.display()), "main.hlsl:3:1: the file reaches", "lacks its members"]
    {
        assert!(instructions.contains(piece), "{piece} in {instructions}");
    }
    assert!(bindings.rust().unwrap_err().to_string().contains("not in the root signature"));
}

#[test]
fn a_texture_gets_no_root_descriptor_and_does_not_stop_the_rest() {
    let source = r#"Texture2D unused : register(t0); ByteAddressBuffer used : register(t0); [RootSignature("SRV(t0)")] void main() {}"#;
    let bindings = bindings(&[("a.hlsl", source)]);
    let header = bindings.cpp().unwrap();
    let with_parameter: Vec<_> = header.lines().filter(|line| line.contains("RootParameter")).collect();
    assert!(matches!(with_parameter[..], [only] if only.starts_with("namespace used ")), "{header}");
    assert_eq!(bindings.warnings().len(), 1);
}

#[test]
fn a_mapped_type_may_have_any_of_its_names_and_an_unknown_one_is_reported() {
    let source = "struct Handle { uint at; }; cbuffer A { uint2 a; float4x4 b; min16float c; int d; Handle e; }";
    let mut bindings = bindings(&[("a.hlsl", source)]);
    let names = ["vector<uint32_t, 2>", "column_major  matrix", "min16float", " int32_t", "Handle", "flaot3"];
    names.iter().zip(["Pair", "Turn", "Small", "Whole", "Own", "Vector"]).for_each(|(hlsl, host)| {
        bindings.map_type(hlsl, host);
    });
    let header = bindings.cpp().unwrap();
    for member in ["Pair a;", "Turn b;", "Small c;", "Whole d;", "Own e;"] {
        assert!(header.contains(member), "{member} in {header}");
    }
    assert_eq!(bindings.warnings(), ["`flaot3` is mapped to a type of yours, but no shader has such a type"]);
}

#[test]
fn a_compiled_shader_takes_its_records_from_its_source() {
    let compiled = corpus::fixtures().join("cases/operations/node_broadcasting.dxil");
    let source = std::fs::read_to_string(compiled.with_extension("hlsl")).unwrap();
    let mut both = Bindings::new();
    both.add_file(&compiled).unwrap().all_structs(true);
    both.add_source_of(&[compiled.display().to_string()], &mut source.as_str().into()).unwrap();
    assert_eq!(structs(&both), structs(&bindings(&[("a.hlsl", &source)])));
}
