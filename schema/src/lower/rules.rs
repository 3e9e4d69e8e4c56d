//! Lowers rules.

use super::Lowering;
use crate::ir::{Declared, Rule};
use crate::load::node::Node;
use crate::names;

impl<'t> Lowering<'t> {
    pub fn rule(&mut self, node: Node<'t>) -> Option<()> {
        node.table(&["doc", "severity"])?;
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
        let severity = node.get("severity").and_then(|severity| severity.choice("severity", &["error", "warning"]));
        self.items.rules.push(Rule { declared, is_warning: severity == Some("warning") });
        Some(())
    }
}
