//! Lowers rows that list operands: what is said about each, the templates that name them, and their models.

use super::enums::Table;
use super::{declared_by_key, declared_by_name};
use crate::draft::Draft;
use crate::ir::{Cell, Column, ColumnKind, Declared, Model, Operand, OperandType, Piece};
use crate::keys::items as keys;
use crate::load::node::{Node, Value};
use crate::mistakes::Span;
use crate::names::{self, Namespace};
use crate::scope::Item;

impl<'t> Draft<'t> {
    /// Declares an `operand` table. Every enum is known by now, and so are the types of its columns.
    pub fn operand_type(&mut self, node: Node<'t>) -> Option<()> {
        let declared = declared_by_key(node.table_of(&keys::OPERAND)?, names::type_name)?;
        let mut fields = Namespace::reserving(&["name", "doc"]);
        let mut columns: Vec<Column> = Vec::new();
        for node in node.get("columns").map(Node::entries).unwrap_or_default() {
            let Some(column) = self.column(node, &[]) else { continue };
            if matches!(column.kind, ColumnKind::Name { .. } | ColumnKind::Rust | ColumnKind::Operands(_)) {
                self.mistakes.report(node.key_span, "only an enum can have a column of this type");
            } else if fields.claim(&column.declared.rust, node.key, node.key_span, self.mistakes) {
                columns.push(column);
            }
        }
        self.scope.declare(&declared, Item::Operand(self.items.operand_types.len()));
        self.items.operand_types.push(OperandType { declared, columns });
        Some(())
    }

    /// The operands that the list `node` gives.
    pub(super) fn operands(&self, node: Node<'_>, of: usize) -> Vec<Operand> {
        let columns = &self.items.operand_types[of].columns;
        let mut fields = Namespace::default();
        let mut is_new = |Declared { name, rust, span, .. }: &Declared| fields.claim(rust, name, *span, self.mistakes);
        let operands = node.elements().into_iter().filter_map(|node| match node.value {
            Value::String(text) => self.short_operand(node, text, columns),
            _ => self.long_operand(node, columns),
        });
        operands.filter(|operand| is_new(&operand.declared)).collect()
    }

    /// `"name"`, or `"name: Row"`, which also fills in the first column.
    fn short_operand(&self, node: Node<'_>, text: &str, columns: &[Column]) -> Option<Operand> {
        let (name, first) = text.split_once(':').map_or((text, None), |(name, first)| (name, Some(first)));
        let (name, first) =
            (Value::String(name.trim().to_owned()), first.map(|it| Value::String(it.trim().to_owned())));
        let name = Node { value: &name, ..node }.name()?;
        if first.is_some() && columns.is_empty() {
            return self.mistakes.report(node.span, "these operands have no column for what follows the `:`").none();
        }
        let cell = |(position, column): (usize, &Column)| {
            let given = first.as_ref().filter(|_| position == 0).map(|value| Node { value, ..node });
            self.cell_or_none(node, given, column)
        };
        let declared =
            Declared { name: name.to_owned(), rust: names::field_name(name), doc: String::new(), span: node.span };
        Some(Operand { declared, cells: columns.iter().enumerate().map(cell).collect() })
    }

    fn long_operand(&self, node: Node<'_>, columns: &[Column]) -> Option<Operand> {
        let keys: Vec<&str> =
            columns.iter().map(|column| column.declared.name.as_str()).chain(["name", "doc"]).collect();
        let declared = declared_by_name(node.table(&keys)?, names::field_name)?;
        let cells = columns.iter().map(|column| self.cell_or_none(node, node.get(&column.declared.name), column));
        Some(Operand { declared, cells: cells.collect() })
    }

