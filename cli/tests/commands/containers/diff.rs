//! `diff`.

use dxschema_runtime::definition_values::{BindingType, BufferType, VariableClass};
use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_runtime::resource_definitions::*;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::signature::SignaturePart;
use dxschema_shader::root_signature;

use super::*;
use crate::harness::containers;

fn diff(old: &[u8], new: &[u8], options: &[&dyn AsRef<OsStr>]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, old).unwrap();
    run_with_input(&[&[&"diff" as &dyn AsRef<OsStr>, &file.path(), &"-"], options].concat(), new)
}

/// The changes, without the footnotes.
#[track_caller]
fn changes(old: &[u8], new: &[u8]) -> Vec<String> {
    diff(old, new, &[]).expect(1).stdout.lines().filter(|line| !line.starts_with("The")).map(str::to_owned).collect()
}

/// Resource definitions as FXC writes them: a texture, and a buffer of floats with these names.
fn definitions(texture: &str, register: u32, members: &[&str]) -> Vec<u8> {
    let mut part = ResourceDefinitions::default();
    part.bindings.resize_with(2, Default::default);
    part.bindings[0].name = "Frame".into();
    part.bindings[1].name = texture.into();
    part.bindings[1].binding_type = BindingType::TEXTURE;
    part.bindings[1].register = register;
    let mut buffer = BufferDefinition::default();
    (buffer.name, buffer.size) = ("Frame".into(), 16);
    for (name, offset) in members.iter().zip((0..).step_by(4)) {
        let mut variable = VariableDefinition::default();
        (variable.name, variable.byte_offset, variable.size) = ((*name).into(), offset, 4);
        buffer.variables.push(variable);
    }
    part.buffers.push(buffer);
    edited(&ContainerBuf::new().to_bytes().unwrap(), |container| container.set(&part).unwrap())
}

fn root(text: &str) -> Vec<u8> {
    let signature: RootSignature = root_signature::parse(text, &Default::default()).unwrap();
    edited(&ContainerBuf::new().to_bytes().unwrap(), |container| container.set(&signature).unwrap())
}

#[test]
fn bindings_and_members_are_followed_by_name() {
    let old = definitions("albedo", 0, &["time", "fade"]);
    assert_eq!(changes(&old, &definitions("albedo", 1, &["time", "fade"])), ["binding `albedo` moved from t0 to t1"]);
    assert_eq!(changes(&old, &definitions("base", 0, &["time", "fade"])), ["binding `albedo` was renamed to `base`"]);
    assert_eq!(
        changes(&old, &definitions("albedo", 0, &["time", "scale", "fade"])),
        [
            "binding `Frame`: size changed from 8 to 12",
            "binding `Frame`: member `fade` moved from offset 4 to offset 8",
            "binding `Frame`: member `scale` was added at offset 4",
        ]
    );
}

#[test]
fn a_change_that_several_parts_state_is_said_once() {
    let (old, new) = (shader("pipelines/link_ps_same"), shader("pipelines/link_ps_wider"));
    let said = diff(&old, &new, &[]).expect(1).stdout;
    assert!(said.contains("\n  -  %11 = uitofp i32 %1 to float\n"), "{said}");
    assert_eq!(
        said.split_inclusive('\n').filter(|line| !line.starts_with(' ')).collect::<String>(),
        "instructions 20 → 17, live values 6 → 8, floats 9 → 4, signature loads 6 → 8
input `NORMAL`: type changed from `float3` to `float4`
input `NORMAL`: use changed from z to xyzw
input `OBJECT` was removed from register 3
the program's code changed, and went from 1424 to 1340 bytes
function `main`: 13 lines removed, 10 added
These changes also show in ISG1, PSV0, STAT, HASH; --all lists the fields.
"
    );
    let all = diff(&old, &new, &[&"--all"]).expect(1).stdout;
    assert!(all.contains("PSV0 inputs[2].columns changed from 3 to 4\n") && !all.contains("also show"), "{all}");
}

