//! A C++17 header.

mod structs;

use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::Reflection;
use dxschema_shader::reflect::Binding;
use dxschema_shader::root_signature::Slot;

use crate::names::{self, Names, Style};
use crate::shader::{self, Shader, ThreadGroups};
use crate::types::Types;
use crate::{Error, Result};

const HEADING: &str = "\
// Written by `dxschema bindings`. Edits are lost when it runs again.
#pragma once

#include <cstddef>
#include <cstdint>
";

const PADDED_ARRAY: &str = include_str!("padded_array.hpp");

pub fn header(namespace: &str, types: &Types<'_>, shaders: &[Shader], root: Option<&RootSignature>) -> Result<String> {
    // The outermost is global, like the integer types of `<cstdint>`.
    let is_integer = |word: &str| word.ends_with("_t") && word.trim_start_matches('u').starts_with("int");
    let is_unfit = |word: &str| is_integer(word) || Style::Cpp.identifier(word).is_none_or(|plain| plain != word);
    if namespace.split("::").any(is_unfit) {
        return Err(Error::new(format!("`{namespace}` cannot name a namespace")));
    }
    let mut names = Names::default();
    let mut items = structs::items(types, &mut names)?;
    let has_padded_array = items.iter().any(|item| item.contains(structs::PADDED_ARRAY));
    items.extend(
        shaders.iter().map(|shader| constants(&names.add(shader.stem(), Style::Cpp), &shader.reflection, root)),
    );
    let template = if has_padded_array { format!("\n{PADDED_ARRAY}") } else { String::new() };
    Ok(format!("{HEADING}{template}\n{}", in_namespace(namespace, &items)))
}

fn in_namespace(name: &str, items: &[String]) -> String {
    format!(
        "namespace {name} {{\n{}\n}} // namespace {name}\n",
        items.iter().map(|item| format!("\n{item}")).collect::<String>()
    )
}

fn constants(name: &str, shader: &Reflection, root: Option<&RootSignature>) -> String {
    let size =
        |name: &str, [x, y, z]: [u32; 3]| format!("inline constexpr std::uint32_t {name}[3] = {{{x}, {y}, {z}}};\n");
    let mut items = Vec::new();
    match shader::thread_groups(shader) {
        ThreadGroups::One(only) => items.push(size("ThreadGroup", only)),
        ThreadGroups::Named(all) if all.is_empty() => {}
        ThreadGroups::Named(all) => {
            let mut names = Names::default();
            let each: String = all.into_iter().map(|(name, own)| size(&names.add(name, Style::Cpp), own)).collect();
            items.push(format!("namespace thread_groups {{\n{each}}}\n"));
        }
    }
    let each = names::bindings(&shader.bindings, Style::Cpp).into_iter().zip(&shader.bindings);
    items.extend(each.zip(shader::slots(shader, root)).map(|((name, own), slot)| binding(&name, own, slot)));
    in_namespace(name, &items)
}

/// What a binding lacks has no constant, so that a use of it does not compile.
fn binding(name: &str, binding: &Binding, slot: Option<Slot>) -> String {
    let assigned = |number: u32| Some(number).filter(|&number| number != Binding::UNASSIGNED);
    let numbers = [
        ("Register", assigned(binding.register)),
        ("Space", assigned(binding.space)),
        ("Count", binding.count),
        ("Size", binding.size),
        ("Stride", binding.stride),
        ("RootParameter", slot.and_then(Slot::parameter)),
        ("TableOffset", slot.and_then(Slot::table_offset)),
    ];
    let line =
        |(name, number): (&str, Option<u32>)| Some(format!("inline constexpr std::uint32_t {name} = {};\n", number?));
    let counter = if binding.has_counter { "inline constexpr bool HasCounter = true;\n" } else { "" };
    let numbers: String = numbers.into_iter().filter_map(line).collect();
    format!("namespace bindings::{name} {{ // {}\n{numbers}{counter}}}\n", binding.class)
}
