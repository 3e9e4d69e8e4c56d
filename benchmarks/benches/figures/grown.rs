//! Containers of any size, each grown in one direction from a shader in the fixtures.

use std::fs;

use dxschema::pipeline_state::PipelineState;
use dxschema::program::Program;
use dxschema::resource_definitions::{BufferDefinition, ResourceDefinitions, VariableDefinition};
use dxschema::root_signature::{RootParameter, RootPayload, RootSignature};
use dxschema::runtime_data::RuntimeData;
use dxschema::signature::SignaturePart;
use dxschema::{Container, ContainerBuf, DigestKind, Name, Part};

/// Makes a container with so many of something.
pub type Shape = fn(usize) -> Vec<u8>;

pub const SHAPES: [(&str, Shape); 7] = [
    ("signature elements", elements),
    ("bindings", bindings),
    ("variables", variables),
    ("library functions", functions),
    ("root parameters", root_parameters),
    ("instructions", instructions),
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

/// Puts `fence` instructions at the start of the function. They give no value, so nothing needs a new number.
fn instructions(count: usize) -> Vec<u8> {
    // The word that enters a function's block, in which an abbreviation's number has four bits.
    const FUNCTION_BLOCK: [u8; 4] = [0x61, 0x20, 0, 0];
    const DECLARE_BLOCKS: [u8; 3] = [1, 1, 1];
    const FENCE: [u8; 5] = [32 + 4, 1, 2, 3, 1];
    // Sixteen unabbreviated records fill whole words. Each is given as chunks of six bits.
    let sixteen = |chunks: &[u8]| {
        let fields = [(3, 4)].into_iter().chain(chunks.iter().map(|&chunk| (chunk, 6)));
        let bits: Vec<u8> = fields.flat_map(|(value, width)| (0..width).map(move |bit| value >> bit & 1)).collect();
        bits.repeat(16).chunks(8).map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | bit)).collect::<Vec<u8>>()
    };
    let added = [sixteen(&DECLARE_BLOCKS), sixteen(&FENCE).repeat(count / 16)].concat();
    with_part("cs_every_uav_kind", |Program { bitcode, .. }: &mut Program| {
        let function = 4 * bitcode.chunks(4).position(|word| word == FUNCTION_BLOCK).unwrap();
        // The lengths of the module's block and the function's.
        for at in [8, function + 4] {
            let length = bitcode[at..].first_chunk_mut().unwrap();
            *length = (u32::from_le_bytes(*length) + added.len() as u32 / 4).to_le_bytes();
        }
        bitcode.splice(function + 8..function + 8, added);
    })
}

fn private_bytes(count: usize) -> Vec<u8> {
    edited("private_data", |_, container| container.set_data(b"PRIV", (0..count).map(|at| at as u8).collect()))
}
