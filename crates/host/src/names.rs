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
    VOID TRUE FALSE ERROR DELETE IGNORE INFINITE OPAQUE TRANSPARENT RELATIVE ABSOLUTE DIFFERENCE DXSCHEMA_PADDED_ARRAY \
    DXSCHEMA_BINDING shared_bindings MAX_PATH RAND_MAX CHAR_BIT BUFSIZ HUGE HUGE_VAL OVERFLOW UNDERFLOW M_E M_LOG2E \
    M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 MAXFLOAT \
    _Alignas _Alignof _Atomic _Bool _Complex _Float16 _Float32 _Float64 _Generic _Noreturn _Pragma _Static_assert";

/// The limits of the C library are one of these, perhaps a width, and then one of [`CPP_LIMIT_ENDS`].
const CPP_LIMIT_STARTS: [&str; 11] =
    ["INT", "UINT", "SIZE", "PTRDIFF", "SIG_ATOMIC", "WCHAR", "WINT", "FLT", "DBL", "LONG", "SHRT"];
const CPP_LIMIT_ENDS: [&str; 5] = ["_MIN", "_MAX", "_WIDTH", "_C", "_EPSILON"];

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
    /// An ASCII identifier, unless `name` has no letter or digit.
    pub fn identifier(self, name: &str) -> Option<String> {
        let name: String = name.chars().take(MAX_LENGTH).collect();
        let words = name.split(|next: char| !next.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let plain = words.collect::<Vec<_>>().join("_");
        let (stem, before_digit) = match self {
            Self::RustType => (plain.to_upper_camel_case(), "Struct"),
            // Without its underscore, `_gain` would take the name of another member.
            Self::RustField if name.starts_with('_') && !plain.is_empty() => {
                (format!("_{}", plain.to_snake_case()), "")
            }
            Self::RustField => (plain.to_snake_case(), "field_"),
            Self::RustModule => (plain.to_snake_case(), "_"),
            Self::RustConstant => (plain.to_shouty_snake_case(), "_"),
            Self::Cpp if plain.is_empty() => return None,
            Self::Cpp if belongs_to_compilers(&name) => (plain + "_", "n"),
            Self::Cpp if name.chars().all(|next| next.is_ascii_alphanumeric() || next == '_') => (name, "n"),
            Self::Cpp => (plain, "n"),
        };
        let stem = if stem.chars().next()?.is_ascii_digit() { before_digit.to_owned() + &stem } else { stem };
        Some(if self.is_reserved(&stem) { stem + "_" } else { stem })
    }

    fn is_reserved(self, word: &str) -> bool {
        let is_among = |words: &str| words.split(' ').any(|known| known == word);
        let is_limit = || {
            let start = CPP_LIMIT_ENDS.iter().find_map(|end| word.strip_suffix(end)).unwrap_or_default();
            let start = start.trim_end_matches(|last: char| last.is_ascii_digit());
            let kind =
                ["_LEAST", "_FAST", "MAX", "PTR"].iter().find_map(|kind| start.strip_suffix(kind)).unwrap_or(start);
            CPP_LIMIT_STARTS.contains(&kind)
        };
        if self == Self::Cpp {
            is_among(CPP_KEYWORDS) || is_among(CPP_TAKEN) || is_limit()
        } else {
            is_among(RUST_KEYWORDS)
        }
    }
}

/// Whether it looks like one of their macros: `__LINE__`, `_WIN32` or `_In_`.
fn belongs_to_compilers(name: &str) -> bool {
    let Some(rest) = name.strip_prefix('_') else { return false };
    rest.starts_with('_')
        || rest.starts_with(char::is_uppercase) && (rest.ends_with('_') || !rest.contains(char::is_lowercase))
}

/// What an identifier is made of.
#[derive(Clone)]
pub struct Label {
    pub text: String,
    pub style: Style,
    /// Whether it gives way to others that make the same identifier.
    pub yields: bool,
}

