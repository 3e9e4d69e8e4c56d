//! The fields of a record.

use std::ops::Range;

use super::{Declared, Expr, Int, Sizes, Type};
use crate::mistakes::Span;

#[derive(Clone, Default)]
pub struct Field {
    pub declared: Declared,
    pub content: Content,
    pub role: Role,
    /// The innermost block with a size that it stands in.
    pub block: Option<usize>,
    pub since: usize,
    /// Its own `if` and those of the blocks around it, each with its text.
    pub conditions: Vec<(Expr, String)>,
    pub place: Place,
    pub size: Extent,
    pub count: Extent,
    pub stride: Extent,
    pub zlib: Option<Zlib>,
    /// The number, or with an offset the offset, that stands for nothing.
    pub null: Option<i128>,
    pub default: Option<Constant>,
    pub is_quiet: bool,
    pub is_big_endian: bool,
    /// `computed = false`.
    pub is_kept: bool,
    /// Where it says `computed = true`.
    pub is_left_out: Option<Span>,
    /// Why the writer may store another value than the model's.
    pub correction: Option<Correction>,
    pub ending: Option<Ending>,
    /// Whether a new layout places what its elements point to from last to first.
    pub is_backwards: bool,
    /// The list of the part whose rows it names.
    pub index: Option<(String, Span)>,
    pub value: Option<Expr>,
    pub select: Option<Expr>,
    /// For a variant, the rows that select it.
    pub when: Vec<usize>,
    /// One for each parameter of the record that it holds.
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Default)]
pub enum Content {
    Plain(Plain),
    /// The number that the bit fields after it share.
    Word(Int),
    Bits {
        word: usize,
        range: Range<u32>,
        value: Type,
    },
    OtherBits {
        word: usize,
        int: Int,
        mask: u64,
    },
    Record(usize),
    Cstr,
    Text,
    #[default]
    Bytes,
    List(Element),
    Lists(Element, usize),
    Align(usize),
    /// Bytes that must be there.
    Magic(Vec<u8>),
    Pool(Pool),
    Block(Sizes),
    /// The bytes left of the block that it stands in, which it ends, or else of the record.
    Tail,
    /// Where the directory of sections is read.
    Directory,
    OtherSections,
    Layout,
}

#[derive(Clone, PartialEq)]
pub enum Plain {
    /// With the enum or flag set that it is read as.
    Int(Int, Option<usize>),
    Float {
        bytes: usize,
    },
    Tag,
    Array(Box<Plain>, usize),
}

impl Plain {
    pub fn size(&self) -> usize {
        match self {
            Self::Int(Int { bytes, .. }, _) | Self::Float { bytes } => *bytes,
            Self::Tag => 4,
            Self::Array(element, count) => element.size() * count,
        }
    }

    /// What it is, or is an array of.
    pub fn scalar(&self) -> &Self {
        if let Self::Array(element, _) = self { element.scalar() } else { self }
    }

    /// Whether Rust gives it no `Default`.
    pub fn is_long_array(&self) -> bool {
        matches!(self, Self::Array(element, count) if *count > 32 || element.is_long_array())
    }

    pub fn value(&self) -> Type {
        match self {
            Self::Int(int, None) => Type::Int(Some(*int)),
            Self::Int(_, Some(of)) => Type::Enum(*of),
            &Self::Float { bytes } => Type::Float { bytes },
            Self::Tag => Type::Tag,
            Self::Array(element, count) => Type::Array(Box::new(element.value()), *count),
        }
    }
}

#[derive(Clone)]
pub enum Element {
    Plain(Plain),
    Cstr,
    Record(usize),
}

#[derive(Clone)]
pub struct Pool {
    pub unit: usize,
    pub align: usize,
    pub starts_empty: bool,
    pub overlap: bool,
}

/// Where a field's value comes from when a model is written.
#[derive(Clone, Default, PartialEq)]
pub enum Role {
    /// The model has it.
    #[default]
    Stored,
    /// The length of these fields.
    Length(Vec<usize>),
    /// The stride of these lists.
    Stride(Vec<usize>),
    /// A size or an offset that is filled in once a later field is written.
    Slot,
    /// A bit that says whether this field is set.
    Presence(usize),
    /// A bit that says whether another element follows.
    Continuation,
    /// It is only structure: a word of bit fields, a magic value, a block, a pool or a directory.
    Structure,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Correction {
    /// The size or count of this field is solved for it.
    Extent(usize),
    Continuation,
}

/// How the elements of a list say where it ends.
#[derive(Clone)]
pub enum Ending {
    /// These bytes follow the last element.
    Marker(Vec<u8>),
    /// This holds for the last element alone.
    Until(Expr),
    /// The bit `mask` of the byte `at` is set in all elements but the last.
    Bit { at: usize, mask: u8, span: Span },
}

#[derive(Clone, Default)]
pub enum Place {
    #[default]
    Inline,
    Offset(Box<Offset>),
    /// A row of the part's section kinds.
    Section(usize),
}

#[derive(Clone)]
pub struct Offset {
    pub stored: Extent,
    pub pool: Option<(String, Span)>,
    pub base: usize,
    pub is_shared: bool,
    pub order: i32,
    pub align: Option<Expr>,
}

/// A size, count, stride or offset.
#[derive(Clone, Default)]
pub enum Extent {
    #[default]
    None,
    Prefix {
        int: Int,
        inclusive: bool,
        is_big_endian: bool,
    },
    /// In an earlier field, which the writer fills in.
    Computed(usize),
    Given(Expr),
    /// It rises with the earlier field `unknown`, for which the writer solves it.
    Solved {
        expr: Expr,
        unknown: usize,
        /// Whether short content is filled up to what the model says.
        fills: bool,
    },
}

impl Extent {
    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    pub fn given(&self) -> Option<&Expr> {
        if let Self::Given(expr) | Self::Solved { expr, .. } = self { Some(expr) } else { None }
    }
}

#[derive(Clone)]
pub struct Zlib {
    pub condition: Option<Expr>,
    pub plain_size: Extent,
}

#[derive(Clone)]
pub enum Constant {
    Integer(i128),
    Float(f64),
    True,
    Tag([u8; 4]),
    /// A row of the field's enum, or any number of its flags.
    Rows(Vec<usize>),
    /// Each element of an array, or one for all.
    Array(Vec<Constant>),
}

impl Field {
    /// A field that the schema does not write.
    pub fn generated(name: &str, doc: &str, content: Content, span: Span) -> Self {
        let declared = Declared { name: name.to_owned(), rust: name.to_owned(), doc: doc.to_owned(), span };
        Self { declared, content, is_quiet: true, ..Self::default() }
    }

