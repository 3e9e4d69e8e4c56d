//! `dxschema layout`.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use dxschema_cli::buffers;
use dxschema_shader::hlsl;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use snapbox::{file, str};

use crate::harness::snapshot;
use crate::harness::*;

/// Each case in the folder `layout` of `root`, with DXC's answer.
fn cases(root: &Path) -> serde_json::Map<String, Value> {
    serde_json::from_slice(&fs::read(root.join("layout/expected.json")).unwrap()).unwrap()
}

/// Runs the command with DXC's options.
fn layout<'a>(path: &Path, dxc_options: impl Iterator<Item = &'a str>, format: &str) -> Run {
    let options: Vec<&str> = dxc_options.collect();
    let mut arguments: Vec<&dyn AsRef<OsStr>> = vec![&"layout", &path, &format];
    arguments.extend(options.iter().map(|option| option as &dyn AsRef<OsStr>));
    run(&arguments)
}

fn run_case(root: &Path, name: &str, case: &Value, format: &str) -> Run {
    let flags = case["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
    layout(&root.join("layout").join(name), flags, format)
}

fn from_text(source: &str, options: &[&str]) -> Run {
    let mut arguments: Vec<&dyn AsRef<OsStr>> = vec![&"layout", &"-"];
    arguments.extend(options.iter().map(|option| option as &dyn AsRef<OsStr>));
    run_with_input(&arguments, source.as_bytes())
}

/// The name and offset of each member, with a struct after its own members, as DXC lists them.
fn offsets(parent: &Value) -> Vec<(String, u64)> {
    let members = parent["members"].as_array().into_iter().flatten();
    let own = |member: &Value| (member["name"].as_str().unwrap().to_owned(), member["offset"].as_u64().unwrap());
    members.flat_map(|member| offsets(member).into_iter().chain([own(member)])).collect()
}

#[test]
fn agrees_with_dxc_on_every_case() {
    let summary = |document: &Value| -> Vec<_> {
        let buffers = document["cbuffers"].as_array().unwrap().iter();
        buffers.map(|buffer| (buffer["name"].clone(), buffer["size"].clone(), offsets(buffer))).collect()
    };
    for (name, case) in &cases(&corpus()) {
        let run = run_case(&corpus(), name, case, "--json");
        assert_eq!(run.status, i32::from(case["ok"] != true), "{name}: {}", run.stderr);
        if run.status == 0 {
            assert_eq!(summary(&run.json()), summary(case), "{name}");
        }
    }
}

#[test]
fn agrees_with_the_listings_of_whole_shaders() {
    let mut compared = 0;
    for path in corpus_files("dxc", &["hlsl"]) {
        let source = fs::read_to_string(&path).unwrap();
        let document = layout(
            &path,
            source.lines().next().unwrap().split_whitespace().skip_while(|word| !word.starts_with('-')),
            "--json",
        )
        .expect(0)
        .json();
        let listing = fs::read_to_string(path.with_extension("txt")).unwrap_or_default();
        for buffer in document["cbuffers"].as_array().unwrap() {
            let name = buffer["name"].as_str().unwrap();
            // DXC lists only the buffers that the shader uses, and no members once reflection is stripped.
            let Some((_, rest)) = listing.split_once(&format!("buffer {name}\n")) else { continue };
            let lines = rest.lines().take_while(|line| *line != "; }").filter_map(|line| line.split_once("; Offset:"));
            let mut listed: Vec<(String, u64)> = lines
                .map(|(declaration, numbers)| {
                    let name = declaration.split_whitespace().last().unwrap().split([';', '[']).next().unwrap();
                    (name.to_owned(), numbers.split_whitespace().last().unwrap().parse().unwrap())
                })
                .collect();
            let Some((_, size)) = listed.pop() else { continue };
            assert_eq!((offsets(buffer), &buffer["size"]), (listed, &size.into()), "{}", path.display());
            compared += 1;
        }
    }
    assert!(compared > 0);
}

/// The downstream tests compile this file and compare its offsets with DXC's.
#[test]
fn the_rust_of_the_fixtures_is_current() {
    let (mut modules, mut checks) = (String::new(), String::new());
    for (name, case) in cases(&fixtures()).iter().filter(|(_, case)| case["ok"] == true) {
        let module = name.trim_end_matches(".hlsl").replace('-', "_");
        modules += &format!("mod {module} {{\n{}}}\n\n", run_case(&fixtures(), name, case, "--rust").expect(0).stdout);
        for buffer in case["cbuffers"].as_array().unwrap() {
            checks += &format!("    check_case::<{module}::{}>({name:?});\n", buffer["name"].as_str().unwrap());
        }
    }
    let header = "// Written by `dxschema layout --rust`. To update it, run the command tests with DXSCHEMA_BLESS=1.";
    let text = format!("{header}\n\n{modules}fn check_every_case() {{\n{checks}}}\n");
    let path = fixtures().join("layout/structs.rs");
    if std::env::var_os("DXSCHEMA_BLESS").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == text, "fixtures/layout/structs.rs is stale; see its first line");
}

