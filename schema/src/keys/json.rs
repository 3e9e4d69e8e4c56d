//! Describes the language as a JSON Schema.

use std::collections::BTreeMap;

use super::{Holds, Keys, items};

/// The JSON Schema (draft 7) of a schema file, on one line. Editors use it to complete and explain keys.
pub fn json_schema() -> String {
    let mut definitions = BTreeMap::new();
    let root = table(&items::SCHEMA, &mut definitions);
    let definitions: Vec<String> = definitions.iter().map(|(name, body)| format!("{name:?}:{{{body}}}")).collect();
    format!(
        r#"{{"$schema":"http://json-schema.org/draft-07/schema#","title":"dxschema schema",{root},"definitions":{{{}}}}}"#,
        definitions.join(",")
    )
}

// The texts are ASCII, which Rust and JSON quote alike.
fn table(keys: &Keys, definitions: &mut BTreeMap<&'static str, String>) -> String {
    let property = |key: &super::Key| {
        let rest = value(&key.holds, definitions);
        format!(r#"{:?}:{{"description":{:?}{}{rest}}}"#, key.name, key.doc, if rest.is_empty() { "" } else { "," })
    };
    let properties = keys.all().map(property).collect::<Vec<String>>().join(",");
    format!(r#""type":"object","properties":{{{properties}}},"additionalProperties":{}"#, keys.is_open)
}

/// The members of the object that describes a value.
fn value(holds: &Holds, definitions: &mut BTreeMap<&'static str, String>) -> String {
    match holds {
        Holds::Text => r#""type":"string""#.to_owned(),
        Holds::Bool => r#""type":"boolean""#.to_owned(),
        Holds::Integer => r#""type":"integer""#.to_owned(),
        Holds::Expression => r#""type":["string","integer"]"#.to_owned(),
        Holds::Any => String::new(),
        Holds::OneOf(words) => format!(r#""enum":{words:?}"#),
        Holds::Often(words) => format!(r#""anyOf":[{{"enum":{words:?}}},{{"type":"string"}}]"#),
        Holds::List(element) => format!(r#""type":"array","items":{{{}}}"#, value(element, definitions)),
        Holds::Named(entry) => format!(r#""type":"object","additionalProperties":{{{}}}"#, value(entry, definitions)),
        Holds::Either(choices) => {
            let choices: Vec<String> = choices.iter().map(|it| format!("{{{}}}", value(it, definitions))).collect();
            format!(r#""anyOf":[{}]"#, choices.join(","))
        }
        Holds::Table(keys) => {
            if !definitions.contains_key(keys.name) {
                // A block holds blocks, so its name is taken first.
                definitions.insert(keys.name, String::new());
                let body = table(keys, definitions);
                definitions.insert(keys.name, body);
            }
            // Draft 7 ignores whatever stands beside a reference.
            format!(r##""allOf":[{{"$ref":"#/definitions/{}"}}]"##, keys.name)
        }
    }
}
