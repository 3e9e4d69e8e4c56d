//! Reads what a field holds, once its place and its bounds are known.

use dxschema_codec::support::{Coded, packer};
use dxschema_codec::{Deflate, Half, Int24, Leb128, Utf16, Zlib};
use dxschema_codegen::ir::{Codec, Content, Field, Int, Packing, Plain, Role, Type};
use dxschema_runtime::support::{Measure, Num, Reader};
use dxschema_runtime::{Error, Name, Result};

use super::{BYTES_PER_VALUE, Outcome, Walk, Whole};
use crate::evaluate::Scope;
use crate::node::{Instance, Node};

/// What reading a field gives.
pub(super) enum Found<'a> {
    Value(Node),
    Block(Reader<'a>),
    Nothing,
}

impl Walk {
    /// `field` is the one that is `declared`, in the byte order that the file has chosen.
    pub(super) fn content<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        (field, declared): (&Field, &'static Field),
        instance: &Instance,
    ) -> Outcome<Found<'a>> {
        let (scope, label, start) = (Scope::of(instance), &declared.declared.rust[..], reader.position());
        let word = |word: &usize| scope.field(*word).integer().unwrap_or(0);
        if let Some(packing) = &declared.packing {
            return self.packed(whole, reader, (field, declared), packing, instance).map(Found::Value);
        }
        let node = match &field.content {
            Content::Plain(plain) => match (self.plain(reader, plain, field)?, field.null) {
                (node, Some(null)) if field.role == Role::Stored && node.number() == Some(null) => Node::Optional(None),
                (node, _) => node,
            },
            Content::Word(int) => Node::Integer(integer(reader, *int, None, field.is_big_endian)?),
            Content::Bits { word: position, range, value } => {
                Node::of_number(self.tables, value, word(position) >> range.start & ((1 << range.len()) - 1))
            }
            Content::OtherBits { word: position, mask, .. } => Node::Integer(word(position) & i128::from(*mask)),
            Content::Record(of) => return self.held(whole, reader, *of, declared, scope).map(Found::Value),
            Content::List(element) => {
                return self.list(whole, reader, element, (field, declared), scope).map(Found::Value);
            }
            Content::Lists(element, count) => {
                return self.lists(whole, reader, (element, *count), (field, declared), scope).map(Found::Value);
            }
            Content::Cstr if field.size.is_none() => Node::Name(reader.cstr()?.into()),
            Content::Cstr => Node::Name(reader.whole_cstr()?.into()),
            Content::Text => Node::Name(reader.text().into()),
            Content::Bytes => Node::Bytes(reader.bytes().to_vec()),
            Content::Tail => return self.tail(whole, reader, label).map(Found::Value),
            Content::Align(multiple, fill) => {
                let unusual =
                    if let Some(fill) = fill { reader.padding(*multiple, *fill) } else { reader.align(*multiple) };
                Node::Optional(unusual?.map(|bytes| Node::Bytes(bytes.to_vec()).into()))
            }
            Content::Magic(magic) => reader.magic(magic).map(|()| Node::Bytes(Vec::new()))?,
            Content::Block(_) => return Ok(Found::Block(*reader)),
            Content::Pool(pool) => {
                let count = self.extent(whole, reader, &field.count, (label, "count"), scope)?;
                let place = reader.pool(pool.unit as u8, count.map_or(Measure::NONE, Measure::is))?;
                whole.pools.push((&declared.declared.name, place));
                return Ok(Found::Nothing);
            }
            Content::Directory => {
                whole.directory = Some(reader.directory()?);
                Node::Bytes(Vec::new())
            }
            Content::OtherSections | Content::Layout => return Ok(Found::Nothing),
        };
        self.spend(*reader, 1, reader.position() - start)?;
        let bytes = start..reader.position();
        match (&field.content, &node) {
            (Content::Word(_), Node::Integer(word)) if self.claims.is_some() => {
                let (names, values) = self.bit_fields(instance, declared, *word);
                self.claim(whole, bytes, &names, values);
            }
            (Content::Align(..), _) => self.claim(whole, bytes, label, ""),
            (_, Node::Integer(sum)) if field.checksum.is_some() => {
                self.claim(whole, bytes, label, format_args!("{sum:#x}"))
            }
            _ => self.claim(whole, bytes, label, &node),
        }
        Ok(Found::Value(node))
    }

    /// The names and the values of the fields that share the `number` in `word`.
    fn bit_fields(&self, instance: &Instance, word: &Field, number: i128) -> (String, String) {
        let fields = &instance.record().fields;
        let own = fields.iter().filter_map(|field| match &field.content {
            Content::Bits { word: position, range, value } if std::ptr::eq(&fields[*position], word) => {
                let bits = number >> range.start & ((1 << range.len()) - 1);
                Some((&field.declared.rust[..], Node::of_number(self.tables, value, bits).to_string()))
            }
            _ => None,
        });
        let (names, values): (Vec<&str>, Vec<String>) = own.unzip();
        (names.join(", "), values.join(", "))
    }

    /// Takes the bytes past the last known field.
    pub(super) fn tail(&mut self, whole: &Whole<'_>, reader: &mut Reader<'_>, name: &str) -> Outcome {
        let (start, bytes) = (reader.position(), reader.tail());
        self.spend(*reader, 1, bytes.len())?;
        self.claim(whole, start..start + bytes.len(), name, "");
        Ok(Node::Bytes(bytes.to_vec()))
    }

    /// Reads the record, union or file in `field`.
    fn held<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        of: usize,
        field: &'static Field,
        scope: Scope<'_>,
    ) -> Outcome {
        let params = arguments(field, scope);
        self.within((&field.declared.rust, None), field.is_lazy(), |walk| match &field.select {
            _ if field.holds_file => {
                let start = whole.start + reader.position();
                walk.whole(of, reader.bytes(), start, None)
            }
            Some(select) => {
                let (instance, selector) = (Instance::new(walk.tables, of, params), scope.value(select).integer());
                reader.enter(|reader| Ok(walk.union(whole, reader, instance, selector)))?
            }
            None => walk.record(whole, reader, of, params),
        })
    }

    pub(super) fn plain(&mut self, reader: &mut Reader<'_>, plain: &Plain, field: &Field) -> Result<Node> {
        let (codec, is_big_endian) = (field.codec.as_ref(), field.is_big_endian);
        Ok(match plain {
            Plain::Int(int, _) => {
                Node::of_number(self.tables, &plain.value(), integer(reader, *int, codec, is_big_endian)?)
            }
            Plain::Tag => Node::of_number(self.tables, &Type::Tag, integer(reader, Int::U32, None, false)?),
            Plain::Float { bytes } => {
                match integer(reader, Int { signed: false, bytes: *bytes }, codec, is_big_endian)? {
                    bits if *bytes == 4 => Node::F32(f32::from_bits(bits as u32)),
                    bits => Node::F64(f64::from_bits(bits as u64)),
                }
            }
            Plain::Array(element, count) => {
                self.spend(*reader, *count, 0)?;
                let elements = (0..*count).map(|_| self.plain(reader, element, field)).collect::<Result<_>>()?;
                Node::of_array(&element.value(), elements)
            }
        })
    }

    /// Takes all that is left, and reads the content that a codec makes of it.
    fn packed<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        (field, declared): (&Field, &'static Field),
        packing: &'static Packing,
        instance: &Instance,
    ) -> Outcome {
        let (scope, label, mut stored) = (Scope::of(instance), &declared.declared.rust[..], *reader);
        let bytes = stored.position()..stored.position() + reader.bytes().len();
        let packer = match (&packing.codec, field.is_big_endian) {
            _ if packing.condition.as_ref().is_some_and(|condition| !scope.holds(condition)) => None,
            (Codec::Own(path, _), _) => {
                self.skipped.insert(path);
                self.has_unread_content = true;
                return self.tail(whole, &mut stored, label);
            }
            (Codec::Utf16, true) => packer::<Utf16<true>>(true),
            (Codec::Utf16, false) => packer::<Utf16<false>>(true),
            (Codec::Deflate, _) => packer::<Deflate>(true),
            _ => packer::<Zlib>(true),
        };
        let size = self.extent(whole, reader, &packing.plain_size, (label, "size"), scope)?;
        let (size, limit) = (size.map_or(Measure::NONE, Measure::is), self.budget.saturating_mul(BYTES_PER_VALUE));
        let plain = packer.map(|packer| stored.unpacked(packer, size, limit)).transpose()?;
        let node = match &field.content {
            Content::List(element) => {
                // Its fields have no places among the stored bytes.
                let (claims, mut inner) = (self.claims.take(), plain.as_deref().map_or(stored, |it| stored.over(it)));
                let node = self.list(&mut Whole::new(0, 0), &mut inner, element, (field, declared), scope);
                self.claims = claims;
                match inner.rest().len() {
                    left @ 1.. if node.is_ok() => {
                        return Err(inner
                            .locate(Error::malformed(format_args!("{left} bytes follow its last element")))
                            .into());
                    }
                    _ => node?,
                }
            }
            _ => {
                let text = plain.unwrap_or_else(|| stored.rest().to_vec());
                self.spend(stored, 1, text.len()).map(|()| Node::Name(Name(text)))?
            }
        };
        match &node {
            Node::Name(text) => self.claim(whole, bytes, label, text),
            _ => self.claim(whole, bytes, label, packer.map_or("", |_| packing.codec.name())),
        }
        Ok(node)
    }
}

