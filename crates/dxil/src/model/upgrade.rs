//! What LLVM changes about a module as it reads or parses one.

use super::{Attributes, FunctionId, Module, NamedMetadata, Place};
use crate::generated::intrinsics::Intrinsic;
use crate::generated::qualifiers::AttributeKind;

/// The only version of debug information that LLVM 3.7 keeps.
pub(crate) const DEBUG_VERSION: u64 = 3;

impl Module {
    /// Says whether debug information was dropped, since its version was not [`DEBUG_VERSION`].
    pub(crate) fn upgrade(&mut self) -> bool {
        self.merge_roots();
        if self.is_partial {
            return false;
        }
        for index in 0..self.function_order.len() {
            self.give_intrinsic_attributes(self.function_order[index]);
        }
        self.debug_version() != Some(DEBUG_VERSION) && self.strip_debug_information()
    }

    pub(crate) fn debug_version(&self) -> Option<u64> {
        self.unsigned(self.wrapped_value(self.module_flag("Debug Info Version")?)?)
    }

    /// The attributes that LLVM gives a function because of its name.
    pub(crate) fn intrinsic_attributes(&self, function: FunctionId) -> Option<Attributes> {
        let name = Some(self.name(function)).filter(|name| name.0.starts_with(b"llvm."))?;
        let intrinsic = Intrinsic::from_llvm_name(name.to_str()?)?;
        intrinsic.on_function().or(intrinsic.on_pointer())?;
        let places = [Place::FUNCTION, Place::FUNCTION, Place::parameter(1)];
        let kinds = [Some(AttributeKind::NO_UNWIND), intrinsic.on_function(), intrinsic.on_pointer()];
        Some(places.into_iter().zip(kinds).filter_map(|(place, kind)| Some((place, kind?.into()))).collect())
    }

    pub(super) fn give_intrinsic_attributes(&mut self, function: FunctionId) {
        if let Some(attributes) = self.intrinsic_attributes(function) {
            self[function].attributes = self.add_attributes(attributes);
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
