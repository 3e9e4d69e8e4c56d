//! Mistakes in whole files, solved sizes, lists that end themselves, byte order and constants.

use dxschema_codegen::{Options, Schema};

use crate::{refused, refused_condition, refused_fields};

fn rust(schema: &str) -> String {
    Schema::from_text("test.toml", schema).unwrap().rust(&Options::default())
}

#[test]
fn whole_files() {
    refused("file.F = { «tags» = ['FILE'], fields = [] }", &["unknown key `tags`"]);
    refused("file.F.fields = []\nrecord.R.fields = [{ name = 'f', type = «'[F]'» }]", &["a list cannot hold `F`"]);
    refused("file.F.fields = [{ name = «'layout'», type = 'u8' }]", &["generated code uses"]);
    refused("file.F.fields = [{ name = 'a', type = 'cstr', offset = 'u8', from = «'p'» }]", &["unknown `F` pool `p`"]);
    refused(
        "file.«F».fields = [{ name = 'a', type = 'cstr', offset = 'u8' }, { name = 'b', type = 'bytes' }]",
        &["takes all that is left"],
    );
    refused(
        "file.F.fields = [{ name = «'r'», type = 'R' }]\nrecord.R = { params.version = 'u8', fields = [] }",
        &["needs the parameter `version`"],
    );
}

#[test]
fn a_record_that_is_held_does_not_become_a_file() {
    let inner = "record.Inner.fields = [{ name = 'a', type = 'cstr', offset = 'u8' }]\n";
    assert!(rust(inner).contains("impl support::Record for Inner"));
    let both = rust(&format!("{inner}record.Outer.fields = [{{ name = 'inner', type = 'Inner' }}]"));
    assert!(both.contains("impl support::Record for Outer") && !both.contains("impl support::Record for Inner"));
}

#[test]
fn what_the_writer_cannot_work_out() {
    let unsolved = |rest: &str| {
        refused_fields(&format!("{{ name = 'n', type = 'u8', «computed» = true }}{rest}"), &["cannot work `n` out"]);
    };
    unsolved("");
    for count in ["n / 2", "n * n", "8 - n", "max(n, 1)"] {
        unsolved(&format!(", {{ name = 'a', type = '[u8]', count = '{count}' }}"));
    }
    unsolved(", { name = 'a', type = '[u8]', count = 'n - 1' }, { name = 'b', type = 'u8', if = 'n > 2' }");
    // An empty list would not show whether the bit was set.
    refused_fields(
        "{ type = 'u8', bits = [{ name = 'on', at = 0, «computed» = true }] }, { name = 'a', type = 'bytes', if = 'on' }",
        &["cannot work `on` out"],
    );
    refused(
        "record.E.fields = [{ type = 'u8', bits = [{ name = 'more', at = 0, «computed» = true }] }]
         record.R.fields = [{ name = 'a', type = '[E]', until = '!it.more' }, { name = 'b', type = 'E' }]",
        &["cannot work `more` out"],
    );
}

#[test]
fn a_field_that_another_layout_depends_on_is_not_solved() {
    let list = "record.R.fields = [{ name = 'n', type = 'u8' }, { name = 'a', type = '[u8]', count = 'n - 1' }]\n";
    let holder = "record.H.fields = [{ name = 'r', type = 'R' }, { name = 'b', type = 'u8', if = 'r.n > 2' }]";
    assert!(rust(list).contains("Measure::solved"));
    assert!(!rust(&format!("{list}{holder}")).contains("Measure::solved"));
    assert!(!rust(&list.replace("'u8' }", "'u8', computed = false }")).contains("Measure::solved"));
}

#[test]
fn lists_that_end_themselves() {
    let list =
        |keys: &str, phrase: &str| refused_fields(&format!("{{ name = 'a', type = '[u8]', {keys} }}"), &[phrase]);
    list("until = 'it == 0', «ends_with» = 0", "not both");
    list("count = 2, «until» = 'it == 0'", "a list with no count");
    list("until = '«true»'", "must look at `it`");
    list("until = '«it»'", "expected a condition");
    list("until = 'it == 0', offset = 'u8', «null» = 0", "never empty");
    list("ends_with = «256»", "does not fit");
    refused_fields("{ name = 'a', type = 'bytes', «ends_with» = 0 }", &["applies only to a list"]);
    refused(
        "record.E.fields = [{ name = 's', type = 'cstr', offset = 'u8' }]
         file.F.fields = [{ name = «'a'», type = '[E]', ends_with = [0] }]",
        &["look like the marker", "`until`"],
    );
}

