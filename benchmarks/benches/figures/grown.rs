//! Containers of any size, each grown in one direction from a shader in the fixtures.

use std::fs;

use dxschema::pipeline_state::PipelineState;
use dxschema::resource_definitions::{BufferDefinition, ResourceDefinitions, VariableDefinition};
use dxschema::root_signature::{RootParameter, RootPayload, RootSignature};
use dxschema::runtime_data::RuntimeData;
use dxschema::shader::{assemble, listing};
use dxschema::signature::SignaturePart;
use dxschema::{Container, ContainerBuf, DigestKind, Name, Part};

/// Makes a container with so many of something.
pub type Shape = fn(usize) -> Vec<u8>;

pub const PROGRAMS: [(&str, Shape); 3] =
    [("instructions", instructions), ("blocks", blocks), ("FXC's instructions", fxc_instructions)];

pub const PARTS: [(&str, Shape); 6] = [
    ("signature elements", elements),
    ("bindings", bindings),
    ("variables", variables),
    ("library functions", functions),
    ("root parameters", root_parameters),
    ("private bytes", private_bytes),
];

/// A container of about `size` bytes.
pub fn of_size(shape: Shape, size: usize) -> Vec<u8> {
    const SAMPLE: usize = 1024;
    let [one, two] = [SAMPLE, 2 * SAMPLE].map(|count| shape(count).len());
    shape(size * SAMPLE / (two - one))
}

fn edited(fixture: &str, edit: impl FnOnce(Container<'_>, &mut ContainerBuf)) -> Vec<u8> {
    let bytes = fs::read(corpus::fixtures().join(format!("dxc/stages/{fixture}.dxil"))).unwrap();
    let original = Container::parse(&bytes).unwrap();
    let mut container = ContainerBuf::from(original);
    edit(original, &mut container);
    container.sign(DigestKind::Retail).unwrap();
    container.to_bytes().unwrap()
}

fn with_part<T: Part>(fixture: &str, edit: impl FnOnce(&mut T)) -> Vec<u8> {
    edited(fixture, |original, container| {
        let mut part = original.decode::<T>().unwrap().unwrap_or_default();
        part.compact();
        edit(&mut part);
        container.set(&part).unwrap();
    })
}

/// Makes `list` so many copies of its first item, and lets `vary` tell them apart.
fn multiply<T: Clone>(list: &mut Vec<T>, count: usize, vary: impl Fn(&mut T, u32)) {
    *list = vec![list[0].clone(); count];
    list.iter_mut().zip(0..).for_each(|(item, index)| vary(item, index));
}

fn name(index: u32) -> Name {
    format!("name{index:07}x").as_str().into()
}

fn elements(count: usize) -> Vec<u8> {
    with_part("vs_sweep_val1_4", |part: &mut SignaturePart| {
        multiply(&mut part.elements, count, |element, index| element.name = name(index));
    })
}

fn bindings(count: usize) -> Vec<u8> {
    with_part("cs_every_uav_kind", |part: &mut PipelineState| {
        multiply(&mut part.bindings, count, |binding, index| binding.space = index);
    })
}

fn variables(count: usize) -> Vec<u8> {
    with_part("vs_sweep_val1_4", |part: &mut ResourceDefinitions| {
        let mut buffer = BufferDefinition::default();
        buffer.variables.push(VariableDefinition::default());
        multiply(&mut buffer.variables, count, |variable, index| variable.name = name(index));
        part.buffers.push(buffer);
    })
}

fn functions(count: usize) -> Vec<u8> {
    with_part("lib_work_graph", |part: &mut RuntimeData| {
        multiply(&mut part.functions, count, |function, index| function.name = name(index));
    })
}

fn root_parameters(count: usize) -> Vec<u8> {
    with_part("ps_embedded_rootsig_1_0", |part: &mut RootSignature| {
        let is_table = |parameter: &RootParameter| matches!(parameter.payload, RootPayload::Table(_));
        part.parameters.retain(is_table);
        multiply(&mut part.parameters, count, |parameter, index| {
            if let RootPayload::Table(table) = &mut parameter.payload {
                table.ranges.iter_mut().for_each(|range| range.space = index);
            }
        });
    })
}

/// A shader of the fixtures with `count` steps before the last line that starts with `end`.
fn with_steps(fixture: &str, end: &str, count: usize, step: impl Fn(usize) -> String) -> Vec<u8> {
    let file = fs::read(corpus::fixtures().join(fixture)).unwrap();
    let mut text = listing::disassemble(&file, &listing::Options::default()).unwrap();
    text.insert_str(text.rfind(end).unwrap(), &(0..count).map(step).collect::<String>());
    assemble::replace_listing(&file, &text).unwrap().bytes
}

fn instructions(count: usize) -> Vec<u8> {
    with_steps("dxc/pipelines/blur_cs.dxil", "  ret void", count, |step| match step {
        0 => "%step0 = call i32 @dx.op.groupId.i32(i32 94, i32 0)\n".to_owned(),
        _ => format!("%step{step} = mul i32 %step{}, 3\n", step - 1),
    })
}

fn blocks(count: usize) -> Vec<u8> {
    with_steps("dxc/pipelines/blur_cs.dxil", "  ret void", count, |step| {
        format!("br i1 true, label %then{step}, label %end{step}\nthen{step}:\nbr label %end{step}\nend{step}:\n")
    })
}

fn fxc_instructions(count: usize) -> Vec<u8> {
    with_steps("fxc/blur_cs.dxbc", "ret \n", count, |step| format!("iadd r0.x, r0.x, l({step})\n"))
}

fn private_bytes(count: usize) -> Vec<u8> {
    edited("private_data", |_, container| container.set_data(b"PRIV", (0..count).map(|at| at as u8).collect()))
}
