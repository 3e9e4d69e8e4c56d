//! Reflection against DXC's answers, against the other parts of the same file, and on damaged input.

use std::path::Path;

use dxschema_layout::buffer::{Element, Member};
use dxschema_reflect::Reflection;
use dxschema_reflect::reflect::{Binding, Parameter};
use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::container::PartType;
use dxschema_runtime::definition_values::VariableFlags;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::resource_definitions::ResourceDefinitions;
use dxschema_runtime::resources::ResourceKind;
use dxschema_runtime::semantics::InterpolationMode;
use dxschema_runtime::{Container, ContainerBuf};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

const PROGRAMS: [PartType; 3] = [PartType::STAT, PartType::ILDB, PartType::DXIL];

fn reflect(path: &Path, bytes: &[u8]) -> Reflection {
    Reflection::parse(bytes).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn without(bytes: &[u8], parts: &[PartType]) -> Vec<u8> {
    let mut container = ContainerBuf::from(Container::parse(bytes).unwrap());
    parts.iter().for_each(|&part| _ = container.remove(part));
    container.to_bytes().unwrap()
}

/// Each container that has `part`, with its bytes and reflection. Only FXC's files may be lacking, from the fixtures.
fn with_part(part: PartType) -> impl Iterator<Item = (String, Vec<u8>, Reflection)> {
    let mut all = corpus::containers();
    all.retain(|(_, bytes)| Container::parse(bytes).unwrap().part(part).is_some());
    if all.is_empty() {
        assert!(part == PartType::RDEF && corpus::whole_corpus().is_none(), "no container has {part}");
        corpus::skipped("FXC's output in DXSCHEMA_CORPUS");
    }
    all.into_iter().map(|(path, bytes)| {
        let reflection = reflect(&path, &bytes);
        (path.display().to_string(), bytes, reflection)
    })
}

/// Each shader that has DXC's listing beside it, with the listing's comments.
fn listed() -> impl Iterator<Item = (String, Reflection, Vec<String>)> {
    with_part(PartType::DXIL).filter_map(|(path, _, reflection)| {
        let listing = std::fs::read_to_string(Path::new(&path).with_extension("txt")).ok()?;
        let lines = listing.lines().filter_map(|line| Some(line.strip_prefix(';')?.trim().to_owned()));
        Some((path, reflection, lines.collect()))
    })
}

fn place(binding: &Binding) -> impl Ord + std::fmt::Debug + use<> {
    (binding.class, binding.space, binding.register, binding.count, binding.resource_type())
}

#[test]
fn every_container_reflects() {
    for (path, bytes) in corpus::containers() {
        let container = Container::parse(&bytes).unwrap();
        let programs = [PartType::DXIL, PartType::ILDB, PartType::SHDR, PartType::SHEX, PartType::LIBF];
        let has_program = programs.into_iter().any(|part| container.part(part).is_some());
        assert!(reflect(&path, &bytes).stage.is_some() || !has_program, "{}", path.display());
    }
}

#[test]
fn bindings_are_dxcs() {
    let folder = corpus::corpus().join("dxc");
    let expected: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (name, answer) in expected.as_object().unwrap() {
        let path = folder.join(name);
        let shader = reflect(&path, &std::fs::read(&path).unwrap());
        let bindings = shader.bindings.iter().map(|binding| {
            let Binding { name, class, space, register, count, .. } = binding;
            json!({"name": name, "class": class.short_name(), "space": space, "register": register, "count": count})
        });
        assert_eq!(bindings.collect::<Value>(), answer["bindings"], "{name}");
        assert_eq!(shader.features.0, answer["feature_flags"].as_u64().unwrap_or(0), "{name}");
        assert_eq!(shader.names_stripped, answer["args"].as_str().unwrap().contains("-Qstrip_reflect"), "{name}");
    }
}

/// Members as DXC lists them, without spaces. A struct comes after its own members.
fn list_members(members: &[Member], start: u32, lines: &mut Vec<String>) {
    for member in members {
        let ty = match &member.ty.element {
            Element::Numeric(numeric) => numeric.to_string().replace(' ', "").replace("float16_t", "half"),
            Element::Struct(inner) => {
                list_members(inner.members(), start + member.offset, lines);
                "}".to_owned()
            }
        };
        let dimensions: String = member.ty.dimensions.iter().map(|length| format!("[{length}]")).collect();
        lines.push(format!("{ty}{}{dimensions}Offset:{}", member.name, start + member.offset));
    }
}

#[test]
fn buffers_are_those_of_dxcs_listings() {
    let mut members = 0;
    for (path, shader, listing) in listed().filter(|(_, shader, _)| !shader.names_stripped) {
        let (mut expected, mut is_buffer) = (Vec::new(), false);
        for line in listing {
            is_buffer = line.starts_with("cbuffer ") || line.starts_with("tbuffer ") || (is_buffer && line != "}");
            if is_buffer && line.contains("Offset:") {
                expected.push(line.replace([' ', ';'], ""));
            }
        }
        let mut lines = Vec::new();
        for buffer in &shader.buffers {
            list_members(&buffer.members, 0, &mut lines);
            lines.push(format!("}}{}Offset:0Size:{}", buffer.name, buffer.size));
        }
        assert_eq!(lines, expected, "{path}");
        members += lines.len();
    }
    assert!(members > 50);
}

fn list_row(row: &Parameter, has_streams: bool, is_inverted: bool) -> String {
    let letters = |mask: ComponentMask| mask.iter().flat_map(|own| own.hlsl_name()).collect::<String>();
    let stream = if has_streams { format!("m{}:", row.stream) } else { String::new() };
    let start = format!("{stream}{} {}", row.semantic, row.index);
    let used = if is_inverted { ComponentMask::all().difference(row.used_mask) } else { row.used_mask };
    match row.register {
        Some(register) => format!("{start} {} {register} {}", letters(row.mask), letters(used)),
        None => start,
    }
}

#[test]
fn signatures_are_those_of_dxcs_listings() {
    let mut rows = 0;
    for (path, shader, listing) in listed() {
        let Some(point) = shader.entry_point() else { continue };
        for (title, signature) in
            [("Input", &point.inputs), ("Output", &point.outputs), ("Patch Constant", &point.patch_or_primitive)]
        {
            let table = listing.iter().skip_while(|line| **line != format!("{title} signature:")).skip(4);
            let expected = table.take_while(|line| !line.is_empty() && *line != "no parameters").map(|line| {
                // The longest system value runs into the register, and a mask has spaces for unused columns.
                let line = line.replace("SHDINGRATE", " SHDINGRATE");
                let words: Vec<&str> = line.split_whitespace().collect();
                match words[2..].iter().position(|word| word.parse::<u32>().is_ok()).map(|at| at + 2) {
                    Some(at) => {
                        [words[0], words[1], &words[2..at].concat(), words[at], &words[at + 3..].concat()].join(" ")
                    }
                    None => words[..2].join(" "),
                }
            });
            let has_streams = signature.iter().any(|row| row.stream > 0);
            // DXC lists patch constants as outputs even where they are read, and so shows the unused columns.
            let is_inverted = title == "Patch Constant" && point.stage == ShaderKind::DOMAIN;
            let lines: Vec<String> = signature.iter().map(|row| list_row(row, has_streams, is_inverted)).collect();
            assert_eq!(lines, expected.collect::<Vec<_>>(), "{path}: {title}");
            rows += lines.len();
        }
    }
    assert!(rows > 50);
}

#[test]
fn metadata_alone_gives_the_rows_of_the_signature_parts() {
    for (path, bytes, whole) in with_part(PartType::PSV0).filter(|(_, _, whole)| whole.source.is_some()) {
        let bare = Reflection::parse(&without(&bytes, &[PartType::ISG1, PartType::OSG1, PartType::PSG1])).unwrap();
        let rows = |shader: &Reflection| {
            let point = shader.entry_point().unwrap();
            [&point.inputs, &point.outputs, &point.patch_or_primitive].map(|rows| {
                // Older validators store other masks of use, and no type for a `bool`.
                let row = |row: &Parameter| {
                    let meaning = (row.system_value, row.min_precision, row.interpolation);
                    (row.stream, row.register, row.mask, row.semantic.clone(), row.index, meaning)
                };
                rows.iter().map(row).collect::<std::collections::BTreeSet<_>>()
            })
        };
        assert_eq!(rows(&bare), rows(&whole), "{path}");
    }
}

#[test]
fn pipeline_state_stands_in_for_the_program() {
    for (path, bytes, whole) in with_part(PartType::PSV0) {
        let stripped = Reflection::parse(&without(&bytes, &PROGRAMS)).unwrap();
        assert_eq!(stripped.source, Some(PartType::PSV0));
        assert!(stripped.bindings.iter().map(place).eq(whole.bindings.iter().map(place)), "{path}");
        assert_eq!(stripped.names_stripped, !whole.bindings.is_empty());
        // The first revision does not name its stage.
        let Some(stage) = stripped.stage else { continue };
        let (point, full) = (stripped.entry_point().unwrap(), whole.entry_point().unwrap());
        assert_eq!((stage, &point.mesh, point.payload_size), (full.stage, &full.mesh, full.payload_size), "{path}");
        assert_eq!((&point.inputs, &point.outputs), (&full.inputs, &full.outputs), "{path}");
        assert!(point.thread_group.is_none() || point.thread_group == full.thread_group, "{path}");
        let [patch, full_patch] =
            [point, full].map(|point| point.tessellation.as_ref().map(|own| (own.domain, own.input_control_points)));
        assert_eq!(patch, full_patch, "{path}");
    }
}

#[test]
fn runtime_data_stands_in_for_the_program() {
    let mut nodes = 0;
    for (path, bytes, whole) in with_part(PartType::RDAT) {
        let stripped = Reflection::parse(&without(&bytes, &PROGRAMS)).unwrap();
        assert!(stripped.bindings.iter().map(place).eq(whole.bindings.iter().map(place)), "{path}");
        assert!(stripped.bindings.iter().zip(&whole.bindings).all(|(own, full)| own.name == full.name), "{path}");
        assert_eq!(stripped.functions, whole.functions, "{path}");
        assert_eq!(stripped.entry_points.len(), whole.entry_points.len(), "{path}");
        for full in &whole.entry_points {
            let point = stripped.entry_points.iter().find(|point| point.name == full.name).unwrap();
            assert_eq!(point.stage, full.stage, "{path}");
            if full.stage.is_ray_tracing() {
                assert_eq!((point.payload_size, point.attribute_size), (full.payload_size, full.attribute_size));
            }
            if let (Some(node), Some(full_node)) = (&point.node, &full.node) {
                assert_eq!((node, point.thread_group), (full_node, full.thread_group), "{path}");
                nodes += 1;
            }
        }
    }
    assert!(nodes > 0);
}

#[test]
fn declarations_stand_in_for_resource_definitions() {
    for (path, bytes, whole) in with_part(PartType::RDEF) {
        let stripped = Reflection::parse(&without(&bytes, &[PartType::RDEF])).unwrap();
        assert_eq!((stripped.stage, &stripped.entry_points), (whole.stage, &whole.entry_points), "{path}");
        let point = whole.entry_point().unwrap();
        assert_eq!(point.thread_group.is_some(), point.stage == ShaderKind::COMPUTE, "{path}");
        assert_eq!(point.geometry.is_some(), point.stage == ShaderKind::GEOMETRY, "{path}");
        for declared in &stripped.bindings {
            let holds = |own: &&Binding| {
                (own.class, own.space) == (declared.class, declared.space)
                    && (own.register..=own.last_register()).contains(&declared.register)
            };
            let defined = whole.bindings.iter().find(holds).unwrap_or_else(|| panic!("{path}: {declared:?}"));
            let rows = |own: &Binding| own.size.map(|size| size.div_ceil(16));
            assert!(rows(declared) <= rows(defined), "{path}: more of {} is read than it has", defined.name);
            if defined.kind != ResourceKind::TBUFFER {
                let shape = |own: &Binding| (own.kind, own.stride, own.sampler, own.samples);
                assert_eq!(shape(declared), shape(defined), "{path}");
            }
        }
    }
}

#[test]
fn members_have_the_sizes_that_fxc_stored() {
    for (path, bytes, shader) in with_part(PartType::RDEF) {
        let stored = Container::parse(&bytes).unwrap().decode::<ResourceDefinitions>().unwrap().unwrap();
        let variables = stored.buffers.iter().flat_map(|buffer| &buffer.variables);
        let places: Vec<_> = variables
            .map(|own| (own.name.to_string(), own.byte_offset, own.size, Some(own.flags.contains(VariableFlags::USED))))
            .collect();
        for Member { name, offset, size, used, .. } in shader.buffers.into_iter().flat_map(|buffer| buffer.members) {
            let place = (name, offset, size, used);
            assert!(places.contains(&place), "{path}: {place:?} is not in {places:?}");
        }
        for binding in shader.bindings.iter().filter(|binding| binding.kind == ResourceKind::STRUCTURED_BUFFER) {
            let element = binding.element.as_ref().unwrap();
            let end = element.members.iter().map(|member| member.offset + member.size).max().unwrap();
            assert_eq!(Some(element.size), binding.stride, "{path}");
            assert!(element.size - end < 8, "{path}: {element:?}");
        }
    }
}

#[test]
fn interpolation_comes_from_the_program() {
    let mut rows = 0;
    for (path, _, shader) in with_part(PartType::DXIL).filter(|(_, _, shader)| shader.stage == Some(ShaderKind::PIXEL))
    {
        let inputs = &shader.entry_points[0].inputs;
        assert!(inputs.iter().all(|row| row.interpolation != InterpolationMode::UNDEFINED), "{path}");
        rows += inputs.len();
    }
    assert!(rows > 10);
}

#[test]
fn damaged_bitcode_is_refused_at_a_bit() {
    let (mut random, mut refused) = (TestRng::deterministic_rng(RngAlgorithm::ChaCha), 0);
    for (path, bytes, whole) in with_part(PartType::DXIL) {
        let container = Container::parse(&bytes).unwrap();
        let bitcode = container.part(whole.source.unwrap()).unwrap().view::<Program>().unwrap().bitcode;
        let start = bitcode.as_ptr().addr() - bytes.as_ptr().addr();
        for round in 0..30 {
            let mut damaged = bytes.clone();
            for _ in 0..=round % 3 {
                let byte = &mut damaged[start + random.random_range(0..bitcode.len())];
                *byte = if round % 2 == 0 { *byte ^ 1 << random.random_range(0..8) } else { random.random() };
            }
            if let Some(error) = Reflection::parse(&damaged)
                .err()
                .as_ref()
                .and_then(|error| error.cause::<dxschema_dxil::BitcodeError>())
            {
                assert!(error.bit() <= 8 * bitcode.len() as u64, "{path}: {error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 100);
}

#[test]
fn damage_to_the_other_parts_never_panics() {
    let (mut random, mut refused) = (TestRng::deterministic_rng(RngAlgorithm::ChaCha), 0);
    for (_, bytes) in corpus::containers() {
        let bytes = without(&bytes, &PROGRAMS);
        for _ in 0..10 {
            let mut damaged = bytes.clone();
            damaged[random.random_range(0..bytes.len())] = random.random();
            refused += usize::from(Reflection::parse(&damaged).is_err());
        }
    }
    assert!(refused > 10);
}
