//! Effects of the profile `fx_5_0`.

use dxschema_runtime::Record;

use crate::generated::effect::EffectHeader;

/// Whether a file starts as an `fx_5_0` effect does. Unlike older effects, it is no container.
pub fn is_effect(file: &[u8]) -> bool {
    file.starts_with(&0xFEFF_2001_u32.to_le_bytes())
}

/// The bytes of such an effect among which the containers of its shaders lie.
pub fn effect_heap(file: &[u8]) -> dxschema_runtime::Result<&[u8]> {
    Ok(EffectHeader::view(file)?.heap)
}
