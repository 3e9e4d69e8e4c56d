//! Collects findings while generated code applies rules.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::{Codec, Integer, num};
use crate::coding::Layout;
use crate::{Finding, Rule, Tag};

/// The rule behind every `index` in a schema.
const ROW_OUT_OF_RANGE: Rule = Rule::error("row-out-of-range", "A reference must name a row that its table has.");

/// The rule behind every `checksum` and `copies`.
const CHECKSUM_WRONG: Rule = Rule::error("checksum-wrong", "A checksum or a copy must agree with what it covers.");

/// Each field on the way to a value, and for a list the element.
pub type Path = Vec<(&'static str, Option<usize>)>;

/// The text of `path`, continued by `field`.
pub fn path_to(path: &[(&str, Option<usize>)], field: &str) -> String {
    let mut text = String::new();
    for (name, index) in path.iter().copied().chain([(field, None)]) {
        text.extend((!text.is_empty() && !name.is_empty()).then_some('.'));
        text.push_str(name);
        text.extend(index.map(|index| format!("[{index}]")));
    }
    text
}

/// Further breaches of one rule are only counted, since a shared list repeats its faults for each user.
const MAX_FINDINGS_PER_RULE: usize = 100;

/// Knows where in a model the rules are being applied.
#[derive(Debug, Default)]
pub struct Checker {
    part: Option<Tag>,
    path: Path,
    tables: Vec<(&'static str, usize)>,
    findings: Vec<Finding>,
    /// How often each rule was broken, by its id.
    breaches: BTreeMap<&'static str, (Rule, usize)>,
}

impl Checker {
    pub(crate) fn run<T: Codec>(model: &T::Model, part: Option<Tag>, params: T::Params) -> Vec<Finding> {
        Self::collect(part, |checker| T::apply_rules(model, checker, params))
    }

    /// The findings that `apply` reports, in a part or a file.
    pub fn collect(part: Option<Tag>, apply: impl FnOnce(&mut Self)) -> Vec<Finding> {
        let mut checker = Self { part, ..Self::default() };
        apply(&mut checker);
        for (rule, count) in checker.breaches.into_values().filter(|&(_, count)| count > MAX_FINDINGS_PER_RULE) {
            let message = format!("this rule is broken {count} times, and only {MAX_FINDINGS_PER_RULE} are listed");
            checker.findings.push(Finding { part, ..rule.finding(message) });
        }
        checker.findings
    }

    /// Unless `rule` `holds`, reports it at `field` of the current record, or at the record if `field` is empty.
    #[inline]
    pub fn require(&mut self, rule: Rule, holds: bool, field: &'static str, message: fmt::Arguments<'_>) {
        if !holds {
            self.report(rule, field, message);
        }
    }

    #[cold]
    fn report(&mut self, rule: Rule, field: &str, message: fmt::Arguments<'_>) {
        let (_, count) = self.breaches.entry(rule.id).or_insert((rule, 0));
        *count += 1;
        if *count > MAX_FINDINGS_PER_RULE {
            return;
        }
        self.findings
            .push(Finding { part: self.part, ..rule.finding(message.to_string()).at(path_to(&self.path, field)) });
    }

    /// Runs `apply` for what is in `field`, or in an element of it.
    pub fn within(&mut self, field: &'static str, element: Option<usize>, apply: impl FnOnce(&mut Self)) {
        self.path.push((field, element));
        let tables = self.tables.len();
        apply(self);
        self.tables.truncate(tables);
        self.path.pop();
    }

    /// Reports the checksums that were wrong when a part or file was decoded.
    pub fn checksums(&mut self, layout: &Layout) {
        for wrong in &layout.checksums {
            let message = format_args!("it is {:#x}, but should be {:#x}", wrong.stored, wrong.right);
            self.report(CHECKSUM_WRONG, wrong.field.to_str().unwrap_or_default(), message);
        }
    }

    /// Applies the rules of the record or union in `field`.
    pub fn record<T: Codec>(&mut self, field: &'static str, model: &T::Model, params: T::Params) {
        self.within(field, None, |c| T::apply_rules(model, c, params));
    }

    /// Applies the rules of each element of the list in `field`.
    pub fn list<T: Codec>(&mut self, field: &'static str, models: &[T::Model], params: T::Params) {
        for (index, model) in models.iter().enumerate() {
            self.within(field, Some(index), |c| T::apply_rules(model, c, params));
        }
    }

    /// Notes how many rows a list of the part has.
    pub fn table(&mut self, name: &'static str, rows: usize) {
        self.tables.push((name, rows));
    }

    /// Checks that each of `rows` is a row of `table`.
    pub fn index<'r, R: Integer + 'r>(
        &mut self,
        field: &'static str,
        rows: impl IntoIterator<Item = &'r R>,
        table: &str,
    ) {
        let Some(&(_, count)) = self.tables.iter().rfind(|known| known.0 == table) else { return };
        for row in rows.into_iter().map(|&row| num(row)).filter(|&row| row >= count) {
            self.report(ROW_OUT_OF_RANGE, field, format_args!("it names row {row} of `{table}`, which has {count}"));
        }
    }
}
