//! The JSON Schema accepts every table and example of the project, and refuses what the generator does.

use std::fs;
use std::path::Path;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

/// Whether `value` fits `rules`. It knows the keywords that the JSON Schema uses, and panics at any other.
fn fits(value: &DeValue<'_>, rules: &Value, all: &Value) -> bool {
    let is = |name: &Value| match name.as_str().unwrap() {
        "object" => value.is_table(),
        "array" => value.is_array(),
        "string" => value.is_str(),
        "integer" => value.is_integer(),
        _ => value.is_bool(),
    };
    let entries = || value.as_table().into_iter().flatten().map(|(key, it)| (&**key.get_ref(), it.get_ref()));
    let holds = |(keyword, rule): (&String, &Value)| match keyword.as_str() {
        "$schema" | "title" | "description" | "definitions" => true,
        "$ref" => fits(value, all.pointer(&rule.as_str().unwrap()[1..]).unwrap(), all),
        "type" => rule.as_array().map_or_else(|| is(rule), |names| names.iter().any(is)),
        "enum" => rule.as_array().unwrap().iter().any(|word| word.as_str() == value.as_str()),
        "anyOf" => rule.as_array().unwrap().iter().any(|rules| fits(value, rules, all)),
        "allOf" => rule.as_array().unwrap().iter().all(|rules| fits(value, rules, all)),
        "items" => value.as_array().into_iter().flatten().all(|element| fits(element.get_ref(), rule, all)),
        "properties" => entries().all(|(key, it)| rule.get(key).is_none_or(|rules| fits(it, rules, all))),
        "additionalProperties" => {
            entries().all(|(key, it)| rules["properties"].get(key).is_some() || fits(it, rule, all))
        }
        other => panic!("`{other}` is new"),
    };
    rules.as_bool().unwrap_or_else(|| rules.as_object().unwrap().iter().all(holds))
}

#[test]
fn every_table_fits_and_mistakes_do_not() {
    let all: Value = serde_json::from_str(&dxschema_codegen::json_schema()).unwrap();
    let is_accepted = |text: &str| fits(&DeValue::Table(DeTable::parse(text).unwrap().into_inner()), &all, &all);
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = fs::read_dir(own.join("tables")).unwrap().map(|folder| folder.unwrap().path());
    let folders = folders.chain(["../examples/formats/src", "../fixtures/cases/formats"].map(|it| own.join(it)));
    let files = folders.flat_map(|folder| fs::read_dir(folder).unwrap()).map(|file| file.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|it| it == "toml")).collect();
    assert!(files.len() > 70);
    for file in files {
        assert!(is_accepted(&fs::read_to_string(&file).unwrap()), "{}", file.display());
    }
    for example in fs::read_to_string(own.join("../docs/schema-language.md")).unwrap().split("```toml").skip(1) {
        assert!(is_accepted(example.split("```").next().unwrap()), "{example}");
    }
    for mistake in ["enums = {}", "enum.E.repr = 'u7'", "file.F.fields = [{ fields = [{ name = 'a', defualt = 1 }] }]"]
    {
        assert!(!is_accepted(mistake), "{mistake}");
    }
}
