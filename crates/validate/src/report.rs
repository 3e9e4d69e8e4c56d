//! Collects the findings about a module, and says at the end where each is.

use std::collections::HashMap;

use dxschema_dxil::verify::{At, Findings};
use dxschema_dxil::{FunctionId, InstructionId, Location, Module, Printer};
use dxschema_runtime::container::PartType;
use dxschema_runtime::{Finding, Place, Rule};

use dxschema_reflect::debug_info::twins;
use dxschema_reflect::mangling::unmangled;

/// The most characters of a name or an instruction that a finding shows.
const LONGEST_TEXT: usize = 1024;

/// Once this many bytes of instructions have been printed, further findings name only their function.
const PRINTED_BYTES: usize = 64 << 20;

/// What the rules have found in one module. Places are kept as ids, so a valid module pays nothing for them.
#[derive(Default)]
pub(crate) struct Report {
    found: Vec<(Finding, Option<FunctionId>, Option<InstructionId>)>,
}

impl Report {
    /// A breach in the module as a whole, or in a declaration that the message names.
    #[cold]
    pub fn module(&mut self, rule: Rule, message: impl Into<String>) {
        self.found.push((rule.finding(message), None, None));
    }

    /// A breach in a function. The message need not name it.
    #[cold]
    pub fn function(&mut self, rule: Rule, function: FunctionId, message: impl Into<String>) {
        self.found.push((rule.finding(message), Some(function), None));
    }

    /// A breach in an instruction. The message says what was expected, and repeats neither it nor its function.
    #[cold]
    pub fn instruction(&mut self, rule: Rule, function: FunctionId, id: InstructionId, message: impl Into<String>) {
        self.found.push((rule.finding(message), Some(function), Some(id)));
    }

    /// What the rules about code have found.
    pub fn code(&mut self, findings: Findings<'_>) {
        for (rule, at, message) in findings {
            match at {
                At::Module => self.module(rule, message),
                At::Function(function) => self.function(rule, function, message),
                At::Instruction(function, id) => self.instruction(rule, function, id, message),
            }
        }
    }

    /// The findings of a table's rules.
    pub fn extend(&mut self, function: Option<FunctionId>, findings: impl IntoIterator<Item = Finding>) {
        self.found.extend(findings.into_iter().map(|finding| (finding, function, None)));
    }

    /// `debug` is the copy of the module that has kept its debug information, if there is one.
    pub fn finish(self, module: &Module, debug: Option<&Module>) -> Vec<Finding> {
        let (mut printer, mut printed) = (None, 0);
        let mut sources = Sources { module, debug, twins: None };
        let locate = |(mut finding, function, instruction): (Finding, Option<FunctionId>, Option<InstructionId>)| {
            let Some(function) = function else { return finding.in_part(PartType::DXIL) };
            let mut place = Place::default();
            place.function = Some(format!("{:.LONGEST_TEXT$}", unmangled(module.name(function))));
            if let Some(id) = instruction.filter(|_| printed < PRINTED_BYTES) {
                let text = printer.get_or_insert_with(|| Printer::new(module)).instruction(function, id);
                printed += text.len();
                place.instruction = Some(format!("{:.LONGEST_TEXT$}", text.trim()));
            }
            if let Some(location) = sources.of(function, instruction) {
                place.file = Some(format!("{:.LONGEST_TEXT$}", location.file));
                (place.line, place.column) = (Some(location.line), Some(location.column).filter(|&column| column != 0));
            }
            finding.place = Some(Box::new(place));
            finding.in_part(PartType::DXIL)
        };
        self.found.into_iter().map(locate).collect()
    }
}

/// Finds the lines of HLSL that instructions came from.
struct Sources<'m> {
    module: &'m Module,
    debug: Option<&'m Module>,
    /// Each instruction's counterpart in `debug`.
    twins: Option<HashMap<InstructionId, InstructionId>>,
}

impl<'m> Sources<'m> {
    /// The line of an instruction. For a whole function, that of the first of its instructions that has one.
    fn of(&mut self, function: FunctionId, instruction: Option<InstructionId>) -> Option<Location<'m>> {
        /// A function's first instructions, such as those that make handles, may come from no line.
        const LOOKED_AT: usize = 64;
        match instruction {
            Some(id) => self.of_instruction(id),
            None => self.module[function].instructions().take(LOOKED_AT).find_map(|id| self.of_instruction(id)),
        }
    }

    fn of_instruction(&mut self, id: InstructionId) -> Option<Location<'m>> {
        let found = self.module.location(id).or_else(|| {
            let debug = self.debug?;
            debug.location(*self.twins.get_or_insert_with(|| twins(self.module, debug)).get(&id)?)
        });
        found.filter(|location| location.line != 0)
    }
}
