//! `validate` beside dxv, on modules whose verdicts dxv has given.

use std::path::Path;

use dxschema_runtime::container::PartType;
use dxschema_runtime::{Container, ContainerBuf, DigestKind, Finding};
use dxschema_validate::{self as validate, Options};
use serde_json::Value;

fn errors(bytes: &[u8]) -> Vec<Finding> {
    let mut options = Options::default();
    options.allow_unsigned = true;
    validate::check(bytes, &options).into_iter().filter(Finding::is_error).collect()
}

fn json(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(corpus::cases().join(path)).unwrap()).unwrap()
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

#[test]
fn every_module_gets_dxvs_verdict_and_one_of_its_rules() {
    let mut differences = Vec::new();
    for folder in ["verdicts", "mesa"] {
        let expected = json(&format!("{folder}/expected.json"));
        for path in corpus::case_files(folder, &["dxil"]) {
            let (expected, errors) = (&expected[name(&path)], errors(&std::fs::read(&path).unwrap()));
            // dxv names no rule for a module that it cannot load.
            let rules = expected["rules"].as_array().unwrap();
            let is_dxvs = |error: &Finding| error.dxv.is_some_and(|name| rules.contains(&name.into()));
            if expected["ok"] != errors.is_empty() || !(rules.is_empty() || errors.iter().any(is_dxvs)) {
                let found: Vec<_> = errors.iter().map(|error| error.rule).collect();
                differences.push(format!("{}: dxv has {}, and we have {found:?}", name(&path), expected["rules"]));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn every_operation_is_valid() {
    for path in corpus::case_files("operations", &["dxil"]) {
        assert_eq!(errors(&std::fs::read(&path).unwrap()), [], "{}", path.display());
    }
}

#[test]
fn every_flipped_bit_that_dxv_refuses_is_an_error() {
    let (faults, mut passed, mut count) = (json("operations/bitcode-faults.json"), Vec::new(), 0);
    for path in corpus::case_files("operations", &["dxil"]) {
        let bytes = std::fs::read(&path).unwrap();
        for bit in faults[name(&path)].as_array().into_iter().flatten().map(|bit| bit.as_u64().unwrap() as usize) {
            let mut container = ContainerBuf::from(Container::parse(&bytes).unwrap());
            container.remove(PartType::HASH);
            let program = container.parts.iter_mut().find(|part| part.tag == PartType::DXIL.into()).unwrap();
            program.data[bit / 8] ^= 1 << (bit % 8);
            container.sign(DigestKind::Retail).unwrap();
            if errors(&container.to_bytes().unwrap()).is_empty() {
                passed.push(format!("{} bit {bit}", name(&path)));
            }
            count += 1;
        }
    }
    assert!(count > 0 && passed.is_empty(), "of {count} faults, these pass: {passed:#?}");
}
