//! Metadata: roots, tuples, attachments, and debug nodes as their rows list the fields.

use dxschema_diagnostic::did_you_mean;
use dxschema_runtime::operand::Piece;
use foldhash::HashMap;

use super::lexer::{Kind, Token};
use super::{Parser, Result, mistake};
use crate::generated::debug::{DebugField, DebugPartMut};
use crate::model::{Item, Span};
use crate::{
    Attachment, AttachmentKind, DebugCode, DebugFlag, DebugNode, DwarfEncoding, DwarfLanguage, DwarfOperation,
};
use crate::{DwarfTag, DwarfVirtuality, MetadataId, NamedMetadata, TypeId, Value};

/// The largest number for a tag.
const MAX_TAG: u32 = 0xFFFF;

#[derive(Default)]
pub(super) struct MetadataNames<'t> {
    /// Each with its definition, or until then its first use. It is `Unread` until then.
    numbered: HashMap<u32, (MetadataId, Token<'t>)>,
    kinds: HashMap<std::borrow::Cow<'t, [u8]>, AttachmentKind>,
    /// The operands of the tuples that are open.
    open: Vec<Option<MetadataId>>,
}

impl<'t> Parser<'t> {
    /// The node whose number comes next, after its `!`.
    fn numbered_node(&mut self) -> Result<(u32, MetadataId, Token<'t>)> {
        let (digits, number) = (self.token, self.integer("the number of a node")?);
        let start = self.source[..digits.start].rfind('!').unwrap_or(digits.start);
        let token = Token { text: &self.source[start..self.end], start, ..digits };
        if self.metadata.numbered.is_empty() {
            self.metadata.numbered.reserve(56);
        }
        let id = self.metadata.numbered.entry(number).or_insert_with(|| (self.module.add_item(Item::Unread), token)).0;
        Ok((number, id, token))
    }

    pub(super) fn node_definition(&mut self) -> Result<()> {
        self.advance();
        let (number, id, token) = self.numbered_node()?;
        let earlier = self.metadata.numbered.insert(number, (id, token));
        if let (Some((_, earlier)), false) = (earlier, matches!(self.module.metadata[id.index()], Item::Unread)) {
            return Err(self.redefinition(token, earlier.start));
        }
        self.expect(b'=')?;
        let is_distinct = self.accept_word("distinct");
        let body = match self.token.kind {
            Kind::MetadataName => self.debug_node()?,
            _ => self.expect(b'!').and_then(|()| self.tuple())?,
        };
        // The body was added last, and moves to where its uses expect it.
        self.module.metadata[id.index()] = self.module.metadata[body.index()];
        self.module.metadata.pop();
        self.module.set_distinct(id, is_distinct);
        self.module.distinguish_if_cyclic(id);
        Ok(())
    }

    pub(super) fn root_definition(&mut self) -> Result<()> {
        let name = self.advance().bytes();
        let mut root = NamedMetadata { name: self.module.add_name(name), ..NamedMetadata::default() };
        b"=!{".iter().try_for_each(|&punctuation| self.expect(punctuation))?;
        self.list(b'}', |parser| {
            parser.expect(b'!')?;
            parser.numbered_node().map(|(_, id, _)| root.nodes.push(id))
        })?;
        self.module.named_metadata.push(root);
        Ok(())
    }

