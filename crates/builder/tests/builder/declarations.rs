//! What reflection and the other parts say about a built shader.

use dxschema_builder::{Builder, Emit, Field, Resource, Stage, Type};
use dxschema_reflect::counters::{Counter, Counters};
use dxschema_reflect::metadata::Metadata;
use dxschema_runtime::DigestKind;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_shader::buffer::Member;
use dxschema_shader::dxil::Module;

use crate::three_shaders::{blur, sprite_pixel, sprite_vertex};
use crate::{MODELS, compute};

#[test]
fn the_examples_are_signed_and_have_no_finding() {
    for model in MODELS {
        for shader in [blur, sprite_vertex, sprite_pixel].map(|build| build(model).unwrap()) {
            assert_eq!(shader.validate(), []);
            assert_eq!(shader.container().unwrap().digest_kind(), DigestKind::Retail);
            assert_eq!(shader.disassemble().unwrap().contains("annotateHandle"), model >= (6, 6));
        }
    }
}

#[test]
fn masks_follow_from_the_code() {
    let metadata = Metadata::read(sprite_pixel((6, 0)).unwrap().module().unwrap()).unwrap();
    let [inputs, outputs, _] = &metadata.entries[0].signatures;
    assert_eq!(inputs.iter().chain(outputs).map(|it| it.usage_mask.0).collect::<Vec<_>>(), [0, 3, 15]);
    assert_eq!(metadata.view_id_state, [6, 4, 0, 0, 0, 0, 15, 15]);
}

#[test]
fn reflection_has_names_members_and_counters_that_the_program_lacks() {
    let mut b = compute();
    let lamp = Type::structure("Lamp", [("reach", Type::FLOAT), ("shadow", Type::FLOAT.matrix(4, 3))]);
    let fields = [
        Field::new("idle", Type::HALF),
        Field::new("lamps", lamp.clone().array(2)),
        Field::new("gain", Type::INT).at(4),
    ];
    let frame = b.constant_buffer("Frame", "b2,space1", fields).unwrap();
    b.resource("forgotten", "u0", Resource::raw()).unwrap();
    let out = b.resource("out", "u1", Resource::structured(lamp)).unwrap();
    let values = b.load_all(frame.member("lamps").at(1)).unwrap();
    let lane = b.wave_get_lane_index().unwrap();
    b.store_all(out.at(lane), values).unwrap();
    let shader = b.finish().unwrap();

    let reflection = shader.reflect().unwrap();
    assert_eq!(reflection.bindings.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["Frame", "out"]);
    let describe = |it: &Member| format!("{} {} at {}, {:?}", it.ty, it.name, it.offset, it.used);
    let constants: Vec<_> = reflection.buffers[0].members.iter().map(describe).collect();
    assert_eq!(
        constants,
        ["float16_t idle at 8, Some(false)", "Lamp[2] lamps at 16, Some(true)", "int gain at 4, Some(false)"]
    );
    let element = reflection.bindings[1].element.as_ref().unwrap();
    assert_eq!((element.size, describe(&element.members[1])), (52, "column_major float4x3 shadow at 4, None".into()));

    let program = shader.module().unwrap();
    assert!(!program.listing().unwrap().contains("shadow"));
    assert!(Metadata::read(program).unwrap().flags.contains(ModuleFlags::WAVE_OPS));
    let container = shader.container().unwrap();
    let statistics = Module::read(container.part(PartType::STAT).unwrap().view::<Program>().unwrap().bitcode).unwrap();
    let counters = Counters::stored(&statistics).unwrap().unwrap();
    assert_eq!((&counters, counters[Counter::TEXTURE_STORES] > 3), (&Counters::of(program), true));
}

#[test]
fn float_arithmetic_is_exact_unless_asked() {
    for is_fast in [false, true] {
        let mut b = Builder::new(Stage::Pixel, (6, 0)).unwrap();
        b.set_fast_math(is_fast);
        let (input, target) = (b.input("A", Type::FLOAT).unwrap(), b.output("SV_Target", Type::FLOAT).unwrap());
        let value = b.load(&input).unwrap();
        let value = b.fmad(value, 2.0, 1.0).and_then(|value| b.mul(value, value)).unwrap();
        b.store(&target, value).unwrap();
        let listing = b.finish().unwrap().disassemble().unwrap();
        assert_eq!((listing.contains("fmul fast"), listing.contains("!dx.precise")), (is_fast, !is_fast));
    }
}
