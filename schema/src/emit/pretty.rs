//! Lays tokens out as source text, the same on every machine.

use proc_macro2::TokenStream;

/// `code`, which is a list of items, formatted with a blank line between items.
pub fn pretty(code: TokenStream) -> String {
    let file: syn::File = syn::parse2(code).expect("emitters write valid Rust");
    let dense = prettyplease::unparse(&file);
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
