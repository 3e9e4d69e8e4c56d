//! Mistakes in rows that list operands.

use super::refused;

const OPERANDS: &str = "
enum.Held = { columns.holds.type = 'rust', rows = [{ value = 0, name = 'Byte', holds = 'u8' }] }
operand.Operand.columns.kind = { type = 'Held', required = true }
operand.Loose.columns.most.type = 'u8'
";

#[track_caller]
fn refused_row(row: &str, phrases: &[&str]) {
    let columns = "columns.operands.type = '[Operand]', columns.text = { type = 'template', of = 'operands' }";
    refused(&format!("enum.Op = {{ {columns}, rows = [{{ value = 0, name = 'A', {row} }}] }}{OPERANDS}"), phrases);
}

#[test]
fn operands() {
    refused_row("operands = [«'a: Bite'»]", &["unknown `Held` row `Bite`", "did you mean `Byte`?"]);
    refused_row("operands = [«'a'»]", &["`kind` is missing"]);
    refused_row("operands = [«'a b: Byte'»]", &["`a b` cannot be a name"]);
    refused_row("operands = ['a: Byte', «'a: Byte'»]", &["`a` is declared twice"]);
    refused_row("operands = [{ name = 'a', kind = 'Byte', «most» = 1 }]", &["unknown key `most`"]);
}

#[test]
fn templates() {
    refused_row("operands = ['left: Byte'], text = «'{lefty}'»", &["unknown operand `lefty`", "did you mean `left`?"]);
    refused_row("operands = ['left: Byte'], text = «'{left:Hex}'»", &["no `styles`"]);
    refused_row("text = «'{left'»", &["not closed"]);
}

#[test]
fn models() {
    let model = "enum.Op = { columns.operands.type = '[Loose]', rows = [], model = { name = 'M', of = «'operands'» } }";
    refused(&format!("{model}{OPERANDS}"), &["needs the Rust type of each operand"]);
    let code = "enum.K = { columns.holds.type = 'rust', rows = [{ value = 0, name = 'A', holds = «'[u8; { 1 }]'» }] }";
    refused(code, &["expected a Rust type"]);
    let rule = "enum.K = { columns.breach.type = 'rule', rows = [{ value = 0, name = 'A', breach = «'none'» }] }";
    refused(rule, &["unknown rule `none`"]);
}
