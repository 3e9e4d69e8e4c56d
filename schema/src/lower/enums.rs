//! Declares enums and flag sets with their rows.

use std::collections::HashMap;

use super::{declared_by_key, declared_by_name};
use crate::draft::Draft;
use crate::ir::{Conversion, Declared, Enum, FlagTest, Int, Row};
use crate::keys::items as keys;
use crate::load::node::{Node, Value};
use crate::mistakes::Span;
use crate::names::{self, Namespace};
use crate::scope::Item;
use crate::syntax::{self, Form, Syntax};

/// A table whose columns are still to be filled in, once every enum is known.
pub struct Table<'t> {
    pub node: Node<'t>,
    /// The types made from it, each with the TOML of its rows.
    pub types: Vec<(usize, Vec<Node<'t>>)>,
}

/// A row as written, before it is numbered.
struct Written<'t> {
    node: Node<'t>,
    declared: Declared,
    /// The number that it takes from a row of another enum.
    borrowed: Option<(Value, Span)>,
}

impl<'t> Draft<'t> {
    pub fn declare_enum(&mut self, node: Node<'t>) -> Option<Table<'t>> {
        let declared = declared_by_key(node.table_of(&keys::ENUM)?, names::type_name)?;
        self.single_type(node, declared, "value")
    }

    /// Declares an enum or a flag set whose rows are numbered by `key`, or else as the rows of another enum.
    fn single_type(&mut self, node: Node<'t>, declared: Declared, key: &'t str) -> Option<Table<'t>> {
        let (repr, is_flags) = (repr(node.get("repr")), key == "bit");
        let Some(other) = node.get("numbered_as") else {
            if let Some(without) = node.get("without") {
                self.mistakes.report(without.key_span, "`without` needs `numbered_as`");
            }
            let rows = written_rows(node, &[key]);
            return Some(Table { node, types: vec![self.add_type(declared, repr, &rows, key, is_flags)] });
        };
        let base = self.enum_named_by(other, "enum")?;
        let (mut rows, before) = (written_rows(node, &["is"]), self.mistakes.count());
        let mut named: Vec<(usize, Span)> = Vec::new();
        for row in rows.iter_mut().filter(|row| row.node.get("alias").is_none()) {
            let name = row.node.get("is").or(row.node.get("name"))?;
            let Some(position) = self.row_named_by(base, name) else { continue };
            row.borrowed = Some((Value::Integer(self.items.enums[base].rows[position].value.into()), name.span));
            named.push((position, name.span));
        }
        if self.mistakes.count() == before {
            self.account_for_rows(node, base, named);
        }
        let repr = if is_flags { repr } else { self.items.enums[base].repr };
        let own = self.add_type(declared, repr, &rows, key, is_flags);
        self.items.enums[own.0].numbered_as = Some(base);
        Some(Table { node, types: vec![own] })
    }

