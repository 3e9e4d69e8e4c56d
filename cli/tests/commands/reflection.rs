//! `reflect`, and `layout` on compiled shaders.

use std::path::PathBuf;

use serde_json::{Value, json};
use snapbox::{file, str};

use crate::harness::snapshot;
use crate::harness::*;

fn stages(name: &str) -> PathBuf {
    fixtures().join("dxc/stages").join(name)
}

fn reflect(name: &str) -> Value {
    run(&[&"reflect", &stages(name), &"--json"]).expect(0).json()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn container(parts: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let (mut offsets, mut body) = (Vec::new(), Vec::new());
    let start = 32 + 4 * parts.len();
    for (tag, data) in parts {
        offsets.push((start + body.len()) as u32);
        body.extend([tag.as_bytes(), &words(&[data.len() as u32]), data].concat());
    }
    let header = words(&[0, 0, 0, 0, 1, (start + body.len()) as u32, parts.len() as u32]);
    [b"DXBC".to_vec(), header, words(&offsets), body].concat()
}

/// `cs_5_1` with `numthreads(8, 4, 1)`, two rows at `b2` and a `Texture2D` array from `t3`, both in space 1.
fn compute_program() -> (&'static str, Vec<u8>) {
    let buffer = [0x0700_0059, 0x0030_8E46, 0, 2, 2, 2, 1];
    let textures = [0x0700_1858, 0x0030_7E46, 0, 3, u32::MAX, 0x5555, 1];
    let tokens = [&buffer[..], &textures, &[0x0400_009B, 8, 4, 1], &[0x0100_003E]].concat();
    ("SHEX", words(&[&[0x0005_0051, 2 + tokens.len() as u32], &tokens[..]].concat()))
}

/// What FXC says of that program, whose buffer is `cbuffer Frame { float3 tints[2]; }`.
fn compute_definitions() -> (&'static str, Vec<u8>) {
    let (bindings, buffer, variable, ty, names) = (60, 140, 164, 204, 240);
    let records = [
        &[1, buffer, 2, bindings, 0x4353_0501, 0, names, 0x2544_1313, 60, 24, 40, 40, 36, 12, 0][..],
        &[names + 6, 2, 5, 4, u32::MAX, 3, 0, 0xC, 1, 0],
        &[names, 0, 0, 0, 0, 2, 1, 0, 1, 0],
        &[names, 1, variable, 32, 0, 0],
        &[names + 11, 0, 28, 2, ty, 0, u32::MAX, 0, u32::MAX, 0],
        &[0x0003_0001, 0x0003_0001, 2, 0, 0, 0, 0, 0, 0],
    ];
    ("RDEF", [&words(&records.concat()), &b"Frame\0maps\0tints\0\0\0\0"[..]].concat())
}

#[test]
fn json_has_the_documented_keys() {
    let shader = reflect("cs_cbuffer_layouts.dxil");
    assert_eq!((&shader["stage"], &shader["shader_model"]), (&json!("compute"), &json!("6.0")));
    assert_eq!(shader["entry_points"][0]["thread_group"], json!([1, 1, 1]));
    let result = json!({"name": "result", "class": "uav", "kind": "StructuredBuffer", "space": 0, "register": 0,
        "count": 1, "element_type": "float", "stride": 4,
        "element": {"name": "float", "size": 4, "padding": 0,
            "members": [{"name": "$Element", "offset": 0, "size": 4, "type": "float",
                "scalar": "float", "rows": 1, "columns": 1}]}});
    assert_eq!(shader["bindings"][3], result);
    assert_eq!(
        shader["cbuffers"][2]["members"][1],
        json!({"name": "early", "offset": 8, "size": 8, "type": "float2", "scalar": "float", "rows": 1, "columns": 2,
            "used": true})
    );
}

#[test]
fn a_compiled_shader_is_laid_out_as_its_source() {
    for format in ["--json", "--rust"] {
        let [compiled, source] = ["cs_cbuffer_layouts.dxil", "cs_cbuffer_layouts.hlsl"]
            .map(|name| run(&[&"layout", &stages(name), &format]).expect(0).stdout);
        assert_eq!(compiled, source);
    }
    run(&[&"layout", &stages("cs_cbuffer_layouts.dxil"), &"--row-major"]).expect(2);
}

#[test]
fn stripped_names_are_said_to_be() {
    let path = stages("strip_reflection.dxil");
    snapshot(
        &run(&[&"reflect", &path]).expect(0).stdout,
        file!["../snapshots/reflection/stripped_names_are_said_to_be.txt"],
    );
    assert_eq!(reflect("strip_reflection.dxil")["names_stripped"], true);
    snapshot(
        &run(&[&"layout", &path]).expect(1).stderr,
        str![[r#"
error: strip_reflection.dxil: the members of its buffers were stripped; lay out its source, or the unstripped shader

"#]],
    );
}

#[test]
fn a_pdb_reflects_as_its_shader() {
    let (pdb, shader) = (reflect("debug_slim_pdb.pdb"), reflect("debug_slim_pdb.dxil"));
    for key in ["stage", "bindings", "cbuffers", "entry_points"] {
        assert_eq!(pdb[key], shader[key], "{key}");
    }
}

#[test]
fn a_root_signature_reflects_alone_or_embedded() {
    assert_eq!(reflect("rootsig_1_1_mixed.dxil")["stage"], Value::Null);
    for name in ["rootsig_1_1_mixed.dxil", "ps_embedded_rootsig_1_0.dxil"] {
        assert!(reflect(name)["root_signature"].as_str().unwrap().contains("DescriptorTable("), "{name}");
    }
}

#[test]
fn fxc_output_reflects_with_and_without_definitions() {
    let reflect = |parts: &[_]| run_with_input(&[&"reflect", &"-", &"--json"], &container(parts)).expect(0).json();
    let whole = reflect(&[compute_definitions(), compute_program()]);
    let maps = json!({"name": "maps", "class": "srv", "kind": "Texture2D", "space": 1, "register": 3, "count": null,
        "element_type": "float4", "component_type": "F32"});
    assert_eq!(whole["bindings"][0], maps);
    assert_eq!(
        whole["cbuffers"][0]["members"],
        json!([{"name": "tints", "offset": 0, "size": 28, "type": "float3[2]", "scalar": "float", "rows": 1,
            "columns": 3, "dimensions": [2], "count": 2, "stride": 16, "used": true}])
    );

    let stripped = reflect(&[compute_program()]);
    assert_eq!((&stripped["stage"], &stripped["thread_group"]), (&json!("compute"), &json!([8, 4, 1])));
    assert_eq!((&stripped["names_stripped"], &stripped["bindings"][0]["size"]), (&json!(true), &json!(32)));
    for key in ["class", "kind", "space", "register", "count", "component_type"] {
        assert_eq!(stripped["bindings"][1][key], maps[key], "{key}");
    }
}

#[test]
fn fxc_buffers_may_share_a_name_and_count_members_from_their_start() {
    let (bindings, buffers, variables, class, member, float, name) = (28, 92, 140, 188, 204, 216, 232);
    let records = [
        &[2, buffers, 2, bindings, 0xFFFF_0400, 0, name][..],
        &[name, 0, 0, 0, 0, 0, 1, 0, name, 0, 0, 0, 0, 1, 1, 0],
        &[name, 1, variables, 16, 0, 0, name, 1, variables + 24, 48, 0, 0],
        &[name, 0, 4, 2, float, 0, name, 32, 4, 2, class, 0],
        &[5, 0x0001_0001, 0x0001_0000, member, name, float, 32],
        &[0x0003_0000, 0x0001_0001, 0, 0, u32::from(b'a')],
    ];
    let bytes = container(&[("RDEF", words(&records.concat()))]);
    let buffers = &run_with_input(&[&"reflect", &"-", &"--json"], &bytes).expect(0).json()["cbuffers"];
    assert_eq!([&buffers[0]["size"], &buffers[1]["size"]], [4, 36]);
    assert_eq!(buffers[1]["members"][0]["members"][0]["offset"], 32);
}

#[test]
fn the_shaders_inside_libraries_and_effects_reflect() {
    let inner = container(&[compute_definitions(), compute_program()]);
    let header = [words(&[1, 28, 0, 1, 20, 0, 28]), b"blur\0".to_vec()].concat();
    let heap = [b"a name\0".to_vec(), words(&[inner.len() as u32]), inner.clone()].concat();
    for (parts, name) in [(vec![("LIBF", inner), ("LIBH", header)], "blur"), (vec![("FX10", heap)], "")] {
        let outer = run_with_input(&[&"reflect", &"-", &"--json"], &container(&parts)).expect(0).json();
        assert_eq!(outer["embedded"][0]["entry_points"][0]["name"], name);
        assert_eq!(outer["embedded"][0]["bindings"][0]["name"], "maps");
    }
}

#[test]
fn names_cannot_disturb_the_terminal() {
    let (tag, mut definitions) = compute_definitions();
    definitions[246..250].copy_from_slice(b"\x1b[2J");
    let report = run_with_input(&[&"reflect", &"-"], &container(&[(tag, definitions)])).expect(0).stdout;
    snapshot(&report, file!["../snapshots/reflection/names_cannot_disturb_the_terminal.txt"]);
}

#[test]
fn damage_is_reported_with_its_place() {
    let mut bytes = std::fs::read(stages("cs_cbuffer_layouts.dxil")).unwrap();
    let bitcode = bytes.windows(4).position(|magic| magic == b"BC\xC0\xDE").unwrap();
    bytes[bitcode + 12..][..4].fill(0xFF);
    snapshot(
        &run_with_input(&[&"reflect", &"-"], &bytes).expect(1).stderr,
        str![[r#"
error: standard input: part STAT: bit 96 of the bitcode: the block has no abbreviation 7

"#]],
    );

    let program = container(&[("SHEX", words(&[0x50, 4, 0x0100_003E, 0x0900_0001]))]);
    snapshot(
        &run_with_input(&[&"reflect", &"-"], &program).expect(1).stderr,
        str![[r#"
error: standard input: part SHEX: the instruction at token 1 has an impossible length

"#]],
    );
    run(&[&"reflect", &stages("missing.dxil")]).expect(2);
}

#[test]
fn every_kind_of_shader_has_a_report() {
    for (name, texts) in [
        ("hs_quad_viewid.dxil", &["Hull shader main", "Patch constants", "QuadEdgeTessFactor"][..]),
        ("gs_three_streams_viewid.dxil", &["LineWithAdjacency", "0, 1, 2"]),
        ("ms_triangles_viewid_val1_5.dxil", &["thread group", "Primitive outputs"]),
        ("cs_every_uav_kind.dxil", &["RWStructuredBuffer<", "counter"]),
        ("lib_work_graph.dxil", &["Broadcasting", "DispatchNodeInputRecord", "Functions"]),
        ("lib_subobjects.dxil", &["HitGroup", "closest hit"]),
    ] {
        let report = run(&[&"reflect", &stages(name)]).expect(0).stdout;
        assert!(texts.iter().all(|text| report.contains(text)), "{report}");
    }
}

fn case(path: &str) -> PathBuf {
    fixtures().join("cases").join(path)
}

#[test]
fn elements_and_payloads_are_shown_with_their_members() {
    let path = case("operations/ray_hit_stages.dxil");
    let shader = run(&[&"reflect", &path, &"--json"]).expect(0).json();
    let point = shader["entry_points"].as_array().unwrap().iter().find(|point| point["name"] == "shade").unwrap();
    let payload = &shader["records"][point["payload"].as_u64().unwrap() as usize];
    assert_eq!(
        (&payload["kind"], &payload["name"], &payload["size"]),
        (&json!("RayPayload"), &json!("Surface"), &json!(40))
    );
    assert_eq!(
        payload["members"][1],
        json!({"name": "normal", "offset": 12, "size": 12, "type": "float3", "scalar": "float", "rows": 1, "columns": 3})
    );
    snapshot(
        &run(&[&"reflect", &path]).expect(0).stdout,
        file!["../snapshots/reflection/elements_and_payloads_are_shown_with_their_members.txt"],
    );

    let report = run(&[&"reflect", &case("operations/structured_bit_fields.dxil")]).expect(0).stdout;
    snapshot(&report, file!["../snapshots/reflection/elements_and_payloads_are_shown_with_their_members_2.txt"]);
}

#[test]
fn what_dxc_writes_beside_or_after_compiling_is_reflected() {
    let json = |name: &str| run(&[&"reflect", &case("reports/files").join(name), &"--json"]).expect(0).json();
    assert_eq!(json("separate_reflection.refl")["cbuffers"][0]["members"][0]["name"], "tint");
    let members = &json("unused_constant.dxil")["cbuffers"][0]["members"];
    assert_eq!((&members[0]["used"], &members[1]["used"]), (&json!(false), &json!(true)));
    let linked = run(&[&"reflect", &case("reports/files/linked.dxil")]).expect(0).stdout;
    snapshot(&linked, file!["../snapshots/reflection/what_dxc_writes_beside_or_after_compiling_is_reflected.txt"]);
}

#[test]
fn both_compilers_give_counters_group_shared_bytes_and_types_as_data() {
    let hash = json!("16150fc103d5b65a52622c177613b26f");
    for (path, instructions, hash) in [("dxc/pipelines/blur_cs.dxil", 471, hash), ("fxc/blur_cs.dxbc", 55, Value::Null)]
    {
        let shader = run(&[&"reflect", &fixtures().join(path), &"--json"]).expect(0).json();
        assert_eq!([&shader["counters"]["insts"], &shader["counters"]["barrier"]], [instructions, 1], "{path}");
        assert_eq!((&shader["group_shared_bytes"], &shader["hash"]), (&json!(1248), &hash), "{path}");
        let weights = json!({"name": "weights", "offset": 16, "size": 32, "type": "float4[2]", "scalar": "float",
            "rows": 1, "columns": 4, "dimensions": [2], "count": 2, "stride": 16, "used": true});
        assert_eq!(shader["cbuffers"][0]["members"][2], weights, "{path}");
    }
}

#[test]
fn fxc_gives_default_values() {
    let path = case("engines/fxc_defaults.dxbc");
    let members = run(&[&"reflect", &path, &"--json"]).expect(0).json()["cbuffers"][0]["members"].take();
    assert_eq!(
        Value::from_iter((0..3).map(|at| members[at]["default"].clone())),
        json!([[1.0, 0.5, 0.25, 1.0], 2.5, 7])
    );
    assert_eq!(members[2]["default_bytes"], "07000000");
    snapshot(
        &run(&[&"reflect", &path]).expect(0).stdout,
        file!["../snapshots/reflection/fxc_gives_default_values.txt"],
    );
}

#[test]
fn heap_accesses_have_their_kind_and_stride() {
    let accesses = |path| run(&[&"reflect", &case(path), &"--json"]).expect(0).json()["heap_accesses"].take();
    let expected = json!([
        {"function": "main", "class": "srv", "kind": "StructuredBuffer", "index": null, "non_uniform": false, "stride": 20},
        {"function": "main", "class": "srv", "kind": "RawBuffer", "index": null, "non_uniform": false},
        {"function": "main", "class": "uav", "kind": "TypedBuffer", "index": null, "non_uniform": false,
            "element_type": "float", "component_type": "F32"},
    ]);
    assert_eq!(accesses("engines/heap_struct.dxil"), expected);

    let all = accesses("operations/heap_textures.dxil");
    assert_eq!((&all[0]["non_uniform"], &all[0]["element_type"]), (&json!(true), &json!("float4")));
    assert_eq!([&all[2]["index"], &all[2]["size"]], [4, 20]);
    assert_eq!([&all[4]["sampler"], &all[5]["sampler"]], ["Default", "Comparison"]);
    let report = run(&[&"reflect", &case("engines/heap_struct.dxil")]).expect(0).stdout;
    snapshot(&report, file!["../snapshots/reflection/heap_accesses_have_their_kind_and_stride.txt"]);
}
