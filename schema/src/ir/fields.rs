//! The fields of a record.

use std::ops::Range;

use super::{Checksum, Codec, Declared, Expr, Int, Offset, Packing, Sizes, Type};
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
    /// The codec of its number, or of each one.
    pub codec: Option<Codec>,
    pub packing: Option<Packing>,
    pub checksum: Option<Checksum>,
    /// If it takes all that is left, the size of the fields that follow it all the same.
    pub trailer: usize,
    /// Whether what it holds is a whole file.
    pub holds_file: bool,
    /// Whether it is a list in place whose elements may hold such a list again.
    pub is_recursive: bool,
    /// The number, or with an offset the offset, that stands for nothing.
    pub null: Option<i128>,
    pub default: Option<Constant>,
    pub is_quiet: bool,
    pub is_big_endian: bool,
    /// If the file chooses the byte order: whether that is big-endian, as the rest of this field assumes.
    pub order: Option<Expr>,
    /// Whether that choice applies to its own numbers, and not only to its prefixes.
    pub has_chosen_numbers: bool,
    /// With a choice, its magic value or its marker in the other order.
    pub little_endian_bytes: Vec<u8>,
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
    /// For a variant, the rows that select it, or the tags as little-endian numbers.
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
    /// With the byte to pad with, unless that is the one of its part or file.
    Align(usize, Option<u8>),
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

/// A size, count, stride or offset.
#[derive(Clone, Default)]
pub enum Extent {
    #[default]
    None,
    Prefix {
        int: Int,
        inclusive: bool,
        is_big_endian: bool,
        codec: Option<Codec>,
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
            Content::Align(..) => true,
            Content::OtherBits { .. } | Content::Layout => false,
            _ if self.is_left_out.is_some() => false,
            _ => self.role == Role::Stored && !self.is_collection() && (self.is_conditional() || self.null.is_some()),
        }
    }

    /// Whether it is a number or the like, whose view is its model.
    pub fn is_copied(&self) -> bool {
        self.value_type().is_some_and(|value| value.is_copied())
    }

    /// Whether it is a record behind an offset, or a file.
    pub fn is_lazy(&self) -> bool {
        matches!(self.content, Content::Record(_)) && (self.offset().is_some() || self.holds_file)
    }

    /// The same field, as it is stored when the file chooses little-endian numbers.
    pub fn little_endian(&self) -> Self {
        let mut field = Self { is_big_endian: false, ..self.clone() };
        let offset = if let Place::Offset(offset) = &mut field.place { Some(&mut offset.stored) } else { None };
        for extent in [&mut field.size, &mut field.count, &mut field.stride].into_iter().chain(offset) {
            if let Extent::Prefix { is_big_endian, .. } = extent {
                *is_big_endian = false;
            }
        }
        if let (Content::Magic(bytes), _) | (_, Some(Ending::Marker(bytes))) = (&mut field.content, &mut field.ending) {
            bytes.clone_from(&self.little_endian_bytes);
        }
        field
    }

    /// The record that it holds, unless that is a file, which takes nothing from outside.
    pub fn inner_record(&self) -> Option<usize> {
        self.held_record().filter(|_| !self.holds_file)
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
            Content::Bytes | Content::List(_) | Content::Align(..) | Content::Tail | Content::OtherSections => {
                Type::List
            }
            _ => return None,
        })
    }

    /// The expressions that reading its content takes.
    pub fn content_expressions(&self) -> impl Iterator<Item = &Expr> {
        let packing = self.packing.as_ref().and_then(|packing| packing.condition.as_ref());
        let base = self.offset().and_then(|offset| offset.base.as_ref());
        let until = if let Some(Ending::Until(until)) = &self.ending { Some(until) } else { None };
        let others = [self.select.as_ref(), self.order.as_ref(), packing, until, base].into_iter().flatten();
        self.extents().filter_map(Extent::given).chain(&self.arguments).chain(others)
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
        let elsewhere = [self.offset().map(|offset| &offset.stored), self.packing.as_ref().map(|it| &it.plain_size)];
        [&self.size, &self.count, &self.stride].into_iter().chain(elsewhere.into_iter().flatten())
    }
}