/// The parameters of the record or union that `field` holds.
pub(super) fn arguments(field: &'static Field, scope: Scope<'_>) -> Vec<Option<i128>> {
    field.arguments.iter().map(|argument| Some(scope.number(argument))).collect()
}

/// Reads an integer, or the bits of a float.
pub(super) fn integer(reader: &mut Reader<'_>, int: Int, codec: Option<&Codec>, is_big_endian: bool) -> Result<i128> {
    let speller = match (codec, int.name(), is_big_endian) {
        (None, ..) => None,
        (Some(Codec::Half), _, true) => Some(Coded::<Half<true>, f32, 2>::CODEC),
        (Some(Codec::Half), _, false) => Some(Coded::<Half<false>, f32, 2>::CODEC),
        (Some(Codec::Int24), "i32", true) => Some(Coded::<Int24<true>, i32, 3>::CODEC),
        (Some(Codec::Int24), "i32", false) => Some(Coded::<Int24<false>, i32, 3>::CODEC),
        (Some(Codec::Int24), _, true) => Some(Coded::<Int24<true>, u32, 3>::CODEC),
        (Some(Codec::Int24), _, false) => Some(Coded::<Int24<false>, u32, 3>::CODEC),
        (Some(Codec::Leb128), name, _) => Some(match name {
            "u8" => Coded::<Leb128, u8, 0>::CODEC,
            "u16" => Coded::<Leb128, u16, 0>::CODEC,
            "u32" => Coded::<Leb128, u32, 0>::CODEC,
            "u64" => Coded::<Leb128, u64, 0>::CODEC,
            "i8" => Coded::<Leb128, i8, 0>::CODEC,
            "i16" => Coded::<Leb128, i16, 0>::CODEC,
            "i32" => Coded::<Leb128, i32, 0>::CODEC,
            _ => Coded::<Leb128, i64, 0>::CODEC,
        }),
        (Some(own), ..) => {
            let reason = format!("its codec `{}` is Rust, which only generated code can run", own.name());
            return Err(reader.locate(Error::unsupported(reason)));
        }
    };
    let append = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
    let bits = match speller {
        Some(speller) => reader.coded(speller)?,
        None if is_big_endian => reader.take(Num(int.bytes as i128))?.iter().fold(0, append),
        None => reader.take(Num(int.bytes as i128))?.iter().rfold(0, append),
    };
    let unused = 64 - int.bits();
    Ok(if int.signed { ((bits << unused) as i64 >> unused).into() } else { bits.into() })
}
