//! The keys of a file and of its items.

use super::Holds::{Bool, Either, Expression, Integer, List, Named, Often, OneOf, Table, Text};
use super::fields::{FIELDS, SIZES, VARIANT};
use super::{DOC, ENDIAN, Key, Keys, NAME, key};

pub const REPRS: [&str; 4] = ["u8", "u16", "u32", "u64"];
pub const SEVERITIES: [&str; 2] = ["error", "warning"];
pub const PLACES: [&str; 2] = ["before", "after"];
pub const GROWTHS: [&str; 1] = ["by-size"];
/// The traits that a model may derive besides `Clone`, `Debug` and `PartialEq`.
pub const DERIVES: [&str; 3] = ["Copy", "Eq", "Hash"];
/// The types of column that are no integer and no item.
pub const COLUMN_TYPES: [&str; 7] = ["name", "text", "bool", "version", "rule", "rust", "template"];

pub static SCHEMA: Keys = Keys::new(
    "schema",
    &[&[
        key("$schema", Text, "The JSON Schema that an editor checks this file with. The generator ignores it."),
        key("version", Integer, "The version of the schema language. The default is 1."),
        DOC,
        key(
            "import",
            List(&Text),
            "Other schemas: a path relative to this file, `builtin:NAME`, or `builtin` for every built-in table.",
        ),
        ENDIAN,
        key("enum", Named(&Table(&ENUM)), "Integers with names. Values without a name survive."),
        key("flags", Named(&Table(&FLAGS)), "Sets of bits with names. Bits without a name survive."),
        key(
            "extend",
            Named(&Table(&EXTEND)),
            "Further columns for an enum or flag set, by row name. Each gives a trait.",
        ),
        key("operand", Named(&Table(&OPERAND)), "What a row says about each of its operands."),
        key("matrix", Named(&Table(&MATRIX)), "A sparse table with an enum on each axis."),
        key("record", Named(&Table(&RECORD)), "Fields that follow each other. Each record gives a view and a model."),
        key("union", Named(&Table(&UNION)), "One of several variants, which another field selects."),
        key("part", Named(&Table(&PART)), "A record that fills a part of a shader container."),
        key("file", Named(&Table(&FILE)), "A record that fills a whole file, from whose start offsets count."),
        key("formula", Named(&Table(&FORMULA)), "A named expression over integers."),
        key("rule", Named(&Table(&RULE)), "A check, under its id."),
    ]],
);

static ROWS: [Key; 4] = [
    DOC,
    key("columns", Named(&Table(&COLUMN)), "What the rows say besides their name. Each column gives a method."),
    key("rows", List(&Table(&ROW)), "The rows."),
    key("without", Either(&[List(&Text), OneOf(&["others"])]), "The rows of the other enum that have none here."),
];

static NUMBERS: [Key; 2] = [
    key("repr", OneOf(&REPRS), "The integer that holds it. The default is `u32`."),
    key("numbered_as", Text, "The enum whose rows give these rows their numbers."),
];

pub static ENUM: Keys = Keys::new(
    "enum",
    &[
        &ROWS,
        &NUMBERS,
        &[key(
            "model",
            Table(&MODEL),
            "A Rust enum with a variant for each row, and a field for each of its operands.",
        )],
    ],
);

pub static FLAGS: Keys = Keys::new(
    "flags",
    &[
        &ROWS,
        &NUMBERS,
        &[key(
            "numberings",
            Named(&Either(&[OneOf(&REPRS), Table(&NUMBERING)])),
            "A type for each way to number the same flags.",
        )],
    ],
);

pub static EXTEND: Keys =
    Keys::new("extend", &[&ROWS, &[key("of", Text, "The enum or flag set that gets the columns.")]]);

pub static ROW: Keys = Keys::open(
    "row",
    &[&[
        NAME,
        DOC,
        key("value", Either(&[Integer, Text]), "Its number, or four characters."),
        key("bit", Integer, "Its bit, from 0."),
        key("rust", Text, "The name of its constant."),
        key("alias", Text, "The row that this is a second name for."),
        key("when", Text, "The flags that this one follows from, in a numbering that lacks it."),
    ]],
);

pub static NUMBERING: Keys =
    Keys::new("numbering", &[&[NAME, DOC, key("repr", OneOf(&REPRS), "The integer that holds it.")]]);

