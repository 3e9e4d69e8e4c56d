//! Writes the Rust for each shader of the cases, as a user's build script would. `tests/downstream/bindings.rs` has it.
//! It also turns the manual into doctests.

mod manual;

use std::path::PathBuf;

use dxschema_host::Bindings;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    manual::write_doctests(&PathBuf::from(std::env::var("OUT_DIR")?).join("manual"))?;
    println!("cargo::rerun-if-env-changed=DXSCHEMA_CORPUS");
    let odd_names = ["tests/downstream/include/sm5.dxbc", "tests/downstream/include/odd_names.hlsl"].map(PathBuf::from);
    let (mut modules, mut calls) = (String::new(), String::new());
    for (at, path) in corpus::case_files("operations", &["dxil"]).iter().chain(&odd_names).enumerate() {
        println!("cargo::rerun-if-changed={}", path.display());
        let rust = Bindings::new().add_file(path)?.rust()?;
        let layouts = |derive: &str, constant: &str| -> String {
            let items =
                rust.split("#[derive(").filter(|item| item.lines().next().is_some_and(|line| line.contains(derive)));
            let names = items.filter_map(|item| item.split_once("pub struct ")?.1.split(' ').next());
            names.map(|name| format!("<case{at}::{name} as dxschema::{derive}>::{constant}, ")).collect()
        };
        let (buffers, elements) = (layouts("ConstantBuffer", "LAYOUT"), layouts("Structured", "ELEMENT_LAYOUT"));
        calls += &format!("    check({path:?}, &[{buffers}{elements}]);\n");
        modules += &format!("mod case{at} {{\n{rust}}}\n\n");
    }
    let mut renderer = Bindings::new();
    renderer.map_type("float3", "glam::Vec3").map_type("float4x4", "glam::Mat4").map_type("Handle", "u32");
    for name in ["bloom", "blur", "sky"] {
        renderer.add_file(format!("tests/downstream/renderer/{name}.hlsl"))?;
    }
    print!("{}", renderer.cargo_instructions());
    modules += &format!("mod renderer {{\n{}}}\n\n", renderer.rust()?);
    let out = PathBuf::from(std::env::var("OUT_DIR")?).join("bindings.rs");
    Ok(std::fs::write(out, format!("{modules}fn check_every_case() {{\n{calls}}}\n"))?)
}
