//! Opens a container and walks its signatures and bindings, with this project's views and with the `dxbc` crate.
//!
//! Both sides add up the same fields, so equal sums show that they did the same job.

use dxbc::{ChunkData, DxbcChunk};
use dxschema::container::PartType;
use dxschema::pipeline_state::PipelineState;
use dxschema::resource_definitions::ResourceDefinitions;
use dxschema::signature::SignaturePart;
use dxschema::{Container, Result};

fn add<const N: usize>(sum: &mut u64, fields: [u32; N]) {
    *sum += fields.into_iter().map(u64::from).sum::<u64>();
}

/// Through views.
#[inline(never)]
pub fn with_views(bytes: &[u8]) -> Result<u64> {
    let mut sum = 0;
    for part in Container::parse(bytes)?.parts() {
        if part.is::<SignaturePart>() {
            for element in part.view::<SignaturePart>()?.elements {
                let it = element?;
                add(&mut sum, [it.name.len() as u32, it.semantic_index, it.system_value.0, it.component_type.0]);
                add(&mut sum, [it.register.unwrap_or(u32::MAX), it.mask.0.into(), it.stream.unwrap_or(0)]);
            }
        } else if part.tag() == PartType::PSV0.into() {
            for binding in part.view::<PipelineState>()?.bindings {
                let it = binding?;
                add(&mut sum, [it.resource_type.0, it.space, it.lower_bound, it.upper_bound]);
            }
        } else if part.tag() == PartType::RDEF.into() {
            for binding in part.view::<ResourceDefinitions>()?.bindings {
                let it = binding?;
                add(&mut sum, [it.name.len() as u32, it.binding_type.0, it.dimension.0, it.register, it.count]);
            }
        }
    }
    Ok(sum)
}

/// With `dxbc`, which is asked to parse only the chunks that hold signatures and bindings.
#[inline(never)]
pub fn with_dxbc(bytes: &[u8]) -> Option<u64> {
    parse_chunks(bytes, |chunk| {
        matches!(&chunk.fourcc, b"ISGN" | b"ISG1" | b"OSGN" | b"OSG1" | b"OSG5" | b"PCSG" | b"PSG1" | b"PSV0" | b"RDEF")
    })
}

/// With `dxbc` as its front page shows: parse each chunk, and match on the result.
#[inline(never)]
pub fn with_dxbc_every_chunk(bytes: &[u8]) -> Option<u64> {
    parse_chunks(bytes, |_| true)
}

fn parse_chunks(bytes: &[u8], is_wanted: impl Fn(&DxbcChunk<'_>) -> bool) -> Option<u64> {
    let mut sum = 0;
    for chunk in dxbc::scan_dxbc(bytes).first()?.chunks.iter().filter(|chunk| is_wanted(chunk)) {
        match chunk.parse() {
            ChunkData::InputSignature(signature)
            | ChunkData::OutputSignature(signature)
            | ChunkData::PatchConstantSignature(signature) => {
                for it in &signature.elements {
                    let name = it.semantic_name.len() as u32;
                    add(&mut sum, [name, it.semantic_index, it.system_value, it.component_type]);
                    add(&mut sum, [it.register, it.mask.into(), it.stream.unwrap_or(0)]);
                }
            }
            ChunkData::PipelineStateValidation(state) => {
                for it in &state.resources {
                    add(&mut sum, [it.res_type, it.space, it.lower_bound, it.upper_bound]);
                }
            }
            ChunkData::Rdef(definitions) => {
                for it in &definitions.bindings {
                    add(&mut sum, [it.name.len() as u32, it.input_type, it.dimension, it.bind_point, it.bind_count]);
                }
            }
            _ => {}
        }
    }
    Some(sum)
}