    pub fn offset(&self) -> Option<&Offset> {
        if let Place::Offset(offset) = &self.place { Some(offset) } else { None }
    }

    pub fn is_inline(&self) -> bool {
        matches!(self.place, Place::Inline)
    }

    pub fn is_conditional(&self) -> bool {
        self.since > 0 || !self.conditions.is_empty()
    }

    /// Whether it is empty, and not `None`, when it is absent.
    pub fn is_collection(&self) -> bool {
        matches!(
            self.content,
            Content::Bytes | Content::List(_) | Content::Lists(..) | Content::Tail | Content::OtherSections
        )
    }

    /// Whether its view is an `Option`.
    pub fn is_optional(&self) -> bool {
        match self.content {
            Content::Align(_) => true,
            Content::OtherBits { .. } | Content::Layout => false,
            _ if self.is_left_out.is_some() => false,
            _ => self.role == Role::Stored && !self.is_collection() && (self.is_conditional() || self.null.is_some()),
        }
    }

    /// Whether it is a number or the like, whose view is its model.
    pub fn is_copied(&self) -> bool {
        self.value_type().is_some_and(|value| value.is_copied())
    }

    /// Whether it is a record behind an offset.
    pub fn is_lazy(&self) -> bool {
        matches!(self.content, Content::Record(_)) && self.offset().is_some()
    }

    /// The record or union that it holds one or many of.
    pub fn held_record(&self) -> Option<usize> {
        match self.content {
            Content::Record(of) | Content::List(Element::Record(of)) | Content::Lists(Element::Record(of), _) => {
                Some(of)
            }
            _ => None,
        }
    }

    /// The type that it is stored as, if it is a whole integer.
    pub fn stored_int(&self) -> Option<Int> {
        if let Content::Plain(Plain::Int(int, _)) = self.content { Some(int) } else { None }
    }

    /// The type of its value, if expressions can use it.
    pub fn value_type(&self) -> Option<Type> {
        Some(match &self.content {
            Content::Plain(plain) => plain.value(),
            Content::Bits { value, .. } => value.clone(),
            Content::OtherBits { int, .. } => Type::Int(Some(*int)),
            Content::Record(of) => Type::Record(*of),
            Content::Cstr | Content::Text => Type::Text,
            Content::Bytes | Content::List(_) | Content::Align(_) | Content::Tail | Content::OtherSections => {
                Type::List
            }
            _ => return None,
        })
    }

    /// The expressions that reading its content takes.
    pub fn content_expressions(&self) -> impl Iterator<Item = &Expr> {
        let zlib = self.zlib.as_ref().and_then(|zlib| zlib.condition.as_ref());
        let until = if let Some(Ending::Until(until)) = &self.ending { Some(until) } else { None };
        self.extents().filter_map(Extent::given).chain(&self.select).chain(&self.arguments).chain(zlib).chain(until)
    }

    /// Every expression that its stored bytes depend on.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let conditions = self.conditions.iter().map(|(condition, _)| condition);
        let align = self.offset().and_then(|offset| offset.align.as_ref());
        self.content_expressions().chain(conditions).chain(&self.value).chain(align)
    }

    /// The number or the like that it is, or is a list of.
    pub fn plain(&self) -> Option<&Plain> {
        match &self.content {
            Content::Plain(plain) | Content::List(Element::Plain(plain)) | Content::Lists(Element::Plain(plain), _) => {
                Some(plain)
            }
            _ => None,
        }
    }

    /// Its size, count, stride, offset and size before compression.
    pub fn extents(&self) -> impl Iterator<Item = &Extent> {
        let elsewhere = [self.offset().map(|offset| &offset.stored), self.zlib.as_ref().map(|zlib| &zlib.plain_size)];
        [&self.size, &self.count, &self.stride].into_iter().chain(elsewhere.into_iter().flatten())
    }
}
