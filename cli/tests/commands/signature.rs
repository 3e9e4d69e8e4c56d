//! `dxschema signature`.

use std::ffi::OsStr;

use serde_json::{Value, json};
use snapbox::str;

use crate::harness::{Run, corpus, run, run_with_input, snapshot};

fn pack(source: &str, options: &[&str]) -> Run {
    let mut arguments: Vec<&dyn AsRef<OsStr>> = vec![&"signature", &"-", &"--struct", &"Io"];
    arguments.extend(options.iter().map(|option| option as &dyn AsRef<OsStr>));
    run_with_input(&arguments, source.as_bytes())
}

#[test]
fn agrees_with_dxc() {
    let folder = corpus().join("signature");
    let cases: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(cases.as_object().unwrap().len() > 10);
    for (name, case) in cases.as_object().unwrap() {
        let (path, point) = (folder.join(name), case["point"].as_str().unwrap());
        let flags: Vec<_> =
            case["flags"].as_array().unwrap().iter().map(|flag| format!("-{}", flag.as_str().unwrap())).collect();
        let mut arguments: Vec<&dyn AsRef<OsStr>> =
            vec![&"signature", &path, &"--struct", &"Io", &"--json", &"--point", &point];
        arguments.extend(flags.iter().map(|flag| flag as &dyn AsRef<OsStr>));
        let result = run(&arguments);
        if case["ok"] == true {
            assert_eq!(result.status, 0, "{name}: {}", result.stderr);
            let mut elements = result.json()["elements"].take();
            for element in elements.as_array_mut().unwrap() {
                element.as_object_mut().unwrap().remove("member");
            }
            assert_eq!(elements, case["elements"], "{name}");
        } else {
            assert_eq!((result.status, result.stdout.as_str()), (1, ""), "{name}");
            let words = case["dxc_error"].as_str().unwrap().split(' ');
            for semantic in words.filter(|word| word.starts_with("SV_")) {
                assert!(result.stderr.contains(semantic), "{name}: {}", result.stderr);
            }
        }
    }
}

#[test]
fn draws_registers_and_totals_the_waste() {
    let source = "struct Io { float4 position : SV_Position; float2 uv[2] : TEXCOORD1; min16float fog : FOG;
        uint sample_index : SV_SampleIndex; };";
    let expected = "\
Io at PSIn: 4 elements in 3 registers, 3 of 12 components wasted (25%)

  register  semantic        member        type        interpolation    system value
  v0.xyzw   SV_Position     position      float4      noperspective    Position
  v1-2.xy   TEXCOORD1-2     uv            float2[2]   linear
  v1.z      FOG             fog           min16float  linear
  none      SV_SampleIndex  sample_index  uint        nointerpolation  SampleIndex

                x               y               z               w
  v0         0 │SV_Position                                                    │
  v1        16 │TEXCOORD1                      │FOG            │···············│
  v2        32 │TEXCOORD2                      │·······························│
";
    assert_eq!(pack(source, &["--point", "psin"]).expect(0).stdout, expected);
}

#[test]
fn a_refusal_points_at_the_semantic() {
    let stderr = pack("struct Io {\n  float depth : SV_Depth;\n};", &["--point", "VSIn"]).expect(1).stderr;
    snapshot(
        &stderr,
        str![[r#"
error: `SV_Depth` on `depth` is not available at VSIn; it is at PSOut
 --> standard input:2:17
  |
2 |   float depth : SV_Depth;
  |                 ^^^^^^^^

"#]],
    );
}

#[test]
fn options_change_the_answer() {
    let shape = |options: &[&str]| {
        let options = [&["--point", "VSOut", "--json"], options].concat();
        let element = &pack("struct Io { float4x2 m : M; };", &options).expect(0).json()["elements"][0];
        json!([element["rows"], element["cols"]])
    };
    assert_eq!((shape(&[]), shape(&["--row-major"])), (json!([2, 4]), json!([4, 2])));

    let source = "struct Io { int base : SV_StartVertexLocation; };";
    snapshot(
        &pack(source, &["--point", "VSIn"]).expect(1).stderr,
        str![[r#"
error: `SV_StartVertexLocation` on `base` needs shader model 6.8, where an intrinsic supplies it
 --> standard input:1:24
  |
1 | struct Io { int base : SV_StartVertexLocation; };
  |                        ^^^^^^^^^^^^^^^^^^^^^^

"#]],
    );
    let later = pack(source, &["--point", "VSIn", "--shader-model", "6.10", "--json"]).expect(0);
    assert_eq!(later.json(), json!({"elements": []}));
}

#[test]
fn bad_usage_and_a_missing_struct_differ() {
    pack("struct Io {};", &["--point", "Vertex"]).expect(2);
    pack("struct Io {};", &["--point", "VSIn", "--shader-model", "six"]).expect(2);
    let stderr = pack("struct Vertex {};", &["--point", "VSIn"]).expect(1).stderr;
    snapshot(
        &stderr,
        str![[r#"
error: standard input declares no struct `Io`; it has `Vertex`

"#]],
    );
}