#[test]
fn fxcs_instructions_are_compared_exactly() {
    let program = |body: &str| {
        let program = dxschema_fxc::Program::parse(&format!("ps_5_0\ndcl_output o0.x\n{body}\nret")).unwrap();
        edited(&ContainerBuf::new().to_bytes().unwrap(), |it| it.set_data(PartType::SHEX, program.to_bytes().unwrap()))
    };
    let said = diff(&program("mov o0.x, l(0.5)"), &program("mov o0.x, l(0.50000006)"), &[&"--json"]).expect(1).json();
    let change = said["changes"].as_array().unwrap().last().unwrap();
    assert_eq!(change["message"], "the program: 1 line removed, 1 added");
    let signs: String =
        change["hunks"][0].as_array().unwrap().iter().map(|line| &line.as_str().unwrap()[..1]).collect();
    assert_eq!(signs, "  -+ ");
}

#[test]
fn the_shaders_of_an_effect_are_compared_one_by_one() {
    let (kept, old, new) = (root("CBV(b0)"), definitions("albedo", 0, &[]), definitions("albedo", 1, &[]));
    let heaps = [[&kept[..], &old].concat(), [&new[..], &kept].concat()];
    let older = heaps.clone().map(|heap| edited(&root(""), |container| container.set_data(PartType::FX10, heap)));
    let newer = heaps.map(|heap| [&0xFEFF_2001_u32.to_le_bytes()[..], &heap].concat());
    for [old, new] in [older, newer] {
        assert_eq!(changes(&old, &new)[1..], ["embedded container 0: binding `albedo` moved from t0 to t1"]);
    }
}

#[test]
fn the_members_of_a_structured_buffer_are_compared() {
    let with_member = |name: &str| {
        let mut part: ResourceDefinitions = parse(&definitions("albedo", 0, &["$Element"])).decode().unwrap().unwrap();
        (part.bindings[0].binding_type, part.bindings[0].register) = (BindingType::STRUCTURED, 1);
        part.buffers[0].buffer_type = BufferType::RESOURCE_BIND_INFO;
        let element = &mut part.buffers[0].variables[0].definition;
        element.class = VariableClass::STRUCT;
        element.members.resize_with(1, Default::default);
        element.members[0].name = name.into();
        edited(&root(""), |container| container.set(&part).unwrap())
    };
    let said = changes(&with_member("range"), &with_member("radius"));
    assert_eq!(said, ["binding `Frame`: member `range` was renamed to `radius`"]);
}

#[test]
fn a_librarys_records_are_compared() {
    let read = |name: &str| std::fs::read(crate::harness::cases().join("operations").join(name)).unwrap();
    let (old, new) = (read("ray_hit_stages.dxil"), read("node_broadcasting.dxil"));
    let name = &dxschema_shader::Reflection::parse(&old).unwrap().records[0].layout.name;
    assert!(changes(&old, &new).contains(&format!("record `{name}` was removed")));
}

#[test]
fn settings_features_and_parts_are_named() {
    let said = changes(&shader("pipelines/blur_cs"), &shader("flags/atomic64_heap")).join("\n");
    assert!(
        said.contains("thread group changed from 64x1x1 to ") && said.contains("required feature Int64Ops was added"),
        "{said}"
    );

    let old = shader("stages/private_data");
    let new = edited(&old, |container| {
        container.remove(PartType::PRIV);
        container.set_data(b"ENGN", vec![1]);
    });
    assert_eq!(changes(&old, &new), ["part PRIV (Private data) was removed", "part ENGN was added"]);

    let old = shader("pipelines/lit_ps");
    assert_eq!(
        changes(&old, &edited(&old, |container| assert!(container.remove(PartType::STAT)))),
        ["the names of bindings and members are now stripped", "part STAT (Reflection or statistics) was removed"]
    );
}

