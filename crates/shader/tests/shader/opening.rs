//! What `Shader::parse` takes, and the kinds of its errors.

use std::error::Error as _;
use std::sync::Arc;

use dxschema_runtime::container::PartType;
use dxschema_runtime::{Container, ErrorKind};
use dxschema_shader::flags::Analysis;
use dxschema_shader::{Form, Reflection, Shader, validate};

use crate::{bitcode_of, case, cases, fixture, text};

#[test]
fn its_answers_are_those_of_each_layer() {
    for (path, bytes, _) in cases("verdicts").step_by(4).chain(cases("mesa")) {
        let shader = Shader::parse(&bytes).unwrap();
        assert_eq!(shader.validate(), validate::check(&bytes, &Default::default()), "{path:?}");
        assert_eq!(shader.flags().ok(), Analysis::of(&Container::parse(&bytes).unwrap()).ok().flatten(), "{path:?}");
        assert_eq!(shader.reflect().ok().as_deref(), Reflection::parse(&bytes).ok().as_ref(), "{path:?}");
    }
    let file = fixture("pipelines/lit_ps");
    assert!(Shader::parse(&file).unwrap().disassemble().unwrap() == text(&file));
}

#[test]
fn clones_and_threads_share_what_was_worked_out() {
    let shader = Shader::parse(&fixture("pipelines/lit_ps")).unwrap();
    let clone = shader.clone();
    let (reflection, clone) = std::thread::spawn(move || (clone.reflect().unwrap(), clone)).join().unwrap();
    assert!(Arc::ptr_eq(&reflection, &shader.reflect().unwrap()));
    assert!(std::ptr::eq(shader.module().unwrap(), clone.module().unwrap()));
}

#[test]
fn every_form_is_reflected() {
    let (file, fixtures) = (fixture("pipelines/lit_ps"), corpus::fixtures());
    let part = Container::parse(&file).unwrap().part(PartType::DXIL).unwrap().data();
    let pdb = std::fs::read(fixtures.join("dxc/stages/debug_slim_pdb.pdb")).unwrap();
    let separate = case("reports/files/separate_reflection.refl");
    let bare = case("engines/bare_program.bin");
    let forms = [
        (&file[..], Form::Container),
        (part, Form::Program),
        (&bare, Form::Program),
        (bitcode_of(&file), Form::Bitcode),
        (&separate, Form::Reflection),
    ];
    for (bytes, form) in forms {
        let shader = Shader::parse(bytes).unwrap();
        assert_eq!((shader.form(), shader.bytes()), (form, bytes));
        assert!(!shader.reflect().unwrap().bindings.is_empty(), "{form:?}");
        assert_eq!(
            shader.sign().err().map(|error| error.kind()),
            (form != Form::Container).then_some(ErrorKind::Unsupported)
        );
    }
    let pdb = Shader::parse(&pdb).unwrap();
    assert!(
        pdb.form() == Form::Pdb
            && pdb.bytes() == std::fs::read(fixtures.join("dxc/stages/debug_slim_pdb.pdb.dxbc")).unwrap()
    );
}

#[test]
fn errors_have_kinds_and_causes() {
    let (file, kind) = (fixture("pipelines/lit_ps"), |bytes: &[u8]| Shader::parse(bytes).unwrap_err().kind());
    for end in [0, 3, 20, 40, 200, file.len() - 1] {
        assert_eq!(kind(&file[..end]), ErrorKind::Truncated, "{end}");
    }
    assert_eq!(kind(b"float4 main() : SV_Target { return 0; }"), ErrorKind::Malformed);
    let mut crowded = file.clone();
    crowded[28..32].fill(0xFF);
    assert_eq!(kind(&crowded), ErrorKind::Limit);

    let old = Shader::parse(&case("engines/direct3d9.pso")).unwrap_err();
    assert_eq!(old.kind(), ErrorKind::Unsupported);
    assert_eq!(old.to_string(), "this is a Direct3D 9 shader (ps_3_0), not a DXContainer of shader model 4 or later");

    assert_eq!(Shader::assemble(&bitcode_of(&file)[..400]).unwrap_err().kind(), ErrorKind::Truncated);
    let deep = format!("@deep = external global {}i32{}", "[1 x ".repeat(200), "]".repeat(200));
    assert_eq!(Shader::assemble(&deep).unwrap_err().kind(), ErrorKind::Limit);

    let mut damaged = file.clone();
    damaged[file.len() - bitcode_of(&file).len()] = 0;
    let error = Shader::parse(&damaged).unwrap().module().unwrap_err();
    assert_eq!((error.kind(), error.part()), (ErrorKind::Malformed, Some(PartType::DXIL.into())));
    assert!(error.source().unwrap().is::<dxschema_dxil::BitcodeError>());
}
