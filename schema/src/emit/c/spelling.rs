//! Names, literals and comments in C. Text from a schema reaches a header only through these.

use heck::ToSnakeCase;

use crate::emit::module_name;
use crate::emit::tokens::{doc_lines, one_line};
use crate::ir::{Declared, Int, Items};

/// The keywords of C and C++, and the lower-case macros of common compilers and system headers.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch cdecl char class co_await \
                        co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue \
                        decltype default delete do double dynamic_cast else enum errno explicit export extern false far \
                        float for friend goto i386 if imaginary inline int interface linux long mutable namespace near new \
                        noexcept noreturn not not_eq nullptr operator or or_eq pascal private protected public register \
                        reinterpret_cast requires restrict return short signed sizeof small static static_assert \
                        static_cast stderr stdin stdout struct switch template this thread_local throw true try typedef \
                        typeid typename typeof typeof_unqual union unix unsigned using virtual void volatile while xor xor_eq";

/// `name` in snake case, with an underscore after it if C or C++ has a use for it.
pub fn identifier(name: &str) -> String {
    let name = name.to_snake_case();
    if name.ends_with("_t") || RESERVED.split(' ').any(|word| word == name) { name + "_" } else { name }
}

/// The name of something that belongs to `owner`.
pub fn joined(owner: &str, what: &str) -> String {
    identifier(&format!("{}_{what}", owner.trim_end_matches('_')))
}

/// The name of an item's type. It starts with `dx` if it is built in, and otherwise with the name of its file.
pub fn type_name(items: &Items, declared: &Declared) -> String {
    let source = &items.sources[declared.span.file];
    joined(&if source.builtin { "dx".to_owned() } else { module_name(&source.stem) }, &declared.name)
}

pub fn int_type(int: Int) -> String {
    format!("{}int{}_t", if int.signed { "" } else { "u" }, int.bits())
}

/// A literal that is as wide as `int`.
pub fn integer(value: i128, int: Int) -> String {
    match (int.signed, int.bits()) {
        (true, bits) if value == *int.range().start() => format!("INT{bits}_MIN"),
        (true, bits) if value < 0 => format!("(-INT{bits}_C({}))", -value),
        (true, bits) => format!("INT{bits}_C({value})"),
        (false, bits) if value > 0xFFFF => format!("UINT{bits}_C({value:#X})"),
        (false, bits) => format!("UINT{bits}_C({value})"),
    }
}

pub fn tag(bytes: [u8; 4]) -> String {
    integer(u32::from_le_bytes(bytes).into(), Int::U32)
}

pub fn string(bytes: impl AsRef<[u8]>) -> String {
    let escaped = bytes.as_ref().iter().map(|&byte| match byte {
        // Two question marks can start a trigraph.
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// `text` with nothing in it that could start or end a comment, or make a trigraph.
pub fn comment_text(text: &str) -> String {
    let mut safe = String::new();
    for letter in one_line(text).chars() {
        let is_pair =
            matches!((safe.chars().next_back(), letter), (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?'));
        safe.extend(is_pair.then_some(' ').into_iter().chain([letter]));
    }
    safe
}

/// The lines of a comment that says `text`, if that says anything.
pub fn comment(text: &str, indent: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    format!("{indent}/*{} */\n", doc_lines(&comment_text(text), "").join(&format!("\n{indent} *")))
}
