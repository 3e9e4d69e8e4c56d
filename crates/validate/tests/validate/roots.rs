//! Shaders against root signatures.

use corpus::{case_files, corpus_files};
use dxschema_reflect::Reflection;
use dxschema_reflect::reflect::Binding;
use dxschema_root_signature as root_signature;
use dxschema_validate as validate;

#[test]
fn every_shader_validates_against_what_is_derived_from_it() {
    let mut paths = case_files("operations", &["dxil"]);
    paths.extend(corpus_files("dxc/stages", &["dxil"]));
    for path in paths {
        let bytes = std::fs::read(&path).unwrap();
        let shader = Reflection::parse(&bytes).unwrap();
        let is_open = shader.bindings.iter().any(|binding| binding.register == Binding::UNASSIGNED);
        let root = root_signature::derive([&shader]);
        assert_eq!(root.is_err(), is_open || shader.stage.is_none(), "{path:?}: {root:?}");
        let Ok(root) = root else { continue };
        let mut options = validate::Options::default();
        assert_eq!(validate::check(&root_signature::to_container(&root).unwrap(), &options), [], "{path:?}");
        for (binding, slot) in shader.bindings.iter().zip(root_signature::slots(&root, &shader)) {
            let may_be_local = !shader.subobjects.is_empty();
            assert!(slot.is_some() || may_be_local, "{path:?}: {binding:?}");
        }
        options.root_signature = Some(root);
        let mut findings = validate::check(&bytes, &options);
        findings.retain(|finding| finding.rule.starts_with("root-"));
        assert_eq!(findings, [], "{path:?}");
    }
}
