//! The header's list of ray tracing subobjects.

use dxschema_runtime::Name;
use dxschema_runtime::subobjects::{RaytracingPipelineFlags, StateObjectFlags};
use dxschema_runtime::subobjects::{Subobject, SubobjectContent};

use super::comments::{Comments, comment, shown};
use crate::generated::listing::{PipelineFlagWord, StateObjectFlagWord};

impl Comments {
    pub(super) fn subobjects(&mut self, subobjects: &[Subobject]) {
        if subobjects.is_empty() {
            return;
        }
        self.heading(format_args!("Subobjects:"));
        for subobject in subobjects {
            if let Some(content) = content(&subobject.content) {
                comment!(self, "  {} {} = {{ {content} }};", subobject.kind, shown(subobject.name.as_bytes()));
            }
        }
        comment!(self);
    }
}

fn content(content: &SubobjectContent) -> Option<String> {
    let quoted = |name: &Name| format!("\"{}\"", shown(name.as_bytes()));
    Some(match content {
        SubobjectContent::StateObjectConfig(config) => {
            flags(config.flags.0, |bit| StateObjectFlags(bit).word().unwrap_or("<invalid StateObjectFlag>"))
        }
        SubobjectContent::RootSignature(root) => format!("<{} bytes>", root.data.len()),
        SubobjectContent::Association(association) => {
            let exports: Vec<String> = association.exports.iter().map(|export| quoted(&export.name)).collect();
            format!("{}, {{ {} }} ", quoted(&association.subobject), exports.join(", "))
        }
        SubobjectContent::ShaderConfig(config) => format!(
            "MaxPayloadSizeInBytes = {}, MaxAttributeSizeInBytes = {}",
            config.max_payload_size, config.max_attribute_size
        ),
        SubobjectContent::PipelineConfig(config) => format!("MaxTraceRecursionDepth = {}", config.max_recursion_depth),
        SubobjectContent::PipelineConfig1(config) => format!(
            "MaxTraceRecursionDepth = {}, Flags = {}",
            config.max_recursion_depth,
            flags(config.flags.0, |bit| RaytracingPipelineFlags(bit)
                .word()
                .unwrap_or("<invalid RaytracingPipelineFlags>"))
        ),
        SubobjectContent::HitGroup(group) => format!(
            "HitGroupType = {}, Anyhit = {}, Closesthit = {}, Intersection = {}",
            group.geometry.name().unwrap_or("<invalid HitGroupType>"),
            quoted(&group.any_hit),
            quoted(&group.closest_hit),
            quoted(&group.intersection)
        ),
        _ => return None,
    })
}

fn flags(bits: u32, word: fn(u32) -> &'static str) -> String {
    let words: Vec<&str> = (0..u32::BITS).map(|bit| 1 << bit).filter(|bit| bits & bit != 0).map(word).collect();
    if words.is_empty() { "0".to_owned() } else { words.join(" | ") }
}
