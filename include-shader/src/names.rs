//! Turns names from a file into identifiers and into text for messages.

use std::collections::HashMap;

pub use dxschema_diagnostic::printable;
use dxschema_shader::reflect::Binding;
use heck::{ToShoutySnakeCase, ToSnakeCase};

/// An ASCII identifier in the case that `convert` gives, unless `name` has no letter or digit.
fn identifier(name: &str, convert: fn(&str) -> String) -> Option<String> {
    let words = convert(&name.replace(|character: char| !character.is_ascii_alphanumeric(), "_"));
    let starts_with_digit = words.chars().next()?.is_ascii_digit();
    Some(if starts_with_digit { format!("_{words}") } else { words })
}

/// The module for a file with this stem.
pub fn module(stem: &str) -> Option<String> {
    let name = identifier(stem, str::to_snake_case)?;
    // `gen` is reserved only from the 2024 edition on, so `syn` takes it for an identifier.
    let is_keyword = name == "gen" || syn::parse_str::<syn::Ident>(&name).is_err();
    Some(if is_keyword { name + "_" } else { name })
}

/// `t8` or `b1, space1`, unless a library leaves it open.
pub fn register(binding: &Binding) -> Option<String> {
    let letter = binding.class.register_name().filter(|_| binding.register != Binding::UNASSIGNED)?;
    Some(match binding.space {
        0 | Binding::UNASSIGNED => format!("{letter}{}", binding.register),
        space => format!("{letter}{}, space{space}", binding.register),
    })
}

/// A distinct constant for each binding. Where names collide none keeps the plain one, so that a use of it cannot
/// silently come to mean another resource.
pub fn bindings(bindings: &[Binding]) -> Vec<String> {
    let constant = |text: &str| identifier(text, str::to_shouty_snake_case);
    let place =
        |at: usize| register(&bindings[at]).as_deref().and_then(constant).unwrap_or_else(|| "UNASSIGNED".into());
    let mut names: Vec<String> =
        bindings.iter().enumerate().map(|(at, binding)| constant(&binding.name).unwrap_or_else(|| place(at))).collect();
    separate(&mut names, |at| format!("_{}", place(at)));
    // No converted name has two underscores in a row.
    separate(&mut names, |at| format!("__{at}"));
    names
}

/// Adds a suffix to each name that is not unique.
fn separate(names: &mut [String], suffix: impl Fn(usize) -> String) {
    let mut uses = HashMap::<String, usize>::new();
    for name in names.iter() {
        *uses.entry(name.clone()).or_default() += 1;
    }
    for (at, name) in names.iter_mut().enumerate().filter(|(_, name)| uses[name.as_str()] > 1) {
        *name += &suffix(at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn constants(textures: &[(&str, u32, u32)]) -> Vec<String> {
        let texture = |&(name, register, space): &(&str, u32, u32)| {
            let mut binding = Binding::default();
            (binding.name, binding.register, binding.space) = (name.to_owned(), register, space);
            binding
        };
        bindings(&textures.iter().map(texture).collect::<Vec<_>>())
    }

    #[test]
    fn any_name_becomes_an_identifier() {
        let names =
            [("$Globals", 0, 0), ("maps[1]", 1, 0), ("2d", 2, 0), ("\"; x!(); //", 3, 0), ("影", 4, 0), ("", 5, 2)];
        assert_eq!(constants(&names), ["GLOBALS", "MAPS_1", "_2D", "X", "T4", "T5_SPACE2"]);
        let modules =
            ["lit.vs", "BlurCS", "box", "self", "gen", "3d", "--"].map(|stem| module(stem).unwrap_or_default());
        assert_eq!(modules, ["lit_vs", "blur_cs", "box_", "self_", "gen_", "_3d", ""]);
        assert_eq!(printable("a\u{1b}[2J\n\u{202e}'é"), r"a\u{1b}[2J\n\u{202e}'é");
    }

    #[test]
    fn colliding_names_all_get_suffixes() {
        assert_eq!(constants(&[("aB", 0, 0), ("a_b", 1, 0), ("c", 2, 0)]), ["A_B_T0", "A_B_T1", "C"]);
        assert_eq!(constants(&[("a", 0, 0), ("A", 1, 0), ("a_t0", 2, 0)]), ["A_T0__0", "A_T1", "A_T0__2"]);
        let open = Binding::UNASSIGNED;
        assert_eq!(constants(&[("a", open, open), ("A", open, open)]), ["A_UNASSIGNED__0", "A_UNASSIGNED__1"]);
    }
}
