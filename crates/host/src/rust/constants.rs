//! The constants that describe a shader.

use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::Reflection;
use dxschema_shader::reflect::Binding;
use dxschema_shader::root_signature::{self, Slot};

use crate::Result;
use crate::names::{self, Style};
use crate::shader::{self, ThreadGroups};

/// The names of the constants.
pub const NAMES: [&str; 6] = ["STAGE", "SHADER_MODEL", "FEATURES", "THREAD_GROUP", "ROOT_SIGNATURE", "BINDINGS"];

const U32: &str = "::core::primitive::u32";

/// The items of a module that describes `shader`. `root` takes the place of the shader's own root signature, and
/// `runtime` is a path to the crate `dxschema` from inside that module.
///
/// The items name nothing but `core` and that path, so they need no prelude.
pub fn constants(shader: &Reflection, root: Option<&RootSignature>, runtime: &str) -> Result<String> {
    let mut items = vec![format!("use {runtime} as dx;\n")];
    if let Some(stage) = shader.stage {
        let value = format!("dx::program::ShaderKind({})", stage.0);
        items.push(constant(&format!("Its stage: {stage}."), "STAGE", "dx::program::ShaderKind", &value));
    }
    if let Some(model) = shader.shader_model {
        let value = format!("dx::Version::new({}, {})", model.major, model.minor);
        items.push(constant("The shader model that it was compiled for.", "SHADER_MODEL", "dx::Version", &value));
    }
    // Source has bindings without a shader model, and does not say what features the compiler will need.
    if shader.shader_model.is_some() || shader.bindings.is_empty() && shader.entry_points.is_empty() {
        let (ty, doc) = ("dx::shader_flags::FeatureFlags", "The optional features that a device needs to run it.");
        items.push(constant(doc, "FEATURES", ty, &format!("{ty}({:#x})", shader.features.0)));
    }
    items.extend(thread_groups(shader));
    let root = root.or(shader.root_signature.as_ref());
    items.extend(root.map(root_signature_bytes).transpose()?);

    let names = names::bindings(&shader.bindings, Style::RustConstant);
    let list = names.iter().map(|name| format!("\n    self::bindings::{name},")).collect::<String>();
    let list = if list.is_empty() { "&[]".to_owned() } else { format!("&[{list}\n]") };
    items.push(constant("Its resources, in the compiler's order.", "BINDINGS", "&[dx::included::Binding]", &list));
    let each = names.iter().zip(&shader.bindings).zip(shader::slots(shader, root));
    let each = each.map(|((name, own), slot)| "\n".to_owned() + &binding(name, own, slot.zip(root)));
    let imports = "use ::core::option::Option::Some;\nuse super::dx::{self, included::Binding};\n".to_owned();
    items.push(module("Its resources, by name.", "bindings", &(imports + &each.collect::<String>())));
    Ok(items.join("\n"))
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") }).collect()
}

fn constant(doc: &str, name: &str, ty: &str, value: &str) -> String {
    format!("/// {doc}\npub const {name}: {ty} = {value};\n")
}

fn module(doc: &str, name: &str, content: &str) -> String {
    format!("/// {doc}\npub mod {name} {{\n{}}}\n", indented(content))
}

fn thread_groups(shader: &Reflection) -> Option<String> {
    let size =
        |name: &str, size: [u32; 3]| constant("Its `numthreads`.", name, &format!("[{U32}; 3]"), &format!("{size:?}"));
    match shader::thread_groups(shader, Style::RustConstant) {
        ThreadGroups::One(only) => Some(size("THREAD_GROUP", only)),
        ThreadGroups::Named(all) if all.is_empty() => None,
        ThreadGroups::Named(all) => {
            let each = all.into_iter().map(|(name, own)| size(&name, own));
            Some(module("The thread group of each entry point.", "thread_groups", &each.collect::<String>()))
        }
    }
}

fn root_signature_bytes(root: &RootSignature) -> Result<String> {
    let bytes = root_signature::to_container(root);
    let bytes = bytes.map_err(|error| error.context("the root signature cannot be written"))?;
    let row = |row: &[u8]| row.iter().fold("\n   ".to_owned(), |text, byte| text + &format!(" {byte:#04x},"));
    let value = format!("&[{}\n]", bytes.chunks(16).map(row).collect::<String>());
    let doc = "Its root signature alone, as `CreateRootSignature` takes it.";
    Ok(constant(doc, "ROOT_SIGNATURE", "&[::core::primitive::u8]", &value))
}

fn binding(name: &str, binding: &Binding, place: Option<(Slot, &RootSignature)>) -> String {
    let mut body = "{\n    let mut binding = Binding::EMPTY;\n".to_owned();
    let mut set = |field: &str, value: String, meaning: Option<String>| {
        let comment = meaning.map(|meaning| format!(" // {meaning}")).unwrap_or_default();
        body += &format!("    binding.{field} = {value};{comment}\n");
    };
    let Binding { class, kind, space, register, .. } = *binding;
    set("name", format!("{:?}", binding.name), None);
    set("class", format!("dx::resources::ResourceClass({})", class.0), Some(class.to_string()));
    set("kind", format!("dx::resources::ResourceKind({})", kind.0), Some(kind.to_string()));
    for (field, number) in [("space", space), ("register", register)] {
        set(
            field,
            if number == Binding::UNASSIGNED { "Binding::UNASSIGNED".to_owned() } else { number.to_string() },
            None,
        );
    }
    let parameter = place.and_then(|(slot, _)| slot.parameter());
    let numbers = [
        ("count", binding.count),
        ("size", binding.size),
        ("stride", binding.stride),
        ("root_parameter", parameter),
        ("table_offset", place.and_then(|(slot, _)| slot.table_offset())),
    ];
    for (field, number) in numbers {
        if let Some(number) = number {
            set(field, format!("Some({number})"), None);
        }
    }
    if let Some((at, (_, root))) = parameter.zip(place) {
        let ty = root.parameters[at as usize].parameter_type;
        let value = format!("Some(dx::root_signature_values::RootParameterType({}))", ty.0);
        set("root_parameter_type", value, Some(ty.to_string()));
    }
    if let Some(component) = binding.component_type {
        set(
            "component_type",
            format!("Some(dx::components::ComponentType({}))", component.0),
            Some(component.to_string()),
        );
    }
    if binding.has_counter {
        set("has_counter", "true".to_owned(), None);
    }
    // Names stay out of the documentation, where they would be Markdown.
    let place = names::register(binding).map_or("no register yet".into(), |register| format!("`register({register})`"));
    constant(&format!("{class} at {place}."), name, "Binding", &(body + "    binding\n}"))
}
