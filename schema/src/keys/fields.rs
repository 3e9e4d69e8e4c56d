//! The keys of fields.

use super::Holds::{Any, Bool, Either, Expression, Integer, List, Named, Often, OneOf, Table, Text};
use super::{DOC, ENDIAN, Holds, Key, Keys, NAME, key};

/// The types that need no declaration.
pub const TYPES: [&str; 20] = [
    "u8", "u16", "u24", "u32", "u64", "i8", "i16", "i24", "i32", "i64", "uleb128", "sleb128", "f16", "f32", "f64",
    "tag", "cstr", "text", "utf16", "bytes",
];
pub const PREFIXES: [&str; 6] = ["u8", "u16", "u24", "u32", "u64", "uleb128"];
pub const POOLS: [&str; 10] = ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "cstr", "bytes"];
pub const CODECS: [&str; 4] = ["leb128", "zlib", "deflate", "utf16"];
pub const CHECKSUMS: [&str; 4] = ["crc32", "adler32", "sum8", "sum32be"];

/// Each kind of field.
pub(super) static FIELDS: [Holds; 6] =
    [Table(&ORDINARY), Table(&BLOCK), Table(&WORD), Table(&MAGIC), Table(&PADDING), Table(&POOL)];

pub(super) const SIZES: Key = key("sizes", List(&Integer), "The size of each revision, which is checked.");
const TYPE: Key = key(
    "type",
    Often(&TYPES),
    "A number, a string, bytes, a record, a union, a file, an array `[T; 4]` or a list `[T]`.",
);
const AS: Key = key("as", Text, "The enum or flag set that the number is.");
const IF: Key = key("if", Text, "It is stored only if this holds.");
const SINCE: Key = key("since", Integer, "The first revision that has it.");
const SIZE: Key =
    key("size", Expression, "Its size in bytes. The writer fills in or solves the field that this names.");
const SIZE_PREFIX: Key = key("size_prefix", OneOf(&PREFIXES), "The type of a size that is stored right before it.");
const COUNT_PREFIX: Key = key("count_prefix", OneOf(&PREFIXES), "The type of a count that is stored right before it.");
const INCLUSIVE: Key = key("inclusive", Bool, "Whether the `size_prefix` counts its own bytes.");
const DEFAULT: Key = key("default", Any, "Its value in a new model.");
const RESERVED: Key = key("reserved", Bool, "It is kept, but shown only when it is not the default.");
const COMPUTED: Key = key("computed", Bool, "Whether it is left out of view and model for the writer to work out.");
const SECTION: Key = key("section", Text, "The kind of the section that holds it.");

static CONTENT: [Key; 17] = [
    NAME,
    DOC,
    TYPE,
    AS,
    ENDIAN,
    key(
        "with",
        Either(&[Often(&CODECS), Table(&WITH)]),
        "The codec that stores it: one of the language's, or the path of a Rust type.",
    ),
    SIZE,
    SIZE_PREFIX,
    INCLUSIVE,
    key("count", Expression, "The number of its elements."),
    COUNT_PREFIX,
    key("stride", Expression, "The bytes from one element to the next."),
    key("stride_prefix", OneOf(&PREFIXES), "The type of a stride that is stored right before it."),
    key("until", Text, "The list ends with the first element, `it`, for which this holds."),
    key("ends_with", Any, "The marker that follows the last element."),
    key("null", Integer, "The number or offset that stands for nothing."),
    key("index", Text, "The list whose rows the number names."),
];

pub static VARIANT: Keys =
    Keys::new("variant", &[&CONTENT, &[key("when", List(&Text), "The rows or tags that select it.")]]);

pub static ORDINARY: Keys = Keys::new(
    "field",
    &[
        &CONTENT,
        &[
            key("select", Expression, "The value that selects the union's variant."),
            IF,
            SINCE,
            DEFAULT,
            RESERVED,
            key("value", Expression, "What the number should be. The writer stores this unless the model has another."),
            COMPUTED,
            key(
                "checksum",
                Often(&CHECKSUMS),
                "The writer computes the number: by one of the language's checksums, or by a Rust type.",
            ),
            key("over", Text, "What the checksum covers: a field, a run such as `kind..data`, or `file`."),
            key("copies", Text, "The writer repeats a number of a record that this one holds, such as `header.size`."),
            key(
                "offset",
                Either(&[Often(&["u8", "u16", "u32", "u64", "end"]), Integer]),
                "It is elsewhere: the type of an offset stored here, an expression, or `end`.",
            ),
            key(
                "from",
                Often(&["part", "record"]),
                "What the offset counts from: the part or file, this record, or a pool.",
            ),
            key("base", Expression, "What is added to the offset."),
            key("share", Bool, "Whether a new layout stores equal contents once."),
            key("order", Integer, "A new layout places it after contents of a lower order."),
            key("align", Expression, "A new layout places it at a multiple of this."),
            key("backwards", Bool, "A new layout places what the elements point to from last to first."),
            SECTION,
            key("zlib", Either(&[Bool, Table(&ZLIB)]), "Short for `with` and the codec `zlib`."),
        ],
    ],
);

static PACKING: [Key; 2] = [
    key("if", Text, "The codec applies only if this holds."),
    key(
        "size",
        Expression,
        "The field that has the size of the content. For a number, the bytes that its codec always takes.",
    ),
];

pub static ZLIB: Keys = Keys::new("zlib", &[&PACKING]);

pub static WITH: Keys = Keys::new(
    "with",
    &[&PACKING, &[key("codec", Often(&CODECS), "One of the language's codecs, or the path of a Rust type.")]],
);

pub static BLOCK: Keys = Keys::new(
    "block",
    &[&[
        NAME,
        DOC,
        key("fields", List(&Either(&FIELDS)), "The fields in the block. They belong to the record."),
        IF,
        SINCE,
        SIZE,
        SIZE_PREFIX,
        INCLUSIVE,
        SIZES,
        ENDIAN,
    ]],
);

pub static WORD: Keys = Keys::new(
    "word",
    &[&[
        TYPE,
        key("bits", Either(&[Named(&Expression), List(&Table(&BITS))]), "The fields that share this number."),
        DOC,
        IF,
        SINCE,
        ENDIAN,
    ]],
);

pub static BITS: Keys = Keys::new(
    "bits",
    &[&[
        NAME,
        DOC,
        key("at", Expression, "A bit, or a range such as `0..4`. Bit 0 is the lowest."),
        AS,
        DEFAULT,
        RESERVED,
        COMPUTED,
    ]],
);

pub static MAGIC: Keys = Keys::new(
    "magic",
    &[&[
        NAME,
        DOC,
        key("magic", Any, "What must be stored here: a string, a list of bytes, or a value of its `type`."),
        TYPE,
        AS,
        ENDIAN,
        IF,
        SINCE,
    ]],
);

pub static PADDING: Keys = Keys::new(
    "padding",
    &[&[
        NAME,
        DOC,
        key("align", Integer, "Skips to a multiple of this from the record's start."),
        key("fill", Integer, "The byte to pad with here."),
        IF,
    ]],
);

pub static POOL: Keys = Keys::new(
    "pool",
    &[&[
        NAME,
        DOC,
        key("pool", OneOf(&POOLS), "An area that offsets point into, and what they count."),
        IF,
        SECTION,
        key("align", Integer, "Its size is padded to a multiple of this."),
        key("starts_empty", Bool, "It begins with a NUL, which every empty string uses."),
        key("overlap", Bool, "A new layout reuses any matching run of it."),
        ENDIAN,
        SIZE,
        SIZE_PREFIX,
        COUNT_PREFIX,
    ]],
);
