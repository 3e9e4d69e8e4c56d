//! Takes out of a file what a device does not need. All that is asked for goes, or the edit fails.

mod dxil;
mod fxc;
mod names;
mod remainders;
mod request;

use dxschema_reflect::fxc::Bundle;
use dxschema_runtime::container::PartType;
use dxschema_runtime::debug_info::DebugName;
use dxschema_runtime::legacy::FunctionSignature;
use dxschema_runtime::{Container, ContainerBuf, Error, PartBuf, Result, pdb};
use dxschema_validate::generated::validation::CONTAINER_NO_PROGRAM;

use self::request::Request;
pub use self::request::Strip;
use crate::exit::Draft;
use crate::shader::Shader;

impl Shader {
    /// This shader, library or effect without what `what` names. A program that has none of it keeps its bytes.
    ///
    /// `HASH` stays as it is, even if the program is rewritten, since debuggers find the PDB by it.
    ///
    /// ```
    /// use dxschema_shader::{Shader, edit::Strip};
    ///
    /// # let bytes = std::fs::read(corpus::fixtures().join("dxc/stages/debug_embedded.dxil"))?;
    /// let shipped = Shader::parse(&bytes)?.strip([Strip::Names, Strip::Private])?;
    /// assert!(shipped.bytes().len() < bytes.len() / 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn strip(&self, what: impl IntoIterator<Item = Strip>) -> Result<Self> {
        self.expect_whole()?;
        let (request, bundle) = (Request(what.into_iter().collect()), Bundle::parse(self.bytes())?);
        if matches!(bundle, Bundle::Effect(..) | Bundle::BareEffect { .. }) && request.has(Strip::Reflection) {
            return Err(Error::unsupported(
                "an effect binds its variables by name, so it needs its names and reflection; \
                 strip only its debug information, or take its shaders out with `scan`",
            ));
        }
        let mut bytes = bundle.edit(|shader, parts| strip_container(shader, parts, &request))?;
        if let Bundle::Library(_) | Bundle::Effect(..) = bundle {
            let outer = Container::parse(&bytes)?;
            let mut parts = ContainerBuf::from(outer);
            remove_parts(&outer, &mut parts, &request)?;
            bytes = parts.to_bytes()?;
        }
        let hints = Container::parse(&bytes).map(|left| remainders::warnings(&left, &request)).unwrap_or_default();
        // A PDB or a lone root signature has no program to lose.
        let has_program =
            |container: Container<'_>| container.parts().any(|part| PartType::from(part.tag()).holds_program());
        let excused =
            matches!(bundle, Bundle::Shader(container) if !has_program(container)).then_some(CONTAINER_NO_PROGRAM);
        self.release(Draft { hints, excused, ..Draft::new(bytes) })
    }
}

fn strip_container(shader: &Container<'_>, parts: &mut ContainerBuf, request: &Request) -> Result<()> {
    remove_parts(shader, parts, request)?;
    fxc::strip(shader, parts, request)?;
    dxil::strip(shader, parts, request)
}

fn remove_parts(shader: &Container<'_>, parts: &mut ContainerBuf, request: &Request) -> Result<()> {
    let is_needed = |kind: PartType| match kind {
        // Direct3D's linker reads the bindings of a library's function from it. It loses its names instead.
        PartType::RDEF => shader.find::<FunctionSignature>().is_some(),
        PartType::ILDN => is_only_key_to_pdb(shader),
        _ => false,
    };
    let is_pdb = |part: &PartBuf| PartType::from(part.tag).is_private() && pdb::has_magic(&part.data);
    parts.retain(|part| match request.removes(part.tag) {
        true => is_needed(part.tag.into()) && !request.has(Strip::Part(part.tag)),
        false => !(request.has(Strip::Debug) && is_pdb(part)),
    });
    parts.parts.iter().try_for_each(|part| remainders::refuse_hidden(part, request))
}

/// Before validator 1.5 there is no `HASH`, and the PDB's name is the hash. Such a name tells nothing about the source.
fn is_only_key_to_pdb(shader: &Container<'_>) -> bool {
    let is_hash = |name: &[u8]| matches!(name.split_at_checked(32), Some((hash, b".pdb" | b".lld")) if hash.iter().all(u8::is_ascii_hexdigit));
    shader.part(PartType::HASH).is_none()
        && matches!(shader.view::<DebugName>(), Ok(Some(part)) if is_hash(part.name.0))
}
