//! A C++17 header.

mod bindings;
mod structs;
mod types;
mod values;

use dxschema_diagnostic::quoted;
use dxschema_shader::Reflection;
use structs::Structs;

use crate::input::Input;
use crate::names::Style;
use crate::plan::{self, Home, Item, Plan};
use crate::shader::{self, ThreadGroups};
use crate::{Error, Result};

const HEADING: &str = "\
// Written by `dxschema bindings`. Edits are lost when it runs again.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
";

const BINDING: &str = include_str!("binding.hpp");
const PADDED_ARRAY: &str = include_str!("padded_array.hpp");

/// What a shader's namespace declares beside types and values.
const INNER_NAMES: [&str; 4] = ["ThreadGroup", "thread_groups", "bindings", "Bindings"];

pub fn header(input: &Input<'_>, namespace: &str, headers: &[String]) -> Result<String> {
    check_namespace(namespace)?;
    let includes = headers.iter().map(|header| include(header)).collect::<Result<String>>()?;
    let (values, structs) = (&input.types.values, Structs::of(&input.types, input.mapping)?);
    let items = values.iter().map(|&value| Item { labels: values::labels(value), needs: Vec::new() });
    let items: Vec<_> = items.chain(structs.items(values.len())).collect();
    let plan = Plan::new(&items, &plan::uses(&input.types, |definition| structs.written_for(definition)), &INNER_NAMES);
    let namespaces = plan.namespaces(input.shaders, Style::Cpp, &[]);
    let path = |Home { shader, names }: &Home| match shader {
        Some(shader) => format!("::{namespace}::{}::{}", namespaces[*shader], names[0]),
        None => format!("::{namespace}::{}", names[0]),
    };

    let mut text = Text { namespaces: &namespaces, text: String::new(), open: None, follows_line: false };
    text.push(None, &structs.mapped_sizes());
    let bindings = bindings::write(input, namespace, &namespaces);
    let mut order = plan.order.iter().peekable();
    for turn in [None].into_iter().chain((0..namespaces.len()).map(Some)) {
        while let Some(&(_, item, nth)) = order.next_if(|(own, ..)| *own == turn) {
            let home = &plan.homes[item][nth];
            let refer = |needed: usize, is_hidden: &dyn Fn(&str) -> bool| {
                let other = &plan.homes[values.len() + needed][0];
                let is_in_scope = other.shader.is_none_or(|_| other.shader == home.shader);
                if is_in_scope && !is_hidden(&other.names[0]) { other.names[0].clone() } else { path(other) }
            };
            let source = match item.checked_sub(values.len()) {
                None => values::source(values[item], &home.names),
                Some(own) if nth == 0 => structs.source(own, &home.names[0], &refer),
                Some(_) => format!("using {} = {};\n", home.names[0], path(&plan.homes[item][0])),
            };
            text.push(home.shader, &source);
        }
        match turn {
            Some(at) => text.push(turn, &(thread_groups(&input.shaders[at].reflection) + &bindings.own[at])),
            None if bindings.sets.is_empty() => {}
            None => text.push(None, &in_namespace(bindings::SHARED, &format!("\n{}", bindings.sets.join("\n")))),
        }
    }
    text.enter(None);
    let padded_array =
        if text.text.contains(types::PADDED_ARRAY) { format!("\n{PADDED_ARRAY}") } else { String::new() };
    let (content, left_out) = (in_namespace(namespace, &text.text), crate::values::left_out(input.shaders));
    Ok(format!("{HEADING}{includes}\n{BINDING}{padded_array}\n{content}{left_out}"))
}

fn check_namespace(namespace: &str) -> Result<()> {
    // The outermost is global, like the integer types of `<cstdint>`.
    let is_integer = |word: &str| word.ends_with("_t") && word.trim_start_matches('u').starts_with("int");
    let is_unfit = |word: &str| is_integer(word) || Style::Cpp.identifier(word).is_none_or(|plain| plain != word);
    if namespace.split("::").any(is_unfit) {
        Err(Error::invalid(format!("`{namespace}` cannot name a namespace")))
    } else {
        Ok(())
    }
}

/// The line that includes `<name>`, `"name"` or a bare name.
fn include(header: &str) -> Result<String> {
    let angled = header.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    let name = angled.unwrap_or(header.trim_matches('"'));
    if name.is_empty() || name.contains(|next: char| next.is_control() || "<>\"".contains(next)) {
        return Err(Error::invalid(format!("{} cannot name a header", quoted(header))));
    }
    Ok(if angled.is_some() { format!("#include <{name}>\n") } else { format!("#include \"{name}\"\n") })
}

fn in_namespace(name: &str, content: &str) -> String {
    format!("namespace {name} {{\n{content}\n}} // namespace {name}\n")
}

fn thread_groups(shader: &Reflection) -> String {
    let size =
        |name: &str, [x, y, z]: [u32; 3]| format!("inline constexpr std::uint32_t {name}[3] = {{{x}, {y}, {z}}};\n");
    match shader::thread_groups(shader, Style::Cpp) {
        ThreadGroups::One(only) => size("ThreadGroup", only),
        ThreadGroups::Named(all) if all.is_empty() => String::new(),
        ThreadGroups::Named(all) => {
            format!(
                "namespace thread_groups {{\n{}}}\n",
                all.iter().map(|(name, own)| size(name, *own)).collect::<String>()
            )
        }
    }
}

/// The content of the outer namespace.
struct Text<'a> {
    namespaces: &'a [String],
    text: String,
    /// The shader whose namespace is open.
    open: Option<usize>,
    /// Whether the last declaration has only one line, so that another such needs no gap.
    follows_line: bool,
}

impl Text<'_> {
    fn enter(&mut self, shader: Option<usize>) {
        if self.open != shader {
            self.text.extend(self.open.map(|at| format!("}} // namespace {}\n", self.namespaces[at])));
            self.text.extend(shader.map(|at| format!("\nnamespace {} {{", self.namespaces[at])));
            (self.open, self.follows_line) = (shader, false);
        }
    }

    fn push(&mut self, shader: Option<usize>, declaration: &str) {
        if !declaration.is_empty() {
            self.enter(shader);
            let is_line = declaration.lines().nth(1).is_none();
            self.text.extend([if is_line && self.follows_line { "" } else { "\n" }, declaration]);
            self.follows_line = is_line;
        }
    }
}
