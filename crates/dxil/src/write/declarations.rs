//! What comes before the constants: attributes, types, the target, global variables, functions and aliases.

use foldhash::HashMap;

use super::Writer;
use crate::generated::bitcode::{AttributeCode, AttributeForm, BlockCode, ModuleCode};
use crate::generated::types::{TypeAside, TypeCode, TypePartRef};
use crate::{Attribute, AttributesId, NameId, Symbol, Value};

/// The logarithm of an alignment plus one, or 0 for none.
pub(super) fn alignment_code(bytes: u32) -> u64 {
    (u32::BITS - bytes.leading_zeros()).into()
}

/// The names of sections or of garbage collectors, with their numbers from 1.
type Listed<'m> = HashMap<&'m [u8], u64>;

impl<'m> Writer<'m> {
    pub(super) fn attributes(&mut self) {
        let (module, lists) = (self.module, std::mem::take(&mut self.numbering.attributes.order));
        if lists.is_empty() {
            return;
        }
        let groups_of = |list: AttributesId| module[list].all().chunk_by(|a, b| a.0 == b.0);
        let mut ids = HashMap::default();
        self.enter(BlockCode::ATTRIBUTE_GROUPS);
        for group in lists.iter().copied().flat_map(groups_of) {
            let next = ids.len() as u64 + 1;
            if *ids.entry(group).or_insert(next) == next {
                self.operands.extend([next, group[0].0.0.into()]);
                group.iter().for_each(|(_, attribute)| self.attribute(attribute));
                self.flush(AttributeCode::GROUP.0);
            }
        }
        self.emitter.end();
        self.enter(BlockCode::ATTRIBUTES);
        for list in lists {
            self.operands.extend(groups_of(list).map(|group| ids[group]));
            self.flush(AttributeCode::LIST.0);
        }
        self.emitter.end();
    }

    fn attribute(&mut self, attribute: &Attribute) {
        match attribute {
            Attribute::Known(kind, bytes) if kind.has_number() => {
                self.operands.extend([AttributeForm::NUMBER.0.into(), kind.0.into(), *bytes])
            }
            Attribute::Known(kind, _) => self.operands.extend([AttributeForm::PLAIN.0, kind.0].map(u64::from)),
            Attribute::Text { key, value } => {
                self.push(if value.is_empty() { AttributeForm::KEY.0 } else { AttributeForm::KEY_AND_VALUE.0 });
                for text in [Some(key), Some(value).filter(|value| !value.is_empty())].into_iter().flatten() {
                    self.operands.extend(text.iter().map(|&byte| u64::from(byte)).chain([0]));
                }
            }
        }
    }

    pub(super) fn types(&mut self) {
        let (module, types) = (self.module, std::mem::take(&mut self.numbering.types.order));
        self.enter(BlockCode::TYPES);
        self.record(TypeAside::COUNT.0, [types.len() as u64]);
        for ty in types {
            let mut code = module[ty].code().0;
            for (_, operand) in module[ty].operands() {
                match operand {
                    TypePartRef::Number(&number) => self.push(number),
                    TypePartRef::Length(&length) => self.push(length),
                    TypePartRef::Flag(&flag) => self.push(flag),
                    TypePartRef::Type(&part) => self.push(self.numbering.type_number(part)),
                    TypePartRef::Types(parts) => {
                        parts.iter().for_each(|&part| self.push(self.numbering.type_number(part)))
                    }
                    TypePartRef::Name(Some(name)) if !name.is_empty() => {
                        self.text_record(TypeAside::NAME.0, module.text(*name).0)
                    }
                    TypePartRef::Name(None) if TypeCode(code) == TypeCode::STRUCT => code = TypeAside::LITERAL_STRUCT.0,
                    TypePartRef::Name(_) => {}
                }
            }
            // The record of an opaque type says that it is not packed.
            self.operands.extend((TypeCode(code) == TypeCode::OPAQUE).then_some(0));
            self.flush(code);
        }
        self.emitter.end();
    }

