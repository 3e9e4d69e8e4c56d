//! Adding to shaders that DXC and Mesa compiled.

use dxschema_builder::{Builder, Cursor, Emit, Operation, Predicate, Resource, Type};
use dxschema_reflect::metadata::Metadata;
use dxschema_runtime::program::ShaderKind;
use dxschema_shader::Shader;

use crate::MODELS;
use crate::count_samples::count_samples;
use crate::three_shaders::sprite_pixel;

fn lit() -> Shader {
    Shader::from_vec(std::fs::read(corpus::fixtures().join("dxc/pipelines/lit_ps.dxil")).unwrap()).unwrap()
}

#[test]
fn the_example_adds_a_counter_and_keeps_all_else() {
    for shader in MODELS.map(|model| sprite_pixel(model).unwrap()).into_iter().chain([lit()]) {
        let counted = count_samples(&shader).unwrap();
        let (old, new) = (shader.reflect().unwrap(), counted.reflect().unwrap());
        let (added, kept) = new.bindings.split_last().unwrap();
        assert_eq!((kept, &new.buffers), (&old.bindings[..], &old.buffers));
        assert_eq!((&*added.name, added.space, added.element_type.as_deref()), ("counters", 99, Some("uint")));
        let listing = counted.disassemble().unwrap();
        assert_eq!(listing.matches("; AtomicBinOp(").count(), 1 + listing.matches("; Sample(").count());
    }
}

#[test]
fn new_code_reads_what_the_shader_declares_and_gains_an_output() {
    let mut b = Builder::open(&lit()).unwrap();
    let last = *b.calls(Operation::STORE_OUTPUT).last().unwrap();
    b.move_to(Cursor::After(last)).unwrap();
    let depth = b.find_input("SV_Position").and_then(|position| b.load(position.at(2))).unwrap();
    let scale = b.find_resource("Frame").and_then(|frame| b.load(frame.at(0).at(2))).unwrap();
    let (extra, target) = (b.input("EXTRA", Type::FLOAT).unwrap(), b.output("SV_Target7", Type::FLOAT).unwrap());
    let value = b.load(&extra).and_then(|extra| b.fmad(depth, scale, extra)).unwrap();
    b.store(&target, value).unwrap();

    let metadata = Metadata::read(b.finish().unwrap().module().unwrap()).unwrap();
    let [inputs, outputs, _] = &metadata.entries[0].signatures;
    let (extra, old) = inputs.split_last().unwrap();
    assert!(old.iter().all(|element| element.start_row < extra.start_row));
    assert_eq!((extra.usage_mask.0, outputs.last().unwrap().start_row), (1, Some(7)));
    assert_eq!(metadata.view_id_state.last(), Some(&(1 << 28)));
}

#[test]
fn a_branch_fits_before_every_instruction_of_every_shader() {
    let mut opened = 0;
    for path in [corpus::corpus_files("dxc/stages", &["dxil"]), corpus::case_files("mesa", &["dxil"])].concat() {
        let shader = Shader::from_vec(std::fs::read(&path).unwrap()).unwrap();
        let Ok(reflection) = shader.reflect() else { continue };
        if reflection.stage == Some(ShaderKind::LIBRARY) || reflection.root_signature.is_some() || !shader.is_dxil() {
            continue;
        }
        let mut b = Builder::open(&shader).unwrap();
        let log = b.resource("log", "u0,space99", Resource::raw()).unwrap();
        for id in b.instructions().into_iter().step_by(5) {
            b.move_to(Cursor::Before(id)).unwrap();
            let is_on = b.load(log.bytes(0, Type::UINT)).and_then(|it| b.compare(Predicate::EQUAL, it, 1)).unwrap();
            b.if_then(is_on, |b| b.store(log.bytes(4, Type::UINT), id.index() as u32)).unwrap();
        }
        b.finish().unwrap_or_else(|error| panic!("{path:?}: {error}"));
        opened += 1;
    }
    assert!(opened > 10);
}
