//! Each kind of mistake in a schema is refused with a message that says what and where.

mod extensions;
mod files;
mod json_schema;
mod operands;
mod other_formats;
mod scale;
mod storage;

use dxschema_codegen::Schema;

const ITEMS: &str = r#"
[enum.Kind]
rows = [{ value = 0, name = "Plain" }, { value = 300, name = "Wide" }]
[flags.Use]
rows = [{ bit = 0, name = "Read" }]
[record.Grown]
grows = "by-size"
fields = [{ name = "x", type = "u8" }]
[union.Either]
by = "Kind"
variants = [{ name = "plain", when = ["Plain"], type = "u8" }]
"#;

/// `schema`, in which `«»` marks the place, is refused with one message that holds each of `phrases`.
#[track_caller]
fn refused(schema: &str, phrases: &[&str]) {
    let before = schema.split('«').next().unwrap();
    let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let error = Schema::from_text("test.toml", &(schema.replace(['«', '»'], "") + ITEMS)).unwrap_err();
    let [message] = error.messages() else { panic!("not one message:{error:?}") };
    for phrase in phrases.iter().copied().chain([format!("test.toml:{line}:{column}").as_str()]) {
        assert!(message.contains(phrase), "no `{phrase}` in\n{message}");
    }
}

#[track_caller]
fn refused_fields(fields: &str, phrases: &[&str]) {
    refused(&format!("part.P = {{ tags = ['PART'], fields = [{fields}] }}"), phrases);
}

#[track_caller]
fn refused_condition(condition: &str, phrases: &[&str]) {
    let fields =
        "{ name = 'n', type = 'u8' }, { name = 'kind', type = 'u16', as = 'Kind' }, { name = 'all', type = '[u8; 2]' }";
    refused(
        &format!("rule.x = {{ on = 'R', require = \"{condition}\", message = '' }}\nrecord.R.fields = [{fields}]"),
        phrases,
    );
}

#[test]
fn toml_syntax() {
    refused("doc = «»\n", &["invalid TOML"]);
    refused("doc = 'a'\n«doc» = 'b'", &["invalid TOML", "duplicate key"]);
    refused("version = 1\ndoc = 'a'«»\u{a0}\n", &["invalid TOML", "no-break space"]);
}

#[test]
fn versions() {
    refused("version = «2»\nfuture = 1", &["version 2", "update dxschema"]);
    refused("version = «'1'»", &["expected an integer, found a string"]);
}

#[test]
fn unknown_and_missing_keys() {
    refused("«enums» = {}", &["unknown key `enums`", "did you mean `enum`?"]);
    refused("enum.«E» = {}", &["`rows` is missing"]);
    refused("enum.E.rows = [«{ name = 'A' }»]", &["`value` is missing"]);
    refused_fields("{ name = 'a', type = 'u8', «defualt» = 1 }", &["did you mean `default`?"]);
    refused_fields("{ name = 'a', type = 'u8', «count» = 1 }", &["`count` applies only to a list"]);
    refused_fields("{ name = 'a', type = 'bytes', size = 1, «size_prefix» = 'u8' }", &["not both"]);
}

#[test]
fn unknown_types_and_references() {
    refused_fields("{ name = 'a', type = «'u33'» }", &["unknown type `u33`", "`u32`"]);
    refused_fields("{ name = 'a', type = 'u16', as = «'kinds'» }", &["did you mean `Kind`?"]);
    refused_fields("{ name = 'a', type = «'Kind'» }", &["no width of its own", "as = \"Kind\""]);
    refused_fields("{ name = 'a', type = 'u16', as = 'Kind', default = «'Wyde'» }", &["did you mean `Wide`?"]);
    refused_fields(
        "{ name = 'size', type = 'u8' }, { name = 'a', type = '[u8]', count = '«sise»' }",
        &["did you mean `size`?"],
    );
    refused_fields("{ name = 'a', type = 'cstr', offset = 'u8', from = «'names'» }", &["unknown `P` pool `names`"]);
    refused_fields("{ name = 'a', type = 'u8', index = «'rows'» }", &["unknown `P` list `rows`"]);
    refused("enum.E.rows = [{ name = 'A', alias = «'B'» }]", &["unknown numbered row `B`"]);
    refused("rule.r = { on = «'Groan'», require = 'true', message = '' }", &["did you mean `Grown`?"]);
    refused("import = [«'builtin:programm'»]", &["did you mean `program`?"]);
}

