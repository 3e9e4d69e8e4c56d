//! ZIP archives. The writer compresses, and works out the sizes, CRCs and offsets in both headers of each file.

dxschema::schema!("zip.toml");

impl Archive {
    /// The content of the file at `path`.
    pub fn content(&self, path: &str) -> Option<&[u8]> {
        self.directory.entries.iter().find(|entry| entry.name == path).map(|entry| &entry.file.content[..])
    }

    /// Replaces the content of the file at `path`, or adds one.
    pub fn insert(&mut self, path: &str, content: &[u8]) {
        let entries = &mut self.directory.entries;
        match entries.iter_mut().find(|entry| entry.name == path) {
            Some(entry) => entry.file.content = content.to_vec(),
            None => {
                let file = File { name: path.into(), content: content.to_vec(), ..File::default() };
                entries.push(Entry { name: path.into(), file, ..Entry::default() });
            }
        }
    }
}
