//! SPIR-V that glslang wrote. SPIRV-Tools judge the edits where they are installed.

use std::path::Path;
use std::process::Command;

use dxschema::Record;
use dxschema_formats::spirv::{ExecutionModel, Module, Opcode, entry_points};

/// `lit.frag` through `glslangValidator -V`.
const LIT: &[u8] = include_bytes!("../lit.spv");

/// What a tool prints about `module`, unless it is not installed.
#[track_caller]
fn ask(tool: &str, module: &[u8]) -> Option<String> {
    crate::ask(&[tool, "@"], "module.spv", module)
}

#[test]
fn a_module_comes_back_byte_for_byte() {
    let module = Module::decode(LIT).unwrap();
    assert_eq!((module.encode().unwrap(), module.check()), (LIT.to_vec(), Vec::new()));
    crate::damage_is_refused_or_kept::<Module>(LIT);
}

#[test]
fn so_does_what_glslang_writes_with_other_options() {
    let (source, file) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lit.frag"), tempfile::NamedTempFile::new().unwrap());
    for options in [["-V", "-g"], ["-V", "-gVS"], ["-V", "-g0"], ["--target-env", "vulkan1.3"]] {
        let Ok(output) =
            Command::new("glslangValidator").args(options).arg(&source).arg("-o").arg(file.path()).output()
        else {
            return corpus::skipped("glslangValidator");
        };
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        let bytes = std::fs::read(&file).unwrap();
        assert_eq!(Module::decode(&bytes).unwrap().encode().unwrap(), bytes, "{options:?}");
    }
}

#[test]
fn a_name_of_any_length_is_written_with_its_word_count() {
    for (name, growth) in [("f", -4), ("shading", 0), ("shade_opaque", 8)] {
        let mut module = Module::decode(LIT).unwrap();
        module.rename_entry_point("main", name);
        let bytes = module.encode().unwrap();
        assert_eq!(bytes.len() as i64 - LIT.len() as i64, growth);
        assert!(matches!(entry_points(&bytes).unwrap()[..], [(ExecutionModel::FRAGMENT, found)] if found == name));
        ask("spirv-val", &bytes);
        ask("spirv-dis", &bytes).inspect(|listing| assert!(listing.contains(&format!("%main \"{name}\""))));
    }
}

#[test]
fn moving_a_set_changes_only_its_numbers() {
    let mut module = Module::decode(LIT).unwrap();
    module.move_set(1, 3);
    let bytes = module.encode().unwrap();
    let changes: Vec<(u8, u8)> =
        LIT.iter().copied().zip(bytes.iter().copied()).filter(|(old, new)| old != new).collect();
    assert_eq!(changes, [(1, 3); 2]);
    ask("spirv-dis", &bytes).inspect(|listing| assert!(listing.contains("OpDecorate %albedo DescriptorSet 3")));
}

#[test]
fn a_stripped_module_is_valid() {
    let mut module = Module::decode(LIT).unwrap();
    module.strip();
    let bytes = module.encode().unwrap();
    assert!(Module::view(&bytes).unwrap().instructions.iter().all(|it| it.unwrap().opcode != Opcode::NAME));
    assert!(!bytes.windows(6).any(|window| window == b"albedo"));
    ask("spirv-val", &bytes);
}
