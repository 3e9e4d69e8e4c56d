//! Depfiles, folders, outputs that stay untouched, and the CMake function.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use crate::harness::*;

fn write(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

#[test]
fn a_depfile_names_every_file_that_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    write(&root, "a.hlsl", "#include \"my $1#.h\"");
    write(&root, "My $1#.h", "#define ROOT \"CBV(b0)\"");
    write(&root, "a.toml", "version = 1\nimport = [\"b.toml\"]");
    write(&root, "b.toml", "version = 1");
    let source = ["a.hlsl", "My\\ $$1\\#.h"];
    for (command, inputs) in [
        ("bindings --lang cpp a.hlsl", source),
        ("root-signature compile a.hlsl", source),
        ("generate a.toml", ["a.toml", "b.toml"]),
    ] {
        run_in(&root, &format!("{command} -o out --depfile out.d")).expect(0);
        let rule = fs::read_to_string(root.join("out.d")).unwrap();
        let mut names: Vec<_> =
            rule.split(" \\\n").map(|line| line.trim().rsplit('/').next().unwrap().to_lowercase()).collect();
        // Windows finds the file by the include's own spelling, which sorts elsewhere.
        names[1..].sort();
        assert_eq!(names, ["out:", inputs[0], inputs[1]].map(str::to_lowercase), "{rule}");
        run_in(&root, &format!("{command} --depfile out.d")).expect(2);
    }
}

#[test]
fn an_output_is_replaced_only_if_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.h");
    let is_replaced = |source: &str, tail: &str| {
        write(folder.path(), "a.hlsl", source);
        write(folder.path(), "out.h", &(fs::read_to_string(&out).unwrap_or_default() + tail));
        File::options().write(true).open(&out).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        run_in(folder.path(), "bindings a.hlsl --lang cpp -o out.h").expect(0);
        out.metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH
    };
    let steps = [("float a;", ""), ("float a; // the same", ""), ("float a;", "more"), ("float b;", "")];
    assert_eq!(steps.map(|(source, tail)| is_replaced(source, tail)), [true, false, true, true]);
}

#[test]
fn a_folder_gives_its_shaders_and_its_source() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "all/deep/sky.hlsl", "cbuffer Sky { float a; }");
    write(folder.path(), "all/lit_vs.hlsl", "it is compiled already");
    write(folder.path(), "all/common.hlsli", "it is only included");
    write(folder.path(), "none/notes.txt", "");
    fs::copy(fixtures().join("dxc/pipelines/lit_vs.dxil"), folder.path().join("all/lit_vs.dxil")).unwrap();
    let code = |paths: &str| run_in(folder.path(), &format!("bindings --lang rust {paths}"));
    assert_eq!(code("all").expect(0).stdout, code("all/lit_vs.dxil all/deep/sky.hlsl").expect(0).stdout);
    code("none").expect(2);
}

#[test]
fn ninja_keeps_the_header_of_the_cmake_function_current() {
    if ["cmake", "ninja", "c++"].iter().any(|tool| Command::new(tool).arg("--version").output().is_err()) {
        return skipped("CMake, Ninja and a C++ compiler");
    }
    let folder = tempfile::Builder::new().prefix("an engine").tempdir().unwrap();
    let root = folder.path();
    fs::copy(fixtures().join("../cmake/DxschemaBindings.cmake"), root.join("DxschemaBindings.cmake")).unwrap();
    let project = "cmake_minimum_required(VERSION 3.21)\nproject(engine CXX)\ninclude(DxschemaBindings.cmake)
        add_executable(engine main.cpp)
        dxschema_add_bindings(engine OUTPUT gpu/shaders.h SHADERS shaders OPTIONS -I common -Zpr)";
    write(root, "CMakeLists.txt", project);
    write(root, "main.cpp", "#include <shaders.h>\nint main() { return sizeof(shaders::Frame); }");
    write(root, "shaders/lit.hlsl", "#include <frame.hlsli>\nConstantBuffer<Frame> frame;");
    write(root, "common/frame.hlsli", "struct Frame { float time; };");
    let cmake = |arguments: &[&str]| {
        let done = Command::new("cmake").args(arguments).current_dir(root).output().unwrap();
        let log = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        assert!(done.status.success(), "{log}");
        log
    };
    cmake(&["-G", "Ninja", "-B", "build", concat!("-DDXSCHEMA_EXECUTABLE=", env!("CARGO_BIN_EXE_dxschema"))]);
    // Whether the header was written, whether the program was compiled, and what that then says.
    let build = || {
        let log = cmake(&["--build", "build"]);
        let size = Command::new(root.join("build/engine")).status().unwrap().code().unwrap();
        (log.contains("Writing gpu/shaders.h"), log.contains("main.cpp"), size)
    };
    assert_eq!([build(), build()], [(true, true, 4), (false, false, 4)]);
    write(root, "common/frame.hlsli", "struct Frame { float time; }; // the same");
    assert_eq!(build(), (true, false, 4));
    write(root, "common/frame.hlsli", "struct Frame { float time, step; };");
    assert_eq!(build(), (true, true, 8));
    write(root, "shaders/sky.hlsl", "cbuffer Sky { float a; }");
    assert_eq!([build(), build()], [(true, true, 8), (false, false, 8)]);
}

#[test]
fn a_project_file_gives_the_settings_and_each_pipeline_its_root_parameters() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    write(&root, "source/sky.hlsl", "#include <sun.hlsli>\ncbuffer Sky { float3 tint[COUNT]; }");
    write(&root, "common/sun.hlsli", "struct Sun { float power; };");
    write(&root, "first.txt", "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), UAV(u9), CBV(b1), CBV(b0)");
    write(&root, "second.txt", "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b1), CBV(b0)");
    fs::copy(fixtures().join("dxc/pipelines/lit_vs.dxil"), root.join("lit_vs.dxil")).unwrap();
    let project = r#"version = 1
        hlsl-options = ["-I", "common", "-DCOUNT=2"]
        bindings = { shaders = ["source", "./lit_vs.dxil"], lang = "cpp", output = "gpu.h", structs = ["Sun"], types = { float3 = "Vec3" } }
        pipeline.first = { stages = ["lit_vs.dxil"], root-signature = "first.txt" }
    "#;
    write(&root, "dxschema.toml", project);
    run_in(&root, "bindings --depfile gpu.d").expect(0);
    let plain = "bindings source lit_vs.dxil -I common -DCOUNT=2 --lang cpp --struct Sun --type float3=Vec3 --root-signature first.txt";
    let expected = run_in(&root, plain).expect(0).stdout;
    assert!(expected.contains("RootParameter = 2"), "{expected}");
    assert_eq!(fs::read_to_string(root.join("gpu.h")).unwrap(), expected);
    assert_eq!(run_in(folder.path(), "bindings game/dxschema.toml -o -").expect(0).stdout, expected);
    assert!(fs::read_to_string(root.join("gpu.d")).unwrap().contains("dxschema.toml"));

    write(
        &root,
        "dxschema.toml",
        &format!(r#"{project}pipeline.second = {{ stages = ["lit_vs.dxil"], root-signature = "second.txt" }}"#),
    );
    let shared = run_in(&root, "bindings -o -").expect(0);
    assert!(shared.stderr.contains("different root signatures") && !shared.stdout.contains("RootParameter"));
}
