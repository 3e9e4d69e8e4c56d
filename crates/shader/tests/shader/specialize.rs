//! Fixing constants and thread groups.

use dxschema_runtime::container::PartType;
use dxschema_runtime::{ErrorKind, Result};
use dxschema_shader::Shader;
use dxschema_shader::buffer::{Element, Member};
use dxschema_shader::dxil::operation;
use dxschema_shader::edit::Specialization;

use crate::{errors, module_text, valid_shaders};

fn open(name: &str) -> Shader {
    Shader::from_vec(std::fs::read(corpus::fixtures().join(format!("cases/{name}.dxil"))).unwrap()).unwrap()
}

fn set(shader: &Shader, assignments: &[&str]) -> Result<Shader> {
    let constants = assignments.iter().map(|text| text.parse()).collect::<Result<_>>()?;
    shader.specialize(&Specialization { constants, thread_group: None })
}

fn code(shader: &Shader, assignments: &[&str]) -> String {
    module_text(set(shader, assignments).unwrap().bytes())
}

/// The operations that are called, in order, but for those that make handles.
fn operations(shader: &Shader) -> String {
    let names = operation::calls(shader.module().unwrap()).map(|(.., call)| call.operation.to_string());
    names.filter(|name| !name.contains("Handle")).collect::<Vec<_>>().join(" ")
}

fn bindings(shader: &Shader) -> Vec<(String, u32, u32)> {
    shader.reflect().unwrap().bindings.iter().map(|it| (it.name.clone(), it.register, it.space)).collect()
}

#[test]
fn a_branch_that_is_off_takes_its_loop_and_its_buffer_along() {
    let plain = set(&open("engines/patch_me"), &["fancy=0"]).unwrap();
    assert_eq!(operations(&plain), "ThreadId ThreadId TextureLoad TextureStore");
    let module = plain.module().unwrap();
    assert_eq!(module[module.function("main").unwrap()].blocks.len(), 1);
    assert_eq!(bindings(&plain), [("source".into(), 0, 0), ("target".into(), 0, 0)]);
    assert_eq!(errors(plain.bytes(), false), [""; 0]);
}

#[test]
fn a_branch_that_is_on_stays_and_so_does_the_rest_of_the_buffer() {
    let shader = open("engines/patch_me");
    let fancy = set(&shader, &["Options.fancy = 1"]).unwrap();
    assert_eq!(bindings(&fancy), bindings(&shader));
    let reflection = fancy.reflect().unwrap();
    let used: Vec<_> = reflection.buffers[0].members.iter().map(|it| (it.name.as_str(), it.used)).collect();
    assert_eq!(used, [("taps", Some(true)), ("fancy", Some(false))]);
    assert!(module_text(fancy.bytes()).contains(" phi "));

    let once = set(&fancy, &["taps=1"]).unwrap();
    assert_eq!(operations(&once), "ThreadId ThreadId TextureLoad TextureLoad Sin Sin Sin Sin TextureStore");
    assert!(!module_text(once.bytes()).contains(" br "));
}

#[test]
fn a_stripped_shader_takes_registers_and_offsets() {
    let named = open("engines/patch_me");
    let without_names = |parts: &mut dxschema_runtime::ContainerBuf| {
        parts.remove(PartType::STAT);
        Ok(())
    };
    let stripped = named.edit_parts(without_names).unwrap();
    assert_eq!(code(&stripped, &["b0+4=0"]), code(&named, &["fancy=0"]));
    assert_eq!(code(&stripped, &["b0,space0+0x4=true"]), code(&named, &["fancy=1"]));
    assert!(set(&stripped, &["fancy=0"]).unwrap_err().to_string().ends_with("such as `b0+16`"));

    // An integer for a float is that float, not its bits.
    let rig = open("operations/constant_buffer_types");
    assert!(code(&rig, &["b2+288=3"]).contains("float 3.000000e+00"));
    assert_eq!(code(&rig, &["b2+288=3"]), code(&rig, &["b2+288=0x40400000"]));
}

#[test]
fn every_kind_of_member_is_found_where_it_lies() {
    let rig = open("operations/constant_buffer_types");
    for (assignment, wanted) in [
        ("origin=0.5,0.25", "2.500000e-01"),
        ("frame=4096", "4.096000e+03"),
        ("bones[2].blend.y=0.5", "0xH3800"),
        ("pick=7", "i32 7, i32 undef)"),
        ("swatches[3].a=1.0f", "i32 1065353216, i32 %"),
        ("bones[1].parent=-9", "i16 -9, i16 %"),
        ("winds[1].gusts[1]=77", "i32 77, i32 %"),
    ] {
        assert!(code(&rig, &[assignment]).contains(wanted), "{assignment}");
    }
    // Row 1, column 2 of a column-major matrix at byte 288.
    assert_eq!(code(&rig, &["project[1][2]=5"]), code(&rig, &["project[1].z=5"]));
    assert!(code(&rig, &["project[1][2]=5"]).contains("float 5.000000e+00"));
    assert_eq!(
        set(&rig, &["project[1][2]=5", "b2+324=5"]).unwrap_err().to_string(),
        "the constant at byte 324 is set twice"
    );
}

