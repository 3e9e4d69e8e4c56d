//! DXC's command line.

use dxschema_hlsl::CommandLine;

fn parse(line: &str) -> Result<CommandLine, String> {
    CommandLine::parse(line.split(' ')).map_err(|error| error.to_string())
}

#[test]
fn every_spelling_of_an_option_means_the_same() {
    let plain = parse("-T ps_6_0 -E main -D A=1 -I inc -Zpr -pack-optimized").unwrap();
    assert_eq!(parse("/Tps_5_1 -Emain /DA /Iinc /Zpr -pack_optimized"), Ok(plain));
    assert_eq!(CommandLine::parse(["-HV 2018", "-D A"]).ok(), parse("-HV 2018 -DA").ok());
}

#[test]
fn what_changes_no_declaration_is_passed_over_with_its_values() {
    let line = "-O3 -Zi -Fo a.dxil -Fdpdbs/ -Fre a.refl -Qstrip_debug -Wno-conversion -WX -fvk-t-shift 1 all -fspv-reflect \
        -validator-version 1.8 -denorm ftz -verifyrootsignature r -Zpc /Data/a.hlsl";
    assert_eq!(parse(line), parse("/Data/a.hlsl"));
    assert_eq!(parse(line).unwrap().files, ["/Data/a.hlsl"].map(std::path::PathBuf::from));
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    for (line, message) in [
        ("-spirv", "`-spirv` cannot be honoured: SPIR-V has other layouts and no registers"),
        ("-Zpx", "`-Zpx` is not an option of DXC"),
        ("-HV 2019", "`-HV` cannot take `2019`"),
        ("-T pixel", "`-T` cannot take `pixel`"),
        ("-E", "`-E` needs a value"),
        ("-Zpr -Zpc", "`-Zpr` contradicts `-Zpc`"),
    ] {
        assert_eq!(parse(line).unwrap_err(), message);
    }
}

#[test]
fn an_option_is_never_taken_for_the_rest_of_a_value() {
    for word in ["-I common -Zpr", "-DFAST /Zpr", "-E main -enable-16bit-types"] {
        let message = format!("`{word}` holds several options; give each as a word of its own");
        assert_eq!(CommandLine::parse([word]).unwrap_err().message(), message);
    }
    let line = CommandLine::parse(["-I My Shaders - old", "-I", "odd -Zpr"]).unwrap();
    assert_eq!(line.include_folders, ["My Shaders - old", "odd -Zpr"].map(std::path::PathBuf::from));
}
