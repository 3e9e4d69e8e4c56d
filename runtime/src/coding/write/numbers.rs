//! Writes the numbers that a codec stores. Their width may depend on their value, and a value may have several spellings.
//!
//! A size is known only after its content. If it then needs another width, the whole model is written again.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::Writer;
use crate::Result;
use crate::coding::{Slot, Speller};

#[derive(Debug, Default)]
pub(super) struct Numbers<'l> {
    /// The bytes that the model was decoded from, while its layout is being found.
    pub original: Option<&'l [u8]>,
    /// The codec and width of each number so far.
    written: Vec<(Speller, usize)>,
    /// The numbers that an earlier attempt had too little or too much room for.
    resized: BTreeMap<u32, Vec<u8>>,
    has_resized: bool,
    /// The numbers that are not spelt as their codec would.
    pub unusual: BTreeMap<u32, Vec<u8>>,
}

impl Numbers<'_> {
    /// Whether the model must be written again. If so, this is ready for that.
    pub fn restart(&mut self) -> bool {
        self.written.clear();
        core::mem::take(&mut self.has_resized)
    }
}

impl<'l> Writer<'l> {
    /// The place of the next number that a codec stores.
    pub(super) fn coded_slot(&self) -> Slot {
        let mut slot = Slot::new(self.current, self.position(), 8, false);
        slot.coded = Some(self.numbers.written.len() as u32);
        slot
    }

    /// The number that was in this place when the model was decoded, and its bytes.
    fn remembered(&self, slot: Slot, speller: Speller) -> Option<(u64, &'l [u8])> {
        let spellings = &self.layout.spellings;
        let bytes = match self.numbers.original {
            Some(original) => original.get(slot.at..).filter(|_| slot.object == 0)?,
            None => &spellings[spellings.binary_search_by_key(&slot.coded?, |it| it.at).ok()?].bytes,
        };
        (speller.read)(bytes).ok().and_then(|(number, width)| Some((number, bytes.get(..width)?)))
    }

    fn spell(&mut self, slot: Slot, speller: Speller, number: u64) -> Result<Vec<u8>> {
        let usual = (speller.write)(number).map_err(|error| error.within(self.field))?;
        let unusual = self.remembered(slot, speller).filter(|&(old, bytes)| old == number && bytes != usual);
        self.numbers.unusual.extend(slot.coded.zip(unusual.map(|(_, bytes)| bytes.to_vec())));
        Ok(unusual.map_or(usual, |(_, bytes)| bytes.to_vec()))
    }

    /// Appends a number that a codec stores.
    pub fn coded(&mut self, speller: Speller, number: u64) -> Result<()> {
        let bytes = self.spell(self.coded_slot(), speller, number)?;
        self.append_coded(speller, bytes);
        Ok(())
    }

    /// Leaves the room that such a number most likely needs.
    pub(super) fn reserve_coded(&mut self, speller: Speller) -> Slot {
        let slot = self.coded_slot();
        let likely = self.remembered(slot, speller).map(|(_, bytes)| bytes.to_vec());
        self.append_coded(speller, likely.or_else(|| (speller.write)(0).ok()).unwrap_or(vec![0]));
        slot
    }

    fn append_coded(&mut self, speller: Speller, bytes: Vec<u8>) {
        let bytes = self.numbers.resized.get(&(self.numbers.written.len() as u32)).cloned().unwrap_or(bytes);
        self.numbers.written.push((speller, bytes.len()));
        self.out().extend(bytes);
    }

    pub(super) fn load(&self, slot: Slot) -> u64 {
        let bytes = &self.graph.objects[slot.object].bytes;
        let Some(index) = slot.coded else { return slot.load(bytes) };
        (self.numbers.written[index as usize].0.read)(&bytes[slot.at..]).map_or(0, |(number, _)| number)
    }

    pub(super) fn store(&mut self, slot: Slot, number: u64) -> Result<()> {
        let Some(index) = slot.coded else {
            slot.store(&mut self.graph.objects[slot.object].bytes, number);
            return Ok(());
        };
        let (speller, width) = self.numbers.written[index as usize];
        let bytes = self.spell(slot, speller, number)?;
        if bytes.len() == width {
            self.graph.objects[slot.object].bytes[slot.at..][..width].copy_from_slice(&bytes);
        } else {
            self.numbers.has_resized = true;
            self.numbers.resized.insert(index, bytes);
        }
        Ok(())
    }
}
