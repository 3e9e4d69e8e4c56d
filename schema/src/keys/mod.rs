//! Every key of the language, with what it holds and means. The checks of unknown keys and the JSON Schema for editors
//! both come from here.

pub mod fields;
pub mod items;
pub mod json;

/// The keys that one kind of table may have.
pub struct Keys {
    pub name: &'static str,
    groups: &'static [&'static [Key]],
    /// Whether the schema declares further keys, as it does for a row with its columns.
    is_open: bool,
}

struct Key {
    name: &'static str,
    holds: Holds,
    doc: &'static str,
}

enum Holds {
    Text,
    Bool,
    Integer,
    /// A string, or a bare integer.
    Expression,
    /// A value whose type follows from other keys.
    Any,
    OneOf(&'static [&'static str]),
    /// A string, which is often one of these.
    Often(&'static [&'static str]),
    List(&'static Holds),
    /// A table whose keys are the user's to choose.
    Named(&'static Holds),
    Table(&'static Keys),
    Either(&'static [Holds]),
}

const fn key(name: &'static str, holds: Holds, doc: &'static str) -> Key {
    Key { name, holds, doc }
}

impl Keys {
    const fn new(name: &'static str, groups: &'static [&'static [Key]]) -> Self {
        Self { name, groups, is_open: false }
    }

    const fn open(name: &'static str, groups: &'static [&'static [Key]]) -> Self {
        Self { name, groups, is_open: true }
    }

    fn all(&self) -> impl Iterator<Item = &'static Key> {
        self.groups.iter().copied().flatten()
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.all().map(|key| key.name).collect()
    }
}

const NAME: Key = key("name", Holds::Text, "An ASCII letter followed by letters, digits and underscores.");
const DOC: Key = key("doc", Holds::Text, "What it means. It becomes the doc comment.");
const ENDIAN: Key = key(
    "endian",
    Holds::Often(&["little", "big"]),
    "The byte order of numbers: `little`, `big`, or a choice such as `order == 1 ? big : little`.",
);