    pub fn declare_flags(&mut self, node: Node<'t>) -> Option<Table<'t>> {
        let declared = declared_by_key(node.table_of(&keys::FLAGS)?, names::type_name)?;
        let Some(numberings) = node.get("numberings").map(Node::entries) else {
            return self.single_type(node, declared, "bit");
        };
        if let Some(other) = node.get("numbered_as").or(node.get("without")) {
            self.mistakes.report(other.key_span, format!("give `numberings` or `{}`, not both", other.key));
        }
        if let Some(repr) = node.get("repr") {
            self.mistakes.report(repr.key_span, "with `numberings`, each numbering has its own `repr`");
        }
        let keys: Vec<&str> = numberings.iter().map(|numbering| numbering.key).collect();
        let rows = written_rows(node, &keys);
        let mut types = Vec::new();
        for numbering in &numberings {
            let (own, repr) = self.numbering(*numbering, &declared)?;
            types.push(self.add_type(own, repr, &rows, numbering.key, true));
        }
        let derived: Vec<(&Written<'_>, Syntax)> =
            rows.iter().filter_map(|row| Some((row, self.derivation(row.node.get("when")?, &rows)?))).collect();
        for (source, _) in &types {
            let targets = types.iter().zip(&keys).filter(|((target, _), _)| target != source);
            let conversions = targets.map(|((target, _), key)| self.conversion(*source, *target, key, &derived));
            self.items.enums[*source].conversions = conversions.collect();
        }
        Some(Table { node, types })
    }

    fn numbering(&self, node: Node<'t>, flags: &Declared) -> Option<(Declared, Int)> {
        let key = node.key_name()?;
        let is_short = matches!(node.value, Value::String(_));
        if keys::ROW.names().contains(&key) || ["llvm", "hlsl"].contains(&key) {
            self.mistakes.report(node.key_span, format!("rows already have a key `{key}`")).help("choose another name");
        }
        let repr = repr(if is_short { Some(node) } else { node.table_of(&keys::NUMBERING)?.get("repr") });
        let name = match node.get("name") {
            Some(name) => name.name()?.to_owned(),
            None => flags.name.clone() + &names::type_name(key),
        };
        let doc = format!("{} {}", node.doc(), flags.doc);
        Some((Declared { rust: names::type_name(&name), name, doc, span: node.key_span }, repr))
    }

    /// Adds the type whose rows are numbered by `key`.
    fn add_type(
        &mut self,
        declared: Declared,
        repr: Int,
        written: &[Written<'t>],
        key: &str,
        is_flags: bool,
    ) -> (usize, Vec<Node<'t>>) {
        let mut rows: Vec<Row> = Vec::new();
        let mut nodes: Vec<Node<'t>> = Vec::new();
        let mut row_positions: HashMap<String, usize> = HashMap::new();
        let mut owners: HashMap<u64, (&str, Span)> = HashMap::new();
        // Aliases come last, so that one may stand above the row that it names.
        let (aliases, numbered): (Vec<_>, Vec<_>) = written.iter().partition(|row| row.node.get("alias").is_some());
        for Written { node, declared, borrowed } in numbered.into_iter().chain(aliases) {
            let mut row =
                Row { declared: declared.clone(), value: 0, is_tag: false, alias_of: None, cells: Vec::new() };
            if let Some(Node { value: Value::String(target), .. }) = node.get("alias") {
                let Some(&target) = row_positions.get(target) else { continue };
                (row.value, row.alias_of) = (rows[target].value, Some(target));
            } else {
                let borrowed = borrowed.as_ref().map(|(value, span)| Node { value, span: *span, ..*node });
                let Some(number) = borrowed.or(node.get(key)) else { continue };
                row.is_tag = !is_flags && matches!(number.value, Value::String(_));
                let value = row_value(number, repr, is_flags);
                row.value = value.unwrap_or(0);
                if let Some((other, first)) =
                    value.and_then(|value| owners.insert(value, (&declared.name, number.span)))
                {
                    let what = if is_flags { "bit" } else { "value" };
                    self.mistakes
                        .report(number.span, format!("`{}` has the same {what} as `{other}`", declared.name))
                        .earlier(first)
                        .help(format!("if it is meant as a second name, write `alias = \"{other}\"` instead"));
                }
            }
            row_positions.insert(declared.name.clone(), rows.len());
            rows.push(row);
            nodes.push(*node);
        }
        let position = self.items.enums.len();
        self.scope.declare(&declared, Item::Enum(position));
        self.items.enums.push(Enum::new(declared, repr, is_flags, rows, row_positions));
        (position, nodes)
    }

    /// A `when`, if it is made of nothing but flags and logic.
    fn derivation(&self, node: Node<'t>, rows: &[Written<'_>]) -> Option<Syntax> {
        fn check(syntax: &Syntax, node: Node<'_>, rows: &[Written<'_>]) -> Option<()> {
            let names = || rows.iter().map(|row| row.declared.name.as_str());
            match &syntax.form {
                Form::Name(name) if names().any(|known| known == name) => Some(()),
                Form::Name(name) => node.mistakes.unknown(syntax.span, "flag", name, names()).none(),
                Form::Not(operand) => check(operand, node, rows),
                Form::Binary("&&" | "||", left, right) => check(left, node, rows).and(check(right, node, rows)),
                _ => node.mistakes.report(syntax.span, "`when` takes only flags, `&&`, `||` and `!`").none(),
            }
        }
        syntax::of_node(node, self.sources).filter(|syntax| check(syntax, node, rows).is_some())
    }

    fn conversion(&self, source: usize, target: usize, key: &str, derived: &[(&Written<'_>, Syntax)]) -> Conversion {
        let source = &self.items.enums[source];
        let test = |name: &String| match source.row_positions.get(name) {
            Some(&row) => Some(FlagTest::Set(row)),
            None => flag_test(&derived.iter().find(|(row, _)| row.declared.name == *name)?.1, source),
        };
        let rows = self.items.enums[target].own_rows().enumerate();
        let rows = rows.filter_map(|(position, row)| Some((position, test(&row.declared.name)?))).collect();
        Conversion { method: names::field_name(&format!("to_{key}")), target, rows }
    }

    /// The row that the string `node` names.
    pub fn row_named_by(&self, of: usize, node: Node<'_>) -> Option<usize> {
        self.row(of, node.string()?, node.span)
    }

    /// The enum, and no flag set, that the string `node` names.
    pub fn enum_named_by(&self, node: Node<'_>, what: &str) -> Option<usize> {
        let name = node.string()?;
        let position = self.scope.find_enum(name, node.span, what, &[])?;
        if self.items.enums[position].is_flags {
            return self.mistakes.report(node.span, format!("`{name}` is a flag set, and this needs an enum")).none();
        }
        Some(position)
    }
}

/// `syntax` over the flags of `source`, if it has them all.
fn flag_test(syntax: &Syntax, source: &Enum) -> Option<FlagTest> {
    let operand = |syntax: &Syntax| flag_test(syntax, source).map(Box::new);
    match &syntax.form {
        Form::Name(name) => source.row_positions.get(name).copied().map(FlagTest::Set),
        Form::Not(inner) => Some(FlagTest::Not(operand(inner)?)),
        Form::Binary("&&", left, right) => Some(FlagTest::And(operand(left)?, operand(right)?)),
        Form::Binary(_, left, right) => Some(FlagTest::Or(operand(left)?, operand(right)?)),
        _ => None,
    }
}

fn repr(node: Option<Node<'_>>) -> Int {
    node.and_then(|node| node.choice("representation", &keys::REPRS)).and_then(Int::named).unwrap_or(Int::U32)
}

fn row_value(node: Node<'_>, repr: Int, is_flags: bool) -> Option<u64> {
    if is_flags {
        return node.integer(0..=i128::from(repr.bits() - 1)).map(|bit| 1 << bit);
    }
    match node.value {
        Value::String(_) if repr == Int::U32 => node.tag().map(|tag| u32::from_le_bytes(tag).into()),
        _ => node.integer(repr.range()).map(|value| value as u64),
    }
}

/// The rows of the table `node`, which are numbered by `number_keys`.
fn written_rows<'t>(node: Node<'t>, number_keys: &[&'t str]) -> Vec<Written<'t>> {
    let mut keys: Vec<&str> = [&["name", "doc", "rust", "alias", "llvm", "hlsl"], number_keys].concat();
    keys.extend(node.get("numberings").map(|_| "when"));
    keys.extend(node.get("columns").map(Node::entries).unwrap_or_default().iter().map(|column| column.key));
    let (mut constants, mut spellings) = (Namespace::default(), Namespace::default());
    let mut rows: Vec<Written<'t>> = Vec::new();
    for row in node.require("rows").map(Node::elements).unwrap_or_default() {
        let Some(mut declared) = row.table(&keys).and_then(|row| declared_by_name(row, names::constant_name)) else {
            continue;
        };
        if let Some((rust, name)) = row.get("rust").and_then(|rust| Some((rust, rust.name()?))) {
            if name.contains(|letter: char| letter.is_ascii_lowercase()) {
                node.mistakes.report(rust.span, "a constant has no lower-case letters");
            }
            declared.rust = name.to_owned();
        }
        match (row.get("alias"), number_keys.iter().find_map(|key| row.get(key))) {
            (None, None) if node.get("numbered_as").is_some() => {}
            (None, None) => _ = node.mistakes.report(row.span, format!("`{}` is missing", number_keys.join("` or `"))),
            (Some(_), Some(number)) => drop(node.mistakes.report(number.key_span, "an alias has no number of its own")),
            _ => {}
        }
        let Declared { name, rust, span, .. } = &declared;
        if spellings.claim(name, name, *span, node.mistakes) {
            constants.claim(rust, name, *span, node.mistakes);
            rows.push(Written { node: row, declared, borrowed: None });
        }
    }
    let numbered = rows.iter().filter(|row| row.node.get("alias").is_none()).map(|row| row.declared.name.as_str());
    let numbered: std::collections::BTreeSet<&str> = numbered.collect();
    for alias in rows.iter().filter_map(|row| row.node.get("alias")) {
        if let Some(target) = alias.string().filter(|target| !numbered.contains(target)) {
            node.mistakes.unknown(alias.span, "numbered row", target, numbered.iter().copied());
        }
    }
    rows
}
