//! Adds a counter UAV to a compiled shader, as a profiler would.
//!
//! `cargo run --example count_samples -- lit_ps.dxil counted.dxil`

use dxschema_builder::{AtomicOperator, Builder, Cursor, Operation, Resource, Result, Type};
use dxschema_runtime::root_signature::{RootDescriptor, RootParameter, RootPayload};
use dxschema_runtime::root_signature_values::RootParameterType;
use dxschema_shader::Shader;

/// The first word of the new buffer counts the shader's runs, and the second its texture samples.
pub fn count_samples(shader: &Shader) -> Result<Shader> {
    let mut b = Builder::open(shader)?;
    let counters = b.resource("counters", "u0,space99", Resource::structured(Type::UINT))?;
    b.atomic(AtomicOperator::ADD, counters.at(0), 1)?;
    for sample in b.calls(Operation::SAMPLE) {
        b.move_to(Cursor::Before(sample))?;
        b.atomic(AtomicOperator::ADD, counters.at(1), 1)?;
    }
    // An embedded root signature has to cover the buffer.
    if let Some(mut root) = shader.reflect()?.root_signature.clone() {
        let (mut parameter, mut descriptor) = (RootParameter::default(), RootDescriptor::default());
        descriptor.space = 99;
        (parameter.parameter_type, parameter.payload) = (RootParameterType::UAV, RootPayload::Descriptor(descriptor));
        root.parameters.push(parameter);
        b.set_root_signature(&root)?;
    }
    b.finish()
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let [input, output] = &paths[..] else { return Err("give the shader, and where to write the result".into()) };
    let shader = Shader::from_vec(std::fs::read(input)?)?;
    Ok(std::fs::write(output, count_samples(&shader)?.bytes())?)
}
