//! The header's table of resources.

use dxschema_runtime::resources::ResourceClass;

use super::comments::{Comments, comment, shown};
use crate::generated::listing::{ClassWord, ComponentWord, KindWords};
use crate::interface::Binding;
use crate::metadata::Resource;

impl Comments {
    pub(super) fn bindings(&mut self, resources: &[Resource]) {
        self.heading(format_args!("Resource Bindings:"));
        comment!(self, " Name                                 Type  Format         Dim      ID      HLSL Bind  Count");
        comment!(self, " ------------------------------ ---------- ------- ----------- ------- -------------- ------");
        for Resource { id, binding, .. } in resources {
            let class = binding.class;
            let (format, dimension) = match binding.class {
                ResourceClass::SRV | ResourceClass::UAV => (format(binding), dimension(binding)),
                _ => ("NA", "NA".to_owned()),
            };
            let id = format!("{}{id}", class.id());
            let register = match binding.space {
                0 => format!("{}{}", class.letters(), binding.register),
                space => format!("{}{},space{space}", class.letters(), binding.register),
            };
            let count = binding.count.map_or_else(|| "unbounded".to_owned(), |count| count.to_string());
            let (name, class) = (shown(&binding.name), class.word().unwrap_or_default());
            comment!(self, " {name:31}{class:>10}{format:>8}{dimension:>12}{id:>8}{register:>15}{count:>6}");
        }
        comment!(self);
    }
}

fn format(binding: &Binding) -> &'static str {
    binding.kind.format().or(binding.component_type.unwrap_or_default().word()).unwrap_or("invalid")
}

fn dimension(binding: &Binding) -> String {
    let kind = binding.kind;
    let access = match binding.class {
        ResourceClass::SRV => "r/o",
        _ if binding.has_counter => "r/w+cnt",
        _ => "r/w",
    };
    let word = kind.dimension().unwrap_or(if kind.is_known() { access } else { "invalid" });
    match binding.samples.filter(|_| binding.kind.is_multisampled()) {
        Some(samples) => format!("{word}{samples}"),
        None => word.to_owned(),
    }
}
