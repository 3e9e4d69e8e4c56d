//! Builds a root signature from what shaders bind.

mod demands;
mod flags;
mod options;
mod parameters;

use dxschema_diagnostic::quoted;
use dxschema_reflect::reflect::{Binding, Reflection};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{Error, Finding, Result};
pub use options::{DeriveOptions, Placement};

use self::parameters::Thrift;
use super::check::check_whole;
use super::entries::{entries, is_local};
use super::library::Libraries;
use super::needs::Needs;

/// A small root signature, of version 1.1, that serves all of `shaders` and promises nothing about descriptors or data.
///
/// A constant buffer is a root descriptor. All else lies in one table of views and one of samplers for each visibility,
/// but an unbounded array has a table to itself. What a library's local root signatures bind is left out.
/// [`slots`](super::slots()) says what went where.
///
/// ```
/// use dxschema_reflect::Reflection;
/// use dxschema_root_signature::{self as root_signature, Slot};
///
/// # let read = |name: &str| std::fs::read(format!("{}/../../examples/renderer/shaders/{name}", env!("CARGO_MANIFEST_DIR")));
/// let (vertex, pixel) = (Reflection::parse(&read("lit_vs.dxil")?)?, Reflection::parse(&read("lit_ps.dxil")?)?);
/// let root = root_signature::derive([&vertex, &pixel])?;
/// for (binding, slot) in pixel.bindings.iter().zip(root_signature::slots(&root, &pixel)) {
///     println!("{} is set through root parameter {:?}", binding.name, slot.and_then(Slot::parameter));
///     # assert!(slot.is_some());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn derive<'a>(shaders: impl IntoIterator<Item = &'a Reflection>) -> Result<RootSignature> {
    derive_with(shaders, &DeriveOptions::default())
}

/// Like [`derive()`], from a base, with some bindings in the root signature itself, or with promises.
///
/// It fails if no valid root signature does all that, if a resource has no register, or if two different resources
/// would have to share a slot.
pub fn derive_with<'a>(
    shaders: impl IntoIterator<Item = &'a Reflection>,
    options: &DeriveOptions,
) -> Result<RootSignature> {
    let files: Vec<_> = shaders.into_iter().collect();
    if files.is_empty() || files.iter().any(|file| !file.holds_shader()) {
        return Err(Error::invalid("a root signature is derived from one or more shaders, and from nothing else"));
    }
    let with_embedded = files.into_iter().flat_map(|shader| std::iter::once(shader).chain(&shader.embedded));
    let shaders: Vec<_> = with_embedded.filter(|shader| shader.stage.is_some()).collect();
    let (libraries, stages): (Vec<&Reflection>, Vec<_>) =
        shaders.iter().partition(|shader| shader.stage == Some(ShaderKind::LIBRARY));
    let mut base = options.base.clone().unwrap_or_default();
    if is_local(&base) {
        return Err(Error::invalid("the base is a local root signature, and only a global one can be derived"));
    }
    if let Some(open) = shaders.iter().flat_map(|shader| &shader.bindings).find(|it| it.register == Binding::UNASSIGNED)
    {
        return Err(Error::invalid(format_args!(
            "{} has no register until its library is linked, so no root signature can bind it; \
             give it one, compile with `-auto-binding-space`, or derive from the linked shader",
            quoted(&open.name)
        )));
    }
    let state = Libraries::new(&libraries, None);
    let demands = demands::of(&stages, &libraries, &state, &base, options)?;
    base.flags = flags::of(&shaders, options.base.as_ref());

    let mut taken = entries(&base);
    let locals = state.roots.iter().map(|root| &root.model).filter(|root| is_local(root));
    taken.extend(locals.flat_map(entries));
    let mut root = RootSignature::default();
    for thrift in Thrift::ALL {
        root = parameters::added_to(base.clone(), &demands, &taken, thrift, options)?;
        if !check_whole(&root).iter().any(Finding::is_error) {
            break;
        }
    }

    let of_stages = stages.iter().filter_map(|shader| Needs::of(shader)).flat_map(|needs| needs.check(&root));
    let of_libraries = Libraries::new(&libraries, Some(&root)).check_exports();
    let mut findings = check_whole(&root).into_iter().chain(of_stages).chain(of_libraries);
    match findings.find(Finding::is_error) {
        Some(finding) => {
            Err(Error::invalid(format_args!("no valid root signature holds these bindings: {}", finding.message)))
        }
        None => Ok(root),
    }
}
