//! Writes small streams for tests.

use crate::generated::bitcode::BlockId;

const ID_WIDTH: u32 = 4;

#[derive(Default)]
pub(crate) struct Writer(Vec<bool>);

impl Writer {
    /// Bitcode whose module block holds what `content` writes.
    pub fn module(content: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut writer = Self::default();
        writer.fixed(0xDEC0_4342, 32).fixed(1, 2).enter(BlockId::MODULE, content);
        writer.0.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect()
    }

    pub fn fixed(&mut self, value: u64, width: u32) -> &mut Self {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
        self
    }

    pub fn vbr(&mut self, value: u64, width: u32) -> &mut Self {
        let rest = value >> (width - 1);
        self.fixed(value, width - 1).fixed((rest != 0).into(), 1);
        if rest == 0 { self } else { self.vbr(rest, width) }
    }

    pub fn id(&mut self, id: u64) -> &mut Self {
        self.fixed(id, ID_WIDTH)
    }

    pub fn align(&mut self) -> &mut Self {
        self.0.resize(self.0.len().next_multiple_of(32), false);
        self
    }

    pub fn record(&mut self, code: u32, operands: &[u64]) -> &mut Self {
        self.id(3).vbr(code.into(), 6).vbr(operands.len() as u64, 6);
        operands.iter().fold(self, |writer, &operand| writer.vbr(operand, 6))
    }

    pub fn block(&mut self, id: BlockId, content: impl FnOnce(&mut Self)) -> &mut Self {
        self.id(1).enter(id, content)
    }

    fn enter(&mut self, id: BlockId, content: impl FnOnce(&mut Self)) -> &mut Self {
        let mut inner = Self::default();
        content(&mut inner);
        inner.id(0).align();
        self.vbr(id.0.into(), 8).vbr(ID_WIDTH.into(), 4).align().fixed(inner.0.len() as u64 / 32, 32);
        self.0.append(&mut inner.0);
        self
    }
}