#[test]
fn duplicates() {
    let rows = |rows: &str| format!("enum.E.rows = [{rows}]");
    refused(
        &rows("{ value = 30, name = 'CullPrimitive' }, { value = «30», name = 'Invalid' }"),
        &["same value", "alias = \"CullPrimitive\""],
    );
    refused(&rows("{ value = 0, name = 'A' }, { value = 1, name = «'A'» }"), &["`A` is declared twice"]);
    refused(
        &rows("{ value = 0, name = 'A', hlsl = 'x' }, { value = 1, name = 'B', hlsl = «'X'» }"),
        &["two rows have the `hlsl` name"],
    );
    refused("flags.F.rows = [{ bit = 1, name = 'A' }, { bit = «1», name = 'B' }]", &["same bit"]);
    refused("enum.R.rows = []\nrecord.«R».fields = []", &["`R` is declared twice"]);
    refused(
        "part.A = { tags = ['SAME'], fields = [] }\npart.B = { tags = [«'SAME'»], fields = [] }",
        &["tag `SAME` is used twice"],
    );
    refused_fields("{ name = 'a', type = 'u8' }, { name = «'a'», type = 'u8' }", &["`a` is declared twice"]);
    refused(
        "union.U = { by = 'Kind', variants = [{ name = 'a', type = 'u8', when = ['Wide', «'Wide'»] }] }",
        &["selects a variant already"],
    );
}

#[test]
fn names_that_collide_in_rust() {
    refused(
        "enum.E.rows = [{ value = 0, name = 'ViewID' }, { value = 1, name = «'ViewId'» }]",
        &["both need the Rust name `VIEW_ID`"],
    );
    refused_fields(
        "{ name = 'rowCount', type = 'u8' }, { name = «'row_count'», type = 'u8' }",
        &["both need the Rust name"],
    );
    refused_fields("{ name = «'tail'», type = 'u8' }", &["generated code uses"]);
    refused("enum.RView.rows = []\nrecord.«R».fields = []", &["`RView`"]);
    refused("enum.E = { rows = [], columns.«values».type = 'u8' }", &["generated code uses"]);
    refused_fields("{ name = «'a-b'», type = 'u8' }", &["cannot be a name"]);
}

#[test]
fn values_too_wide() {
    refused("enum.E = { repr = 'u8', rows = [{ name = 'A', value = «256» }] }", &["256 does not fit"]);
    refused("flags.F = { repr = 'u8', rows = [{ name = 'A', bit = «8» }] }", &["the range is 0 to 7"]);
    refused_fields("{ name = 'a', type = 'u8', as = «'Kind'» }", &["`Kind.Wide` is 300", "8 bits"]);
    refused_fields("{ name = 'a', type = 'u64', as = «'Kind'» }", &["would lose", "wider `repr`"]);
    refused_fields("{ name = 'a', type = 'i8', default = «128» }", &["-128 to 127"]);
    refused_fields("{ name = 'a', type = 'cstr', offset = 'u8', null = «256» }", &["does not fit"]);
}

#[test]
fn bit_ranges() {
    refused_fields("{ type = 'u8', bits = { a = '0..4', b = «'3..6'» } }", &["bits of `b` overlap those of `a`"]);
    refused_fields("{ type = 'u8', bits = { a = «'4..9'» } }", &["within 0..8"]);
    refused_fields("{ type = «'f32'», bits = { a = 0 } }", &["unsigned integer"]);
}

#[test]
fn sizes_that_disagree() {
    refused("record.R = { size = «4», fields = [{ name = 'a', type = 'u16' }] }", &["size of 4", "take 2 bytes"]);
    refused("record.R = { size = «4», fields = [{ name = 'a', type = 'cstr' }] }", &["no fixed size"]);
    let grown = "fields = [{ name = 'a', type = 'u8' }, { name = 'b', type = 'u16', since = 1 }]";
    refused(&format!("record.R = {{ grows = 'by-size', sizes = «[1, 4]», {grown} }}"), &["the sizes [1, 3]"]);
    refused_fields("{ name = «'b'», type = 'u16', since = 1 }", &["`since` needs"]);
    refused(
        "union.U = { by = 'Kind', size = 2, variants = [{ name = «'a'», type = 'u32', when = ['Wide'] }] }",
        &["needs 4 bytes"],
    );
    refused(
        "union.U = { by = 'Kind', size = 2, variants = [{ name = «'a'», type = 'u8', when = ['Wide'] }] }",
        &["would be lost"],
    );
}

#[test]
fn fields_whose_end_cannot_be_found() {
    refused_fields("{ name = «'a'», type = 'bytes', offset = 'u8' }", &["nothing says where it ends"]);
    refused_fields("{ name = «'a'», type = '[Grown]' }", &["give the list a stride"]);
    refused_fields(
        "{ name = «'a'», type = '[u8]', count = 'n' }, { name = 'n', type = 'u8' }",
        &["not known before it"],
    );
    refused_fields(
        "{ name = «'a'», type = 'Either', select = 'n', size_prefix = 'u8' }, { name = 'n', type = 'u8' }",
        &["only a field of fixed size"],
    );
}

