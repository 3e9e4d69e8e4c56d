//! Attributes, and the numbered groups of them that a listing defines after their uses.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::lexer::Kind;
use super::{Parser, Result, mistake};
use crate::model::MAX_COPIED_ATTRIBUTES;
use crate::{Attribute, AttributeKind, AttributesId, FunctionId, Instruction, InstructionId, Place};

/// The attributes of one function or call, as far as they have been parsed.
#[derive(Default)]
pub(super) struct Collected {
    pub own: Vec<(Place, Attribute)>,
    pub groups: SmallVec<[u32; 2]>,
}

#[derive(Clone, Copy)]
pub(super) enum Owner {
    Function(FunctionId),
    Call(InstructionId),
}

#[derive(Default)]
pub(super) struct Groups {
    /// Each with the length of its text.
    defined: HashMap<u32, (Vec<(Place, Attribute)>, usize)>,
    /// Each with where it ends.
    uses: Vec<(Owner, SmallVec<[u32; 2]>, usize)>,
    /// The groups of the call that was parsed last.
    pub of_last_call: SmallVec<[u32; 2]>,
}

impl Parser<'_> {
    /// Any number of attributes for one place.
    #[inline]
    pub(super) fn attributes(&mut self, place: Place, collected: &mut Collected) -> Result<()> {
        if matches!(self.token.kind, Kind::Word | Kind::String | Kind::Group) {
            self.some_attributes(place, false, collected)
        } else {
            Ok(())
        }
    }

    fn some_attributes(&mut self, place: Place, is_in_group: bool, collected: &mut Collected) -> Result<()> {
        loop {
            let token = self.token;
            let attribute = match token.kind {
                Kind::Group if place == Place::FUNCTION && !is_in_group => {
                    collected.groups.push(self.advance().text[1..].parse().unwrap_or(u32::MAX));
                    continue;
                }
                // LLVM prints these on a parameter too, but only reads them on a function.
                Kind::String => {
                    let key = self.string()?.into_owned();
                    let value = if self.accept(b'=') { self.string()?.into_owned() } else { Vec::new() };
                    if key.contains(&0) || value.contains(&0) {
                        return Err(mistake!(self.since(token.start), "the text of an attribute cannot hold a NUL"));
                    }
                    Attribute::Text { key, value }
                }
                // What usually follows is no attribute, which spares a search of all their names.
                _ if matches!(token.text.as_bytes(), [b'i', b'0'..=b'9', ..] | b"float" | b"void" | b"undef") => {
                    return Ok(());
                }
                _ => {
                    let Some(kind) = self.accept_known(AttributeKind::from_keyword_name) else { return Ok(()) };
                    let (is_allowed, owner) = match place {
                        Place::FUNCTION => (kind.on_function() || kind == AttributeKind::ALIGNMENT, "function"),
                        Place::RESULT => (kind.on_result(), "result"),
                        _ => (kind.on_parameter(), "parameter"),
                    };
                    if !is_allowed {
                        return Err(mistake!(token.span(), "a {owner} cannot have the attribute `{}`", token.text));
                    }
                    Attribute::Known(kind, self.attribute_number(kind, is_in_group)?)
                }
            };
            collected.own.push((place, attribute));
        }
    }

    fn attribute_number(&mut self, kind: AttributeKind, is_in_group: bool) -> Result<u64> {
        let number = |parser: &mut Self| match kind {
            AttributeKind::ALIGNMENT | AttributeKind::STACK_ALIGNMENT => parser.alignment().map(u64::from),
            _ => parser.integer::<std::num::NonZeroU64>("a number of bytes").map(u64::from),
        };
        match kind {
            _ if !kind.has_number() => Ok(0),
            _ if is_in_group => self.expect(b'=').and_then(|()| number(self)),
            AttributeKind::ALIGNMENT => number(self),
            _ => self.in_parentheses(number),
        }
    }

    pub(super) fn group_definition(&mut self) -> Result<()> {
        self.advance();
        let (token, mut collected) = (self.take(Kind::Group, "a group such as `#0`")?, Collected::default());
        self.expect(b'=')?;
        self.expect(b'{')?;
        self.some_attributes(Place::FUNCTION, true, &mut collected)?;
        if collected.own.is_empty() || !self.sees(b'}') {
            let words = AttributeKind::values().iter().filter_map(|kind| kind.keyword_name());
            return Err(self
                .unexpected("an attribute")
                .with_help(dxschema_diagnostic::did_you_mean(self.token.text, words)));
        }
        self.advance();
        let (group, size) = self.groups.defined.entry(token.text[1..].parse().unwrap_or(u32::MAX)).or_default();
        group.extend(collected.own);
        *size += self.end - token.start;
        Ok(())
    }

    /// The id of the attributes that were spelled out. Those of groups are added at the end.
    #[inline]
    pub(super) fn attribute_list(&mut self, own: Vec<(Place, Attribute)>) -> AttributesId {
        if own.is_empty() { AttributesId::default() } else { self.module.add_attributes(own.into_iter().collect()) }
    }

    pub(super) fn await_groups(&mut self, owner: Owner, groups: SmallVec<[u32; 2]>) {
        self.groups.uses.push((owner, groups, self.end));
    }

    /// As in LLVM, a group that is never defined is empty, and `align` on a function is its alignment.
    pub(super) fn finish_groups(&mut self) -> Result<()> {
        let (module, mut merged, mut copied) = (&mut self.module, HashMap::default(), 0);
        for (owner, groups, end) in std::mem::take(&mut self.groups.uses) {
            let list = match owner {
                Owner::Function(id) => module[id].attributes,
                Owner::Call(id) => *call_attributes(&mut module[id]).unwrap_or(&mut AttributesId::default()),
            };
            let (list, alignment) = *merged.entry((list, groups)).or_insert_with_key(|(_, groups)| {
                let groups = groups.iter().filter_map(|group| self.groups.defined.get(group));
                let groups = groups.take_while(|(_, size)| {
                    copied += size;
                    copied <= MAX_COPIED_ATTRIBUTES
                });
                let mut alignment = None;
                let is_kept = |pair: &&(Place, Attribute)| match **pair {
                    (Place::FUNCTION, Attribute::Known(AttributeKind::ALIGNMENT, bytes)) => {
                        alignment = Some(bytes as u32);
                        false
                    }
                    _ => true,
                };
                let all = module[list]
                    .all()
                    .iter()
                    .chain(groups.flat_map(|(group, _)| group))
                    .filter(is_kept)
                    .cloned()
                    .collect();
                (module.add_attributes(all), alignment)
            });
            if copied > MAX_COPIED_ATTRIBUTES {
                return Err(mistake!(
                    Limit: end..end,
                    "the attribute lists are larger than the limit of {MAX_COPIED_ATTRIBUTES}"
                ));
            }
            match owner {
                Owner::Function(id) => {
                    module[id].attributes = list;
                    module[id].symbol.alignment = alignment.unwrap_or(module[id].symbol.alignment);
                }
                Owner::Call(id) => {
                    call_attributes(&mut module[id]).into_iter().for_each(|attributes| *attributes = list)
                }
            }
        }
        Ok(())
    }
}

pub(super) fn call_attributes(instruction: &mut Instruction) -> Option<&mut AttributesId> {
    match instruction {
        Instruction::Call { attributes, .. } | Instruction::Invoke { attributes, .. } => Some(attributes),
        _ => None,
    }
}
