//! Sources, and shaders with their PDBs.

use dxschema_shader::Shader;
use dxschema_shader::debug::Sources;
use dxschema_shader::edit::Strip;

use crate::{case, fixture};

fn stage(name: &str) -> Vec<u8> {
    std::fs::read(corpus::fixtures().join("dxc/stages").join(name)).unwrap()
}

fn sources(file: &[u8]) -> Sources {
    Shader::parse(file).unwrap().sources().unwrap().unwrap()
}

/// The places and the command for files with these paths, each with other contents.
fn exported(paths: &[&str], arguments: &str) -> dxschema_runtime::Result<(String, String)> {
    let mut sources = sources(&stage("debug_embedded.dxil"));
    let file = sources.files.remove(0);
    for path in paths {
        sources.files.push(file.clone());
        let last = sources.files.last_mut().unwrap();
        (last.path, last.contents) = ((*path).to_owned(), path.as_bytes().to_vec());
    }
    sources.arguments = arguments.split_whitespace().map(str::to_owned).collect();
    let export = sources.export()?;
    let places: Vec<String> = export.paths.iter().map(|path| path.to_string_lossy().replace('\\', "/")).collect();
    Ok((places.join(" "), export.arguments.join(" ")))
}

#[test]
fn sources_come_from_a_module_a_pdb_or_private_data() {
    for (name, arguments) in [
        ("debug_embedded.dxil", "-E main -T ps_6_0 -Zi -Qembed_debug -Fo debug_embedded.dxil"),
        ("debug_slim_pdb.pdb", "-E main -T ps_6_5 -Zs -Fd debug_slim_pdb.pdb -D GREY=0.25 -Fo debug_slim_pdb.dxil"),
    ] {
        let sources = sources(&stage(name));
        assert_eq!(
            (&sources.files[0].contents, sources.arguments.join(" ")),
            (&stage(&sources.files[0].path), arguments.to_owned())
        );
    }
    let in_private =
        Shader::parse(&case("defaults/secret_source.dxil")).unwrap().strip(Strip::Part(b"ILDB".into())).unwrap();
    assert_eq!(sources(in_private.bytes()).files[0].contents, case("defaults/secret_source.hlsl"));
    assert_eq!(Shader::parse(&fixture("pipelines/lit_ps")).unwrap().sources().unwrap(), None);
}

#[test]
fn fxcs_embedded_pdb_has_them_too() {
    let file = crate::fxc::fixture("ps_level9_debug");
    let sources = sources(&file);
    assert_eq!(sources.files[0].contents, std::fs::read(corpus::fixtures().join("fxc/ps_level9_debug.hlsl")).unwrap());
    let command = format!("{} {}", sources.compiler, sources.export().unwrap().arguments.join(" "));
    assert_eq!(command, "fxc -Zi -T ps_4_0_level_9_3 -E secretWater C/game/open/ps_level9_debug.hlsl");

    let mut parts = dxschema_runtime::ContainerBuf::from(dxschema_runtime::Container::parse(&file).unwrap());
    parts.parts.iter_mut().filter(|part| part.tag == b"SPDB".into()).for_each(|part| part.data.truncate(5000));
    assert!(Shader::from_vec(parts.to_bytes().unwrap()).unwrap().sources().is_err());
}

#[test]
fn a_shipped_shader_has_lines_with_its_own_pdb_only() {
    let shipped = Shader::parse(&stage("debug_full_pdb.dxil")).unwrap().strip(Strip::Names).unwrap();
    let [own, other] = ["debug_full_pdb.pdb", "debug_slim_pdb.pdb"].map(|name| Shader::parse(&stage(name)).unwrap());
    assert!(shipped.with_pdb(&other).is_err() && shipped.source_costs().unwrap().is_none());
    let located = shipped.with_pdb(&own).unwrap();
    assert!(located.bytes() == shipped.bytes() && located.validate().is_empty());
    assert_eq!(located.source_costs().unwrap(), own.source_costs().unwrap());
    assert_eq!(located.stats().unwrap().counters, own.stats().unwrap().counters);
    assert!(
        located.disassemble().unwrap().contains(" ; line:") && !shipped.disassemble().unwrap().contains(" ; line:")
    );
}

#[test]
fn no_stored_path_leads_out_of_the_folder() {
    for (paths, arguments, places, command) in [
        (&["./a.hlsl", "inc/b.h"][..], "-I inc/ -Fo out/a.dxil", "a.hlsl inc/b.h", "-I inc/ -Fo a.dxil ./a.hlsl"),
        (&["a.hlsl", "./../../up/b.h"], "-I ../x", "_/_/a.hlsl up/b.h", "-I _/x _/_/a.hlsl"),
        (&["/etc/a.hlsl", "/../../b.h"], "-I /etc -Fd /tmp/pdbs/", "etc/a.hlsl b.h", "-I etc -Fd ./ etc/a.hlsl"),
        (&[r"C:\game\a.hlsl", r"\\host\share\..\b.h"], "", "C/game/a.hlsl host/b.h", "C/game/a.hlsl"),
        (&["nul.hlsl", ".. /a:b\n", "", "COM1"], "", "_nul.hlsl .. _/a_b_ _ _COM1", "_nul.hlsl"),
    ] {
        assert_eq!(exported(paths, arguments).unwrap(), (places.to_owned(), command.to_owned()));
    }
    assert_eq!(exported(&["/a", "a"], "").unwrap_err().to_string(), "`/a` and `a` would be one file");
    assert_eq!(exported(&["a", "a/b"], "").unwrap_err().to_string(), "`a` would be both a file and a folder");
}
