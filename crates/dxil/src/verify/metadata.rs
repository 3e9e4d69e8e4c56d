//! The metadata that LLVM itself reads, debug information aside.

use std::collections::HashMap;

use super::{Shared, Verifier};
use crate::generated::llvm_rules as rules;
use crate::verify::At;
use crate::{AttachmentKind, Instruction, InstructionId, MetadataId, TypeId};

/// How a module flag is merged when modules are linked: the numbers with a meaning, and those that shape its value.
const BEHAVIOURS: std::ops::RangeInclusive<u64> = 1..=6;
const REQUIRE: u64 = 3;
const APPEND: [u64; 2] = [5, 6];

impl Verifier<'_, '_> {
    /// `!fpmath` and `!nonnull` are not looked into, since DXIL allows neither.
    pub(super) fn attachments(&self, at: At, id: InstructionId) {
        let module = self.module;
        for range in module.attachments(id).iter().filter(|attachment| attachment.kind == AttachmentKind::RANGE) {
            if !self
                .is_due(Shared::Range(range.node, module.type_of(id)), module.tuple(range.node).map_or(0, <[_]>::len))
            {
                continue;
            }
            let has_range = matches!(
                module[id],
                Instruction::Load { .. } | Instruction::AtomicLoad { .. } | Instruction::Call { .. }
            );
            let outcome =
                if has_range { self.range(range.node, module.type_of(id)) } else { Err("belongs on a load or a call") };
            if let Err(problem) = outcome {
                self.findings.add(rules::LLVM_METADATA_INVALID, at, format!("`!range` {problem}"));
            }
        }
    }

    pub(super) fn module_metadata(&self) {
        let module = self.module;
        let nodes = |name| module.named(name).into_iter().flat_map(|named| named.nodes.iter().copied());
        let invalid = |message: String| self.findings.add(rules::LLVM_METADATA_INVALID, At::Module, message);
        if !nodes("llvm.ident")
            .all(|node| matches!(module.tuple(node), Some(&[Some(text)]) if module.string(text).is_some()))
        {
            invalid("each operand of `llvm.ident` must hold one string".into());
        }

        let (mut flags, mut required) = (HashMap::new(), Vec::new());
        let keyed = |key: Option<MetadataId>, value| Some((module.string(key?)?, value));
        for node in nodes("llvm.module.flags") {
            let flag = match module.tuple(node) {
                Some(&[Some(behaviour), key, value]) => {
                    let behaviour = module.wrapped_value(behaviour).and_then(|number| module.unsigned(number));
                    behaviour.filter(|number| BEHAVIOURS.contains(number)).zip(keyed(key, value))
                }
                _ => None,
            };
            let Some((behaviour, (key, value))) = flag else {
                invalid("a module flag must be a behaviour from 1 to 6, a string and a value".into());
                continue;
            };
            if behaviour == REQUIRE {
                match value.and_then(|value| module.tuple(value)) {
                    Some(&[key, value]) if keyed(key, value).is_some() => required.extend(keyed(key, value)),
                    _ => invalid(format!("the module flag `{key}` must hold the name and the value of another")),
                }
            } else if APPEND.contains(&behaviour) && !value.is_some_and(|value| module.is_node(value)) {
                invalid(format!("the module flag `{key}` is appended to, so it must hold a node"));
            } else if flags.insert(key.0, value).is_some() {
                invalid(format!("there are two module flags named `{key}`"));
            }
        }
        let content = |id: Option<MetadataId>| id.map(|id| module.metadata(id));
        for (key, value) in required {
            if flags.get(key.0).is_none_or(|&own| content(own) != content(value)) {
                invalid(format!("the module flag `{key}` lacks the value that another requires"));
            }
        }
    }

    /// Pairs of a first value and one past the last. They may wrap around, and must ascend without touching.
    fn range(&self, node: MetadataId, ty: TypeId) -> Result<(), &'static str> {
        let module = self.module;
        let bound = |operand: &Option<MetadataId>| {
            module.signed(module.wrapped_value((*operand)?).filter(|&value| module.type_of(value) == ty)?)
        };
        let bounds: Option<Vec<i64>> = module.tuple(node).and_then(|operands| operands.iter().map(bound).collect());
        let bounds = bounds.filter(|bounds| !bounds.is_empty() && bounds.len() % 2 == 0);
        let bounds = bounds.ok_or("must hold pairs of integers of the instruction's type")?;
        let (pairs, _) = bounds.as_chunks::<2>();
        let mask = u64::MAX >> (64 - module[ty].bits().unwrap_or(64));
        let distance = |from: i64, to: i64| to.wrapping_sub(from) as u64 & mask;
        let reaches = |[start, end]: [i64; 2], value| distance(start, value) <= distance(start, end);
        let touch = |a: [i64; 2], b: [i64; 2]| reaches(a, b[0]) || reaches(b, a[0]);
        if pairs.iter().any(|&[start, end]| start == end && (start == 0 || start == -1)) {
            Err("has a pair that covers nothing or everything")
        } else if pairs.windows(2).any(|two| two[0][0] >= two[1][0] || touch(two[0], two[1]))
            || pairs.len() > 2 && touch(pairs[0], pairs[pairs.len() - 1])
        {
            Err("must have its pairs in ascending order, with gaps between them")
        } else {
            Ok(())
        }
    }
}