#[test]
fn an_index_that_is_only_known_later_still_finds_the_constant() {
    let code = code(&open("operations/constant_buffer_types"), &["bones[3].pose[2][1]=8"]);
    // Each bone takes four rows. Three of them are read as floats, and one for the 16-bit `parent`.
    let tests = code.lines().filter(|line| line.contains("icmp eq i32 %") && line.ends_with(", 14")).count();
    let choices = code.lines().filter(|line| line.contains("select i1") && line.contains("float 8.000000e+00")).count();
    assert_eq!((tests, choices), (4, 3), "{code}");
}

#[test]
fn mistakes_say_what_is_wrong() {
    let rig = open("operations/constant_buffer_types");
    for (assignment, message) in [
        ("mirored=1", "cannot set `mirored`: no constant buffer has such a member; did you mean `mirrored`?"),
        ("bones[4].parent=1", "no constant buffer has such a member"),
        ("origin=1", "the number of its components is 2, not 1"),
        ("mirrored=2", "`2` is not an integer from 0 to 1"),
        ("bones[0].parent=32768", "is not an integer from -32768 to 32767"),
        ("frame=-1", "is not an integer from 0 to 18446744073709551615"),
        ("pick=1.5", "`1.5` is not an integer"),
        ("loose_scale=1e39", "is not a number that a `float` holds"),
        ("b9+0=1", "b9 is not the register of exactly one constant buffer"),
        ("b2+352=1", "the buffer has only 352 bytes"),
        ("b2+260=1", "that is inside the value at byte 256"),
    ] {
        let error = set(&rig, &[assignment]).unwrap_err();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(message), "{assignment}: {error}");
    }
}

#[test]
fn each_stage_with_a_thread_group_takes_another() {
    let wanted = Specialization { constants: Vec::new(), thread_group: Some([4, 2, 1]) };
    for name in ["engines/patch_me", "operations/mesh_triangles", "operations/amplification_cull"] {
        let (before, after) = (open(name), open(name).specialize(&wanted).unwrap());
        assert_eq!(after.reflect().unwrap().entry_points[0].thread_group, Some([4, 2, 1]), "{name}");
        assert_eq!(bindings(&after), bindings(&before), "{name}");
    }
    let error = open("operations/hull_triangle").specialize(&wanted).unwrap_err();
    assert_eq!(error.to_string(), "no entry point has a thread group");
}

/// The name of the first scalar in each of the members, at every depth.
fn first_scalars(members: &[Member], outer: &str) -> Vec<String> {
    let of_member = |member: &Member| {
        let own = if member.is_base { outer.to_owned() } else { format!("{outer}.{}", member.name) };
        let path = own + &"[0]".repeat(member.ty.dimensions.len());
        match &member.ty.element {
            Element::Struct(inner) => first_scalars(inner.members(), &path),
            Element::Numeric(numeric) => {
                let indices =
                    usize::from(numeric.order().is_some()) + usize::from(numeric.to_string() != numeric.scalar.name());
                vec![path + &"[0]".repeat(indices)]
            }
        }
    };
    members.iter().filter(|member| member.size > 0).flat_map(of_member).collect()
}

#[test]
fn any_scalar_of_a_compiled_shader_can_be_fixed() {
    let mut count = 0;
    for (path, bytes) in valid_shaders() {
        let shader = Shader::from_vec(bytes).unwrap();
        let (reflection, before) = (shader.reflect().unwrap(), bindings(&shader));
        set(&shader, &[]).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        for buffer in &reflection.buffers {
            let members = buffer.wrapped_struct().map_or(&buffer.members[..], |wrapped| wrapped.members());
            let values = if corpus::whole_corpus().is_some() { &[0, 1][..] } else { &[0] };
            for (name, value) in
                first_scalars(members, &buffer.name).iter().flat_map(|name| values.iter().map(move |it| (name, it)))
            {
                let fixed = set(&shader, &[&format!("{name}={value}")])
                    .unwrap_or_else(|error| panic!("{path:?}, {name}: {error}"));
                assert_eq!(errors(fixed.bytes(), true), [""; 0], "{path:?}, {name}");
                assert!(bindings(&fixed).iter().all(|binding| before.contains(binding)), "{path:?}, {name}");
                count += 1;
            }
        }
    }
    assert!(count > 30, "{count}");
}
