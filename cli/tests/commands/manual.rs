//! Follows the manual's pages as a reader does. `corpus::manual` says what each kind of block means.

use std::fs;
use std::path::Path;
use std::process::Command;

use corpus::manual::{blocks, file_name, lay_out, pages, root};
use snapbox::assert_data_eq;

use crate::harness::{files_below, run, run_in};

/// Runs a line of the manual, and gives its exit status and all that it prints.
fn type_in(folder: &Path, line: &str) -> (Option<i32>, String) {
    let words = shlex::split(line).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_dxschema")).current_dir(folder).args(&words[1..]).output().unwrap();
    (output.status.code(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

fn succeeds(folder: &Path, line: &str) {
    let (status, printed) = type_in(folder, line);
    // The manual compares only files that differ.
    assert_eq!(status, Some(line.starts_with("dxschema diff").into()), "{line}\n{printed}");
}

fn prints(folder: &Path, line: &str, shown: &str) {
    let (status, printed) = type_in(folder, line);
    let fails = shown.contains("error[") || line.starts_with("dxschema diff");
    assert_eq!(status, Some(fails.into()), "{line}\n{printed}");
    // snapbox has its own wildcard, and takes a path in either spelling.
    let shown: String =
        shown.lines().map(|it| if it == "…" { "...\n".to_owned() } else { format!("{it}\n") }).collect();
    assert_data_eq!(printed, shown);
}

/// Makes the changes of a `diff` block. Each must fit in exactly one place. A line may be cut short with `...`.
fn apply(folder: &Path, block: &str) {
    for change in format!("\n{block}").split("\n--- ").skip(1) {
        let (name, lines) = change.split_once('\n').unwrap();
        let text = fs::read_to_string(folder.join(name)).unwrap();
        let whole = |line: &str| match line.strip_suffix("...") {
            Some(start) => format!("{}\n", text.lines().find(|it| it.starts_with(start)).unwrap()),
            None => format!("{line}\n"),
        };
        let side = |other| lines.lines().filter(|it| !it.starts_with(other)).map(|it| whole(&it[1..])).collect();
        let [old, new]: [String; 2] = ['+', '-'].map(side);
        assert_eq!(text.matches(&old).count(), 1, "{name} should have this once:\n{old}");
        fs::write(folder.join(name), text.replace(&old, &new)).unwrap();
    }
}

fn page(name: &str) -> String {
    fs::read_to_string(root().join(name)).unwrap()
}

#[test]
fn the_commands_of_every_page_do_what_it_shows() {
    let mut commands = 0;
    for (path, page) in pages().into_iter().filter(|(path, _)| !path.ends_with("spec-changes.md")) {
        println!("{}", path.display());
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        lay_out(folder).unwrap();
        for (language, block) in blocks(&page) {
            match (language, file_name(block)) {
                (_, Some(name)) => fs::write(folder.join(name), block).unwrap(),
                ("diff", _) => apply(folder, block),
                ("sh", _) => block.lines().filter(|it| it.starts_with("dxschema ")).for_each(|line| {
                    succeeds(folder, line);
                    commands += 1;
                }),
                ("console", _) => format!("\n{block}").split("\n$ ").skip(1).for_each(|session| {
                    let (line, shown) = session.split_once('\n').unwrap_or((session, ""));
                    prints(folder, line, shown);
                    commands += 1;
                }),
                _ => {}
            }
        }
    }
    assert!(commands > 30, "{commands}");
}

#[test]
fn the_commands_in_the_readme_succeed() {
    let (readme, scratch) = (page("README.md"), tempfile::tempdir().unwrap());
    lay_out(scratch.path()).unwrap();
    let cells = readme.lines().filter_map(|row| row.strip_suffix("` |")?.rsplit('`').next());
    let lines: Vec<&str> = cells.filter(|cell| cell.starts_with("dxschema ")).collect();
    assert!(lines.len() > 5);
    lines.iter().for_each(|line| succeeds(scratch.path(), line));
}

/// `cargo xtask regenerate` would build the workspace again, so this runs the same checks through `generate`.
#[test]
fn the_worked_spec_change_needs_just_the_rows_that_it_shows() {
    let (scratch, tables) = (tempfile::tempdir().unwrap(), root().join("schema/tables"));
    for file in files_below(&tables, &["toml"]) {
        let copy = scratch.path().join(file.strip_prefix(&tables).unwrap());
        // The kinds of resource that the command has built in lack the new one, so import the copy.
        let text = fs::read_to_string(&file).unwrap().replace("builtin:resources", "../container/resources.toml");
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, text).unwrap();
    }
    let generate = |name: &str| run_in(scratch.path(), &format!("generate {name} -o generated/{name}"));
    let (page, mut refusals) = (page("docs/spec-changes.md"), 0);
    for (language, block) in blocks(&page) {
        match language {
            "diff" => apply(scratch.path(), block),
            "console" => {
                let errors = generate("rules").expect(1).stderr;
                block.lines().skip(1).filter(|it| *it != "…").for_each(|it| assert!(errors.contains(it), "{errors}"));
                refusals += 1;
            }
            _ => {}
        }
    }
    assert_eq!(refusals, 1);
    for name in ["container", "dxil", "reflect", "rules"] {
        generate(name).expect(0);
    }
    let operations = fs::read_to_string(scratch.path().join("generated/dxil/operations.rs")).unwrap();
    assert!(operations.contains("pub const SWIRL"));
}

/// A quirk is a paragraph of HLSL. Its comment has the options, and ends in offsets such as `b at 16, c at 32`.
#[test]
fn the_quirks_have_the_offsets_shown() {
    let (page, scratch) = (page("docs/differences.md"), tempfile::tempdir().unwrap());
    let (_, quirks) = blocks(&page).find(|(language, _)| *language == "hlsl").unwrap();
    for quirk in quirks.split("\n\n") {
        fs::write(scratch.path().join("quirk.hlsl"), quirk).unwrap();
        let options = ["-enable-16bit-types", "-Zpr"].map(|it| if quirk.contains(it) { it } else { "" }).join(" ");
        let layout = run_in(scratch.path(), &format!("layout quirk.hlsl --json {options}")).expect(0).json();
        for claim in quirk.trim_end().rsplit("// ").next().unwrap().split(", ") {
            let (path, offset) = claim.split_once(" at ").unwrap();
            let member = path.split('.').fold(&layout["cbuffers"][0], |owner, name| {
                owner["members"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
            });
            assert_eq!(member["offset"].to_string(), offset, "{quirk}");
        }
    }
}

#[test]
fn the_commands_that_replace_other_tools_take_the_options_shown() {
    let page = page("docs/coming-from-dxc.md");
    let ours = page.lines().filter_map(|row| row.strip_suffix(" |")?.rsplit_once(" | ")).skip(2);
    let lines = ours.flat_map(|(_, cell)| cell.split('`').skip(1).step_by(2));
    let lines: Vec<&str> = lines.filter(|it| it.contains(' ') && !it.starts_with('-')).collect();
    assert!(lines.len() > 10);
    for line in lines {
        let words: Vec<&str> = line.split(' ').chain(["--help"]).collect();
        run(&words.iter().map(|word| word as _).collect::<Vec<_>>()).expect(0);
    }
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let titles = prose(page).flat_map(str::lines).filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    titles.map(|(_, title)| title.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()).collect()
}

fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2)
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for path in files_below(&root().join("docs"), &["md"]).into_iter().chain([root().join("README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        let links = prose(&page).flat_map(|text| text.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|it| it == anchor);
            if !target.exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
