//! `@FILE`, and options that are spelled as DXC's.

use std::fs;

use snapbox::file;

use crate::harness::snapshot;
use crate::harness::*;

const SOURCE: &str = r#"#define ROOT "CBV(b0)"
    struct Io { half a : A; float4 b : B; float2 c : C; }; cbuffer A : register(b0) { float3x4 m[COUNT]; half z; }"#;

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.hlsl"), SOURCE).unwrap();
    folder
}

#[test]
fn every_command_that_reads_hlsl_takes_a_whole_line_for_dxc() {
    let folder = folder();
    let dxc =
        "-nologo -T ps_6_6 -E main /Zpr -enable-16bit-types -HV 2021 /D COUNT=2 -O3 -Fo a.dxil -pack-optimized a.hlsl";
    for (command, own) in [
        ("layout", ""),
        ("bindings --lang cpp", ""),
        ("signature --struct Io --point VSOut", "--pack-optimized"),
        ("root-signature compile --text", ""),
    ] {
        let expected =
            run_in(folder.path(), &format!("{command} {own} a.hlsl --row-major --enable-16bit-types --define COUNT=2"));
        assert_eq!(run_in(folder.path(), &format!("{command} {dxc}")).expect(0).stdout, expected.expect(0).stdout);
        assert!(run_in(folder.path(), &format!("{command} {dxc} -spirv")).expect(2).stderr.contains("SPIR-V"));
    }
    assert!(!folder.path().join("a.dxil").exists());
    snapshot(
        &run_in(folder.path(), "root-signature compile -T rootsig_1_0 -E ROOT a.hlsl --text").expect(0).stdout,
        file!["../snapshots/arguments/every_command_that_reads_hlsl_takes_a_whole_line_for_dxc.txt"],
    );
    run_in(folder.path(), "reflect a.hlsl -Zpr").expect(2);
}

#[test]
fn arguments_come_from_files_as_any_editor_saves_them() {
    let folder = folder();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("the source.hlsl", SOURCE.as_bytes());
    write("inner", b"-D\"COUNT=1 + 1\" -I some\\folder\\\n");
    let text = "\u{feff}# it's a comment\r\nlayout 'the source.hlsl'\r\n@inner --json";
    let expected = run_in(folder.path(), "layout a.hlsl -DCOUNT=2 --json").expect(0).stdout;
    let wide = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), wide, text.replace('\n', "").into_bytes()] {
        write("outer", &bytes);
        assert_eq!(run_in(folder.path(), "@outer").expect(0).stdout, expected);
    }
    run_in(folder.path(), "@outer -o inner").expect(2);
    write("loop", b"@loop");
    write("open", b"\n\"a");
    for (name, message) in [("loop", "limit of 256"), ("open", "open:2: a quote"), ("gone", "cannot read gone")] {
        assert!(run_in(folder.path(), &format!("inspect @{name}")).expect(2).stderr.contains(message), "{name}");
    }
}

#[test]
fn an_unknown_or_refused_option_is_named_whole() {
    let folder = folder();
    let refusal = |options: &str| run_in(folder.path(), &format!("layout a.hlsl {options}")).expect(2).stderr;
    assert_eq!(refusal("-zpr"), "error: `-zpr` is not an option of DXC\n");
    assert!(refusal("-setrootsignature a.rts").starts_with("error: `-setrootsignature` cannot be honoured"));
    run_in(folder.path(), "layout a.hlsl -DCOUNT=1 -UOTHER -oout.txt").expect(0);
}
