//! The page on the architecture quotes what the generator writes.

use corpus::manual::blocks;

#[test]
fn the_quoted_code_is_what_is_generated() {
    let dense = |text: &str| {
        text.lines().filter(|line| !line.trim().starts_with("//")).flat_map(str::split_whitespace).collect::<String>()
    };
    let generated = dense(include_str!(concat!(env!("OUT_DIR"), "/tour.rs")));
    let quoted = blocks(include_str!("../../../../docs/architecture.md")).filter(|it| it.0.starts_with("rust"));
    let pieces: Vec<String> = quoted.flat_map(|(_, code)| code.split("// ...")).map(dense).collect();
    assert!(pieces.len() > 4);
    for piece in pieces {
        assert!(generated.contains(&piece), "{piece}");
    }
}
