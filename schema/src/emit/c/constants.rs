//! Emits an enum or a flag set alone, for the header of a library that has a prefix of its own.

use super::spelling::{comment, comment_text, int_type, integer, joined, string};
use crate::ir::Enum;

/// Its type, a constant for each row, and a function that gives a row's name.
pub fn constants(of: &Enum, prefix: &str) -> String {
    let name = joined(prefix, &of.declared.name);
    let mut text = format!("{}typedef {} {name};\n", comment(&of.declared.doc, ""), int_type(of.repr));
    let mut cases = String::new();
    for row in &of.rows {
        let constant = joined(&name, &row.declared.rust).to_uppercase();
        let (value, doc) = (integer(row.value.into(), of.repr), comment_text(&row.declared.doc));
        text += &format!("#define {constant} {value} /* {doc} */\n");
        if row.alias_of.is_none() {
            cases += &format!("    case {constant}: return {};\n", string(&row.declared.name));
        }
    }
    text + &format!(
        "/* The name of one of these, or null. */\nstatic inline const char *{name}_name({name} value) {{\n    switch \
         (value) {{\n{cases}    default: return NULL;\n    }}\n}}\n"
    )
}