#[test]
fn records_that_contain_themselves() {
    refused("record.R.fields = [{ name = «'again'», type = 'R' }]", &["`R` contains itself"]);
    refused(
        "record.A.fields = [{ name = 'b', type = 'B' }]\nrecord.B.fields = [{ name = «'a'», type = 'A' }]",
        &["`A` contains itself"],
    );
    refused("record.R.fields = [{ name = «'again'», type = 'R', offset = 'u8' }]", &["with `null`"]);
}

#[test]
fn parameters() {
    let inner = "\nrecord.R = { params.version = 'u8', fields = [] }";
    let part = |fields: &str| format!("part.P = {{ tags = ['PART'], fields = [{fields}] }}{inner}");
    refused(&part("{ name = «'r'», type = 'R' }"), &["needs the parameter `version`"]);
    refused(
        &part("{ name = 'version', type = 'u32' }, { name = «'r'», type = 'R' }"),
        &["is a `u8`, and cannot take a `u32`"],
    );
}

#[test]
fn ill_typed_expressions() {
    refused_condition("«n + 1»", &["expected a condition", "x != 0"]);
    refused_condition("«kind» + 1 > 2", &["expected an integer, found a `Kind`", "number(..)"]);
    refused_condition("kind == «Wid»", &["did you mean `Wide`?"]);
    refused_condition("«n == true»", &["cannot compare"]);
    refused_condition("n / «n» > 1", &["divisor"]);
    refused_condition("all[«2»] > 1", &["only 2 elements"]);
    refused_condition("len(«n») > 1", &["expected a list"]);
    refused_condition("«length(all)» > 1", &["unknown function"]);
    refused_condition("n > «»", &["expected a name or a number", "found the end"]);
    refused_condition("n «;» drop()", &["expected an operator"]);
    refused("formula.f = { params = ['x'], is = '«f(x)»' }", &["only those above it"]);
    refused("flags.F = { numberings.a = 'u8', rows = [{ name = 'A', a = 0, when = '«B»' }] }", &["unknown flag `B`"]);
}

#[test]
fn matrices() {
    let matrix = |axes: &str, rows: &str| {
        format!("matrix.M = {{ axes = {axes}, cell = 'Kind', default = 'Plain', rows = {{ {rows} }} }}")
    };
    refused(&matrix("['Kind', «'Kynd'»]", ""), &["unknown matrix axis `Kynd`", "did you mean `Kind`?"]);
    refused(&matrix("['Kind', «'Use'»]", ""), &["flag set"]);
    refused(&matrix("«['Kind']»", ""), &["two axes"]);
    refused(&matrix("['Kind', 'Kind']", "Plain.«Wde» = 'Wide'"), &["did you mean `Wide`?"]);
    refused(&matrix("['Kind', 'Kind']", "Plain.Wide = { is = 'Wide', since = «6.1» }"), &["in quotes"]);
}

#[test]
fn mistakes_are_reported_together_in_file_order() {
    let schema = r#"[record.Header]
size = 4
fields = [{ name = "kind", type = "u8", as = "Kynd" }]

[enum.Kind]
rows = [{ value = 1, name = "A" }, { value = 1, name = "B" }]
"#;
    let expected = r#"error: unknown enum or flag set `Kynd`
 --> engine.toml:3:46
  |
3 | fields = [{ name = "kind", type = "u8", as = "Kynd" }]
  |                                              ^^^^^^
  |
  = help: did you mean `Kind`?

error: `B` has the same value as `A`
 --> engine.toml:6:46
  |
6 | rows = [{ value = 1, name = "A" }, { value = 1, name = "B" }]
  |                   - first used here          ^
  |
  = help: if it is meant as a second name, write `alias = "A"` instead"#;
    assert_eq!(Schema::from_text("engine.toml", schema).unwrap_err().to_string(), expected);
}

#[test]
fn limits_are_refused_by_name() {
    let says = |schema: String, phrase: &str| {
        let error = Schema::from_text("test.toml", &schema).unwrap_err().to_string();
        assert!(error.contains(phrase), "{phrase}");
    };
    let chain = |fields: &dyn Fn(usize) -> String, count: usize| {
        (0..count).map(|at| format!("record.R{at}.fields = [{}]\n", fields(at + 1))).collect::<String>()
            + &format!("record.R{count}.fields = []")
    };
    says(format!("formula.f.is = '{}1{}'", "(".repeat(5000), ")".repeat(5000)), "limit of 64");
    says(format!("formula.f.is = '1{}'", " + 1".repeat(5000)), "limit of 64");
    says(chain(&|next| format!("{{ name = 'a', type = 'R{next}' }}"), 2000), "limit of 32");
    says(
        chain(&|next| format!("{{ name = 'a', type = 'R{next}' }}, {{ name = 'b', type = 'R{next}' }}"), 30),
        "limit of 65536",
    );
}
