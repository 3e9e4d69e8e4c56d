//! What a shader binds, reads and writes, and its root signature.

use std::collections::BTreeMap;

use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::semantics::SystemValue;
use dxschema_shader::Reflection;
use dxschema_shader::edit::Register;
use dxschema_shader::reflect::{Binding, Parameter};
use dxschema_shader::root_signature::{Slot, slots, to_text};

use crate::buffers;
use crate::html::{Html, html, left_out, section, table};

const MOST_ROWS: usize = 500;

pub fn sections(shader: &Reflection) -> Html {
    let bindings =
        table(&["Name", "Register", "#Count", "Kind", "Element"], shader.bindings.iter().take(MOST_ROWS).map(binding));
    let inner = |(index, inner): (usize, &Reflection)| {
        html!("<details><summary>Shader {}</summary>{}</details>", index, sections(inner))
    };
    html!(
        "{}{}{}{}{}",
        section("Bindings", html!("{}{}", bindings, left_out(shader.bindings.len(), MOST_ROWS, "bindings"))),
        section("Signatures", signatures(shader)),
        section("Buffers", buffers::pictures(shader)),
        shader.root_signature.as_ref().map(|root| section("Root signature", root_signature(root, shader))),
        section("Shaders inside", shader.embedded.iter().take(MOST_ROWS).enumerate().map(inner).collect())
    )
}

fn register(binding: &Binding) -> String {
    let register = Register { class: binding.class, number: binding.register, space: binding.space };
    if binding.register == Binding::UNASSIGNED { "unassigned".to_owned() } else { register.to_string() }
}

fn binding(binding: &Binding) -> Html {
    html!(
        "<td><code>{}</code></td><td><code>{}</code></td><td class=\"n\">{}</td><td>{}</td><td><code>{}</code></td>",
        binding.name,
        register(binding),
        binding.count.map_or("unbounded".to_owned(), |count| count.to_string()),
        binding.kind.to_string(),
        binding.element_type
    )
}

fn signatures(shader: &Reflection) -> Html {
    let mut all = Html::default();
    for point in shader.entry_points.iter().take(MOST_ROWS) {
        let tables = [
            ("Input", &point.inputs),
            ("Output", &point.outputs),
            ("Patch constant or primitive", &point.patch_or_primitive),
        ];
        let tables = tables.map(|(title, rows)| {
            table(&[title, "#Register", "Mask", "Used", "Type", "Meaning"], rows.iter().take(MOST_ROWS).map(parameter))
        });
        let tables = Html::from_iter(tables);
        if !tables.as_str().is_empty() {
            let name = (shader.entry_points.len() > 1).then(|| html!("<h3>{}</h3>", point.name));
            all.push(html!("{}<div class=\"columns\">{}</div>", name, tables));
        }
    }
    all
}

fn parameter(row: &Parameter) -> Html {
    let letters = |mask: ComponentMask| mask.iter().map(|column| column.to_string().to_lowercase()).collect::<String>();
    html!(
        "<td><code>{}{}</code></td><td class=\"n\">{}</td><td><code>{}</code></td><td><code>{}</code></td><td>{}</td><td>{}</td>",
        row.semantic,
        (row.index > 0).then_some(row.index),
        row.register,
        letters(row.mask),
        letters(row.used_mask),
        row.component_type.to_string(),
        (row.system_value != SystemValue::UNDEFINED).then(|| row.system_value.to_string())
    )
}

fn root_signature(root: &RootSignature, shader: &Reflection) -> Html {
    let mut rows = BTreeMap::new();
    for (at, (binding, slot)) in shader.bindings.iter().zip(slots(root, shader)).take(MOST_ROWS).enumerate() {
        let place = match slot {
            Some(Slot::Constants { .. }) => "constants".to_owned(),
            Some(Slot::Descriptor { .. }) => "descriptor".to_owned(),
            Some(Slot::Table { offset, .. }) => format!("table, at offset {offset}"),
            Some(Slot::StaticSampler { index }) => format!("static sampler {index}"),
            _ => "not bound".to_owned(),
        };
        let parameter = slot.and_then(Slot::parameter);
        let row = html!(
            "<td class=\"n\">{}</td><td>{}</td><td><code>{}</code></td><td><code>{}</code></td>",
            parameter,
            place,
            binding.name,
            register(binding)
        );
        rows.insert((parameter.unwrap_or(u32::MAX), slot.and_then(Slot::table_offset), at), row);
    }
    html!(
        "{}<pre tabindex=\"0\">{}</pre>",
        table(&["#Parameter", "As", "Binds", "Register"], rows.into_values()),
        to_text(root)
    )
}
