//! Emits the enums and records of the tables as typed Python, on the base classes of the `dxschema` package.

use heck::ToShoutySnakeCase;

use super::header;
use super::records::types::model_fields;
use super::tokens::{doc_lines, one_line};
use crate::ir::{Constant, Content, Declared, Element, Enum, Field, Int, Items, Record, Type};

const KEYWORDS: &str = "and as assert async await break class continue def del elif else except finally for from \
                        global if import in is lambda nonlocal not or pass raise return try while with yield";

/// The runtime's visitor gives a shorter array of bytes as a list of numbers.
const SHORTEST_BYTE_STRING: usize = 16;

/// The module `enums`.
pub fn enums(items: &Items) -> String {
    let classes: String = items.enums.iter().map(enumeration).collect();
    start("The enums and flags of Direct3D's shader containers.")
        + "from dxschema._bases import Enum, Flags\n"
        + &classes
}

/// The module `parts`.
pub fn parts(items: &Items) -> String {
    let classes: String = items.records.iter().map(|record| class(items, record)).collect();
    start("The parts of a container, and the records inside them.")
        + "from __future__ import annotations\n\nimport builtins\nfrom dataclasses import dataclass, field\n\n\
           from dxschema import enums\nfrom dxschema._bases import Part, Record, Union\n"
        + &classes
}

fn start(doc: &str) -> String {
    format!("{}\"\"\"{doc}\"\"\"\n\n", header("the tables").replacen("//", "#", 1).replace("\n\n", "\n"))
}

fn enumeration(of: &Enum) -> String {
    let base = if of.is_flags { "Flags" } else { "Enum" };
    let rows = of.rows.iter().map(|row| {
        let value = if of.is_flags { format!("1 << {}", row.value.trailing_zeros()) } else { row.value.to_string() };
        // JSON has the name of the table's row, which Python looks for without its case and underscores.
        let (name, in_json) = (&row.declared.rust, row.declared.name.to_shouty_snake_case());
        let is_found = in_json.replace('_', "") == name.replace('_', "");
        let alias = if is_found { String::new() } else { format!("    {in_json} = {name}\n") };
        format!("    {name} = {value}\n{}{alias}", docstring(&row.declared))
    });
    format!("\n\nclass {}({base}):\n{}\n{}", of.declared.rust, docstring(&of.declared), rows.collect::<String>())
}

fn class(items: &Items, record: &Record) -> String {
    let mut body = String::new();
    if let Some(part) = record.part() {
        let tags: Vec<String> = part.tags.iter().map(|(tag, _)| format!("\"{}\"", tag.escape_ascii())).collect();
        body += &format!("    TAGS = ({}{})\n\n", tags.join(", "), if tags.len() == 1 { "," } else { "" });
    }
    for field in model_fields(record) {
        let (ty, default) = annotation(items, field, record.is_union());
        let name = field.declared.rust.trim_end_matches('_');
        let escape = if KEYWORDS.split_whitespace().any(|word| word == name) { "_" } else { "" };
        body += &format!("    {name}{escape}: {ty} = {default}\n{}", docstring(&field.declared));
    }
    let base = match record.part() {
        Some(_) => "Part",
        None if record.is_union() => "Union",
        None => "Record",
    };
    let (name, doc) = (&record.declared.rust, docstring(&record.declared));
    let gap = if body.is_empty() { "" } else { "\n" };
    format!("\n\n@dataclass(kw_only=True, slots=True)\nclass {name}({base}):\n{doc}{gap}{body}")
}

/// A field's type, and what stands after its `=`.
fn annotation(items: &Items, field: &Field, is_variant: bool) -> (String, String) {
    let list = |element: &Element| match element {
        Element::Plain(plain) if is_byte(&plain.value()) => (type_name(items, &Type::List), "b\"\"".to_owned()),
        Element::Plain(plain) => (format!("list[{}]", type_name(items, &plain.value())), "[]".to_owned()),
        Element::Cstr => ("list[str]".to_owned(), "[]".to_owned()),
        &Element::Record(of) => (format!("list[{}]", items.records[of].declared.rust), "[]".to_owned()),
    };
    let (ty, value) = match &field.content {
        Content::Layout => return ("object".to_owned(), "field(default=None, repr=False, compare=False)".to_owned()),
        Content::OtherSections => ("list[dict[str, object]]".to_owned(), "[]".to_owned()),
        Content::List(element) => list(element),
        Content::Lists(element, count) => {
            let (ty, empty) = list(element);
            (format!("list[{ty}]"), format!("[{}]", vec![empty; *count].join(", ")))
        }
        _ => {
            let ty = field.value_type().unwrap_or(Type::List);
            (type_name(items, &ty), literal(items, &ty, field.default.as_ref()))
        }
    };
    let is_optional = is_variant || field.is_optional() || field.value.is_some();
    let ty = if is_optional { ty + " | None" } else { ty };
    let value = if is_variant || (is_optional && field.default.is_none()) { "None".to_owned() } else { value };
    let default = match value.as_str() {
        "[]" => "field(default_factory=list)".to_owned(),
        _ if value.starts_with('[') || value.ends_with(')') => format!("field(default_factory=lambda: {value})"),
        _ => value,
    };
    (ty, default)
}

