//! Lowers rules and formulas.

use super::declared_by_key;
use crate::draft::Draft;
use crate::expression::typing::FUNCTIONS;
use crate::ir::{Declared, Expr, Formula, Requirement, Rule};
use crate::keys::items as keys;
use crate::load::node::Node;
use crate::names::{self, Namespace};
use crate::scope::Item;
use crate::syntax;

impl<'t> Draft<'t> {
    pub fn formula(&mut self, node: Node<'t>) -> Option<()> {
        let declared = declared_by_key(node.table_of(&keys::FORMULA)?, names::field_name)?;
        if FUNCTIONS.iter().any(|(name, _)| *name == declared.name) {
            self.mistakes.report(declared.span, format!("`{}` is a function of the language", declared.name));
        }
        self.scope.declare(&declared, Item::Formula(self.items.formulas.len()));
        let mut taken = Namespace::default();
        let param = |node: Node<'t>| {
            let name = node.name()?;
            let declared =
                Declared { name: name.to_owned(), rust: names::field_name(name), doc: String::new(), span: node.span };
            taken.claim(&declared.rust, name, node.span, node.mistakes).then_some(declared)
        };
        let params = node.get("params").map(Node::elements).unwrap_or_default().into_iter().filter_map(param).collect();
        let body = node.require("is").and_then(|is| syntax::of_node(is, self.sources)).map(Expr::written);
        self.items.formulas.push(Formula { declared, params, body });
        Some(())
    }

    pub fn rule(&mut self, node: Node<'t>) -> Option<()> {
        node.table_of(&keys::RULE)?;
        if !names::is_identifier(&node.key.replace('-', "_")) {
            let help = "an id is an ASCII letter followed by letters, digits and hyphens";
            return self
                .mistakes
                .report(node.key_span, format!("`{}` cannot be a rule id", node.key))
                .help(help)
                .none();
        }
        let rust = names::constant_name(node.key);
        let declared = Declared { name: node.key.to_owned(), rust, doc: node.doc(), span: node.key_span };
        self.scope.claim(&declared.rust, &declared);
        let severity = node.get("severity").and_then(|severity| severity.choice("severity", &keys::SEVERITIES));
        let is_by_hand = ["on", "at", "require", "message"].iter().all(|key| node.get(key).is_none());
        let on = if is_by_hand { None } else { self.requirement(node) };
        let [dxv, unreachable] = ["dxv", "unreachable"].map(|key| node.get(key)?.string().map(str::to_owned));
        self.items.rules.push(Rule { declared, is_warning: severity == Some("warning"), on, dxv, unreachable });
        Some(())
    }

    /// Adds the rule that is being lowered to its record, and returns that.
    fn requirement(&mut self, node: Node<'t>) -> Option<usize> {
        let on = node.require("on")?;
        let fit = |item: &Item| matches!(item, Item::Record(_));
        let position = match self.scope.find(on.string()?, on.span, "record", fit, &[])? {
            Item::Record(position) if !self.items.records[position].is_union() => position,
            _ => return self.mistakes.report(on.span, "a rule is on a record, a part or a file").none(),
        };
        let record = &self.items.records[position];
        if self.sources[record.declared.span.file].builtin != self.sources[on.span.file].builtin {
            let help = "put it on your own record that holds this one";
            return self.mistakes.report(on.span, "a rule cannot be added to a built-in record").help(help).none();
        }
        let field = |at: Node<'t>| {
            let name = at.string()?;
            let known = record.fields.iter().map(|field| field.declared.name.as_str());
            let position = record.field_positions.get(name).copied();
            position.or_else(|| {
                if record.is_broken { None } else { self.mistakes.unknown(at.span, "field", name, known).none() }
            })
        };
        let at = node.get("at").and_then(field);
        let holds = node.require("require").and_then(|holds| syntax::of_node(holds, self.sources)).map(Expr::written);
        let message = self.message(node.require("message")?)?;
        let requirement = Requirement { rule: self.items.rules.len(), at, holds: holds?, message };
        self.items.records[position].requirements.push(requirement);
        Some(position)
    }

    /// Splits a message into text and the expressions in braces. Doubled braces are text.
    fn message(&self, node: Node<'t>) -> Option<(Vec<String>, Vec<Expr>)> {
        let text = node.string()?;
        let (pieces, inside) = node.split_at_braces()?;
        let shown = inside.into_iter().map(|range| syntax::parse(node, text, range, self.sources).map(Expr::written));
        Some((pieces, shown.collect::<Option<Vec<Expr>>>()?))
    }
}
