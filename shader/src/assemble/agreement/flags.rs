//! The flags in the module's metadata and in `SFI0`.

use dxschema::container::PartType;
use dxschema::part::Context;
use dxschema::shader_flags::{FeatureFlags, FeatureInfo, ModuleFlags};
use dxschema::{Finding, Part};

use super::Comparison;
use crate::assemble::Implied;
use crate::flags::{cause_of, flags_where};
use crate::generated::agreement as rules;

/// Each bit of `flags` on its own, known or not.
fn bits(flags: u64) -> impl Iterator<Item = u64> {
    (0..u64::BITS - flags.leading_zeros()).map(move |bit| flags & 1 << bit).filter(|&bit| bit != 0)
}

/// Where the flags in the module's metadata are wrong.
pub(in crate::assemble) fn module_flags(implied: &Implied<'_>) -> Vec<Finding> {
    let finding = |flag: ModuleFlags| {
        let is_checked = flag.is_known() && !flag.validator_ignores();
        let rule = if is_checked { rules::MODULE_FLAGS_MISMATCH } else { rules::MODULE_FLAGS_UNCHECKED };
        let message = match implied.survey.causes.iter().find(|cause| cause.flag == flag) {
            Some(cause) => format!("the module's flags lack {flag}, which {cause} calls for"),
            None => format!("the module's flags include {flag}, which nothing in it calls for"),
        };
        rule.finding(message).in_part(PartType::DXIL)
    };
    bits(implied.metadata.flags.0 ^ implied.flags().0).map(ModuleFlags).map(finding).collect()
}

pub(super) fn features(stored: &[u8], implied: &Implied<'_>) -> Vec<Finding> {
    let comparison = Comparison { rule: rules::FEATURES_MISMATCH, context: Context::new(PartType::SFI0) };
    let listed = match FeatureInfo::view(stored, comparison.context) {
        Ok(_) if stored.len() > size_of::<FeatureFlags>() => {
            return vec![comparison.finding(format!("it has {} bytes where DXC writes 8", stored.len()))];
        }
        Ok(info) => info.flags,
        Err(error) => return vec![comparison.unreadable(&error)],
    };
    // DXC's validator takes the flags that it does not check from the module's metadata.
    let unchecked = flags_where(ModuleFlags::validator_ignores);
    let expected = implied.flags().difference(unchecked) | (implied.metadata.flags & unchecked);
    let finding = |feature: FeatureFlags| {
        let message = match cause_of(feature, implied.survey.flags, &implied.survey.causes) {
            Some(cause) if !listed.contains(feature) => format!("it lacks {feature}, which {cause} needs"),
            None if listed.contains(feature) => format!("it lists {feature}, which the module does not need"),
            _ => format!("it differs from the module's flags in {feature}"),
        };
        comparison.finding(message).at("flags")
    };
    bits(listed.0 ^ expected.to_feature().0).map(FeatureFlags).map(finding).collect()
}
