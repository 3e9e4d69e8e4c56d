//! The two blocks of attributes: groups for one place each, and lists of groups.

use super::Reader;
use super::fields::Fields;
use crate::bitstream::{Cursor, Record, Result, malformed};
use crate::generated::bitcode::{AttributeCode, AttributeForm};
use crate::model::MAX_COPIED_ATTRIBUTES;
use crate::{Attribute, AttributeKind, AttributesId, Place};

/// By their ids, each with its size.
pub(super) type AttributeGroups = foldhash::HashMap<u32, (Vec<(Place, Attribute)>, usize)>;

impl Reader {
    pub(super) fn read_attribute_groups(&mut self, cursor: &mut Cursor<'_>, record: &mut Record) -> Result<()> {
        if !self.attribute_groups.is_empty() {
            return Err(malformed!(cursor.position(), "the module has a second block of attribute groups"));
        }
        while self.next_record(cursor, record)? {
            if AttributeCode(record.code) == AttributeCode::GROUP {
                let [id, place, _] = record.first("an attribute group")?;
                let (mut fields, mut group) = (Fields { rest: &record.operands[2..], bit: record.bit }, Vec::new());
                while let Some(form) = fields.optional() {
                    group.extend(attribute(form, &mut fields)?.map(|attribute| (Place(place as u32), attribute)));
                }
                self.attribute_groups.insert(id as u32, (group, record.operands.len()));
            }
        }
        Ok(())
    }

    pub(super) fn read_attribute_lists(&mut self, cursor: &mut Cursor<'_>, record: &mut Record) -> Result<()> {
        if !self.attribute_lists.is_empty() {
            return Err(malformed!(cursor.position(), "the module has a second block of attribute lists"));
        }
        let mut copied = 0;
        while self.next_record(cursor, record)? {
            let attributes = match (AttributeCode(record.code), record.operands.as_chunks()) {
                (AttributeCode::LIST, _) => {
                    let groups = record.operands.iter().filter_map(|&id| self.attribute_groups.get(&(id as u32)));
                    copied += groups.clone().map(|(_, size)| size).sum::<usize>();
                    if copied > MAX_COPIED_ATTRIBUTES {
                        return Err(malformed!(
                            Limit: record.bit,
                            "the attribute lists are larger than the limit of {MAX_COPIED_ATTRIBUTES}"
                        ));
                    }
                    groups.flat_map(|(group, _)| group).cloned().collect()
                }
                (AttributeCode::OLD_LIST, (pairs, [])) => {
                    let group =
                        |&[place, bits]: &[u64; 2]| old_attributes(bits).map(move |one| (Place(place as u32), one));
                    pairs.iter().flat_map(group).collect()
                }
                (AttributeCode::OLD_LIST, _) => {
                    return Err(malformed!(record.bit, "an attribute list ends in half a pair"));
                }
                _ => continue,
            };
            self.attribute_lists.push(self.module.add_attributes(attributes));
        }
        Ok(())
    }

    /// Lists count from 1. As in LLVM, one that does not exist is empty.
    #[inline]
    pub(super) fn attributes(&self, number: u64) -> AttributesId {
        self.attribute_lists.get((number as u32).wrapping_sub(1) as usize).copied().unwrap_or_default()
    }
}

fn attribute(form: u64, fields: &mut Fields<'_>) -> Result<Option<Attribute>> {
    let form = AttributeForm(form.try_into().unwrap_or(u32::MAX));
    if let AttributeForm::PLAIN | AttributeForm::NUMBER = form {
        let number = fields.next()?;
        let kind = AttributeKind(number.try_into().unwrap_or(0));
        if !kind.is_known() {
            return Err(malformed!(fields.bit, "there is no attribute {number}"));
        }
        let bytes = if kind.has_number() && form == AttributeForm::NUMBER { fields.next()? } else { 0 };
        let is_whole = if kind.has_number() { bytes != 0 } else { form == AttributeForm::PLAIN };
        return Ok(is_whole.then_some(Attribute::Known(kind, bytes)));
    }
    let key = terminated_text(fields)?;
    let value = if form == AttributeForm::KEY_AND_VALUE { terminated_text(fields)? } else { Vec::new() };
    Ok(Some(Attribute::Text { key, value }))
}

fn terminated_text(fields: &mut Fields<'_>) -> Result<Vec<u8>> {
    let length = fields.rest.iter().position(|&byte| byte as u8 == 0);
    let text = length.and_then(|length| fields.rest.split_off(..=length)?.split_last());
    let (_, text) = text.ok_or_else(|| malformed!(fields.bit, "the text of an attribute has no end"))?;
    Ok(text.iter().map(|&byte| byte as u8).collect())
}

/// Before LLVM 3.3, attributes were bits around a 16-bit alignment.
fn old_attributes(stored: u64) -> impl Iterator<Item = Attribute> {
    let bits = stored & 0xFFFF | (stored >> 32 & 0xF_FFFF) << 21;
    let is_set = move |kind: &AttributeKind| kind.old_bit().is_some_and(|bit| bits >> bit & 1 == 1);
    let numbers = [
        (AttributeKind::ALIGNMENT, stored >> 16 & 0xFFFF),
        (AttributeKind::STACK_ALIGNMENT, 1 << (bits >> 26 & 7) >> 1),
    ];
    let numbers =
        numbers.into_iter().filter(|&(_, bytes)| bytes != 0).map(|(kind, bytes)| Attribute::Known(kind, bytes));
    AttributeKind::values().iter().copied().filter(is_set).map(Attribute::from).chain(numbers)
}
