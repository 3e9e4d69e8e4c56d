//! Reads what the host needs of a function: its thread group, and the structs that it passes to other shaders.

use std::collections::HashMap;

use super::Parser;
use super::cursor::Cursor;
use crate::declarations::ThreadGroup;
use crate::generated::language::Names;
use crate::scopes::Symbol;
use crate::{Error, Result};

/// What the attributes before a function say.
#[derive(Default)]
pub struct Attributes {
    thread_group: Option<Result<[u32; 3]>>,
    /// Its stage takes only payloads and attributes.
    takes_records: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn attribute(&mut self, mut attribute: Cursor<'a>) {
        match attribute.peek().to_ascii_lowercase().as_str() {
            "numthreads" => {
                let size = self.thread_group(&mut attribute);
                // Of two that are in doubt, either may be the one.
                self.attributes.thread_group =
                    self.attributes.thread_group.take().filter(Result::is_err).or(Some(size));
            }
            "shader" => {
                self.has_exports = true;
                self.attributes.takes_records = Names::RECORD_STAGES.has(attribute.ahead(2).trim_matches('"'));
            }
            _ => {}
        }
    }

    fn thread_group(&mut self, attribute: &mut Cursor<'a>) -> Result<[u32; 3]> {
        attribute.skip();
        let side = |side: Cursor<'a>| {
            let value = self.constant(side)?.value;
            u32::try_from(value).map_err(|_| Error::new(side.span(), format!("a group cannot have {value} threads")))
        };
        let sides = attribute.enter("(")?.list().map(side).collect::<Result<Vec<_>>>()?;
        sides.try_into().map_err(|_| attribute.expected("three sizes before this"))
    }

    /// Steps over the declaration or definition of a function.
    pub(super) fn function(&mut self, cursor: &mut Cursor<'a>) {
        let (whole, attributes) = (*cursor, std::mem::take(&mut self.attributes));
        let mut heading = cursor.until(&[";", "{"]);
        cursor.skip();
        while !(heading.is_done() || heading.is_word(0) && heading.ahead(1) == "(") {
            heading.skip();
        }
        let (Ok(name), Ok(parameters)) = (heading.word(), heading.enter("(")) else { return };
        self.has_entry_point |= self.options.entry_point.as_deref() == Some(&name.text);
        // A definition may repeat what its declaration says.
        let group = attributes.thread_group.map(|size| ThreadGroup { entry_point: name.text.to_string(), size });
        self.thread_groups.extend(group.filter(|group| self.thread_groups.last() != Some(group)));
        self.parameters(parameters, attributes.takes_records);
        self.calls(whole.up_to(cursor));
    }

    /// Notes the records among the parameters.
    fn parameters(&mut self, mut rest: Cursor<'a>, are_all_records: bool) {
        while !rest.is_done() {
            let mut is_record = are_all_records;
            while matches!(rest.peek(), "[" | "in" | "out" | "inout" | "const" | "globallycoherent" | "payload") {
                is_record |= rest.peek() == "payload";
                rest.skip();
            }
            let (span, mut arguments) = (rest.span(), rest.skipped());
            if is_record {
                let ty = self.named_type(&mut rest).and_then(|(ty, _)| ty);
                self.records.push((span, ty));
            } else if rest.ahead(1) == "<"
                && Names::RECORD_TEMPLATES.has(rest.peek())
                && let Ok(Some([record])) = arguments.angles().as_ref().map(|found| found.as_deref())
            {
                let ty = self.type_argument(*record);
                self.records.push((span, ty));
            }
            rest.until(&[","]);
            rest.skip();
        }
    }

    /// Notes the records that `function` hands to `TraceRay` and its kin, if it names them as variables.
    fn calls(&mut self, function: Cursor<'a>) {
        let each = || (function.at..function.at + function.rest().len()).map(|at| function.at(at));
        let is_call = |here: &Cursor<'_>| here.ahead(1) == "(" && Names::RECORD_CALLS.has(here.peek());
        if !each().any(|here| is_call(&here)) {
            return;
        }
        let mut locals = HashMap::new();
        for here in each().filter(|here| here.is_word(0) && (here.behind() != "::" || is_call(here))) {
            let mut after = here;
            if is_call(&here) {
                let last = here.skipped().enter("(").ok().and_then(|arguments| arguments.list().last());
                let Some(name) = last.filter(|last| last.rest().len() == 1).map(|last| last.peek()) else { continue };
                let ty = locals.get(name).or(self.variable_types.get(name)).cloned().flatten();
                self.records.extend(ty.map(|ty| (here.span(), Ok(ty))));
            } else if let Ok(path) = after.path()
                && after.is_word(0)
                && let Some(Symbol::Type(ty)) = self.scopes.find(self.scope, &path.words).map(|entry| &entry.symbol)
            {
                locals.insert(after.peek(), ty.clone().ok());
            }
        }
    }
}