impl Label {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style, yields: false }
    }

    pub fn yielding(self, yields: bool) -> Self {
        Self { yields, ..self }
    }

    pub fn identifier(&self) -> String {
        self.style.identifier(&self.text).or_else(|| self.style.identifier("unnamed")).unwrap_or_default()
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

    /// An identifier for each label, whatever their order. Of several that make the same one, it goes to the label that
    /// is spelled so already, and the others get numbers. If there is no such label, all do.
    pub fn add_all(&mut self, labels: &[Label]) -> Vec<String> {
        let mut names: Vec<_> = labels.iter().map(Label::identifier).collect();
        let weakness = |at: usize| (labels[at].yields, labels[at].text != names[at]);
        let mut order: Vec<_> = (0..labels.len()).collect();
        order.sort_by_key(|&at| (&names[at], weakness(at), &labels[at].text));
        let mut losers = Vec::new();
        for rivals in order.chunk_by(|&left, &right| names[left] == names[right]) {
            let is_free = self.taken.insert(names[rivals[0]].clone());
            let has_winner = is_free && rivals.get(1).is_none_or(|&second| weakness(rivals[0]) < weakness(second));
            losers.extend_from_slice(&rivals[usize::from(has_winner)..]);
        }
        for at in losers {
            names[at] = self.add(&names[at], labels[at].style);
        }
        names
    }

    /// `identifier`, with a number if it is in use.
    pub fn add(&mut self, identifier: &str, style: Style) -> String {
        let separator = if style == Style::RustType { "" } else { "_" };
        let (mut candidate, suffix) =
            (identifier.to_owned(), self.last_suffix.entry(identifier.to_owned()).or_insert(1));
        while !self.taken.insert(candidate.clone()) {
            *suffix += 1;
            candidate = format!("{}{separator}{suffix}", identifier.trim_end_matches('_'));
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

/// A distinct constant for each binding. Where names collide they get their registers, so that a use of the plain one
/// cannot silently come to mean another resource. Only in C++ does one that is spelled so in HLSL keep it.
pub fn bindings(bindings: &[Binding], style: Style) -> Vec<String> {
    let place = |at: usize| {
        let register = register(&bindings[at]);
        style.identifier(register.as_deref().unwrap_or("unassigned")).unwrap_or_default()
    };
    let name = |(at, binding): (usize, &Binding)| style.identifier(&binding.name).unwrap_or_else(|| place(at));
    let names: Vec<String> = bindings.iter().enumerate().map(name).collect();
    let is_exact = |name: &str, at: usize| style == Style::Cpp && name == bindings[at].name;
    let mut uses = HashMap::<String, usize>::new();
    names.iter().for_each(|name| *uses.entry(name.clone()).or_default() += 1);
    let label = |(at, name): (usize, &String)| match is_exact(name, at) || uses[name] == 1 {
        true => Label::new(name.clone(), style).yielding(!is_exact(name, at) && style == Style::Cpp),
        false => {
            Label::new(format!("{}_{}", name.trim_end_matches('_'), place(at)), style).yielding(style == Style::Cpp)
        }
    };
    Names::default().add_all(&names.iter().enumerate().map(label).collect::<Vec<_>>())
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
        let in_cpp = ["viewProj", "_Gain", "_WIN32", "class", "INT8_MAX", "INTERVAL_MAX", "2d", "near"];
        let expected = ["viewProj", "_Gain", "WIN32_", "class_", "INT8_MAX_", "INTERVAL_MAX", "n2d", "near_"];
        assert_eq!(in_cpp.map(|name| Style::Cpp.identifier(name).unwrap()), expected);
    }

    #[test]
    fn colliding_names_all_get_suffixes() {
        assert_eq!(constants(&[("aB", 0, 0), ("a_b", 1, 0), ("c", 2, 0)]), ["A_B_T0", "A_B_T1", "C"]);
        assert_eq!(constants(&[("a", 0, 0), ("A", 1, 0), ("a_t0", 2, 0)]), ["A_T0_2", "A_T1", "A_T0_3"]);
        let open = Binding::UNASSIGNED;
        assert_eq!(constants(&[("a", open, open), ("A", open, open)]), ["A_UNASSIGNED_2", "A_UNASSIGNED_3"]);
    }
}
