//! What users stored with a release opens in every later one. The files in `fixtures/stored` are never edited.

use corpus::{files_below, fixtures};
use dxschema::{Container, DigestKind};
use dxschema_codegen::{Options, Schema};
use dxschema_text::yaml;

#[test]
fn stored_schemas_generate() {
    for path in files_below(&fixtures().join("stored"), &["toml"]) {
        let schema = Schema::load(&path).unwrap_or_else(|mistakes| panic!("{mistakes}"));
        let rust = schema.rust(&Options::default());
        let text = std::fs::read_to_string(&path).unwrap();
        for name in text.lines().filter_map(|line| line.strip_prefix("[part.")?.strip_suffix(']')) {
            assert!(rust.contains(&format!("pub struct {name} ")), "{} lost {name}", path.display());
        }
    }
}

/// Each document stores the digest of the signed container that it came from, which only the same bytes have.
#[test]
fn stored_yaml_gives_the_bytes_that_it_came_from() {
    for path in files_below(&fixtures().join("stored"), &["yaml"]) {
        let built = yaml::to_container(&std::fs::read_to_string(&path).unwrap(), &Default::default()).unwrap();
        assert_eq!(Container::parse(&built.output).unwrap().digest_kind(), DigestKind::Retail, "{}", path.display());
    }
}
