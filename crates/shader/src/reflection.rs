//! What a [`Shader`] says about its interface besides [`reflect`](Shader::reflect).

use dxschema_reflect::d3d12::Description;
use dxschema_reflect::reflect::{HeapAccess, heap_accesses};
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_runtime::{Error, Result};

use crate::shader::Shader;

impl Shader {
    /// Whether it is a library of functions, from DXC or FXC. This reads only headers.
    pub fn is_library(&self) -> bool {
        let is_library = |part: dxschema_runtime::RawPart<'_>| match part.is::<Program>() {
            true => part.view::<Program>().is_ok_and(|program| program.kind == ShaderKind::LIBRARY),
            false => part.tag() == PartType::LIBH.into(),
        };
        self.container().is_ok_and(|container| container.parts().any(is_library))
    }

    /// The resources that it takes straight from a descriptor heap. If there are any, this decodes its code, and is
    /// `None` for a file that lacks the code, as one from DXC's `-Fre` does.
    pub fn heap_accesses(&self) -> Result<Option<Vec<HeapAccess>>> {
        let heaps = FeatureFlags::RESOURCE_DESCRIPTOR_HEAP_INDEXING | FeatureFlags::SAMPLER_DESCRIPTOR_HEAP_INDEXING;
        if (self.reflect()?.features & heaps).is_empty() {
            return Ok(Some(Vec::new()));
        }
        let analysed = self.is_dxil().then(|| self.analysed()).transpose()?;
        Ok(analysed.map(|analysed| heap_accesses(analysed.module, analysed.metadata.flags)))
    }

    /// What `ID3D12ShaderReflection` or `ID3D12LibraryReflection` says about it.
    pub fn describe(&self) -> Result<Description> {
        Description::of(&self.container()?)?.ok_or_else(|| Error::unsupported("it is neither a shader nor a library"))
    }
}
