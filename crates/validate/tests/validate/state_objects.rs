//! Ray tracing pipelines. Most cases change one thing in the reflection of a correct one.

use dxschema_reflect::Reflection;
use dxschema_reflect::reflect::EntryPoint;
use dxschema_runtime::Finding;
use dxschema_runtime::subobjects::{HitGroup, HitGroupType, Subobject, SubobjectContent as Content};
use dxschema_validate::link::{Options, Stage, check};

use crate::{Outcome, open, reflect, rule_ids};

const CORRECT: &str = "cases/engines/rays_local";

fn link(libraries: &[&Reflection]) -> Vec<Finding> {
    check(&libraries.iter().map(|library| Stage::new(library)).collect::<Vec<_>>(), &Options::default())
}

fn changed(fixture: &str, change: impl FnOnce(&mut Reflection)) -> Vec<Finding> {
    let (shader, mut library) = (open(fixture), reflect(fixture));
    change(&mut library);
    check(&[Stage::new(&library).with_code(shader.analysed().unwrap())], &Options::default())
}

fn subobject<'a>(library: &'a mut Reflection, name: &str) -> &'a mut Subobject {
    library.subobjects.iter_mut().find(|subobject| subobject.name.to_str() == Some(name)).unwrap()
}

fn point<'a>(library: &'a mut Reflection, name: &str) -> &'a mut EntryPoint {
    library.entry_points.iter_mut().find(|point| point.name == name).unwrap()
}

fn with_group(change: impl FnOnce(&mut HitGroup)) -> Vec<Finding> {
    changed(CORRECT, |library| match &mut subobject(library, "group").content {
        Content::HitGroup(group) => change(group),
        other => panic!("{other:?}"),
    })
}

fn set_limits(library: &mut Reflection, payload: u32, attributes: u32, depth: u32) {
    for subobject in &mut library.subobjects {
        match &mut subobject.content {
            Content::ShaderConfig(config) => {
                (config.max_payload_size, config.max_attribute_size) = (payload, attributes)
            }
            Content::PipelineConfig(config) => config.max_recursion_depth = depth,
            _ => {}
        }
    }
}

/// The correct pipeline as two libraries: one with its subobjects, and one with its code.
fn halves() -> [Reflection; 2] {
    let (mut declarations, mut code) = (Reflection::default(), reflect(CORRECT));
    (declarations.stage, declarations.subobjects) = (code.stage, std::mem::take(&mut code.subobjects));
    [declarations, code]
}

pub fn cases() -> Vec<Outcome> {
    let with_limits =
        |payload, attributes, depth| changed(CORRECT, |library| set_limits(library, payload, attributes, depth));
    let [declarations, code] = halves();
    let (mut small, mut other) = (declarations.clone(), declarations.clone());
    set_limits(&mut small, 4, 8, 1);
    set_limits(&mut other, 16, 8, 2);
    other.subobjects.retain(|subobject| subobject.content.as_pipeline_config().is_some());
    other.subobjects[0].name = "deeper".into();
    let second_global = |library: &mut Reflection| {
        library.subobjects.extend(reflect("cases/engines/library_root_signature").subobjects)
    };
    let unlike_payloads = |library: &mut Reflection| {
        library.subobjects.retain(|subobject| subobject.content.as_pipeline_config1().is_none());
        point(library, "thin").payload_size = Some(4);
    };
    vec![
        ("", changed(CORRECT, |_| {})),
        ("", link(&[&declarations, &code])),
        ("state-name-unknown", link(&[&declarations])),
        ("state-payload-too-large", link(&[&code, &small])),
        ("state-config-mismatch", link(&[&declarations, &code, &other])),
        ("state-export-repeated state-export-repeated", link(&[&declarations, &code, &code])),
        ("state-recursion-limit", with_limits(16, 8, 32)),
        ("state-recursion-too-shallow", with_limits(16, 8, 0)),
        ("state-attribute-limit", with_limits(16, 36, 1)),
        ("state-attributes-too-large", with_limits(16, 4, 1)),
        ("state-payload-too-large state-payload-too-large", with_limits(12, 8, 1)),
        ("state-hit-group-stage", with_group(|group| group.any_hit = "generate".into())),
        ("state-name-unknown", with_group(|group| group.any_hit = "absent".into())),
        ("state-hit-group-geometry", with_group(|group| group.geometry = HitGroupType::PROCEDURAL_PRIMITIVE)),
        ("state-hit-group-geometry", changed(CORRECT, |library| point(library, "hit").attribute_size = Some(4))),
        ("state-hit-group-mismatch", changed("cases/operations/subobjects_all_kinds", unlike_payloads)),
        ("state-association-conflict state-association-conflict", changed(CORRECT, second_global)),
        (
            "state-function-undefined",
            changed(CORRECT, |library| library.functions[0].dependencies.push("shade".to_owned())),
        ),
    ]
}

#[test]
fn each_mistake_is_a_warning_in_one_library_and_an_error_in_a_whole_state_object() {
    let of_rays = "root-library-binding-uncovered root-local-overlap root-constants-too-few state-hit-group-stage \
        state-recursion-limit state-payload-too-large state-payload-too-large state-payload-too-large";
    for (name, expected) in [
        ("rays_local", ""),
        ("library_root_signature", ""),
        ("rays_broken", of_rays),
        ("library_config", "state-payload-too-large"),
        ("graph_broken", "graph-record-mismatch graph-node-missing"),
    ] {
        let library = open(&format!("cases/engines/{name}"));
        let (alone, whole) = (library.validate(), check(&[library.as_stage().unwrap()], &Options::default()));
        assert_eq!([rule_ids(&alone), rule_ids(&whole)], [expected; 2], "{name}");
        assert!(!alone.iter().any(Finding::is_error), "{name}");
        assert_eq!(whole.iter().any(Finding::is_error), !expected.is_empty(), "{name}");
    }
}

#[test]
fn access_qualifiers_free_a_payload_from_its_declared_size_only_after_shader_model_6_6() {
    let is_too_large = |name: &str| {
        let config = |library: &mut Reflection| {
            library.subobjects = vec![subobject(&mut reflect(CORRECT), "sizes").clone()];
            set_limits(library, 0, 32, 1);
        };
        rule_ids(&changed(&format!("cases/engines/{name}"), config)).contains("state-payload-too-large")
    };
    assert_eq!(["ray_payload_qualifiers_opt_in", "hit_object_in_miss"].map(is_too_large), [true, false]);
}
