//! The nesting of blocks.

use std::collections::BTreeSet;

use super::report::Report;
use crate::generated::opcodes::{Block, Operation};
use crate::generated::rules;

struct Open {
    block: Block,
    /// The instruction that opened it.
    index: usize,
    /// A bit for each kind of block that it is or lies in.
    around: u32,
    /// The values of a switch so far. The default is `None`.
    cases: BTreeSet<Option<u32>>,
}

pub(super) fn check(report: &mut Report<'_>) {
    let mut open: Vec<Open> = Vec::new();
    for (index, instruction) in report.program.instructions.iter().enumerate() {
        let opcode = instruction.opcode();
        if opcode.starts().is_some() {
            unclosed(report, &mut open);
        }
        let (innermost, around) = open.last().map_or((None, 0), |last| (Some(last.block), last.around));
        let outside = |blocks: &[Block]| {
            let openers: Vec<String> = blocks.iter().map(|block| format!("`{}`", block.opener())).collect();
            format!("it is in no {}", openers.join(" or "))
        };
        if !opcode.within().is_empty() && opcode.within().iter().all(|block| around >> block.0 & 1 == 0) {
            report.add(rules::TOKENS_NESTING, index, || outside(opcode.within()));
        }
        let directly_in = opcode.directly_in();
        let needed = if directly_in.is_some() { directly_in.as_slice() } else { opcode.closes() };
        if !needed.is_empty() && innermost.is_none_or(|block| !needed.contains(&block)) {
            report.add(rules::TOKENS_NESTING, index, || match innermost {
                Some(block) => format!("the `{}` around it needs `{}` first", block.opener(), block.closer()),
                None => outside(&needed[..1]),
            });
            continue;
        }
        let case = match &instruction.operation {
            Operation::Case { value } => value.literal.first().map(|&value| Some(value)),
            Operation::DefaultCase => Some(None),
            _ => None,
        };
        if case.zip(open.last_mut()).is_some_and(|(case, switch)| !switch.cases.insert(case)) {
            report.add(rules::TOKENS_CASE_REPEATED, index, || "the switch has this already".to_owned());
        }
        if !opcode.closes().is_empty() {
            open.pop();
        }
        if let Some(block) = opcode.opens() {
            let around = open.last().map_or(0, |last| last.around) | 1 << block.0;
            open.push(Open { block, index, around, cases: BTreeSet::new() });
        }
    }
    unclosed(report, &mut open);
}

fn unclosed(report: &mut Report<'_>, open: &mut Vec<Open>) {
    for Open { block, index, .. } in open.drain(..) {
        report.add(rules::TOKENS_NESTING, index, || format!("it has no `{}`", block.closer()));
    }
}
