//! The header's tables of signature elements: as the parts have them, and as the module has them.

use dxschema_fxc::tables::PrecisionWord;
use dxschema_runtime::components::{ComponentMask, MinPrecision};
use dxschema_runtime::semantics::{SemanticKind, SystemValue};
use dxschema_runtime::signature::SignatureElementView;

use super::comments::{Comments, comment, shown};
use crate::elements::Element;
use crate::generated::listing::{FormatWord, SpecialRegister, SystemValueWord};

/// Whose table to follow, where the two differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compiler {
    Dxc,
    Fxc,
}

impl Comments {
    pub(super) fn signature_part(
        &mut self,
        title: &str,
        elements: &[SignatureElementView<'_>],
        is_input: bool,
        compiler: Compiler,
    ) {
        let is_fxc = compiler == Compiler::Fxc;
        self.heading(format_args!("{title} signature:"));
        comment!(self, " Name                 Index   Mask Register SysValue  Format   Used");
        comment!(self, " -------------------- ----- ------ -------- -------- ------- ------");
        if elements.is_empty() {
            return comment!(self, " no {}", if is_fxc { title } else { "parameters" });
        }
        let has_streams = elements.iter().any(|element| element.stream.is_some_and(|stream| stream != 0));
        for element in elements {
            let name = shown(element.name.as_bytes());
            let name =
                if has_streams { format!("m{}:{name:17}", element.stream.unwrap_or(0)) } else { format!("{name:20}") };
            // An output's mask is of the components that are never written.
            let used = ComponentMask(if is_input { element.exclusive_mask.0 } else { !element.exclusive_mask.0 });
            let (place, used) = match element.register {
                Some(register) => (format!("{} {register:8}", columns(element.mask)), columns(used)),
                None => (
                    format!(" N/A{}", special_register(element)),
                    if used.is_empty() { "NO" } else { "YES" }.to_owned(),
                ),
            };
            let value = element.system_value.word().unwrap_or("NONE");
            // DXC lets a long word run into the register before it.
            let value = if is_fxc { format!(" {value}") } else { value.to_owned() };
            let least = element.min_precision.filter(|&least| is_fxc && least != MinPrecision::DEFAULT);
            let least = least.and_then(PrecisionWord::word_name);
            let format = least.or(element.component_type.word()).unwrap_or("unknown");
            comment!(self, " {name} {:5}   {place}{value:>9}{format:>8}{used:>7}", element.semantic_index);
        }
        comment!(self);
    }

    pub(super) fn module_signature(&mut self, title: &str, elements: &[Element]) {
        if elements.is_empty() {
            return;
        }
        self.heading(format_args!("{title} signature:"));
        comment!(self, " Name                 Index             InterpMode DynIdx");
        comment!(self, " -------------------- ----- ---------------------- ------");
        for element in elements {
            let system_name = element.kind.hlsl_name().filter(|_| element.kind != SemanticKind::ARBITRARY);
            let name = shown(system_name.map_or(element.name.as_bytes(), str::as_bytes));
            let mode =
                element.interpolation.hlsl_name().unwrap_or(if element.interpolation.0 == 0 { "" } else { "invalid" });
            let (index, indexed) = (element.indices.first().unwrap_or(&0), columns(element.dynamic_index_mask));
            comment!(self, " {name:20} {index:5} {mode:>22}   {:>4}", indexed.replace(' ', ""));
        }
    }
}

/// A letter or a space for each component.
pub(super) fn columns(mask: ComponentMask) -> String {
    "xyzw".chars().enumerate().map(|(bit, letter)| if mask.0 >> bit & 1 != 0 { letter } else { ' ' }).collect()
}

fn special_register(element: &SignatureElementView<'_>) -> &'static str {
    match element.name.to_str().and_then(SpecialRegister::from_semantic_name) {
        Some(register) => register.word(),
        None if element.system_value == SystemValue::PRIMITIVE_ID => "   primID",
        None => "  special",
    }
}
