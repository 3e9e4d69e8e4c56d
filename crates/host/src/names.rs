//! Makes identifiers from names in a file, which may be any text.

use std::collections::{HashMap, HashSet};

use dxschema_shader::reflect::Binding;
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

/// A type's name is repeated at each use, so it must not be as long as the input allows.
const MAX_LENGTH: usize = 100;

const RUST_KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self \
    static struct super trait true try type typeof unsafe unsized use virtual where while yield";

const CPP_KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t \
    char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue decltype default delete do double dynamic_cast else enum explicit export extern false float for friend \
    goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected \
    public register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void \
    volatile wchar_t while xor xor_eq";

/// What a header names itself, and the macros of compilers, the C library and `windows.h` that a shader might use.
const CPP_TAKEN: &str = "std dxschema size_t ptrdiff_t max_align_t nullptr_t offsetof assert errno \
    stdin stdout stderr linux unix i386 WIN32 WIN64 \
    NULL EOF NAN INFINITY DOMAIN NDEBUG near far NEAR FAR small hyper interface pascal cdecl IN OUT OPTIONAL CONST \
    VOID TRUE FALSE ERROR DELETE IGNORE INFINITE OPAQUE TRANSPARENT RELATIVE ABSOLUTE DIFFERENCE DXSCHEMA_PADDED_ARRAY";

/// The limits in `<cstdint>` are one of these, perhaps a width, and then one of [`CPP_LIMIT_ENDS`].
const CPP_LIMIT_STARTS: [&str; 7] = ["INT", "UINT", "SIZE_", "PTRDIFF_", "SIG_ATOMIC_", "WCHAR_", "WINT_"];
const CPP_LIMIT_ENDS: [&str; 4] = ["_MIN", "_MAX", "_WIDTH", "_C"];

/// A kind of identifier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    RustType,
    RustField,
    RustModule,
    RustConstant,
    /// C++ keeps the spelling of HLSL where it can.
    Cpp,
}

impl Style {
    /// An ASCII identifier, unless `name` has no letter or digit. It never has two underscores in a row.
    pub fn identifier(self, name: &str) -> Option<String> {
        let name: String = name.chars().take(MAX_LENGTH).collect();
        let words = name.split(|next: char| !next.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let plain = words.collect::<Vec<_>>().join("_");
        let (stem, before_digit) = match self {
            Self::RustType => (plain.to_upper_camel_case(), "Struct"),
            Self::RustField => (plain.to_snake_case(), "field_"),
            Self::RustModule => (plain.to_snake_case(), "_"),
            Self::RustConstant => (plain.to_shouty_snake_case(), "_"),
            Self::Cpp => (plain, "n"),
        };
        let stem = if stem.chars().next()?.is_ascii_digit() { before_digit.to_owned() + &stem } else { stem };
        Some(if self.is_reserved(&stem) { stem + "_" } else { stem })
    }

    fn is_reserved(self, word: &str) -> bool {
        let is_among = |words: &str| words.split(' ').any(|known| known == word);
        let is_limit = || {
            CPP_LIMIT_STARTS.iter().any(|start| word.starts_with(start))
                && CPP_LIMIT_ENDS.iter().any(|end| word.ends_with(end))
        };
        if self == Self::Cpp {
            is_among(CPP_KEYWORDS) || is_among(CPP_TAKEN) || is_limit()
        } else {
            is_among(RUST_KEYWORDS)
        }
    }
}

/// The identifiers in use in one scope.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    last_suffix: HashMap<String, usize>,
}

impl Names {
    /// A scope in which these are in use already.
    pub fn without<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: taken.into_iter().map(str::to_owned).collect(), ..Self::default() }
    }

    pub fn has(&self, name: &str, style: Style) -> bool {
        style.identifier(name).is_some_and(|identifier| self.taken.contains(&identifier))
    }

    /// An identifier for `name` that is not in use. It gets a number if it must.
    pub fn add(&mut self, name: &str, style: Style) -> String {
        let stem = style.identifier(name).or_else(|| style.identifier("unnamed")).unwrap_or_default();
        let separator = if style == Style::RustType { "" } else { "_" };
        let (mut candidate, suffix) = (stem.clone(), self.last_suffix.entry(stem.clone()).or_insert(1));
        while !self.taken.insert(candidate.clone()) {
            *suffix += 1;
            candidate = format!("{}{separator}{suffix}", stem.trim_end_matches('_'));
        }
        candidate
    }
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
pub fn bindings(bindings: &[Binding], style: Style) -> Vec<String> {
    let place = |at: usize| {
        let register = register(&bindings[at]);
        style.identifier(register.as_deref().unwrap_or("unassigned")).unwrap_or_default()
    };
    let name = |(at, binding): (usize, &Binding)| style.identifier(&binding.name).unwrap_or_else(|| place(at));
    let mut names: Vec<String> = bindings.iter().enumerate().map(name).collect();
    separate(&mut names, |name, at| format!("{}_{}", name.trim_end_matches('_'), place(at)));
    // No other name ends like this. C++ reserves those with two underscores in a row.
    let (before, after) = if style == Style::Cpp { ("_", "_") } else { ("__", "") };
    separate(&mut names, |name, at| format!("{name}{before}{at}{after}"));
    names
}

/// Replaces each name that is not unique.
fn separate(names: &mut [String], replace: impl Fn(&str, usize) -> String) {
    let mut uses = HashMap::<String, usize>::new();
    for name in names.iter() {
        *uses.entry(name.clone()).or_default() += 1;
    }
    for (at, name) in names.iter_mut().enumerate().filter(|(_, name)| uses[name.as_str()] > 1) {
        *name = replace(name, at);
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
        bindings(&textures.iter().map(texture).collect::<Vec<_>>(), Style::RustConstant)
    }

    #[test]
    fn any_name_becomes_an_identifier() {
        let names =
            [("$Globals", 0, 0), ("maps[1]", 1, 0), ("2d", 2, 0), ("\"; x!(); //", 3, 0), ("影", 4, 0), ("", 5, 2)];
        assert_eq!(constants(&names), ["GLOBALS", "MAPS_1", "_2D", "X", "T4", "T5_SPACE2"]);
        let modules = ["lit.vs", "BlurCS", "box", "self", "gen", "3d", "--"]
            .map(|stem| Style::RustModule.identifier(stem).unwrap_or_default());
        assert_eq!(modules, ["lit_vs", "blur_cs", "box_", "self_", "gen_", "_3d", ""]);
        let in_cpp = ["viewProj", "_Reserved", "a__b", "class", "INT8_MAX", "2d", "near"];
        let expected = ["viewProj", "Reserved", "a_b", "class_", "INT8_MAX_", "n2d", "near_"];
        assert_eq!(in_cpp.map(|name| Style::Cpp.identifier(name).unwrap()), expected);
    }

    #[test]
    fn colliding_names_all_get_suffixes() {
        assert_eq!(constants(&[("aB", 0, 0), ("a_b", 1, 0), ("c", 2, 0)]), ["A_B_T0", "A_B_T1", "C"]);
        assert_eq!(constants(&[("a", 0, 0), ("A", 1, 0), ("a_t0", 2, 0)]), ["A_T0__0", "A_T1", "A_T0__2"]);
        let open = Binding::UNASSIGNED;
        assert_eq!(constants(&[("a", open, open), ("A", open, open)]), ["A_UNASSIGNED__0", "A_UNASSIGNED__1"]);
    }
}
