//! `inspect`.

use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::signature::SignaturePart;
use serde_json::json;
use snapbox::{file, str};

use super::*;
use crate::harness::containers;
use crate::harness::snapshot;

/// Whether a line has these words, however they are spaced.
fn has_line(text: &str, words: &str) -> bool {
    text.lines().any(|line| line.split_whitespace().eq(words.split(' ')))
}

#[test]
fn every_known_part_of_the_corpus_is_decoded() {
    for (path, bytes) in containers() {
        let (container, document) = (parse(&bytes), piped("inspect - --json", &bytes).expect(0).json());
        assert_eq!(document["size"], container.bytes().len(), "{path:?}");
        assert_eq!(document["digest"]["kind"], container.digest_kind().to_string(), "{path:?}");
        assert_eq!(document["parts"].as_array().unwrap().len(), container.parts().count(), "{path:?}");
        for (shown, part) in document["parts"].as_array().unwrap().iter().zip(container.parts()) {
            let place = json!([part.tag().to_string(), part.offset(), part.data().len()]);
            assert_eq!(json!([shown["tag"], shown["offset"], shown["size"]]), place, "{path:?}");
            assert_eq!(shown["decoded"].is_object(), part.schema().is_some(), "{path:?} {}", part.tag());
        }
        let text = piped("inspect -", &bytes).expect(0).stdout;
        assert!(text.chars().all(|character| character == '\n' || !character.is_control()), "{path:?}");
    }
}

#[test]
fn the_report_has_names_masks_versions_and_hlsl() {
    let text = piped("inspect -", &shader("stages/hs_quad_viewid")).expect(0).stdout;
    for line in [
        "ISG1 80 52 Input signature",
        "flags ViewID",
        "0 POSITION 0 0 Undefined Float32 0 xyz xyz Default",
        "output control points 16",
        "version 6.1",
        "bitcode 1916 bytes: 4243c0de210c0000…",
    ] {
        assert!(has_line(&text, line), "no `{line}` in:\n{text}");
    }
    assert!(["reserved", "layout", "magic", " tail"].iter().all(|quiet| !text.contains(quiet)), "{text}");

    let bytes = shader("stages/rootsig_1_1_mixed");
    let root: RootSignature = parse(&bytes).decode().unwrap().unwrap();
    let text = piped("inspect -", &bytes).expect(0).stdout;
    let hlsl = text.rsplit_once("RTS0  Root signature\n").unwrap().1;
    assert_eq!(dxschema_shader::root_signature::parse(hlsl, &Default::default()).unwrap(), root);

    let text = piped("inspect - --part RDAT", &shader("stages/lib_subobjects")).expect(0).stdout;
    assert!(has_line(&text, "RootFlags(LOCAL_ROOT_SIGNATURE),") && !text.contains("bitcode"), "{text}");
}

#[test]
fn a_quiet_field_shows_when_it_is_not_at_its_default() {
    let bytes = edited(&shader("pipelines/lit_ps"), |container| container.parts[0].data.extend([0xAB, 0xCD]));
    assert!(has_line(&piped("inspect -", &bytes).expect(0).stdout, "tail abcd"));
    assert_eq!(piped("inspect - --json", &bytes).json()["parts"][0]["decoded"]["tail"], "abcd");
}

#[test]
fn odd_names_and_numbers_stay_text() {
    let bytes = with_model(&shader("pipelines/lit_ps"), PartType::ISG1, |signature: &mut SignaturePart| {
        signature.elements[0].name.0 = b"\x1b[2J\xff\"".to_vec();
        signature.elements[1].name = "123".into();
        signature.elements[1].mask.0 = 0x13;
        signature.elements[1].system_value.0 = 999;
    });
    let elements = &piped("inspect - --json", &bytes).expect(0).json()["parts"][1]["decoded"]["elements"];
    assert_eq!(json!([elements[0]["name"], elements[1]["name"]]), json!(["\x1b[2J\\xff\"", "123"]));
    assert_eq!(json!([elements[1]["mask"], elements[1]["system_value"]]), json!([["X", "Y", "0x10"], 999]));
    let text = piped("inspect -", &bytes).expect(0).stdout;
    snapshot(&text, file!["../../snapshots/containers_inspect/odd_names_and_numbers_stay_text.txt"]);

    let bytes = with_model(&shader("stages/rootsig_1_1_mixed"), PartType::RTS0, |root: &mut RootSignature| {
        let sampler = &mut root.static_samplers[0];
        (sampler.mip_lod_bias, sampler.min_lod, sampler.max_lod) = (0.1, f32::NAN, f32::INFINITY);
    });
    let sampler = &piped("inspect - --json", &bytes).expect(0).json()["parts"][0]["decoded"]["static_samplers"][0];
    assert_eq!(json!([sampler["mip_lod_bias"], sampler["min_lod"], sampler["max_lod"]]), json!([0.1, "NaN", "inf"]));
}

#[test]
fn a_damaged_part_hides_no_other() {
    let run = piped("inspect -", &damaged_container()).expect(1);
    assert!(run.stderr.starts_with("error: standard input: part ISG1, field elements, offset "), "{}", run.stderr);
    assert!(has_line(&run.stdout, "entry name pixelMain"), "{}", run.stdout);

    let document = piped("inspect - --json", &damaged_container()).expect(1).json();
    let parts = document["parts"].as_array().unwrap();
    assert_eq!(parts[1]["error"]["field"], "elements");
    assert_eq!(parts.iter().filter(|part| part["decoded"].is_null()).count(), 1);
}

#[test]
fn an_odd_layout_is_pointed_out() {
    let text = piped("inspect -", &odd_container()).expect(0).stdout;
    let remarks = ["gaps before parts: 3 bytes", "last part: 5 bytes", "not reach: 8 bytes", "another order"];
    assert!(remarks.iter().all(|remark| text.contains(remark)), "{text}");
    assert!(has_line(&text, r"Odd\x1b Unknown part") && has_line(&text, "not decoded 736576656e2121"), "{text}");
    let document = piped("inspect - --json", &odd_container()).expect(0).json();
    assert_eq!(json!([document["digest"]["kind"], document["trailing_size"]]), json!(["retail", 8]));
}

#[test]
fn too_many_values_are_refused_and_the_rest_is_shown() {
    let bytes = edited(&shader("pipelines/lit_ps"), |container| {
        container.parts.insert(0, PartBuf::new(PartType::SHEX, vec![0; 16_000_016]));
    });
    let run = piped("inspect -", &bytes).expect(1);
    snapshot(
        &run.stderr,
        str![[r#"
error: standard input: part SHEX: with it, the parts unfold into more than the limit of 4000000 values

"#]],
    );
    assert!(has_line(&run.stdout, "entry name pixelMain"));
}
