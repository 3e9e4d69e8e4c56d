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
    let source = ["My\\ $$1\\#.h", "a.hlsl"];
    for (command, inputs) in [
        ("bindings --lang cpp a.hlsl", source),
        ("root-signature compile a.hlsl", source),
        ("generate a.toml", ["a.toml", "b.toml"]),
    ] {
        run_in(&root, &format!("{command} -o out --depfile out.d")).expect(0);
        let rule = fs::read_to_string(root.join("out.d")).unwrap();
        let names: Vec<_> =
            rule.split(" \\\n").map(|line| line.trim().rsplit('/').next().unwrap().to_lowercase()).collect();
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
