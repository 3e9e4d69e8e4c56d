//! KTX2 textures: a header, and contents behind offsets in an order and at an alignment of their own.

dxschema::schema!("ktx2.toml");

impl Texture {
    /// Sets a value of the metadata, and keeps the keys sorted.
    pub fn set_value(&mut self, key: &str, value: &[u8]) {
        self.metadata.retain(|entry| entry.key != key);
        self.metadata.push(Entry { key: key.into(), value: value.into(), ..Entry::default() });
        self.metadata.sort_by(|left, right| left.key.cmp(&right.key));
    }

    /// Halves the texture by dropping its largest level. Returns whether it had another, which `BasisLz` data never
    /// counts as, since its global data lists every level.
    pub fn halve(&mut self) -> bool {
        if self.levels.len() < 2 || self.supercompression == Supercompression::BASIS_LZ {
            return false;
        }
        self.levels.remove(0);
        self.extent = self.extent.map(|texels| if texels > 1 { texels / 2 } else { texels });
        true
    }
}
