//! `GetDimensions`, whose result has more fields than most resources have dimensions.

use std::collections::BTreeSet;

use dxschema_dxil::{Instruction, Value, op};

use super::Invocation;
use crate::generated::code_addressing::Addressing;
use crate::generated::code_functions::RESULT_STRUCT_MISUSED;
use crate::generated::code_resources as rules;

/// The phis that have been followed, each with the dimensions that were defined then.
#[derive(Default)]
pub(super) struct Dimensions(BTreeSet<(Value, u8)>);

impl Dimensions {
    pub fn check(&mut self, it: Invocation<'_, '_>) {
        let kind = it.resource.unwrap_or_default().kind();
        let Some(defined) = kind.dimensions() else {
            return;
        };
        if let Some(op::GetDimensions { mip_level, .. }) = it.call.named_view()
            && !kind.is_texture()
            && !it.is_undef(mip_level)
        {
            it.fault(
                rules::DIMENSION_LEVEL_ON_BUFFER,
                mip_level,
                format!("must be `undef`, since a {kind} has no levels"),
            );
        }
        let mut pending = vec![Value::from(it.id)];
        while let Some(result) = pending.pop() {
            for user in it.analyses.uses().users(result) {
                let report = |rule, message: String| it.findings.add(rule, it.place(user), message);
                match it.module.definition(user) {
                    Some(Instruction::Phi { .. }) => pending.extend(self.0.insert((user, defined)).then_some(user)),
                    Some(Instruction::ExtractValue { indices, .. }) => {
                        for &index in indices.iter().filter(|&&index| index > 4 || defined >> index & 1 == 0) {
                            let rule =
                                if index > 4 { rules::DIMENSION_OUT_OF_RANGE } else { rules::DIMENSION_UNDEFINED };
                            report(rule, format!("field {index} of the dimensions of a {kind} has no value"));
                        }
                    }
                    _ => report(RESULT_STRUCT_MISUSED, "dimensions can only be taken apart by `extractvalue`".into()),
                }
            }
        }
    }
}