#[test]
fn byte_order() {
    refused("endian = «'bug'»", &["did you mean `big`?"]);
    refused_fields("{ name = 'a', type = 'Grown', «endian» = 'big' }", &["a record states its own"]);
    refused("part.P = { tags = ['PART'], endian = 'big', «sections» = 'Kind', fields = [] }", &["little-endian"]);
}

#[test]
fn magic_values() {
    refused_fields("{ name = 'a', type = 'u8', magic = «256» }", &["does not fit"]);
    refused_fields("{ name = 'a', magic = «''» }", &["1 to 4096 bytes"]);
    refused_fields("{ name = 'a', magic = «7» }", &["a string or a list of bytes"]);
    refused_fields("{ name = 'a', type = «'[u8]'», magic = 7 }", &["a magic value is"]);
    refused_fields("{ name = 'a', magic = 'A' }, { name = 'b', type = 'bytes', size = '«a»' }", &["has no value"]);
}

#[test]
fn defaults_of_arrays() {
    refused_fields("{ name = 'a', type = '[u8; 3]', default = «[1, 2]» }", &["has 3 elements, and this has 2"]);
    refused_fields("{ name = 'a', type = '[u8; 3]', default = «'ab'» }", &["has 3 elements, and this has 2"]);
    refused_fields("{ name = 'a', type = '[[i8; 1]; 2]', default = [[1], [«128»]] }", &["-128 to 127"]);
    refused_fields("{ name = 'a', type = '[u8]', «default» = [1] }", &["only a number, a tag or an array"]);
}

#[test]
fn placing_what_offsets_point_to() {
    refused_fields("{ name = 'a', type = 'u8', «align» = 4 }", &["a field with an `offset`"]);
    refused_fields("{ name = 'a', type = 'cstr', offset = 'u8', align = «0» }", &["from 1 to 65536"]);
    refused_fields(
        "{ name = 'a', type = 'cstr', offset = 'u8', from = 'p', align = «4» }, { name = 'p', pool = 'cstr' }",
        &["in a pool"],
    );
    refused(
        "record.R.fields = [{ name = «'a'», type = '[E]', backwards = true }]\nrecord.E.fields = [{ name = 'b', type = 'u8' }]",
        &["points to nothing"],
    );
}

#[test]
fn extremes_and_shifts() {
    refused_condition("«min(n)» > 1", &["`min` takes two arguments"]);
    refused_condition("max(n, «kind») > 1", &["expected an integer"]);
    refused_condition("n << «64» > 1", &["from 0 to 63"]);
    let own = "formula.min = { params = ['a'], is = 'a' }\nrecord.R.fields = [{ name = 'a', type = 'bytes', size = 'min(1)' }]";
    assert!(rust(own).contains("self::min(1)"));
}

#[test]
fn columns_in_expressions() {
    refused_condition("«kind.size» > 1", &["unknown `Kind` column `size`"]);
}

#[test]
fn help_lists_only_what_could_stand_there() {
    refused_condition("«frobnicate(n)» > 1", &["expected `has`, `len`, `known`, `number`, `stride`, `min`, `max`"]);
    refused_fields("{ name = 'a', type = 'u8', as = «'Grow'» }", &["expected `Kind`, `Use`"]);
}

#[test]
fn a_float_anywhere_rules_out_eq_and_hash() {
    let chain = |last: &str| {
        rust(&format!(
            "record.A.fields = [{{ name = 'b', type = '[B]', count = 1 }}]\nrecord.B.fields = [{{ name = 'c', type = '{last}' }}]"
        ))
    };
    assert_eq!(["[u32; 2]", "[f32; 2]"].map(|last| chain(last).matches("Eq, Hash").count()), [2, 0]);
}
