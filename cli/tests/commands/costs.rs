//! `stats`, `report`, `sources`, `--pdb`, and what `diff` says of costs.

use std::fs;
use std::path::PathBuf;

use crate::harness::*;

fn stage(name: &str) -> PathBuf {
    fixtures().join("dxc/stages").join(name)
}

fn read(name: &str) -> Vec<u8> {
    fs::read(stage(name)).unwrap()
}

/// A shader with debug information, and the same with two more square roots on its third line.
fn builds() -> [Vec<u8>; 2] {
    let listing = run(&[&"disassemble", &stage("debug_embedded.dxil")]).expect(0).stdout;
    let root = listing.lines().find(|line| line.contains("; Sqrt(")).unwrap();
    let (_, call) = root.split_once(" = ").unwrap();
    let longer = listing.replace(root, &format!("{root}\n%second = {call}\n%third = {call}"));
    [listing, longer].map(|text| run_with_input(&[&"assemble", &"-", &"-o", &"-"], text.as_bytes()).expect(0).bytes)
}

fn folder_of(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn values(run: &Run, key: &str) -> Vec<serde_json::Value> {
    run.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()[key].clone()).collect()
}

#[test]
fn one_shader_has_its_costs_by_kind_function_and_line() {
    let said = run_with_input(&[&"stats", &"-", &"--top", &"2"], &read("debug_embedded.dxil")).expect(0).stdout;
    assert_eq!(said, include_str!("costs/stats.txt"));
}

#[test]
fn a_folder_is_sorted_and_names_the_same_programs() {
    let [small, large, root] =
        ["lit_vs", "lit_ps", "terrain_root"].map(|name| read(&format!("../pipelines/{name}.dxil")));
    let folder = folder_of(&[("a.dxil", &small), ("b.dxil", &large), ("c.dxil", &small), ("root.dxil", &root)]);
    let sorted = run(&[&"stats", &folder.path(), &"--json", &"--sort", &"samples"]).expect(0);
    assert_eq!(values(&sorted, "counters").iter().map(|own| own["tex_norm"].clone()).collect::<Vec<_>>(), [3, 0, 0]);
    let table =
        run(&[&"stats", &folder.path()]).expect(0).stdout.replace(&*folder.path().join("").to_string_lossy(), "");
    assert_eq!(table, include_str!("costs/table.txt"));
    run_with_input(&[&"stats", &"-"], &root).expect(1);
    run(&[&"stats", &folder.path(), &"--sort", &"speed"]).expect(2);
}

#[test]
fn a_comparison_leads_with_costs_and_their_lines() {
    let [before, after] = builds();
    let old = folder_of(&[("a.dxil", &after), ("b.dxil", &before)]);
    let new = folder_of(&[("a.dxil", &before), ("b.dxil", &after)]);
    let said = run_with_input(&[&"diff", &old.path().join("b.dxil"), &"-"], &after).expect(1).stdout;
    let line = "debug_embedded.hlsl:3";
    let text = "float ring = frac(length(uv) * 6);";
    assert!(said.starts_with(&format!("instructions 13 → 15, floats 6 → 8\n      +2 from {line}  {text}\n")), "{said}");
    assert!(said.contains(&format!("\n   ; {line}: {text}\n  +  %second = ")), "{said}");

    let said = run(&[&"diff", &old.path(), &new.path(), &"--json"]).expect(1);
    assert_eq!(values(&said, "file"), ["b.dxil", "a.dxil"]);
    assert_eq!(values(&said, "costs")[0]["floats"], serde_json::json!({"old": 6, "new": 8}));
}

#[test]
fn a_pdb_is_found_by_its_hash_under_any_name() {
    let pdbs =
        folder_of(&[("one.pdb", &read("debug_full_pdb.pdb")), ("debug_full_pdb.pdb", &read("debug_slim_pdb.pdb"))]);
    let shader = stage("debug_full_pdb.dxil");
    for command in ["stats", "sources", "disassemble"] {
        let found = run(&[&command, &shader, &"--pdb", &pdbs.path()]).expect(0);
        assert!(found.stdout.contains("debug_full_pdb.hlsl") && found.stderr.is_empty(), "{command}");
    }
    let missed = run(&[&"stats", &fixtures().join("dxc/pipelines/lit_ps.dxil"), &"--pdb", &pdbs.path()]).expect(0);
    assert!(missed.stderr.ends_with("no PDB with its hash was found\n"));
    run(&[&"sources", &shader]).expect(1);
}

#[test]
fn sources_are_written_but_replace_nothing() {
    let (folder, pdb) = (tempfile::tempdir().unwrap(), stage("debug_slim_pdb.pdb"));
    let write = || run(&[&"sources", &pdb, &"-o", &folder.path()]);
    assert_eq!(
        write().expect(0).stdout,
        "debug_slim_pdb.hlsl  137 bytes\n\n\
         dxc -E main -T ps_6_5 -Zs -Fd debug_slim_pdb.pdb -D 'GREY=0.25' -Fo debug_slim_pdb.dxil debug_slim_pdb.hlsl\n"
    );
    let written = folder.path().join("debug_slim_pdb.hlsl");
    assert_eq!(fs::read(&written).unwrap(), fs::read(stage("debug_slim_pdb.hlsl")).unwrap());
    write().expect(0);
    fs::write(&written, "newer work").unwrap();
    write().expect(2);
    assert_eq!(fs::read(&written).unwrap(), b"newer work");
}

#[test]
fn a_report_of_a_build_says_what_changed_and_names_no_folder() {
    let [before, after] = builds();
    let old = folder_of(&[("blur.dxil", &before), ("gone.dxil", &before)]);
    let new = folder_of(&[("blur.dxil", &after), ("fresh.dxil", &before), ("damaged.dxil", b"DXBC")]);
    let page = run(&[&"report", &new.path(), &"--against", &old.path(), &"-o", &"-"]).expect(0).stdout;
    for piece in ["floats 6 → 8", "<td>added</td>", "<td>removed</td>", "error[file-unreadable]"] {
        assert!(page.contains(piece), "{piece}");
    }
    assert!(!page.contains(&*new.path().to_string_lossy()));
    run(&[&"report", &new.path(), &"-o", &new.path().join("blur.dxil")]).expect(2);
}

#[test]
fn a_finding_in_a_shipped_shader_has_its_line_with_the_pdb() {
    let listing = run(&[&"disassemble", &stage("debug_embedded.dxil")]).expect(0).stdout;
    let mistaken = listing.replace("i32 0, i32 0, i8 3,", "i32 0, i32 0, i8 9,");
    let whole =
        run_with_input(&[&"assemble", &"-", &"--allow-invalid", &"-o", &"-"], mistaken.as_bytes()).expect(0).bytes;
    let shipped = run_with_input(&[&"strip", &"-", &"--names", &"-o", &"-"], &whole).expect(0).bytes;
    let pdbs = tempfile::tempdir().unwrap();
    fs::write(pdbs.path().join("ring.pdb"), whole).unwrap();
    let line = |run: Run| run.expect(1).json()["findings"][0]["source"]["line"].clone();
    assert!(line(run_with_input(&[&"validate", &"-", &"--json"], &shipped)).is_null());
    assert_eq!(line(run_with_input(&[&"validate", &"-", &"--json", &"--pdb", &pdbs.path()], &shipped)), 4);
}
