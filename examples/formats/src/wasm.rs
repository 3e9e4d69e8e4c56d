//! WebAssembly modules. A size takes as many bytes as it needs, and a padded one stays as it is until it changes.

dxschema::schema!("wasm.toml");

impl Module {
    /// Renames every export that is called `old`.
    pub fn rename_export(&mut self, old: &str, new: &str) {
        for section in &mut self.sections {
            if let Content::Exports(exports) = &mut section.content {
                exports.iter_mut().filter(|export| export.name == old).for_each(|export| export.name = new.into());
            }
        }
    }
}
