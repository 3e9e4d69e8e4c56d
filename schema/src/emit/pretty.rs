//! Lays tokens out as source text, the same on every machine.

use proc_macro2::TokenStream;

/// `code`, which is a list of items, formatted with a blank line between items.
pub fn pretty(code: TokenStream) -> String {
    spaced(&dense(code))
}

/// `code`, which is a list of items, formatted but for blank lines. Its tree takes thirty times the memory of its text,
/// so a large module comes here an item at a time.
pub fn dense(code: TokenStream) -> String {
    prettyplease::unparse(&syn::parse2(code).expect("emitters write valid Rust"))
}

/// The same, indented as within a module.
pub fn dense_in_module(code: TokenStream) -> String {
    let text = dense(quote::quote!(mod m { #code }));
    text.strip_prefix("mod m {\n").and_then(|text| text.strip_suffix("}\n")).unwrap_or_default().to_owned()
}

/// Puts the blank lines into `dense` text.
pub fn spaced(dense: &str) -> String {
    let mut text = String::with_capacity(dense.len() + dense.len() / 16);
    let mut previous = "";
    let mut in_turbofish = false;
    for line in dense.lines() {
        let content = line.trim_start();
        if in_turbofish {
            // The formatter breaks `::<T>` before anything else, which no person would.
            in_turbofish = !content.starts_with('>');
            text.truncate(text.trim_end_matches(if in_turbofish { &['\n'][..] } else { &['\n', ','] }).len());
            text.extend([if text.ends_with(',') { " " } else { "" }, content, "\n"]);
        } else {
            text.extend(starts_new_item(previous, content).then_some('\n'));
            text.extend([line, "\n"]);
        }
        in_turbofish |= line.ends_with("::<") && !content.starts_with("//");
        previous = content;
    }
    text
}

fn starts_new_item(previous: &str, line: &str) -> bool {
    let starts = |line: &str, words: &[&str]| words.iter().any(|word| line.starts_with(word));
    if previous.starts_with("//!") {
        return !line.starts_with("//!");
    }
    let ends_item = previous.ends_with(['}', ';']) && !previous.starts_with("///");
    let same_run = |word: &&str| previous.starts_with(word) && line.starts_with(word);
    ends_item
        && starts(line, &["///", "#[", "impl", "fn ", "pub ", "use ", "mod ", "support::"])
        && !["use ", "pub mod "].iter().any(same_run)
        && !(previous.starts_with("pub const") && line.starts_with("///"))
        && (!line.starts_with("support::") || line.contains('!'))
}
