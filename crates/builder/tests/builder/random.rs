//! Random shaders, as a test of the builder, and of the writer, reader, printer, parser and validator behind it.

use dxschema_dxil::Module;
use dxschema_shader::Shader;

use crate::generator::{STAGES, generate};

fn shader(seed: u64) -> Shader {
    generate(seed).and_then(|builder| builder.finish()).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
}

#[test]
fn a_random_shader_is_valid_and_survives_its_listing() {
    for seed in 0..8 * STAGES {
        let shader = shader(seed);
        assert_eq!(shader.notes().findings, [], "seed {seed}");
        let listing = shader.module().unwrap().listing().unwrap();
        let parsed = Module::parse(&listing).unwrap();
        let written = Module::read(&parsed.write().unwrap()).unwrap();
        assert!(parsed.listing().unwrap() == listing && written.listing().unwrap() == listing, "seed {seed}");
    }
}

#[test]
#[ignore = "writes thousands of files, for another validator to judge"]
fn write_five_thousand() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("random-shaders");
    std::fs::create_dir_all(&folder).unwrap();
    for seed in 0..5000 {
        std::fs::write(folder.join(format!("{seed}.dxil")), shader(seed).bytes()).unwrap();
    }
}
