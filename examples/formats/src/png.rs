//! PNG images. The writer works out each chunk's length and CRC.

use dxschema::Tag;

dxschema::schema!("png.toml");

impl Image {
    /// Replaces the note that has this keyword, or adds a compressed one before the end.
    pub fn set_note(&mut self, keyword: &str, text: &str) {
        for chunk in &mut self.chunks {
            match &mut chunk.body {
                Body::Text(note) if note.keyword == keyword => return note.text = text.into(),
                Body::CompressedText(note) if note.keyword == keyword => return note.text = text.into(),
                _ => {}
            }
        }
        let body = Body::CompressedText(CompressedText { keyword: keyword.into(), text: text.into() });
        let chunk = Chunk { kind: Tag(*b"zTXt"), body, ..Chunk::default() };
        self.chunks.insert(self.chunks.len().saturating_sub(1), chunk);
    }
}
