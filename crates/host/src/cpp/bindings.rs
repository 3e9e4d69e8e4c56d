//! The constants of each shader's bindings. Those that several shaders have alike stand once.

use std::collections::{BTreeMap, HashMap};

use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::Reflection;
use dxschema_shader::reflect::Binding;
use dxschema_shader::root_signature::Slot;

use crate::input::Input;
use crate::names::{self, Style};
use crate::shader;

/// The namespace of the sets that shaders share.
pub const SHARED: &str = "shared_bindings";

/// The lines that a set takes beside two for each binding and one for each user.
const LINES_OF_A_SET: usize = 7;

/// One binding, as its constants by name and as a row of a list.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Lines {
    named: String,
    row: String,
}

/// The text for all shaders.
pub struct Written {
    /// The content of [`SHARED`].
    pub sets: Vec<String>,
    /// What goes into each shader's namespace.
    pub own: Vec<String>,
}

pub fn write(input: &Input<'_>, outer: &str, namespaces: &[String]) -> Written {
    let all: Vec<_> = input.shaders.iter().map(|shader| lines(&shader.reflection, input.root_of(shader))).collect();
    let mut users = HashMap::<&Lines, Vec<usize>>::new();
    for (shader, own) in all.iter().enumerate() {
        own.iter().for_each(|lines| users.entry(lines).or_default().push(shader));
    }
    let mut sets = BTreeMap::<&[usize], Vec<&Lines>>::new();
    for (shader, own) in all.iter().enumerate() {
        for lines in own.iter().filter(|lines| users[lines][0] == shader) {
            sets.entry(&users[lines]).or_default().push(lines);
        }
    }
    sets.retain(|users, members| (users.len() - 1) * 2 * members.len() > LINES_OF_A_SET + users.len());

    let (mut written, mut sets_of) = (Vec::new(), vec![Vec::new(); all.len()]);
    for ((users, members), number) in sets.iter().zip(1..) {
        let (first, others) = (&namespaces[users[0]], users.len() - 1);
        let named: String = members.iter().map(|lines| &*lines.named).collect();
        written.push(format!(
            "namespace set{number} {{ // Those of {first} and {others} more.\nnamespace bindings {{\n{named}}}\n\
             inline constexpr dxschema::Binding Bindings[] = {};\n}}\n",
            rows(members)
        ));
        users.iter().for_each(|&user| sets_of[user].push(format!("::{outer}::{SHARED}::set{number}")));
    }
    let own = all.iter().zip(sets_of).map(|(own, paths)| {
        let is_shared = |lines: &&Lines| users[lines].len() > 1 && sets.contains_key(&*users[lines]);
        let own: Vec<_> = own.iter().filter(|lines| !is_shared(lines)).collect();
        let mut named: String = paths.iter().map(|path| format!("using namespace {path}::bindings;\n")).collect();
        named.extend(own.iter().map(|lines| &*lines.named));
        let lists = paths.iter().map(|path| format!("{path}::Bindings")).chain((!own.is_empty()).then(|| rows(&own)));
        let list =
            format!("inline constexpr auto Bindings = dxschema::join({});\n", lists.collect::<Vec<_>>().join(", "));
        if named.is_empty() { list } else { format!("namespace bindings {{\n{named}}}\n{list}") }
    });
    Written { sets: written, own: own.collect() }
}

fn rows(all: &[&Lines]) -> String {
    format!("{{\n{}}}", all.iter().map(|lines| &*lines.row).collect::<String>())
}

fn lines(shader: &Reflection, root: Option<&RootSignature>) -> Vec<Lines> {
    let kind = |slot: Slot| match slot.parameter() {
        Some(at) => root.or(shader.root_signature.as_ref())?.parameters.get(at as usize)?.parameter_type.name(),
        None => Some("StaticSampler"),
    };
    let each = names::bindings(&shader.bindings, Style::Cpp).into_iter().zip(&shader.bindings);
    each.zip(shader::slots(shader, root))
        .map(|((name, own), slot)| binding(&name, own, slot, slot.and_then(kind)))
        .collect()
}

/// What a binding lacks has no constant, so that a use of it does not compile.
fn binding(name: &str, binding: &Binding, slot: Option<Slot>, kind: Option<&str>) -> Lines {
    let [register, space] = [binding.register, binding.space].map(|own| (own != Binding::UNASSIGNED).then_some(own));
    let (parameter, table_offset) = (slot.and_then(Slot::parameter), slot.and_then(Slot::table_offset));
    let numbers = [
        ("Register", register),
        ("Space", space),
        ("Count", binding.count),
        ("Size", binding.size),
        ("Stride", binding.stride),
        ("RootParameter", parameter),
        ("TableOffset", table_offset),
    ];
    let numbers: Vec<_> = numbers.iter().filter_map(|&(name, number)| Some(format!("{name} = {}", number?))).collect();
    let kind = kind.map(|kind| format!("dxschema::Parameter::{kind}"));
    let constants = [
        (!numbers.is_empty()).then(|| format!("std::uint32_t {}", numbers.join(", "))),
        binding.has_counter.then(|| "bool HasCounter = true".to_owned()),
        kind.as_ref().map(|kind| format!("auto RootKind = {kind}")),
    ];
    let constants: String = constants.iter().flatten().map(|own| format!("inline constexpr {own}; ")).collect();

    let number = |number: Option<u32>| number.map_or("dxschema::Absent".to_owned(), |number| number.to_string());
    let class = binding.class.name().map_or_else(|| format!("({})", binding.class.0), |name| format!("::{name}"));
    let mut fields = vec![string(&binding.name), format!("dxschema::Class{class}")];
    fields.extend([register, space, binding.count, binding.size.or(Some(0)), binding.stride.or(Some(0))].map(number));
    fields.push(binding.has_counter.to_string());
    fields.extend(kind.into_iter().chain([parameter, table_offset].into_iter().flatten().map(|own| own.to_string())));
    while fields.len() > 5 && slot.is_none() && fields.pop_if(|last| matches!(last.as_str(), "0" | "false")).is_some() {
    }
    Lines { named: format!("namespace {name} {{ {constants}}}\n"), row: format!("    {{{}}},\n", fields.join(", ")) }
}

/// A string literal. A question mark could start a trigraph.
fn string(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}
