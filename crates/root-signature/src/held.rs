//! Chooses among the root signatures that a compiled shader or library holds.

use dxschema_diagnostic::quoted;
use dxschema_reflect::Reflection;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::subobjects::SubobjectKind;
use dxschema_runtime::{Error, Result};

use super::library::decode;

/// The root signature that a compiled file holds. A library has them in subobjects and on entry points, which `name`
/// chooses among. Without a name, its global ones must all be the same.
pub fn held_by(shader: &Reflection, name: Option<&str>) -> Result<RootSignature> {
    if let Some(root) = &shader.root_signature {
        return Ok(root.clone());
    }
    let mut held = Vec::new();
    for subobject in &shader.subobjects {
        let is_local = subobject.kind == SubobjectKind::LOCAL_ROOT_SIGNATURE;
        held.extend(decode(subobject).map(|root| (subobject.name.to_string(), is_local, root)));
    }
    for point in &shader.entry_points {
        held.extend(point.root_signature.clone().map(|root| (point.name.clone(), false, Ok(root))));
    }
    let names = held.iter().take(8).map(|(name, ..)| quoted(name)).collect::<Vec<_>>().join(", ");
    held.retain(|(own, is_local, _)| name.map_or(!is_local, |name| name == own));
    let roots = held.into_iter().map(|(.., root)| root).collect::<Result<Vec<_>>>()?;
    Err(Error::invalid(match (&roots[..], name) {
        ([first, others @ ..], _) if others.iter().all(|other| other == first) => return Ok(first.clone()),
        ([], _) if names.is_empty() => "it holds no root signature".to_owned(),
        ([], Some(name)) => format!("it holds no root signature named {}; it has {names}", quoted(name)),
        ([], None) => format!("it holds no global root signature; name a local one, such as {names}"),
        _ => format!("it holds several root signatures; name one, such as {names}"),
    }))
}
