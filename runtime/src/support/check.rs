//! Collects findings while generated code applies rules.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Write};

use super::{Codec, Integer, num};
use crate::{Finding, Rule, Tag};

/// The rule behind every `index` in a schema.
const ROW_OUT_OF_RANGE: Rule = Rule::error("row-out-of-range", "A reference must name a row that its table has.");

/// Further breaches of one rule are only counted, since a shared list repeats its faults for each user.
const MAX_FINDINGS_PER_RULE: usize = 100;

/// Knows where in a model the rules are being applied.
#[derive(Debug)]
pub struct Checker {
    part: Option<Tag>,
    /// Each field, and for a list the element.
    path: Vec<(&'static str, Option<usize>)>,
    tables: Vec<(&'static str, usize)>,
    findings: Vec<Finding>,
    /// How often each rule was broken, by its id.
    breaches: BTreeMap<&'static str, (Rule, usize)>,
}

impl Checker {
    pub(crate) fn run<T: Codec>(model: &T::Model, part: Option<Tag>, params: T::Params) -> Vec<Finding> {
        let (path, tables, findings, breaches) = Default::default();
        let mut checker = Self { part, path, tables, findings, breaches };
        T::apply_rules(model, &mut checker, params);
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
    fn report(&mut self, rule: Rule, field: &'static str, message: fmt::Arguments<'_>) {
        let (_, count) = self.breaches.entry(rule.id).or_insert((rule, 0));
        *count += 1;
        if *count > MAX_FINDINGS_PER_RULE {
            return;
        }
        let mut path = String::new();
        for (name, index) in self.path.iter().chain([&(field, None)]) {
            path.extend((!path.is_empty() && !name.is_empty()).then_some('.'));
            path.push_str(name);
            if let Some(index) = index {
                let _ = write!(path, "[{index}]");
            }
        }
        self.findings.push(Finding { part: self.part, ..rule.finding(message.to_string()).at(path) });
    }

    fn enter<T: Codec>(&mut self, step: (&'static str, Option<usize>), model: &T::Model, params: T::Params) {
        self.path.push(step);
        T::apply_rules(model, self, params);
        self.path.pop();
    }

    /// Applies the rules of the record or union in `field`.
    pub fn record<T: Codec>(&mut self, field: &'static str, model: &T::Model, params: T::Params) {
        self.enter::<T>((field, None), model, params);
    }

    /// Applies the rules of each element of the list in `field`.
    pub fn list<T: Codec>(&mut self, field: &'static str, models: &[T::Model], params: T::Params) {
        for (index, model) in models.iter().enumerate() {
            self.enter::<T>((field, Some(index)), model, params);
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
        let Some(&(_, count)) = self.tables.iter().find(|known| known.0 == table) else { return };
        for row in rows.into_iter().map(|&row| num(row)).filter(|&row| row >= count) {
            self.report(ROW_OUT_OF_RANGE, field, format_args!("it names row {row} of `{table}`, which has {count}"));
        }
    }
}
