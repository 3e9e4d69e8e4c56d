//! How far into each constant buffer a shader's instructions read.

use dxschema_dxil::operation::HandleSource;
use dxschema_reflect::analysed::Analysed;
use dxschema_root_signature::pieces::Reading;
use dxschema_runtime::resources::ResourceClass;

/// What [`of`] gives for the resource at a place. The code is only searched once something is asked.
pub(super) fn when_asked<'a>(analysed: &'a Analysed<'_>) -> Box<dyn Fn(usize) -> Reading + 'a> {
    let readings = std::cell::OnceCell::new();
    Box::new(move |at| readings.get_or_init(|| of(analysed)).get(at).copied().unwrap_or_default())
}

/// One for each constant buffer. Where an index is only known at run time, or a handle cannot be traced, the reading
/// ends where the buffer does.
fn of(analysed: &Analysed<'_>) -> Vec<Reading> {
    let buffers = analysed.metadata.resources_of(ResourceClass::CBV);
    let sizes: Vec<u32> = buffers.iter().map(|buffer| buffer.binding.size.unwrap_or(0)).collect();
    let (mut readings, mut is_untraced) = (vec![Reading::default(); buffers.len()], false);
    for read in analysed.constant_reads() {
        is_untraced |= match read.handle {
            HandleSource::Id { id, .. } => !id.is_constant(),
            source => matches!(source, HandleSource::Global { .. } | HandleSource::Other(_)),
        };
        // Constant buffers come first among the resources.
        if let Some(known) = read.buffer.and_then(|buffer| readings.get_mut(buffer)) {
            known.end = known.end.max(read.bytes.end.try_into().unwrap_or(u32::MAX));
            known.is_indexed |= read.is_dynamic;
        }
    }
    for (reading, size) in readings.iter_mut().zip(sizes) {
        reading.end = if is_untraced || reading.is_indexed { size } else { reading.end.min(size) };
    }
    readings
}
