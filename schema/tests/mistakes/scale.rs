//! Large schemas give code in proportion, or are refused by the name of a limit.

use dxschema_codegen::{Options, Schema};

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn a_long_list_of_choices_does_not_repeat_its_value() {
    let (value, choices) = (["a"; 50].join(" + "), repeated(4000, |at| format!("{at},")));
    let schema = format!(
        "record.R.fields = [{{ name = 'a', type = 'u32' }}]
         rule.among = {{ on = 'R', require = '{value} in [{choices}]', message = '' }}"
    );
    let rust = Schema::from_text("test.toml", &schema).unwrap().rust(&Options::default());
    assert!(rust.contains("(sought) == 3999") && rust.matches("model.a").count() < 60);
}

#[test]
fn tables_past_a_limit_are_refused() {
    let says = |schema: String, phrase: &str| {
        let error = Schema::from_text("test.toml", &schema).unwrap_err();
        assert!(matches!(error.messages(), [only] if only.contains(phrase)), "{phrase}");
    };
    let table = |rows: usize, columns: usize| {
        let columns = repeated(columns, |at| format!("columns.c{at}.type = 'u8'\n"));
        format!("[enum.E]\n{columns}rows = [{}]", "{},\n".repeat(rows))
    };
    says(table(1, 257), "257 columns, past the limit of 256");
    says(table(65537, 0), "65537 rows, past the limit of 65536");
    says(table(4096, 129), "cells, past the limit of 524288");
    says(format!("formula.f.is = '1 in [{}]'", "1,".repeat(1 << 19)), "limit of 524288 operators");
    let (condition, fields) = ("1,".repeat(1000), "{},".repeat(1000));
    says(format!("record.R.fields = [{{ if = '1 in [{condition}]', fields = [{fields}] }}]"), "operators");
    says(format!("record.R.fields = [{}]", "0,".repeat((1 << 18) + 1)), "limit of 262144 fields");
    says(repeated(17, |at| format!("flags.F.numberings.n{at} = 'u8'\n")), "17 numberings");
    says(format!("formula.f.params = [{}]", "'a',".repeat(65)), "65 parameters");
    says(format!("[rule]\n{}", repeated(65537, |at| format!("r{at} = {{}}\n"))), "limit of 65536 items");
}