#[test]
fn draws_rows_and_totals_the_padding() {
    let source = "cbuffer A { float3 tint; half gain; double3 at; float2 taps[9]; uint last : packoffset(c3.y); }";
    let expected = "\
A: 248 bytes in 16 rows, 142 of 256 bytes wasted on padding (55%)

  offset  size  name  type
      64    12  tint  float3
      76     2  gain  float16_t
      80    24  at    double3
     112   136  taps  float2[9]
      52     4  last  uint

                x               y               z               w
  c0         0 ⋮ 3 rows: padding
  c3        48 │···············│last           │·······························│
  c4        64 │tint                                           │gain   │·······│
  c5        80 │at                                                             │
  c6        96 │at                             │·······························│
  c7       112 │taps[0]                        │·······························│
  c8       128 ⋮ 7 rows: taps[1] to taps[7], laid out alike
  c15      240 │taps[8]                        │·······························│
";
    assert_eq!(from_text(source, &["--enable-16bit-types"]).expect(0).stdout, expected);
}

#[test]
fn rust_keeps_names_bases_and_bit_fields() {
    let source = "struct Base { float type; }; struct Self : Base { uint aB : 3; uint : 0; int a_b : 2; };
        ConstantBuffer<Self> content;";
    let rust = from_text(source, &["--rust"]).expect(0).stdout;
    let rust = rust.split_whitespace().collect::<Vec<_>>().join(" ");
    for piece in [
        r#"#[cbuffer(name = "type")] pub type_: f32"#,
        r#"#[cbuffer(as_struct, name = "Self")] pub struct Self_ { #[cbuffer(base)] pub base: Base"#,
        r#"#[cbuffer(name = "aB", bits = 3)] pub a_b_2: u32, // offset 4"#,
        r#"#[cbuffer(bits = 29)] pub _padding: i32, // offset 4"#,
        r#"#[cbuffer(bits = 2)] pub a_b: i32, // offset 8"#,
    ] {
        assert!(rust.contains(piece), "{piece} in {rust}");
    }
}