    /// Splits a template into text and the `operands` that it names in braces. Doubled braces are text.
    pub(super) fn template(&self, node: Node<'t>, operands: &[Operand], styles: Option<usize>) -> Option<Vec<Piece>> {
        let text = node.string()?;
        let (texts, fields) = node.split_at_braces()?;
        let mut pieces: Vec<Piece> = Vec::new();
        let mut fields = fields.into_iter().map(|range| &text[range]);
        for before in texts {
            pieces.extend((!before.is_empty()).then_some(Piece::Text(before)));
            let Some(field) = fields.next() else { break };
            let (name, style) = field.split_once(':').map_or((field, None), |(name, style)| (name, Some(style)));
            let known = || operands.iter().map(|operand| operand.declared.name.as_str());
            let position = known().position(|known| known == name);
            let position = position.or_else(|| self.mistakes.unknown(node.span, "operand", name, known()).none())?;
            let style = match (style, styles) {
                (None, _) => None,
                (Some(style), Some(styles)) => Some(self.row(styles, style, node.span)?),
                (Some(_), None) => return self.mistakes.report(node.span, "the column has no `styles`").none(),
            };
            pieces.push(Piece::Operand(position, style));
        }
        Some(pieces)
    }

    /// Takes the names of the enums that borrow an operand, and adds the model that `table` asks for.
    pub fn model(&mut self, table: &Table<'t>) -> Option<()> {
        let position = table.types.first()?.0;
        let of = &self.items.enums[position];
        if of.holds_column().is_some() || table.node.get("model").is_some() {
            let mut variants = Namespace::default();
            for Declared { name, span, .. } in of.own_rows().map(|row| &row.declared) {
                variants.claim(&names::type_name(name), name, *span, self.mistakes);
            }
        }
        if of.holds_column().is_some() {
            of.borrowed_names().iter().for_each(|name| self.scope.claim_beside(name, &of.declared));
        }
        let node = table.node.get("model")?.table_of(&keys::MODEL)?;
        let declared = declared_by_name(node, names::type_name)?;
        self.scope.claim(&declared.rust, &declared);
        let source = node.require("of")?;
        let (column, operand_type) = self.operands_column(source, &of.columns)?;
        let kinds = self.kinds_of(operand_type, source.span)?;
        let derives = node.get("derive").map(Node::elements).unwrap_or_default();
        let derives =
            derives.iter().filter_map(|name| name.choice("trait", &keys::DERIVES)).map(str::to_owned).collect();
        let has_structs = node.switch("structs");
        for row in self.items.enums[position].own_rows().filter(|_| has_structs) {
            self.scope.claim(&names::type_name(&row.declared.name), &row.declared);
        }
        self.items.enums[position].model = Some(Model { declared, column, operand_type, kinds, derives, has_structs });
        Some(())
    }

    /// The position and the operand type of the column that `node` names.
    pub(super) fn operands_column(&self, node: Node<'t>, columns: &[Column]) -> Option<(usize, usize)> {
        let name = node.string()?;
        let lists = || {
            columns.iter().enumerate().filter_map(|(position, column)| match column.kind {
                ColumnKind::Operands(of) => Some((column.declared.name.as_str(), (position, of))),
                _ => None,
            })
        };
        let found = lists().find(|(known, _)| *known == name).map(|(_, found)| found);
        found.or_else(|| {
            self.mistakes.unknown(node.span, "earlier column of operands", name, lists().map(|it| it.0)).none()
        })
    }

    /// The enum whose rows say what each operand holds.
    fn kinds_of(&self, operand_type: usize, span: Span) -> Option<usize> {
        match self.items.operand_types[operand_type].columns.first() {
            Some(&Column { kind: ColumnKind::Enum(kinds), required: true, .. })
                if self.items.enums[kinds].holds_column().is_some() =>
            {
                Some(kinds)
            }
            _ => (self.mistakes.report(span, "a model needs the Rust type of each operand"))
                .help("give the operands a first, `required` column of an enum that has a column of type `rust`")
                .none(),
        }
    }
}

/// A type that is made of nothing but paths, so that no schema can smuggle code in.
pub(super) fn rust_type(node: Node<'_>) -> Option<Cell> {
    const LONGEST: usize = 200;
    let text = node.string()?;
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_:<>,()[]; ".contains(&byte);
    if text.len() <= LONGEST && text.bytes().all(is_plain) && syn::parse_str::<syn::Type>(text).is_ok() {
        return Some(Cell::Text(text.to_owned()));
    }
    node.mistakes.report(node.span, "expected a Rust type, such as `Vec<crate::Id>`").none()
}