#[test]
fn root_parameters_are_followed_by_their_registers() {
    let old = root("CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 2)), StaticSampler(s0)");
    let new = root("SRV(t9), CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 3)), StaticSampler(s0, minLOD = 1)");
    assert_eq!(
        changes(&old, &new),
        [
            "the root signature: parameter `CBV(b0)` moved from index 0 to index 1",
            "the root signature: parameter `DescriptorTable(t0)` moved from index 1 to index 2",
            "the root signature: parameter `DescriptorTable(t0)`: the range at t0: count changed from 2 to 3",
            "the root signature: the static sampler at s0: min lod changed from 0.0 to 1.0",
            "the root signature: parameter `SRV(t9)` was added at index 0",
        ]
    );
    assert_eq!(
        changes(&root("CBV(b0)"), &root("CBV(b1)")),
        ["the root signature: parameter `CBV(b0)` became `CBV(b1)`"]
    );
}

#[test]
fn what_reflection_does_not_see_is_reported_by_field() {
    let old = shader("pipelines/lit_ps");
    let new = with_model(&old, PartType::PSV0, |state: &mut PipelineState| state.bindings[0].upper_bound = 5);
    assert_eq!(changes(&old, &new), ["PSV0 bindings[0].upper_bound changed from 0 to 5"]);
    let new = with_model(&old, PartType::PSV0, |state: &mut PipelineState| drop(state.bindings.remove(0)));
    assert_eq!(changes(&old, &new), ["PSV0 bindings[0] was removed"]);
    let new = with_model(&old, PartType::ISG1, |part: &mut SignaturePart| part.elements[1].name = "\x1b[2J".into());
    assert_eq!(changes(&old, &new), [r"input `POSITION` was renamed to `\u{1b}[2J`"]);

    let run = diff(&old, &damaged_container(), &[]).expect(1);
    assert!(run.stdout.contains("compared as bytes because of part ISG1, field elements"), "{}", run.stdout);
}

#[test]
fn layout_is_no_difference_but_the_kind_of_digest_is() {
    let old = shader("pipelines/lit_ps");
    assert_eq!(diff(&old, &old, &[]).expect(0).stdout, "The containers are identical.\n");
    let reordered = edited(&old, |container| container.parts.reverse());
    let said = diff(&old, &reordered, &[]).expect(0).stdout;
    assert_eq!(said, "The meaning is the same. Only the layout differs: the order of the parts.\n");

    let mut unsigned = old.clone();
    unsigned[4..20].fill(0);
    assert_eq!(changes(&old, &unsigned), ["only the digest changed, from retail to unsigned"]);
    assert_eq!(
        changes(&old, &[&old[..], b"more"].concat()),
        ["the data past the container's stated size changed, and went from 0 to 4 bytes"]
    );
    piped("diff - -", &old).expect(2);
    diff(&old, b"text", &[]).expect(1);
}

#[test]
fn a_changed_bit_in_any_part_is_never_called_identical() {
    let old = shader("stages/lib_subobjects");
    for (index, part) in parse(&old).parts().enumerate() {
        for at in (0..part.data().len()).step_by(part.data().len() / 8 + 1) {
            let new = edited(&old, |container| container.parts[index].data[at] ^= 2);
            let run = diff(&old, &new, &[]);
            let models = |bytes: &[u8]| piped("inspect - --json", bytes).json()["parts"].clone();
            assert_eq!(run.status, i32::from(models(&old) != models(&new)), "{} {at}: {}", part.tag(), run.stdout);
        }
    }
}

#[test]
fn neighbours_in_the_corpus_differ_unless_their_parts_are_equal() {
    for pair in containers().windows(2) {
        let [(path, old), (_, new)] = pair else { unreachable!() };
        let run = diff(old, new, &[]);
        assert_eq!((run.status, &*run.stderr), (i32::from(old != new), ""), "{path:?}: {}", run.stdout);
    }
}
