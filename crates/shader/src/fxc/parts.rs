//! Changes the parts beside a program.

use dxschema_runtime::{Container, ContainerBuf, Part, Result};

/// Changes each part of a type. One that `edit` leaves as it was keeps its bytes. `parts` started as `shader`.
pub(crate) fn edit_each<T: Part + Clone + PartialEq>(
    shader: &Container<'_>,
    parts: &mut ContainerBuf,
    mut edit: impl FnMut(&mut T) -> Result<()>,
) -> Result<()> {
    for part in parts.parts.iter_mut().filter(|part| T::accepts(part.tag, &part.data)) {
        let Some(context) = shader.part(part.tag).map(|stored| stored.context()) else { continue };
        let old = T::decode(&part.data, context)?;
        let mut new = old.clone();
        edit(&mut new).map_err(|error| error.in_part(part.tag))?;
        if new != old {
            part.data = new.encode_for(context)?;
        }
    }
    Ok(())
}
