//! Writes the HLSL that declares a [`Layout`].

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::error::register;
use super::{Element, Layout, Member, Order};
use dxschema_runtime::message::Message;

pub fn declare(layout: &Layout) -> String {
    let mut writer = Writer { text: String::new(), declared: Vec::new() };
    let options =
        [(layout.rules.native_16bit, "-enable-16bit-types"), (layout.rules.default_order == Order::RowMajor, "-Zpr")];
    for (_, option) in options.iter().filter(|(is_needed, _)| *is_needed) {
        writer.text += &format!("// Compile with {option}.\n");
    }
    let declaration = match layout.footprint {
        Some(_) => format!("ConstantBuffer<{0}> {0}_buffer;\n", writer.structure(layout)),
        None => format!("cbuffer {}{}", layout.name, writer.body(layout)),
    };
    writer.text + &declaration
}

struct Writer {
    text: String,
    declared: Vec<(Layout, String)>,
}

impl Writer {
    /// Declares a struct unless that is done, and returns its name.
    fn structure(&mut self, layout: &Layout) -> String {
        if let Some((_, name)) = self.declared.iter().find(|(known, _)| known == layout) {
            return name.clone();
        }
        let body = self.body(layout);
        // Instances of a generic type share a name, as may types from different modules.
        let name = match self.declared.iter().filter(|(known, _)| known.name == layout.name).count() {
            0 => layout.name.to_string(),
            earlier => format!("{}_{}", layout.name, earlier + 1),
        };
        self.text += &format!("struct {name}{body}\n");
        self.declared.push((*layout, name.clone()));
        name
    }

    fn body(&mut self, layout: &Layout) -> String {
        let (mut bases, mut fields) = (String::new(), String::new());
        for member in layout.members {
            let ty = match &member.ty.element {
                Element::Numeric(numeric) => numeric.to_string(),
                Element::Struct(inner) => self.structure(inner),
            };
            if member.is_base {
                bases += &format!("{} {ty}", if bases.is_empty() { " :" } else { "," });
            } else {
                fields += &format!("    {ty} {};\n", declarator(member));
            }
        }
        format!("{bases} {{\n{fields}}};\n")
    }
}

fn declarator(member: &Member) -> String {
    let mut text = member.name.to_string();
    text.extend(member.ty.dimensions().iter().map(|length| format!("[{length}]")));
    text.extend(member.bits.map(|bits| format!(" : {}", bits.width)));
    text.extend(member.has_packoffset.then(|| format!("{})", register(Message::new(" : packoffset("), member.offset))));
    text
}
