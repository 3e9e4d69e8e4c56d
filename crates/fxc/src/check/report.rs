//! Collects findings, each with the instruction that it is about.

use std::collections::BTreeMap;

use dxschema_runtime::{Finding, Place, Rule};

use crate::model::{Operand, Program};
use crate::text::{Printer, Style};

/// The findings that are listed for one rule. The rest are counted.
const MOST_LISTED: usize = 100;

pub(super) struct Report<'a> {
    pub program: &'a Program,
    findings: Vec<Finding>,
    counts: BTreeMap<&'static str, (Rule, usize)>,
}

impl<'a> Report<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, findings: Vec::new(), counts: BTreeMap::new() }
    }

    /// `index` is that of the instruction, unless the finding is about the whole program.
    pub fn add(&mut self, rule: Rule, index: impl Into<Option<usize>>, message: impl FnOnce() -> String) {
        let (_, count) = self.counts.entry(rule.id).or_insert((rule, 0));
        *count += 1;
        if *count <= MOST_LISTED {
            self.findings.push(match index.into() {
                Some(index) => self.program.finding(rule, index, message()),
                None => rule.finding(message()),
            });
        }
    }

    pub fn finish(mut self) -> Vec<Finding> {
        for (rule, count) in self.counts.into_values().filter(|&(_, count)| count > MOST_LISTED) {
            self.findings
                .push(rule.finding(format!("{} more findings of this rule are not listed", count - MOST_LISTED)));
        }
        self.findings
    }
}

impl Program {
    /// A finding about the instruction at `index`, with the start of its text as the place.
    pub fn finding(&self, rule: Rule, index: usize, message: impl Into<String>) -> Finding {
        let text = self.instructions.get(index).map(|own| Printer::line(own, self.shader_model, Style::Fxc));
        let (mut finding, mut place) = (rule.finding(message).at(format!("instructions[{index}]")), Place::default());
        place.instruction =
            text.as_deref().and_then(|text| text.lines().next()).map(|line| format!("{:.200}", line.trim_end()));
        finding.place = Some(Box::new(place));
        finding
    }

    pub(super) fn name_of(&self, operand: &Operand) -> String {
        Printer::register_name(operand, self.shader_model)
    }
}
