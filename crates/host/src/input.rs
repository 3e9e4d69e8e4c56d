//! What the code in any language is written from.

use dxschema_runtime::root_signature::RootSignature;

use crate::mapping::Mapping;
use crate::shader::Shader;
use crate::types::Types;

pub struct Input<'a> {
    pub shaders: &'a [Shader],
    pub types: Types<'a>,
    /// It takes the place of each shader's own.
    pub root: Option<&'a RootSignature>,
    pub mapping: &'a Mapping,
}

impl<'a> Input<'a> {
    /// The root signature that takes the place of the one that `shader` holds.
    pub fn root_of(&self, shader: &'a Shader) -> Option<&'a RootSignature> {
        self.root.or(shader.root.as_ref())
    }
}
