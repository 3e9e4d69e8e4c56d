//! Mistakes in codecs, checksums, offsets, trailers and byte orders.

use super::{refused, refused_fields};

#[test]
fn an_unknown_type_lists_the_known_ones_and_suggests_none_of_them() {
    refused_fields("{ name = 'a', type = «'u128'» }", &["unknown type `u128`", "`u24`", "`utf16`", "`with`"]);
    refused_fields("{ name = 'a', type = «'Grwon'» }", &["did you mean `Grown`?"]);
    let error = dxschema_codegen::Schema::from_text("a.toml", "record.R.fields = [{ name = 'a', type = 'u48' }]");
    assert!(!error.unwrap_err().to_string().contains("did you mean"));
}

#[test]
fn codecs() {
    refused_fields("{ name = 'a', type = 'u8', with = «'leb'» }", &["unknown codec `leb`", "`crate::Mine`"]);
    refused_fields("{ name = 'a', type = 'u8', with = «'a::b(); c'» }", &["unknown codec"]);
    refused_fields("{ name = 'a', type = 'f32', «with» = 'leb128' }", &["only to integers"]);
    refused_fields("{ name = 'a', type = 'u8', «with» = 'zlib' }", &["only to a list, text or bytes"]);
    refused_fields("{ name = 'a', type = 'u24', «with» = 'leb128' }", &["only one codec"]);
    refused_fields("{ name = 'a', «type» = '[uleb128; 2]' }", &["an array cannot have this codec"]);
    refused_fields("{ name = 'a', type = '[uleb128]', «ends_with» = 0 }", &["no marker"]);
    refused_fields("{ name = 'a', type = 'u24' }, { name = 'b', type = 'cstr', offset = «'a'» }", &["has no codec"]);
}

#[test]
fn checksums() {
    let with = |keys: &str| {
        format!("{{ name = 'a', type = 'u8' }}, {{ name = 'g', type = 'Grown', size = 1 }}, {{ name = 'c', {keys} }}")
    };
    refused_fields(&with("type = 'u32', checksum = «'crc'», over = 'a'"), &["unknown checksum `crc`", "`crc32`"]);
    refused_fields(&with("type = 'u32', checksum = 'crc32', over = «'b'»"), &["unknown `P` field `b`"]);
    refused_fields(&with("type = 'u32', checksum = 'crc32', over = «'g..a'»"), &["from an earlier field"]);
    refused_fields(&with("type = 'i32', «checksum» = 'crc32', over = 'a'"), &["plain unsigned integer"]);
    refused_fields(&with("type = 'u16', copies = «'g.x'»"), &["this width and byte order"]);
    refused_fields(&with("type = 'u8', copies = «'a.x'»"), &["`a` is no record"]);
}

#[test]
fn what_follows_the_rest() {
    refused_fields("{ name = «'a'», type = 'bytes' }, { name = 'b', type = 'cstr' }", &["`b` cannot follow"]);
    refused_fields("{ name = «'a'», type = 'bytes' }, { name = 'b', type = 'u8', if = 'true' }", &["no `if`"]);
    refused_fields("{ name = «'a'», type = '[u16]' }, { name = 'b', align = 4 }", &["`b` cannot follow"]);
}

#[test]
fn places() {
    let at_end = "record.V.fields = [{ name = 's', type = 'cstr' }]\nfile.F.fields = [{ name = «'v'», type = 'V', offset = 'end' }]";
    refused(at_end, &["starts with a `magic`"]);
    refused_fields("{ name = 'a', type = 'cstr', offset = '4 + 4', «null» = 0 }", &["needs an offset that is a type"]);
    refused(
        "record.R = { place = 'after', fields = [{ name = 's', type = 'cstr', offset = 'u8', from = «'record'» }] }",
        &["`after`"],
    );
    refused(
        "file.F.fields = [{ name = «'f'», type = 'F', size = 4, offset = 'u8', null = 0 }]",
        &["cannot hold itself"],
    );
    refused("record.R.fields = [{ name = «'r'», type = 'R', if = 'false' }]", &["contains itself", "only in a list"]);
}

#[test]
fn byte_orders() {
    refused_fields("{ name = 'a', type = 'u16', endian = «'true ? big : big'» }", &["`CONDITION ? big : little`"]);
    refused_fields("{ name = «'a'», type = 'u16', endian = 'a == 1 ? big : little' }", &["depends on itself"]);
}
