//! The pieces of [`Bindings::rust`](crate::Bindings::rust), for `dxschema layout --rust` and `include_shader!`.

mod arrange;
mod constants;
mod structs;
mod values;

pub use constants::constants;
use constants::indented;
use dxschema_layout::buffer::Buffer;
use structs::Structs;

use crate::Result;
use crate::input::Input;
use crate::mapping::Mapping;
use crate::names::Style;
use crate::plan::{self, Home, Item, Plan};
use crate::types::Types;

/// A program seldom uses all that its shaders declare, and a shader has its own value for π.
const ALLOW: &str = "#[allow(dead_code, missing_docs, unused_imports, clippy::approx_constant)]\n";

/// What a module must not hide from the code around it.
const IN_USE: [&str; 12] = ["dxschema", "core", "std", "bool", "f32", "f64", "i16", "i32", "i64", "u16", "u32", "u64"];

/// A struct for each constant buffer or element, after the structs that it uses.
pub fn structs(buffers: &[Buffer]) -> Result<String> {
    let (types, mapping) = (Types::of_buffers(buffers), Mapping::default());
    let structs = Structs::of(&types, &mapping)?;
    let plan = plan(&types, &structs);
    let name = |own: usize| plan.homes[own][0].names[0].clone();
    Ok(plan.order.iter().map(|&(_, own, _)| structs.source(own, &name(own), &name)).collect::<Vec<_>>().join("\n"))
}

/// The module for a file with this stem, unless that has no ASCII letter or digit.
pub fn module_name(stem: &str) -> Option<String> {
    Style::RustModule.identifier(stem)
}

fn plan(types: &Types<'_>, structs: &Structs<'_>) -> Plan {
    let labels = types.values.iter().map(|&value| values::label(value)).chain(structs.labels());
    // Rust's items may stand in any order.
    let items: Vec<_> = labels.map(|label| Item { labels: vec![label], needs: Vec::new() }).collect();
    Plan::new(&items, &plan::uses(types, |definition| structs.written_for(definition)), &constants::NAMES)
}

pub(crate) fn file(input: &Input<'_>) -> Result<String> {
    let (values, structs) = (&input.types.values, Structs::of(&input.types, input.mapping)?);
    let plan = plan(&input.types, &structs);
    let modules = plan.namespaces(input.shaders, Style::RustModule, &IN_USE);
    let (mut outside, mut inside) = (Vec::new(), vec![String::new(); modules.len()]);
    for &(_, item, nth) in &plan.order {
        let Home { shader, names } = &plan.homes[item][nth];
        let path = |other: &Home| match (shader, other.shader) {
            _ if *shader == other.shader => other.names[0].clone(),
            (_, None) => format!("super::{}", other.names[0]),
            (None, Some(at)) => format!("{}::{}", modules[at], other.names[0]),
            (Some(_), Some(at)) => format!("super::{}::{}", modules[at], other.names[0]),
        };
        let source = match item.checked_sub(values.len()) {
            None => values::source(values[item], &names[0]),
            Some(own) if nth == 0 => {
                structs.source(own, &names[0], &|inner| path(&plan.homes[values.len() + inner][0]))
            }
            Some(_) => format!("pub type {} = {};\n", names[0], path(&plan.homes[item][0])),
        };
        match *shader {
            Some(at) => inside[at] += &format!("\n{source}"),
            None => outside.push(source),
        }
    }
    for ((shader, name), own) in input.shaders.iter().zip(&modules).zip(inside) {
        let content = constants(&shader.reflection, input.root_of(shader), "::dxschema")? + &own;
        outside.push(format!("pub mod {name} {{\n{}}}\n", indented(&content)));
    }
    let heading = "// Written by `dxschema bindings`. Edits are lost when it runs again.\n".to_owned();
    Ok(outside.iter().fold(heading, |text, item| text + "\n" + ALLOW + item) + &crate::values::left_out(input.shaders))
}