    /// `!kind !1`.
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let token = self.take(Kind::MetadataName, "an attachment such as `!dbg !1`")?;
        let kind = *self.metadata.kinds.entry(token.bytes()).or_insert_with_key(|name| {
            str::from_utf8(name).ok().and_then(AttachmentKind::from_keyword_name).unwrap_or_else(|| {
                let name = self.module.add_name(name);
                self.module.new_attachment_kind(name)
            })
        });
        let (start, node) = (self.token.start, self.metadata_operand()?);
        let node = node.filter(|&node| self.module.is_node(node));
        Ok(Attachment { kind, node: node.ok_or_else(|| mistake!(self.since(start), "only a node can be attached"))? })
    }

    /// What follows `metadata` in a call. Only here may a value be local.
    pub(super) fn metadata_argument(&mut self) -> Result<Value> {
        if matches!(self.token.kind, Kind::MetadataName | Kind::Punctuation(b'!')) {
            return Ok(self.metadata_operand()?.unwrap_or_default().into());
        }
        match self.ty()? {
            TypeId::METADATA | TypeId::LABEL => Err(mistake!(self.since(self.end), "metadata cannot wrap this type")),
            ty => self.value(ty).map(|value| self.module.wrap_value(value).into()),
        }
    }

    /// A node, string, constant or `null`.
    fn metadata_operand(&mut self) -> Result<Option<MetadataId>> {
        Ok(Some(match self.token.kind {
            Kind::MetadataName => self.nested(Self::debug_node)?,
            Kind::Punctuation(b'!') => match (self.advance(), self.token.kind).1 {
                Kind::String => self.string().map(|text| self.module.add_string(text))?,
                Kind::Punctuation(b'{') => self.nested(Self::tuple)?,
                _ => self.numbered_node()?.1,
            },
            Kind::Word if self.token.text == "null" => {
                self.advance();
                return Ok(None);
            }
            _ => self.typed_constant().map(|value| self.module.wrap_value(value))?,
        }))
    }

    /// Operands in braces. They are left on the stack of open ones, from the returned height on.
    fn operand_list(&mut self) -> Result<usize> {
        let height = self.metadata.open.len();
        self.expect(b'{')?;
        self.list(b'}', |parser| parser.metadata_operand().map(|operand| parser.metadata.open.push(operand)))?;
        Ok(height)
    }

    fn tuple(&mut self) -> Result<MetadataId> {
        let (bit, height) = (self.token.start as u32 * 8, self.operand_list()?);
        let operands = Span::push(&mut self.module.tuple_operands, self.metadata.open.drain(height..));
        Ok(self.module.add_item(Item::Tuple { operands, is_distinct: false, bit }))
    }

    fn debug_node(&mut self) -> Result<MetadataId> {
        let token = self.advance();
        let Some(mut node) = DebugCode::from_keyword_name(&token.text[1..]).and_then(DebugNode::new) else {
            let help =
                did_you_mean(&token.text[1..], DebugCode::values().iter().filter_map(|code| code.keyword_name()));
            return Err(mistake!(token.span(), "there is no kind of node called `{}`", token.shown()).with_help(help));
        };
        self.expect(b'(')?;
        if let DebugNode::Expression { steps } = &mut node {
            self.list(b')', |parser| {
                let operation = parser.accept_known(DwarfOperation::from_keyword_name);
                steps.push(
                    operation.map_or_else(|| parser.integer("an operation or a number"), |known| Ok(known.0.into()))?,
                );
                Ok(())
            })?;
            return Ok(self.module.add_debug_node(node));
        }
        let (code, mut given) = (node.code(), 0u32);
        self.list(b')', |parser| {
            let (label, index) = parser.field_label(code)?;
            if given >> index & 1 == 1 {
                return Err(mistake!(label.span(), "this field is given twice"));
            }
            given |= 1 << index;
            node.operand_mut(index).map_or(Ok(()), |slot| parser.debug_field(&code.fields()[index], slot))
        })?;
        for (index, field) in code.fields().iter().enumerate().filter(|(index, _)| given >> index & 1 == 0) {
            match (node.operand_mut(index), field.default) {
                _ if field.needed => {
                    return Err(mistake!(self.since(token.start), "this node needs the field `{}`", field.spelled()));
                }
                (Some(DebugPartMut::Tag(tag)), Some(default)) => *tag = default,
                (Some(DebugPartMut::Flag(flag)), Some(default)) => *flag = default != 0,
                _ => {}
            }
        }
        Ok(self.module.add_debug_node(node))
    }

    /// A label, and the index of the field that it names.
    fn field_label(&mut self, code: DebugCode) -> Result<(Token<'t>, usize)> {
        let label = self.take(Kind::Label, "a field such as `name:`")?;
        let name = &label.text[..label.text.len() - 1];
        let listed = code
            .listing()
            .iter()
            .filter_map(|piece| if let Piece::Operand(index, _) = *piece { Some(index) } else { None });
        let spelled = |index: usize| code.fields()[index].spelled();
        let index = listed.clone().find(|&index| spelled(index) == name).ok_or_else(|| {
            mistake!(label.span(), "this kind of node has no field `{name:.80}`")
                .with_help(did_you_mean(name, listed.map(spelled)))
        })?;
        Ok((label, index))
    }

    fn debug_field(&mut self, field: &DebugField, slot: DebugPartMut<'_>) -> Result<()> {
        use DebugPartMut as Slot;
        let (start, most) = (self.token.start, field.most.unwrap_or(u32::MAX));
        let mut is_null = false;
        match slot {
            Slot::Node(id) | Slot::Scope(id) => {
                *id = self.metadata_operand()?;
                is_null = id.is_none();
            }
            Slot::Text(id) => {
                *id = Some(self.string()?).filter(|text| !text.is_empty()).map(|text| self.module.add_string(text));
                is_null = id.is_none();
            }
            Slot::Nodes(ids) => *ids = self.operand_list().map(|height| self.metadata.open.split_off(height))?,
            Slot::Number(number) => *number = self.bounded(most)?,
            Slot::Size(size) => *size = self.integer("a size")?,
            Slot::Count(number) | Slot::Signed(number) => *number = self.integer("a signed number")?,
            Slot::Flag(flag) => {
                *flag =
                    self.choice("`true` or `false`", &[true, false], |flag| Some(if flag { "true" } else { "false" }))?
            }
            Slot::Flags(flags) => loop {
                *flags |= self.word_or_number(most, DebugFlag::values(), DebugFlag::keyword_name, |flag| flag.0)?;
                if !self.accept(b'|') {
                    break;
                }
            },
            Slot::Tag(tag) => {
                *tag = self.word_or_number(MAX_TAG, DwarfTag::values(), DwarfTag::keyword_name, |tag| tag.0)?
            }
            Slot::Language(number) => {
                *number =
                    self.word_or_number(most, DwarfLanguage::values(), DwarfLanguage::keyword_name, |known| known.0)?
            }
            Slot::Encoding(number) => {
                *number =
                    self.word_or_number(most, DwarfEncoding::values(), DwarfEncoding::keyword_name, |known| known.0)?
            }
            Slot::Virtuality(number) => {
                *number =
                    self.word_or_number(most, DwarfVirtuality::values(), DwarfVirtuality::keyword_name, |known| {
                        known.0
                    })?;
            }
            Slot::Steps(_) => {}
        }
        if is_null && field.not_null {
            Err(mistake!(self.since(start), "`{}` cannot be null or empty", field.spelled()))
        } else {
            Ok(())
        }
    }

    fn bounded(&mut self, most: u32) -> Result<u32> {
        let (span, number) = (self.token.span(), self.integer("a number that is not negative")?);
        if number <= most { Ok(number) } else { Err(mistake!(span, "this field is at most {most}")) }
    }

    fn word_or_number<T: Copy>(
        &mut self,
        most: u32,
        known: &[T],
        spell: fn(T) -> Option<&'static str>,
        number: fn(T) -> u32,
    ) -> Result<u32> {
        if self.token.kind == Kind::Integer {
            self.bounded(most)
        } else {
            self.choice("a name from DWARF, or a number", known, spell).map(number)
        }
    }

    pub(super) fn finish_metadata(&self) -> Result<()> {
        let undefined =
            self.metadata.numbered.values().filter(|(id, _)| matches!(self.module.metadata[id.index()], Item::Unread));
        match undefined.map(|(_, token)| token).min_by_key(|token| token.start) {
            Some(token) => Err(mistake!(token.span(), "`{}` is never defined", token.shown())),
            None => Ok(()),
        }
    }
}
