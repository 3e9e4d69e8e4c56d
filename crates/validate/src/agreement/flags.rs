//! The flags in the module's metadata and in `SFI0`.

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo};
use dxschema_runtime::{Finding, Part};

use super::Comparison;
use crate::generated::agreement as rules;
use dxschema_reflect::analysed::{Analysed, Flag, Mismatch};

/// Where the flags in the module's metadata are wrong.
pub fn module_flags(analysed: &Analysed<'_>) -> Vec<Finding> {
    analysed.module_mismatches().map(finding).collect()
}

fn finding(Mismatch { flag, is_stored, cause, .. }: Mismatch) -> Finding {
    match flag {
        Flag::Module(flag) => {
            let is_checked = flag.is_known() && !flag.validator_ignores();
            let rule = if is_checked { rules::MODULE_FLAGS_MISMATCH } else { rules::MODULE_FLAGS_UNCHECKED };
            let message = match cause {
                Some(cause) => format!("the module's flags lack {flag}, which {cause} calls for"),
                None => format!("the module's flags include {flag}, which nothing in it calls for"),
            };
            rule.finding(message).in_part(PartType::DXIL)
        }
        Flag::Feature(feature) => {
            let message = match (is_stored, cause) {
                (false, Some(cause)) => format!("it lacks {feature}, which {cause} needs"),
                (true, None) => format!("it lists {feature}, which the module does not need"),
                _ => format!("it differs from the module's flags in {feature}"),
            };
            rules::FEATURES_MISMATCH.finding(message).in_part(PartType::SFI0).at("flags")
        }
    }
}

pub(super) fn features(stored: &[u8], analysed: &Analysed<'_>) -> Vec<Finding> {
    let comparison = Comparison { rule: rules::FEATURES_MISMATCH, context: Context::new(PartType::SFI0) };
    match FeatureInfo::view(stored, comparison.context) {
        Ok(_) if stored.len() > size_of::<FeatureFlags>() => {
            vec![comparison.finding(format!("it has {} bytes where DXC writes 8", stored.len()))]
        }
        Ok(info) => analysed.feature_mismatches(info.flags).map(finding).collect(),
        Err(error) => vec![comparison.unreadable(&error)],
    }
}
