//! Emits enums and flag sets: an integer type, a constant for each row, the list of rows, and the names.

use super::Header;
use super::spelling::{comment, int_type, integer, string, type_name};
use crate::emit::tokens::one_line;
use crate::ir::{Cell, ColumnKind, Enum, Row};

impl Header<'_> {
    pub(super) fn enumeration(&mut self, of: &Enum) {
        let declared = &of.declared;
        let name = self.claim(type_name(self.items, declared), declared.span);
        self.text += &format!("\n{}typedef {} {name};\n", comment(&declared.doc, ""), int_type(of.repr));
        let value = |row: &Row| integer(row.value.into(), of.repr);
        let constants: Vec<String> =
            of.rows.iter().map(|row| self.define(&name, &row.declared.rust, &row.declared, &value(row))).collect();

        // As in LLVM's `.def` files, a flag is listed by its bit.
        let number = |row: &Row| if of.is_flags { row.value.trailing_zeros().to_string() } else { value(row) };
        let listed =
            |row: &Row| format!("{}, {}, {}", number(row), row.declared.name, string(one_line(&row.declared.doc)));
        self.define_list(&name, "each", declared, of.own_rows().map(listed));

        let rows = || of.rows.iter().zip(&constants);
        let names: Vec<Named<'_>> = rows().map(|(row, constant)| (row, constant, &row.declared.name)).collect();
        self.text_of(of, &name, "name", &names);
        self.value_of(of, &name, &names);
        for (position, column) in of.columns.iter().enumerate() {
            let texts = rows().filter_map(|(row, constant)| match &row.cells[position] {
                Some(Cell::Text(text)) => Some((row, constant, text)),
                _ => None,
            });
            let texts: Vec<Named<'_>> = texts.collect();
            let says_more =
                texts.len() < of.own_rows().count() || texts.iter().any(|(row, _, text)| **text != row.declared.name);
            if matches!(column.kind, ColumnKind::Name { .. } | ColumnKind::Text) && says_more {
                self.text_of(of, &name, &column.declared.rust, &texts);
            }
        }
    }

    /// The function from a value to its text, or to null.
    fn text_of(&mut self, of: &Enum, name: &str, what: &str, texts: &[Named<'_>]) {
        let own = texts.iter().filter(|(row, ..)| row.alias_of.is_none());
        let cases: String =
            own.map(|(_, constant, text)| format!("case {constant}: return {};\n", string(text))).collect();
        let body = format!("switch (value) {{\n{cases}default: return DXSCHEMA_NULL;\n}}");
        self.function(name, what, &of.declared, &format!("const char *@({name} value)"), &body);
    }

    /// The function from a name to its value, which says whether there is one.
    fn value_of(&mut self, of: &Enum, name: &str, names: &[Named<'_>]) {
        let test = |(_, constant, text): &Named<'_>| {
            format!("if (strcmp(name, {}) == 0) {{ *value = {constant}; return true; }}\n", string(text))
        };
        let tests: String =
            if names.is_empty() { "(void)name;\n(void)value;\n".into() } else { names.iter().map(test).collect() };
        let signature = format!("bool @(const char *name, {name} *value)");
        self.function(name, "from_name", &of.declared, &signature, &(tests + "return false;"));
    }
}

/// A row, its constant, and a text that it has.
type Named<'r> = (&'r Row, &'r String, &'r String);
