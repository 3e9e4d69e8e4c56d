//! Binary glTF. The writer pads each chunk, and works out its length and that of the file.

use dxschema::Name;

dxschema::schema!("gltf.toml");

impl Asset {
    /// The JSON that describes the scene.
    pub fn json_mut(&mut self) -> Option<&mut Name> {
        self.chunks.iter_mut().find_map(|chunk| match &mut chunk.content {
            Content::Json(json) => Some(&mut json.text),
            _ => None,
        })
    }
}
