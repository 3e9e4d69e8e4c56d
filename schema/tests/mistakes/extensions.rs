//! Mistakes in tables that follow another enum.

use super::refused;

#[test]
fn every_row_is_accounted_for_once() {
    let table = |name: &str, rest: &str| format!("extend.{name} = {{ of = 'Kind', columns.x.type = 'u8', {rest} }}");
    refused(&table("«More»", "rows = [{ name = 'Plain' }]"), &["says nothing about `Wide` of `Kind`", "`without`"]);
    refused(&table("More", "rows = [{ name = «'Plane'» }]"), &["did you mean `Plain`?"]);
    refused(&table("More", "rows = [{ name = 'Plain' }], without = ['Wide', «'Plain'»]"), &["given twice"]);
    refused(&table("More", "rows = [{ name = 'Plain', «value» = 0 }], without = 'others'"), &["unknown key `value`"]);
    refused("enum.«Own» = { numbered_as = 'Kind', rows = [{ name = 'A', is = 'Wide' }] }", &["nothing about `Plain`"]);
    refused(
        "flags.Own = { numbered_as = 'Kind', rows = [{ name = 'Plain' }, { name = «'Wide'» }] }",
        &["300 does not fit"],
    );
}

#[test]
fn a_column_cannot_hide_behind_one_of_the_enum() {
    refused(
        "enum.E = { columns.x.type = 'u8', rows = [] }\nextend.More = { of = 'E', columns.«x».type = 'u8', rows = [] }",
        &["`x` is declared twice"],
    );
}

#[test]
fn characters_are_never_read_backwards() {
    let file = |rows: &str, fields: &str| {
        format!(
            "endian = 'big'\nenum.E.rows = [{{ value = 'IHDR', name = 'A' }}{rows}]\n\
             union.U = {{ by = 'E', variants = [] }}\nfile.F.fields = [{fields}]"
        )
    };
    refused(&file(", { value = 1, name = 'B' }", "{ name = «'k'», type = 'u32', as = 'E' }"), &["mixes characters"]);
    refused(&file("", "{ type = 'u64', bits = [{ name = 'k', at = '0..32', as = «'E'» }] }"), &["backwards"]);
    refused(&file("", "{ name = 'k', type = 'u32' }, { name = 'u', type = 'U', select = '«k»' }"), &["backwards"]);
}
