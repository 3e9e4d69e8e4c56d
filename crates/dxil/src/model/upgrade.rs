//! What LLVM changes about a module as it reads or parses one.

use super::{Module, NamedMetadata, Place};
use crate::generated::qualifiers::{AttributeKind, Intrinsic};

/// The only version of debug information that LLVM 3.7 keeps.
pub(crate) const DEBUG_VERSION: u64 = 3;

impl Module {
    /// Says whether debug information was dropped, since its version was not [`DEBUG_VERSION`].
    pub(crate) fn upgrade(&mut self) -> bool {
        self.merge_roots();
        if self.is_partial {
            return false;
        }
        self.give_intrinsics_their_attributes();
        let version = self.module_flag("Debug Info Version").and_then(|flag| self.unsigned(self.wrapped_value(flag)?));
        version != Some(DEBUG_VERSION) && self.strip_debug_information()
    }

    fn give_intrinsics_their_attributes(&mut self) {
        for id in self.function_order.clone() {
            let name = Some(self.name(id)).filter(|name| name.0.starts_with(b"llvm."));
            if let Some(intrinsic) = name.and_then(|name| Intrinsic::from_function_name(name.to_str()?)) {
                let places = [Place::FUNCTION, Place::FUNCTION, Place::parameter(1)];
                let kinds = [Some(AttributeKind::NO_UNWIND), intrinsic.on_function(), intrinsic.on_pointer()];
                let attributes = places.into_iter().zip(kinds).filter_map(|(place, kind)| Some((place, kind?.into())));
                self[id].attributes = self.add_attributes(attributes.collect());
            }
        }
    }

    /// Joins the roots that have one name, as LLVM does.
    fn merge_roots(&mut self) {
        let (text, roots) = (&self.text, &mut self.named_metadata);
        let name = |root: &NamedMetadata| &text[root.name.0.range()];
        let is_repeated = |at: usize| roots[..at].iter().any(|earlier| name(earlier) == name(&roots[at]));
        if roots.len() <= 16 && !(1..roots.len()).any(is_repeated) {
            return;
        }
        let mut places = foldhash::HashMap::default();
        for root in std::mem::take(roots) {
            match *places.entry(name(&root)).or_insert(roots.len()) {
                at if at < roots.len() => roots[at].nodes.extend(root.nodes),
                _ => roots.push(root),
            }
        }
    }
}
