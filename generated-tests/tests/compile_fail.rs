//! What users see when a schema, a derive or a shader check is wrong.

#[test]
fn mistakes_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
