//! How far into each constant buffer a shader's instructions read.

use dxschema_dxil::operation::HandleSource;
use dxschema_reflect::analysed::Analysed;
use dxschema_runtime::resources::ResourceClass;

/// What [`of`] gives for the resource at a place. The code is only searched once something is asked.
pub(super) fn when_asked<'a>(analysed: &'a Analysed<'_>) -> Box<dyn Fn(usize) -> u32 + 'a> {
    let ends = std::cell::OnceCell::new();
    Box::new(move |at| ends.get_or_init(|| of(analysed)).get(at).copied().unwrap_or(0))
}

/// For each constant buffer, the end of the last byte that is read. Where an index is only known at run time, or a
/// handle cannot be traced, that is the buffer's own end.
fn of(analysed: &Analysed<'_>) -> Vec<u32> {
    let buffers = analysed.metadata.resources_of(ResourceClass::CBV);
    let sizes = || buffers.iter().map(|buffer| buffer.binding.size.unwrap_or(0));
    let mut ends = vec![0; buffers.len()];
    for read in analysed.constant_reads() {
        match read.handle {
            HandleSource::Id { id, .. } if !id.is_constant() => return sizes().collect(),
            HandleSource::Global { .. } | HandleSource::Other(_) => return sizes().collect(),
            _ => {}
        }
        // Constant buffers come first among the resources.
        if let Some(known) = read.buffer.and_then(|buffer| ends.get_mut(buffer)) {
            *known = if read.is_dynamic { u64::MAX } else { read.bytes.end.max(*known) };
        }
    }
    ends.into_iter().zip(sizes()).map(|(end, size)| end.min(size.into()) as u32).collect()
}
