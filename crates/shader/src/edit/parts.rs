//! Edits of whole parts and of the digest.

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::program::Program;
use dxschema_runtime::{ContainerBuf, DigestKind, Error, Part, Result, Tag};

use crate::assemble::{Masks, Source};
use crate::blame::Strictness;
use crate::exit::{Digest, Draft, Input};
use crate::shader::Shader;

impl Shader {
    /// Validates it and writes its digest, as `dxv -o` does. No other byte changes.
    ///
    /// Signing vouches for the whole shader, so any error refuses it. A shader model in preview gets the preview marker.
    pub fn sign(&self) -> Result<Self> {
        self.vouch(Digest::Signed)
    }

    /// Like [`sign`](Self::sign), but writes the marker that tells Direct3D not to check the digest.
    pub fn bypass(&self) -> Result<Self> {
        self.vouch(Digest::Of(DigestKind::Bypass))
    }

    fn vouch(&self, digest: Digest) -> Result<Self> {
        self.expect_whole()?;
        if dxschema_validate::is_debug_only(&self.container()?) && self.strictness() != Strictness::AllowInvalid {
            return Err(Error::invalid("this is debug information without a shader, which Direct3D does not load"));
        }
        Draft { digest, ..Draft::new(self.bytes().to_vec()) }.release(Input::None, self.strictness())
    }

    /// This shader with a part added, or with the data of the first such part replaced.
    ///
    /// The parts that follow from a new `DXIL` part are derived, as by [`with_program`](Self::with_program).
    pub fn set_part(&self, tag: impl Into<Tag>, data: impl Into<Vec<u8>>) -> Result<Self> {
        let (tag, data, container) = (tag.into(), data.into(), self.container()?);
        let is_new_program = tag == PartType::DXIL.into() && container.part(tag).is_none_or(|old| old.data() != data);
        // What cannot be assembled is stored as it is, so that validation says what is wrong with it.
        if is_new_program
            && let Ok(program) = Program::view(&data, Context::new(tag))
            && let Ok(draft) = Source::Bitcode(program.bitcode).build(Some(&container), Masks::AsGiven)
        {
            return self.release(draft);
        }
        self.edit_parts(|parts| {
            parts.set_data(tag, data);
            Ok(())
        })
    }

    /// Its root signature as a container of its own, with the same kind of digest. `name` chooses one of a library's.
    pub fn extract_root_signature(&self, name: Option<&str>) -> Result<Self> {
        let mut alone = ContainerBuf::new();
        alone.set(&dxschema_root_signature::held_by(&*self.reflect()?, name)?)?;
        self.release(Draft::new(alone.to_bytes()?))
    }

    /// This shader after `edit` has changed its parts. Nothing is derived, so they must agree with each other.
    ///
    /// ```
    /// use dxschema_runtime::container::PartType;
    ///
    /// # let bytes = std::fs::read(corpus::fixtures().join("dxc/pipelines/lit_ps.dxil"))?;
    /// let without = |tag: PartType| {
    ///     dxschema_shader::Shader::parse(&bytes)?.edit_parts(|parts| {
    ///         parts.remove(tag);
    ///         Ok(())
    ///     })
    /// };
    /// assert!(without(PartType::STAT).is_ok() && without(PartType::PSV0).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn edit_parts(&self, edit: impl FnOnce(&mut ContainerBuf) -> Result<()>) -> Result<Self> {
        let mut parts = ContainerBuf::from(self.container()?);
        edit(&mut parts)?;
        self.release(Draft::new(parts.to_bytes()?))
    }
}
