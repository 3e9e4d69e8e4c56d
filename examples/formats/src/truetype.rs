//! TrueType fonts, with a checksum of our own.

use dxschema::codec::{Checksum, Sum32Be};

dxschema::schema!("truetype.toml");

const FAMILY: u16 = 1;

/// The number that makes all words of a font add up to `0xB1B0AFBA`.
#[derive(Debug)]
pub struct Adjustment;

impl Checksum for Adjustment {
    fn of(font: &[u8]) -> u64 {
        0xB1B0_AFBA_u64.wrapping_sub(Sum32Be::of(font))
    }
}

impl Font {
    /// Gives the family this name in every language.
    pub fn rename_family(&mut self, name: &str) {
        for table in &mut self.tables {
            if let Content::Names(table) = &mut table.content {
                table.names.iter_mut().filter(|it| it.id == FAMILY).for_each(|it| it.text = name.into());
                table.layout = Default::default();
            }
        }
        // The writer cannot know that no unknown table points outside itself, so it moves them only without a layout.
        self.layout = Default::default();
    }
}