    pub(super) fn declarations(&mut self) {
        let module = self.module;
        let comdats = self.comdats();
        let texts = [
            (ModuleCode::TRIPLE, &module.triple),
            (ModuleCode::DATA_LAYOUT, &module.data_layout),
            (ModuleCode::ASSEMBLY, &module.assembly),
        ];
        texts.into_iter().filter(|(_, text)| !text.is_empty()).for_each(|(code, text)| self.text_record(code.0, text));
        let (mut sections, mut collectors) = (Listed::default(), Listed::default());
        let comdat =
            |symbol: &Symbol| symbol.comdat.and_then(|index| comdats.get(index as usize)).copied().unwrap_or(0);
        for id in module.globals() {
            let (global, symbol) = (&module[id], &module[id].symbol);
            let operands = [
                self.numbering.type_number(global.ty()).into(),
                // Bit 1 says that the type is the content's.
                u64::from(global.address_space()) << 2 | 2 | u64::from(global.is_constant),
                self.optional_number(global.initializer),
                symbol.linkage.0.into(),
                alignment_code(symbol.alignment),
                self.listed(&mut sections, ModuleCode::SECTION_NAME, symbol.section),
                symbol.visibility.0.into(),
                symbol.thread_local.0.into(),
                symbol.unnamed_address.into(),
                global.externally_initialized.into(),
                symbol.dll_storage.0.into(),
                comdat(symbol),
            ];
            self.record(ModuleCode::GLOBAL_VARIABLE.0, operands);
        }
        for id in module.functions() {
            let (function, symbol) = (&module[id], &module[id].symbol);
            let operands = [
                self.numbering.type_number(function.ty()).into(),
                function.convention.0.into(),
                (!function.is_defined()).into(),
                symbol.linkage.0.into(),
                self.numbering.attribute_number(function.attributes).into(),
                alignment_code(symbol.alignment),
                self.listed(&mut sections, ModuleCode::SECTION_NAME, symbol.section),
                symbol.visibility.0.into(),
                self.listed(&mut collectors, ModuleCode::COLLECTOR_NAME, function.collector),
                symbol.unnamed_address.into(),
                self.optional_number(function.prologue),
                symbol.dll_storage.0.into(),
                comdat(symbol),
                self.optional_number(function.prefix),
                self.optional_number(function.personality),
            ];
            self.record(ModuleCode::FUNCTION.0, operands);
        }
        for alias in &module.aliases {
            let Symbol { linkage, visibility, dll_storage, thread_local, unnamed_address, .. } = alias.symbol;
            let (ty, target) = (self.numbering.type_number(alias.ty), self.number(alias.target));
            let operands = [ty, target, linkage.0, visibility.0, dll_storage.0, thread_local.0, unnamed_address.into()];
            self.record(ModuleCode::ALIAS.0, operands.map(u64::from));
        }
    }

    /// Writes those that are used, and returns the number of each from 1.
    fn comdats(&mut self) -> Vec<u64> {
        let module = self.module;
        let mut numbers = vec![0; module.comdats.len()];
        for (index, number) in module.used_comdats().into_iter().zip(1..) {
            let comdat = module.comdats[index as usize];
            let name = module.text(comdat.name).0;
            self.operands.extend([comdat.selection.0.into(), name.len() as u64]);
            self.text_record(ModuleCode::COMDAT.0, name);
            numbers[index as usize] = number;
        }
        numbers
    }

    /// The number of a name, whose record is written when it is first needed.
    fn listed(&mut self, list: &mut Listed<'m>, code: ModuleCode, name: NameId) -> u64 {
        if name.is_empty() {
            return 0;
        }
        let (text, next) = (self.module.text(name).0, list.len() as u64 + 1);
        *list.entry(text).or_insert_with(|| {
            self.text_record(code.0, text);
            next
        })
    }

    fn optional_number(&self, value: Option<Value>) -> u64 {
        value.map_or(0, |value| u64::from(self.number(value)) + 1)
    }
}
