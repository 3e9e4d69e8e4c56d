//! Bytes that a model keeps without knowing what they mean.

use dxschema_runtime::Container;
use dxschema_text::{Inspection, Schemas, yaml};

/// What the first part of a document has, once `appended` follows its data.
fn unexplained(part: &str, appended: &[u8]) -> usize {
    let file = yaml::to_container(&format!("parts: [{part}]"), &Default::default()).unwrap().output;
    let mut container = dxschema_runtime::ContainerBuf::from(Container::parse(&file).unwrap());
    container.parts[0].data.extend(appended);
    let file = container.to_bytes().unwrap();
    let inspection = Inspection::of(Container::parse(&file).unwrap(), &Schemas::default());
    let size = serde_json::json!(inspection)["parts"][0]["unexplained_size"].as_u64().unwrap() as usize;
    assert_eq!(inspection.to_string().contains(&format!("Unexplained by any field: {size} byte")), size > 0);
    size
}

#[test]
fn filler_counts_unless_it_is_padding() {
    for tag in ["ISG1", "ISGN"] {
        let signature = format!("{{tag: {tag}, content: {{elements: [{{name: UV}}]}}}}");
        assert_eq!(
            [&b""[..], &[0; 16], b"\xAB", b"a secret", b"?"].map(|bytes| unexplained(&signature, bytes)),
            [0, 0, 0, 8, 1]
        );
    }
}

#[test]
fn tails_count_wherever_they_are() {
    assert_eq!([&[0; 4][..], b"more"].map(|bytes| unexplained("{tag: SFI0}", bytes)), [0, 4]);
    let inner = "info_tail: '01020304', group_shared_bytes: 0, bindings: [{kind: CBuffer, tail: '0102'}]";
    assert_eq!(unexplained(&format!("{{tag: PSV0, content: {{stage: Compute, {inner}}}}}"), b"end"), 9);
}

#[test]
fn unknown_sections_and_variants_count() {
    assert_eq!(unexplained("{tag: RDAT, content: {other_sections: [{kind: 999, data: '01020304'}]}}", b""), 4);
    assert_eq!(unexplained("{tag: SRCI, content: {sections: [{kind: 9, content: {unknown: '01020304'}}]}}", b""), 4);
}

#[test]
fn what_compilers_write_is_explained() {
    let mut odd = Vec::new();
    for (path, file) in corpus::containers() {
        // Some versions of DXC leave runs of indices in `RDAT` that nothing points to.
        let parts = Container::parse(&file).unwrap().parts().filter(|part| part.tag().0 != *b"RDAT");
        for part in parts.filter_map(|part| part.decode_any().unwrap()) {
            odd.extend((part.unexplained_size() > 0).then(|| format!("{path:?} {part:?} {}", part.unexplained_size())));
        }
    }
    assert!(odd.is_empty(), "{}", odd.join("\n"));
}
