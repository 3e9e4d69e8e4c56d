//! Lists the keys of a mapping once, for both reading and writing.

use super::values::{Named, YamlValue};
use super::warnings::Warnings;
use crate::yaml::mistake::Result;
use crate::yaml::node::{Content, Node};
use crate::yaml::writer::Item;

/// A mapping that is being read into values, or written from them. Writing changes a value that LLVM cannot hold to
/// what LLVM will read.
pub struct Keys<'a> {
    /// What is read. Without it, the mapping is written.
    node: Option<&'a Node>,
    known: Vec<&'static str>,
    missing: Vec<&'static str>,
    written: Vec<(&'static str, Item)>,
    pub warnings: &'a mut Warnings,
}

impl<'a> Keys<'a> {
    fn new(node: Option<&'a Node>, warnings: &'a mut Warnings) -> Self {
        Self { node, known: Vec::new(), missing: Vec::new(), written: Vec::new(), warnings }
    }

    /// Reads `node`, which may have only the keys that `list` asks for.
    pub fn read<T>(node: &Node, warnings: &mut Warnings, list: impl FnOnce(&mut Keys<'_>) -> Result<T>) -> Result<T> {
        let entries = node.entries()?;
        let mut keys = Keys::new(Some(node), warnings);
        let value = list(&mut keys)?;
        let mut unknown = entries
            .iter()
            .map(|(key, _)| key)
            .filter(|key| !keys.known.iter().any(|known| key.scalar() == Some(known)));
        // A missing key may decide which others there are, so it is reported first unless it is merely misspelt.
        let is_misspelt = |key: &Node| {
            dxschema_diagnostic::nearest(key.scalar().unwrap_or_default(), keys.missing.iter().copied()).is_some()
        };
        match (keys.missing.first(), unknown.find(|key| keys.missing.is_empty() || is_misspelt(key))) {
            (None, None) => Ok(value),
            (None, Some(key)) => {
                keys.known.retain(|known| node.get(known).is_none());
                Err(key.unknown_key(&keys.known))
            }
            (Some(_), Some(key)) => Err(key.unknown_key(&keys.missing)),
            (Some(_), None) => {
                let (noun, verb) = if keys.missing.len() == 1 { ("key", "is") } else { ("keys", "are") };
                Err(node.mistake(format!("the {noun} `{}` {verb} missing", keys.missing.join("`, `"))))
            }
        }
    }

    pub fn write(warnings: &mut Warnings, list: impl FnOnce(&mut Keys<'_>) -> Result<()>) -> Vec<(&'static str, Item)> {
        let mut keys = Keys::new(None, warnings);
        list(&mut keys).expect("only reading finds mistakes");
        keys.written
    }

    /// The mapping, if it is being read.
    pub fn node(&self) -> Option<&'a Node> {
        self.node
    }

    /// Whether `key` is being read and has a value.
    pub fn has(&mut self, key: &'static str) -> bool {
        self.given(key).is_some()
    }

    fn given(&mut self, key: &'static str) -> Option<&'a Node> {
        self.known.push(key);
        // LLVM's tests use `<none>` as a macro's default, to leave a key out.
        self.node?.get(key).filter(|value| !matches!(&value.content, Content::Plain(text) if text == "<none>"))
    }

    /// The value that is being read under `key`, or a null if there is none.
    pub fn value_or_null(&mut self, key: &'static str) -> Node {
        let place = self.node.map(|node| node.place).unwrap_or_default();
        self.given(key).cloned().unwrap_or(Node { place, content: Content::Plain(String::new()) })
    }

    fn require(&mut self, key: &'static str) {
        if self.node.is_some() && !self.has(key) {
            self.missing.push(key);
        }
    }

    /// A key that must be given.
    pub fn required<T: YamlValue>(&mut self, key: &'static str, value: &mut T) -> Result<()> {
        self.require(key);
        self.defaulted(key, value)
    }

    /// A key that is always written, but may be left out.
    pub fn defaulted<T: YamlValue>(&mut self, key: &'static str, value: &mut T) -> Result<()> {
        if self.node.is_none() {
            self.written.push((key, value.write(key, self.warnings)));
        } else if let Some(node) = self.given(key) {
            *value = T::read(node)?;
        }
        Ok(())
    }

    /// A key that is there only if it has a value.
    pub fn optional<T: YamlValue + Default>(&mut self, key: &'static str, value: &mut Option<T>) -> Result<()> {
        if self.has(key) || value.is_some() { self.defaulted(key, value.get_or_insert_default()) } else { Ok(()) }
    }

    /// A required number of which only the low `bits` are stored.
    pub fn narrow(&mut self, key: &'static str, value: &mut u8, bits: u32) -> Result<()> {
        self.required(key, value)?;
        *value = self.low_bits(key, *value, bits);
        Ok(())
    }

    pub fn low_bits(&mut self, key: &str, value: u8, bits: u32) -> u8 {
        let stored = value & !(u8::MAX << bits);
        if stored != value {
            self.warnings.add(format_args!("{key} has {bits} bits, so {value} is stored as {stored}"));
        }
        stored
    }

    /// A number in which all ones stand for none.
    pub fn nullable(&mut self, key: &'static str, value: &mut Option<u32>) -> Result<()> {
        let mut number = value.unwrap_or(u32::MAX);
        self.required(key, &mut number)?;
        *value = Some(number).filter(|&number| number != u32::MAX);
        Ok(())
    }

    /// A required key whose value is a mapping.
    pub fn mapping(&mut self, key: &'static str, list: impl FnOnce(&mut Keys<'_>) -> Result<()>) -> Result<()> {
        self.require(key);
        if self.node.is_none() {
            self.written.push((key, Item::Mapping(Keys::write(self.warnings, list))));
        } else if let Some(node) = self.given(key) {
            Keys::read(node, self.warnings, list)?;
        }
        Ok(())
    }

    /// A required key whose value is a list of mappings.
    pub fn mappings<T: Default>(
        &mut self,
        key: &'static str,
        values: &mut Vec<T>,
        mut list: impl FnMut(&mut Keys<'_>, &mut T) -> Result<()>,
    ) -> Result<()> {
        self.require(key);
        if self.node.is_none() {
            let item = |value| Item::Mapping(Keys::write(self.warnings, |keys| list(keys, value)));
            self.written.push((key, Item::List(values.iter_mut().map(item).collect())));
        } else if let Some(node) = self.given(key) {
            for element in node.list()? {
                let mut value = T::default();
                Keys::read(element, self.warnings, |keys| list(keys, &mut value))?;
                values.push(value);
            }
        }
        Ok(())
    }

    /// A key for each flag, written only if it is set. LLVM also reads a key `none`, which means nothing.
    pub fn set_flags<T: Named>(&mut self, flags: &mut T, none: &'static str) -> Result<()> {
        self.optional(none, &mut None::<bool>)?;
        self.flags(flags, T::llvm_rows(), |keys, key, is_set| {
            let mut given = is_set.then_some(true);
            keys.optional(key, &mut given).map(|()| given == Some(true))
        })
    }

    /// A required key for each of `rows`.
    pub fn all_flags<T: Named>(
        &mut self,
        flags: &mut T,
        rows: impl Iterator<Item = (&'static str, u64)>,
    ) -> Result<()> {
        self.flags(flags, rows, |keys, key, mut is_set| keys.required(key, &mut is_set).map(|()| is_set))
    }

    fn flags<T: Named>(
        &mut self,
        flags: &mut T,
        rows: impl Iterator<Item = (&'static str, u64)>,
        one: impl Fn(&mut Self, &'static str, bool) -> Result<bool>,
    ) -> Result<()> {
        let (before, mut kept) = (flags.number(), 0);
        for (key, bit) in rows {
            kept |= if one(self, key, before & bit != 0)? { bit } else { 0 };
        }
        if before & !kept != 0 {
            flags.set_number(before & !kept);
            self.warnings.add(format_args!("LLVM 22 has no key for the flag {flags}, so it is dropped"));
        }
        flags.set_number(kept);
        Ok(())
    }
}
