//! The tour quotes what the generator writes, and its use of that runs.

#[test]
fn the_quoted_code_is_what_is_generated() {
    let dense = |text: &str| {
        text.lines().filter(|line| !line.trim().starts_with("//")).flat_map(str::split_whitespace).collect::<String>()
    };
    let generated = dense(include_str!(concat!(env!("OUT_DIR"), "/tour.rs")))
        + &dense(include_str!(concat!(env!("OUT_DIR"), "/tour.h")));
    let (quoted, _) = include_str!("../../../../docs/tour.md").split_once("## Use it").unwrap();
    let blocks =
        quoted.split("```").skip(1).step_by(2).filter_map(|it| it.strip_prefix("rust").or(it.strip_prefix("c\n")));
    let pieces: Vec<String> = blocks.flat_map(|block| block.split("// ...")).map(dense).collect();
    assert!(pieces.len() > 4);
    for piece in pieces {
        assert!(generated.contains(&piece), "{piece}");
    }
}

#[test]
fn the_example_runs() -> dxschema::Result<()> {
    use language_tests::tour::*;
    include!(concat!(env!("OUT_DIR"), "/tour_use.rs"));
    Ok(())
}
