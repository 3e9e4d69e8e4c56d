//! The commands on FXC's shaders, libraries and effects.

use std::path::PathBuf;

use crate::harness::*;

fn fixture(name: &str) -> PathBuf {
    fixtures().join("fxc").join(name).with_extension("dxbc")
}

fn listing(file: &[u8]) -> String {
    run_with_input(&[&"disassemble", &"-", &"--exact"], file).expect(0).stdout
}

fn rebind(file: &[u8], moves: &[&str]) -> Run {
    let moves: Vec<String> = moves.iter().map(|step| format!("--move={step}")).collect();
    let mut arguments: Vec<&dyn AsRef<std::ffi::OsStr>> = vec![&"rebind", &"-", &"-o", &"-"];
    arguments.extend(moves.iter().map(|step| step as &dyn AsRef<_>));
    run_with_input(&arguments, file)
}

#[test]
fn each_fixture_is_what_its_yaml_and_its_listing_give() {
    for path in files_below(&fixtures().join("fxc"), &["dxbc"]) {
        let parts = run(&[&"from-yaml", &"--allow-invalid", &path.with_extension("yaml"), &"-o", &"-"]).expect(0).bytes;
        let source = path.with_extension("asm");
        let built =
            run_with_input(&[&"assemble", &source, &"--into", &"-", &"--strict", &"-o", &"-"], &parts).expect(0);
        assert!(built.bytes == std::fs::read(&path).unwrap(), "{path:?}");
    }
}

#[test]
fn a_mistake_in_a_listing_has_its_line_and_column() {
    let arguments: [&dyn AsRef<_>; 6] = [&"assemble", &"-", &"--into", &fixture("ps_level9"), &"-o", &"-"];
    let said = run_with_input(&arguments, b"ps_4_0\r\nmov r0.x, q1\r\n").expect(1).stderr;
    assert!(said.contains("`q` is no kind of register") && said.contains(":2:11"), "{said}");
}

#[test]
fn rebinding_moves_every_mention_and_can_be_undone() {
    type Texts = &'static [&'static str];
    let cases: &[(&str, Texts, Texts, Texts)] = &[
        (
            "ps_material",
            &["albedo=t1", "shadows=t0", "Material=b13"],
            &["albedo=t0", "shadows=t1", "Material=b2"],
            &["(float,float,float,float) t0\ndcl_resource_texture2dms", "t1.xyzw, s0", "CB13[2]", "switch cb13[1].x"],
        ),
        (
            "ps_bindless",
            &["textures=t0,space7", "samplers=s10", "Draw=b0,space0"],
            &["textures=t8,space1", "samplers=s2", "Draw=b5,space2"],
            &[
                "T0[0:*], space=7",
                "S0[10:13]",
                "T0[r0.x + 0].xyzw { nonuniform }, S0[r0.y + 10]",
                "CB0[0][0].x",
                "t0,space7",
            ],
        ),
        (
            "ps_level9",
            &["t2=t5", "s1=s3", "b3=b0"],
            &["t5=t2", "s3=s1", "b0=b3"],
            &["// c0         cb0 ", "// s0             s3              t5 "],
        ),
        ("ps_linkage", &["b0=b4"], &["b4=b0"], &["// sun                            0  4 ", "cb[r0.x + 0][r0.y + 0]"]),
        ("lib_exposure", &["b0=b1"], &["b1=b0"], &["cb1[0].xxxx"]),
    ];
    for &(name, there, back, expected) in cases {
        let file = std::fs::read(fixture(name)).unwrap();
        let moved = rebind(&file, there).expect(0).bytes;
        let text = listing(&moved);
        assert!(expected.iter().all(|piece| text.contains(piece)), "{text}");
        run_with_input(&[&"validate", &"-", &"--deny-warnings"], &moved).expect(0);
        assert!(rebind(&moved, back).expect(0).bytes == file, "{name}");
    }
}

#[test]
fn rebinding_keeps_to_what_the_shader_model_has() {
    let file = std::fs::read(fixture("cs_particles")).unwrap();
    assert!(rebind(&file, &["before=t0,space1"]).expect(1).stderr.contains("shader model 5.0 has no register spaces"));
    assert!(rebind(&file, &["before=t128"]).expect(1).stderr.contains("ends at t127"));
    assert!(!listing(&rebind(&file, &["after=u7"]).expect(0).bytes).contains("64 UAV slots"));
    assert!(listing(&rebind(&file, &["after=u8"]).expect(0).bytes).contains("64 UAV slots"));
}

#[test]
fn an_fx_5_0_effect_is_no_container_but_its_shaders_are_read() {
    let shader = std::fs::read(fixture("vs_skinning")).unwrap();
    let mut header = [0; 25];
    (header[0], header[8], header[24]) = (0xFEFF_2001, 4 + shader.len() as u32, shader.len() as u32);
    let effect: Vec<u8> = header.iter().flat_map(|word| word.to_le_bytes()).chain(shader).collect();
    let reflection = run_with_input(&[&"reflect", &"-", &"--json"], &effect).expect(0).json();
    assert_eq!(reflection["embedded"][0]["cbuffers"][1]["name"], "Skeleton");
    let moved = rebind(&effect, &["Skeleton=b7"]).expect(0).bytes;
    assert!(listing(&moved).contains("cb7[r0.x + 2]"));
    run_with_input(&[&"validate", &"-"], &moved).expect(0);
}

#[test]
fn inspect_shows_a_librarys_header() {
    let report = run(&[&"inspect", &fixture("lib_exposure"), &"--json"]).expect(0).json();
    assert_eq!(report["parts"][1]["decoded"]["functions"][0]["name"], "expose");
}