pub static COLUMN: Keys = Keys::new(
    "column",
    &[&[
        DOC,
        key(
            "type",
            Often(&COLUMN_TYPES),
            "One of the language's, an integer, an enum, a flag set, or a list such as `[Enum]`.",
        ),
        key("required", Bool, "Whether every row must fill it in."),
        key("ignore_case", Bool, "Whether a `name` is found in any letter case."),
        key("of", Text, "For a `template`, the column of operands that it names."),
        key("styles", Text, "For a `template`, the enum of the styles that may follow an operand's name."),
    ]],
);

pub static MODEL: Keys = Keys::new(
    "model",
    &[&[
        NAME,
        DOC,
        key("of", Text, "The column of operands."),
        key("derive", List(&OneOf(&DERIVES)), "Further traits to derive."),
        key("structs", Bool, "Whether it is a trait with a struct for each row."),
    ]],
);

pub static OPERAND: Keys =
    Keys::new("operand", &[&[DOC, key("columns", Named(&Table(&COLUMN)), "What a row says about an operand.")]]);

pub static MATRIX: Keys = Keys::new(
    "matrix",
    &[&[
        DOC,
        key("axes", List(&Text), "The enums of its rows and of its columns."),
        key("cell", Text, "The enum in its cells."),
        key("default", Text, "The value of a cell that is not given."),
        key("rows", Named(&Named(&Either(&[Text, Table(&CELL)]))), "The cells, by row and column."),
    ]],
);

pub static CELL: Keys =
    Keys::new("cell", &[&[key("is", Text, "Its value."), key("since", Text, "The first version in which it holds.")]]);

static LAYOUT: [Key; 3] =
    [DOC, ENDIAN, key("size", Integer, "Its size in bytes, which is checked. A union is filled up to it.")];

static BODY: [Key; 3] = [
    key("fields", List(&Either(&FIELDS)), "The fields, in stored order."),
    key("grows", OneOf(&GROWTHS), "It is read at whatever size it is given, and keeps the bytes past its last field."),
    SIZES,
];

const PARAMS: Key =
    key("params", Named(&Text), "Values that it takes by name from the record that holds it, with their types.");

pub static RECORD: Keys = Keys::new(
    "record",
    &[
        &LAYOUT,
        &BODY,
        &[PARAMS, key("place", OneOf(&PLACES), "Whether a new layout puts it before or after what it points to.")],
    ],
);

pub static UNION: Keys = Keys::new(
    "union",
    &[
        &LAYOUT,
        &[
            PARAMS,
            key("by", Often(&["tag"]), "The enum whose values select a variant, or `tag`."),
            key("variants", List(&Table(&VARIANT)), "The variants."),
        ],
    ],
);

pub static FILE: Keys = Keys::new(
    "file",
    &[
        &LAYOUT,
        &BODY,
        &[
            key("fill", Integer, "The byte to pad with. The default is 0."),
            key("align", Integer, "A new layout of its contents pads its size to a multiple of this."),
        ],
    ],
);

pub static PART: Keys = Keys::new(
    "part",
    &[
        &LAYOUT,
        &BODY,
        &[
            key("tags", List(&Text), "The tags that it is stored under, four characters each."),
            key("probe", Table(&PROBE), "Four characters that tell it from other parts with its tag."),
            key("fill", Either(&[Integer, Named(&Integer)]), "The byte to pad with, or one for each tag."),
            key("sections", Text, "The enum of the kinds in its directory of sections."),
        ],
    ],
);

pub static PROBE: Keys =
    Keys::new("probe", &[&[key("at", Integer, "The offset of the characters."), key("is", Text, "The characters.")]]);

pub static FORMULA: Keys = Keys::new(
    "formula",
    &[&[
        DOC,
        key("params", List(&Text), "The names of the integers that it takes."),
        key("is", Expression, "The integer or the condition that it gives."),
    ]],
);

pub static RULE: Keys = Keys::new(
    "rule",
    &[&[
        DOC,
        key("severity", OneOf(&SEVERITIES), "How much a breach matters. The default is `error`."),
        key("on", Text, "The record, part or file that it checks. Without this it is checked by hand."),
        key("at", Text, "The field that a finding points to."),
        key("require", Text, "The condition that must hold."),
        key("message", Text, "What a finding says. Braces hold expressions."),
        key("dxv", Text, "What Microsoft's validator calls it."),
        key("unreachable", Text, "Why no input can break it."),
    ]],
);
