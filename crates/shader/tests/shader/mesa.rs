//! The shaders of a producer that is not DXC.

use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_shader::assemble::assemble;
use dxschema_shader::flags::Analysis;
use dxschema_shader::{Reflection, Residue};

use crate::{bitcode_of, case, cases, errors};

#[test]
fn every_shader_reflects_as_its_pipeline_state_says() {
    for (path, bytes, _) in cases("mesa") {
        let shader = Reflection::parse(&bytes).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let state = Container::parse(&bytes).unwrap().decode::<PipelineState>().unwrap().unwrap();
        let ours = shader.bindings.iter().map(|it| (it.resource_type(), it.space, it.register, it.last_register()));
        let stored = state.bindings.iter().map(|it| (it.resource_type, it.space, it.lower_bound, it.upper_bound));
        assert_eq!(ours.collect::<Vec<_>>(), stored.collect::<Vec<_>>(), "{path:?}");
        assert_eq!(shader.stage, state.stage, "{path:?}");
        assert!(!shader.names_stripped, "{path:?}");
        assert_eq!(shader.members_missing, !shader.buffers.is_empty(), "{path:?}");
    }
}

#[test]
fn what_dxv_accepts_validates_and_assembles() {
    let mut count = 0;
    for (path, bytes, _) in cases("mesa").filter(|(_, _, answer)| answer["ok"] == true) {
        assert_eq!(errors(&bytes, true), [""; 0], "{path:?}");
        let original = Container::parse(&bytes).unwrap();
        assert_eq!(Analysis::of(&original).unwrap().unwrap().mismatches, [], "{path:?}");

        let bitcode = bitcode_of(&bytes);
        assert!(!Residue::of(bitcode).unwrap().has_members, "{path:?}");
        let assembly = assemble(bitcode).unwrap();
        assert_eq!(errors(&assembly.bytes, false), [""; 0], "{path:?}");
        let assembled = Container::parse(&assembly.bytes).unwrap();
        for tag in [PartType::SFI0, PartType::ISG1, PartType::OSG1, PartType::PSV0] {
            assert_eq!(assembled.part(tag).unwrap().data(), original.part(tag).unwrap().data(), "{tag} of {path:?}");
        }
        count += 1;
    }
    assert!(count > 3);
}

#[test]
fn an_element_without_a_row_has_no_column_either() {
    let bytes = case("mesa/ps_interpolation_targets.dxil");
    let shader = Reflection::parse(&assemble(bitcode_of(&bytes)).unwrap().bytes).unwrap();
    let depth = shader.entry_points[0].outputs.iter().find(|row| row.semantic == "SV_Depth").unwrap();
    assert_eq!((depth.register, depth.mask.0), (None, 1));
}