#[test]
fn rust_pads_where_it_must_and_says_what_it_cannot_express() {
    let run = from_text("struct S { half a; min16float b; }; cbuffer A { S s; }", &["--rust", "--enable-16bit-types"]);
    snapshot(
        &run.expect(0).stdout,
        file!["../snapshots/layout/rust_pads_where_it_must_and_says_what_it_cannot_express.txt"],
    );
    let run = from_text("cbuffer A { float4x4 a[1][1][1][1][1][1][1]; }", &["--rust"]);
    snapshot(
        &run.expect(1).stderr,
        str![[r#"
error: Rust cannot express `a` of `A`: it needs more than 8 levels of arrays

"#]],
    );
}

#[test]
fn errors_have_a_position_and_name_the_members() {
    let run = from_text("cbuffer A {\n  float4 a : packoffset(c1);\n  float b : packoffset(c1.y);\n}", &[]).expect(1);
    snapshot(
        &run.stderr,
        str![[r#"
error: `b` at c1.y overlaps `a` at c1: the first free place after `a` is c2
 --> standard input:3:9
  |
3 |   float b : packoffset(c1.y);
  |         ^

"#]],
    );
    assert_eq!(run.stdout, "");
}

#[test]
fn macros_from_the_command_line_settle_conditions() {
    let source = "\u{feff}cbuffer A {\r\n#if LIGHTS\r\n  float4 lights[LIGHTS];\r\n#endif\r\n  float last;\r\n}\r\n";
    let assumed = from_text(source, &["--json"]).expect(0);
    snapshot(
        &assumed.stderr,
        str![[r#"
warning: a layout depends on this condition, and `LIGHTS` is taken as not defined
 --> standard input:2:5
  |
2 | #if LIGHTS
  |     ^^^^^^
  |
  = help: pass `-D LIGHTS`, `-D LIGHTS=VALUE` or `-U LIGHTS`

"#]],
    );
    assert_eq!(assumed.json()["cbuffers"][0]["size"], 4);
    for (option, size) in [("-DLIGHTS=3", 52), ("-DLIGHTS", 20), ("-ULIGHTS", 4)] {
        let run = from_text(source, &["--json", option]).expect(0);
        assert_eq!((&run.json()["cbuffers"][0]["size"], &*run.stderr), (&size.into(), ""));
    }
    let by_stage = "cbuffer A { float4 a[__SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL ? __SHADER_TARGET_MINOR : 1]; }";
    assert_eq!(from_text(by_stage, &["--json", "-T", "ps_6_3"]).expect(0).json()["cbuffers"][0]["size"], 48);
}

#[test]
fn warns_about_what_dxc_lets_through() {
    let stderr = from_text("cbuffer A { double a : packoffset(c0.w); }", &[]).expect(0).stderr;
    assert_eq!(stderr, "warning: `a` at offset 12 of `A` crosses a row, which DXC does not check\n");
}

#[test]
fn reported_files_have_the_offsets_of_dxc() {
    let folder = corpus::cases().join("reports/hlsl");
    let expected: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for path in case_files("reports/hlsl", &["hlsl"]) {
        let run = run(&[&"layout", &path, &"--json", &"-I", &folder.join("inc")]).expect(0);
        let name = |value: &Value| value["name"].as_str().unwrap().to_owned();
        let buffer = |buffer: &Value| {
            let members = buffer["members"].as_array().unwrap().iter();
            (name(buffer), members.map(|member| (name(member), member["offset"].clone())).collect::<Value>())
        };
        let found: Value = run.json()["cbuffers"].as_array().unwrap().iter().map(buffer).collect();
        let file = path.file_name().unwrap().to_str().unwrap();
        assert_eq!(found, expected[file]["offsets"], "{file}");
        assert_eq!(run.stderr.contains("warning"), file == "buffer_in_cbuffer.hlsl", "{file}: {}", run.stderr);
    }
}

#[test]
fn every_command_follows_includes_and_none_writes_over_one() {
    let folder = tempfile::tempdir().unwrap();
    let (main, common) = (folder.path().join("main.hlsl"), folder.path().join("common"));
    let (header, text) = (common.join("io.h"), "#define ROOT \"CBV(b7)\"\nstruct Io { float2 uv : UV; };\nIo io;");
    fs::create_dir(&common).unwrap();
    fs::write(&header, text).unwrap();
    fs::write(&main, "#include <io.h>").unwrap();
    for (command, expected) in [
        (&["layout"][..], "uv"),
        (&["signature", "--struct", "Io", "--point", "VSOut"], "UV"),
        (&["root-signature", "compile", "--text"], "CBV(b7"),
    ] {
        let mut arguments: Vec<&dyn AsRef<OsStr>> = command.iter().map(|word| word as &dyn AsRef<OsStr>).collect();
        arguments.push(&main);
        assert!(run(&arguments).stderr.contains("`io.h` is not found"), "{command:?}");
        arguments.extend([&"-I" as &dyn AsRef<OsStr>, &common]);
        assert!(run(&arguments).expect(0).stdout.contains(expected), "{command:?}");
        arguments.extend([&"-o" as &dyn AsRef<OsStr>, &header]);
        run(&arguments).expect(2);
        assert_eq!(fs::read_to_string(&header).unwrap(), text);
    }
    fs::write(&header, "\ncbuffer A { flaot a; }").unwrap();
    snapshot(
        &run(&[&"layout", &main, &"-I", &common]).expect(1).stderr,
        str![[r#"
error: the type `flaot` is not declared
 --> io.h:2:13
  |
2 | cbuffer A { flaot a; }
  |             ^^^^^

"#]],
    );
}

#[test]
fn a_struct_is_laid_out_as_an_element() {
    let source = "struct Particle { float3 at; double age; half2 spin[2]; bool alive; };";
    let expected = "\
Particle: a stride of 48 bytes, 8 of 48 bytes wasted on padding (17%)

  offset  size  name   type
       0    12  at     float3
      16     8  age    double
      24    16  spin   float2[2]
      40     4  alive  bool
";
    assert_eq!(from_text(source, &["--struct", "Particle"]).expect(0).stdout, expected);
    let narrow =
        from_text(source, &["--struct=Particle", "--struct=half3", "--json", "--enable-16bit-types"]).expect(0).json();
    assert_eq!([0, 1].map(|at| narrow["structs"][at]["size"].as_u64().unwrap()), [40, 6]);
    snapshot(
        &from_text(source, &["--struct", "Partcle"]).expect(1).stderr,
        str![[r#"
error: standard input declares no struct `Partcle`; did you mean `Particle`?

"#]],
    );
    let compiled = fixtures().join("cases/operations/structured_matrices.dxil");
    let [from_binary, from_source] = [compiled.clone(), compiled.with_extension("hlsl")]
        .map(|path| run(&[&"layout", &path, &"--struct", &"Skeleton"]).expect(0).stdout);
    assert_eq!(from_binary, from_source);
}

#[test]
fn structs_that_unfold_without_end_are_refused() {
    let doubling: String = (0..60).map(|n| format!("struct S{} {{ S{n} a, b; }};", n + 1)).collect();
    let source = format!("struct S0 {{}}; {doubling} cbuffer A {{ S60 s; }}");
    for options in [&["--json"][..], &[]] {
        assert!(from_text(&source, options).expect(1).stderr.contains("limit of 32 MiB"));
    }
    assert_eq!(from_text(&source, &["--rust"]).expect(0).stdout.matches("pub struct").count(), 62);
}

const VALID: &str = "#define N 2 \n #define F( x , ... ) x ## 3 \n enum E : uint { P = 1 , Q } ; \n \
    namespace n { static const int K = ( int ) Q << 1 ; } struct B { half h ; bool1x2 m ; } ; \n \
    typedef struct : B { uint a : 3 ; uint : 0 ; int b : 5 ; row_major double2x1 d ; } S ; \n #if defined ( N ) \n \
    cbuffer A : register ( b0 ) { F ( float ) v [ N ] [ n :: K ] ; S s [ 5 ] : packoffset ( c1 ) ; min16int i ; \
    min16int1x2 j ; bool k : packoffset ( c0 . y ) ; vector < double , 3 > w ; double1x1 x ; } \n #else \n #endif \n \
    ConstantBuffer < S > t ; float g = 1 ; void f ( ) { }";

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_source_is_refused_in_place_or_shown_in_every_form(
        edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8)>(), 0..4),
        native_16bit: bool,
    ) {
        let mut words: Vec<&str> = VALID.split(' ').collect();
        for (at, from, edit) in &edits {
            let (at, word) = (at.index(words.len()), *from.get(&words));
            match edit % 3 {
                0 => words[at] = "",
                1 => words[at] = word,
                _ => words.insert(at, word),
            }
        }
        let (source, mut options) = (words.join(" "), hlsl::Options::default());
        options.rules.native_16bit = native_16bit;
        match hlsl::read_sources(&mut hlsl::Sources::from(&*source), &options).and_then(|file| file.constant_buffers()) {
            Err(error) => prop_assert!(!edits.is_empty() && source.get(error.span().range()).is_some(), "{error}"),
            Ok(found) => {
                for shown in [buffers::json(&found).map(drop), buffers::draw(&found).map(drop), buffers::rust(&found).map(drop)] {
                    prop_assert!(shown.is_ok(), "{shown:?} for {source}");
                }
            }
        }
    }
}