fn is_byte(ty: &Type) -> bool {
    matches!(ty, Type::Int(Some(Int { signed: false, bytes: 1 })))
}

fn type_name(items: &Items, ty: &Type) -> String {
    match ty {
        Type::Int(_) => "int".to_owned(),
        Type::Float { .. } => "float".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Tag | Type::Text => "str".to_owned(),
        // A field may be called `bytes`.
        Type::Array(element, SHORTEST_BYTE_STRING..) if is_byte(element) => type_name(items, &Type::List),
        Type::List => "builtins.bytes".to_owned(),
        Type::Array(element, _) => format!("list[{}]", type_name(items, element)),
        &Type::Enum(of) => format!("enums.{}", items.enums[of].declared.rust),
        &Type::Record(of) => items.records[of].declared.rust.clone(),
    }
}

/// A value of `ty`: the constant, or else its zero.
fn literal(items: &Items, ty: &Type, constant: Option<&Constant>) -> String {
    match (ty, constant) {
        (&Type::Enum(of), Some(Constant::Rows(rows))) if !rows.is_empty() => {
            let row = |&row: &usize| format!("{}.{}", type_name(items, ty), items.enums[of].rows[row].declared.rust);
            rows.iter().map(row).collect::<Vec<_>>().join(" | ")
        }
        (&Type::Enum(of), None) if items.enums[of].rows.first().is_some_and(|row| row.value == 0) => {
            literal(items, ty, Some(&Constant::Rows(vec![0])))
        }
        (Type::Enum(_), _) => {
            let number = constant.filter(|constant| matches!(constant, Constant::Integer(_)));
            format!("{}({})", type_name(items, ty), literal(items, &Type::Int(None), number))
        }
        (Type::Array(element, count), _) => {
            let given = if let Some(Constant::Array(given)) = constant { given.as_slice() } else { &[] };
            let list = match given {
                [] | [_] => format!("[{} for _ in range({count})]", literal(items, element, given.first())),
                _ => {
                    format!("[{}]", Vec::from_iter(given.iter().map(|it| literal(items, element, Some(it)))).join(", "))
                }
            };
            if is_byte(element) && *count >= SHORTEST_BYTE_STRING { format!("builtins.bytes({list})") } else { list }
        }
        (_, Some(Constant::Integer(number @ 0x1_0000..))) => format!("{number:#X}"),
        (_, Some(Constant::Integer(number))) => number.to_string(),
        (_, Some(Constant::Float(number))) => format!("{number:?}"),
        (_, Some(Constant::Tag(tag))) => format!("\"{}\"", tag.escape_ascii()),
        (_, Some(Constant::True)) => "True".to_owned(),
        (Type::Int(_), _) => "0".to_owned(),
        (Type::Float { .. }, _) => "0.0".to_owned(),
        (Type::Bool, _) => "False".to_owned(),
        (Type::Tag, _) => "\"\\0\\0\\0\\0\"".to_owned(),
        (Type::Text, _) => "\"\"".to_owned(),
        (Type::List, _) => "b\"\"".to_owned(),
        (Type::Record(_), _) => format!("{}()", type_name(items, ty)),
    }
}

fn docstring(declared: &Declared) -> String {
    let text = one_line(&declared.doc).replace('\\', "\\\\").replace('"', "\\\"");
    match &doc_lines(&text, &declared.name)[..] {
        [line] => format!("    \"\"\"{}\"\"\"\n", line.trim_start()),
        lines => format!("    \"\"\"{}\n    \"\"\"\n", lines.join("\n   ").trim_start()),
    }
}
