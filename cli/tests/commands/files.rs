//! Files in and out, as a careless user names them.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use dxschema_runtime::ContainerBuf;
use snapbox::str;
use tempfile::TempDir;

use crate::harness::fixtures;
use crate::harness::snapshot;

/// A folder with a shader, a source file, and a schema that imports another.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::create_dir(desk.path("build")).unwrap();
        let shader = fs::read(fixtures().join("../examples/renderer/shaders/lit_ps.dxil")).unwrap();
        desk.write("a.dxil", &shader);
        desk.write("build/b.dxil", &shader);
        desk.write("a.hlsl", "cbuffer Look { float4 tint; }; struct V { float4 at : SV_Position; };");
        desk.write("includer.hlsl", "#include \"a.hlsl\"");
        desk.write("root.txt", "CBV(b0)");
        desk.write("s.toml", r#"import = ["shared.toml"]"#);
        desk.write("shared.toml", r#"enum.Quality.rows = [{ value = 0, name = "Low" }]"#);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dxschema"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Runs a line of `sh`, in which `$0` is the command.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line, env!("CARGO_BIN_EXE_dxschema")]).current_dir(self.0.path());
        command
    }

    #[track_caller]
    fn refuses(&self, command: &mut Command, kept: &str, reason: &str) {
        let before = self.read(kept);
        let message = exits(command, 2);
        assert!(message.contains(reason), "{command:?}: {message}");
        assert!(self.read(kept) == before, "{command:?} changed {kept}");
    }
}

/// What the command wrote to standard error.
#[track_caller]
fn exits(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    message
}

const IS_READ: &str = "this command reads it";

#[test]
fn reports_and_generated_code_never_replace_an_input() {
    let desk = Desk::new();
    for (line, input) in [
        ("layout a.hlsl --rust", "a.hlsl"),
        ("signature a.hlsl --struct V --point VSOut", "a.hlsl"),
        ("layout includer.hlsl", "a.hlsl"),
        ("root-signature compile root.txt", "root.txt"),
        ("root-signature derive a.dxil", "a.dxil"),
        ("generate s.toml", "s.toml"),
        ("generate s.toml", "shared.toml"),
        ("inspect a.dxil", "a.dxil"),
        ("inspect a.dxil --json", "a.dxil"),
        ("reflect a.dxil", "a.dxil"),
        ("reflect build --json", "build/b.dxil"),
        ("flags a.dxil", "a.dxil"),
        ("disassemble a.dxil", "a.dxil"),
        ("diff a.dxil build/b.dxil", "build/b.dxil"),
        ("link a.dxil build/b.dxil", "a.dxil"),
        ("validate build", "build/b.dxil"),
        ("validate a.dxil --root-signature root.txt", "root.txt"),
        ("set-part a.dxil PRIV root.txt", "root.txt"),
    ] {
        desk.refuses(&mut desk.command(&format!("{line} -o {input}")), input, IS_READ);
    }
}

#[test]
fn an_input_is_known_under_any_name() {
    let desk = Desk::new();
    fs::hard_link(desk.path("a.hlsl"), desk.path("hard")).unwrap();
    let mut names = ["./a.hlsl", "build/../a.hlsl", "hard"].map(PathBuf::from).to_vec();
    names.push(desk.path("a.hlsl"));
    #[cfg(unix)]
    for (link, target, name) in [("soft", "a.hlsl", "soft"), ("build/up", "..", "build/up/a.hlsl")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
        names.push(name.into());
    }
    for name in names {
        desk.refuses(desk.command("layout a.hlsl -o").arg(&name), "a.hlsl", IS_READ);
        desk.refuses(desk.command("layout -o a.hlsl").arg(&name), "a.hlsl", IS_READ);
    }
    let source = File::open(desk.path("a.hlsl")).unwrap();
    desk.refuses(desk.command("layout - -o a.hlsl").stdin(source), "a.hlsl", "reads it as standard input");
    let appended = File::options().append(true).open(desk.path("a.hlsl")).unwrap();
    desk.refuses(desk.command("layout a.hlsl").stdout(appended), "a.hlsl", "reads it as a.hlsl");
}

#[test]
fn other_files_are_replaced_even_if_they_look_the_same() {
    let desk = Desk::new();
    exits(&mut desk.command("inspect a.dxil --json -o build/b.dxil"), 0);
    assert!(desk.read("build/b.dxil").starts_with(b"{"));
    fs::copy(desk.path("a.dxil"), desk.path("build/b.dxil")).unwrap();
    for _ in 0..2 {
        exits(&mut desk.command("validate build -o build/report.txt"), 0);
    }
}

#[test]
fn edits_and_conversions_work_in_place() {
    let desk = Desk::new();
    for line in ["to-yaml a.dxil", "from-yaml a.dxil", "rebuild a.dxil", "sign a.dxil"] {
        exits(&mut desk.command(&format!("{line} -o a.dxil")), 0);
    }
    assert!(desk.read("a.dxil") == desk.read("build/b.dxil"));
    for line in ["set-part a.dxil PRIV root.txt", "strip a.dxil --private"] {
        let before = desk.read("a.dxil");
        exits(&mut desk.command(&format!("{line} -o a.dxil")), 0);
        assert!(desk.read("a.dxil") != before, "{line}");
    }
}

#[test]
fn a_read_only_file_stays() {
    let desk = Desk::new();
    let mut permissions = desk.path("a.dxil").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("a.dxil"), permissions).unwrap();
    desk.refuses(&mut desk.command("sign a.dxil --bypass -o a.dxil"), "a.dxil", "read-only");
    desk.refuses(&mut desk.command("layout a.hlsl -o a.dxil"), "a.dxil", "read-only");
}

#[cfg(unix)]
#[test]
fn a_descriptor_is_written_to_and_not_replaced() {
    let desk = Desk::new();
    let report = String::from_utf8(desk.command("layout a.hlsl").output().unwrap().stdout).unwrap();
    for output in ["/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/1 >>log", "/dev/fd/5 5>>log"] {
        desk.write("log", "before\n");
        exits(&mut desk.shell(&format!("\"$0\" layout a.hlsl -o {output}")), 0);
        assert_eq!(desk.read("log"), format!("before\n{report}").as_bytes(), "{output}");
    }
    exits(&mut desk.shell("{ echo before; \"$0\" layout a.hlsl -o /dev/stdout; echo after; } >log"), 0);
    assert_eq!(desk.read("log"), format!("before\n{report}after\n").as_bytes());
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let desk = Desk::new();
    std::os::unix::fs::symlink("build/new.dxil", desk.path("link")).unwrap();
    exits(&mut desk.command("rebuild a.dxil -o link"), 0);
    assert!(desk.path("link").is_symlink() && desk.read("build/new.dxil") == desk.read("a.dxil"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_write_harms_neither_the_file_nor_its_folder() {
    let desk = Desk::new();
    let status = desk.shell("ulimit -c 0; ulimit -f 1; exec \"$0\" sign a.dxil --bypass -o build/b.dxil").status();
    assert!(!status.unwrap().success());
    assert!(desk.read("build/b.dxil") == desk.read("a.dxil"));
    exits(&mut desk.command("validate build"), 0);
}

#[test]
fn a_search_passes_over_drafts_and_the_attribute_files_of_macos() {
    let desk = Desk::new();
    desk.write("build/.tmpX7c2Qa", &desk.read("a.dxil")[..100]);
    desk.write("build/._b.dxil", b"\0\x05\x16\x07\0\x02\0\0Mac OS X        ");
    exits(&mut desk.command("validate build"), 0);
    exits(&mut desk.command("validate build/._b.dxil"), 1);
    desk.write("build/.hidden.dxil", "");
    exits(&mut desk.command("validate build"), 1);
}

#[test]
fn no_container_is_written_that_is_too_large_to_read() {
    let desk = Desk::new();
    File::create(desk.path("data")).unwrap().set_len(256 << 20).unwrap();
    exits(&mut desk.command("sign a.dxil --bypass -o a.dxil"), 0);
    snapshot(
        &exits(&mut desk.command("to-yaml data"), 1),
        str![[r#"
error: data is larger than the limit of 96 MiB for YAML

"#]],
    );
    snapshot(
        &exits(&mut desk.command("set-part a.dxil PRIV data -o out"), 1),
        str![[r#"
error: the container would be larger than the limit of 256 MiB

"#]],
    );
    assert!(!desk.path("out").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn json_is_written_without_being_held() {
    let (desk, mut container) = (Desk::new(), ContainerBuf::new());
    let mut program = dxschema_runtime::program::Program::default();
    program.bitcode = vec![7; 8 << 20];
    container.set(&program).unwrap();
    desk.write("large.dxil", container.to_bytes().unwrap());
    // The file, its model and the proof of that take 24 MiB. The text would take 16 more, twice.
    exits(&mut desk.shell("ulimit -d 36000; exec \"$0\" inspect large.dxil --json -o large.json"), 0);
    assert!(desk.path("large.json").metadata().unwrap().len() > 16 << 20);
}

#[test]
fn a_huge_list_is_refused_before_it_fills_the_memory() {
    let (desk, mut container) = (Desk::new(), ContainerBuf::new());
    let count = 2_000_000_u32;
    let mut signature = [count.to_le_bytes(), 8_u32.to_le_bytes()].concat();
    signature.resize(8 + 24 * count as usize, 0);
    container.set_data(b"ISGN", signature);
    desk.write("long.dxbc", container.to_bytes().unwrap());
    for line in ["inspect long.dxbc --json", "rebuild long.dxbc"] {
        assert!(exits(&mut desk.command(line), 1).contains("the limit"));
    }
}

#[test]
fn rebuilding_counts_the_bytes_outside_every_part() {
    let desk = Desk::new();
    desk.write("long.dxil", [&desk.read("a.dxil")[..], b"SECRET12"].concat());
    snapshot(
        &exits(&mut desk.command("rebuild long.dxil -o out"), 0),
        str![[r#"
warning: 8 bytes outside every part, unexplained by any field

"#]],
    );
    assert_eq!(exits(&mut desk.command("rebuild a.dxil -o out"), 0), "");
}

#[test]
fn a_reader_that_has_left_does_not_change_the_status() {
    let desk = Desk::new();
    for line in ["disassemble a.dxil", "reflect a.dxil", "reflect a.dxil --json", "validate build", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        exits(desk.command(line).stdout(writer), 0);
    }
}

#[test]
fn an_output_can_be_thrown_away() {
    let desk = Desk::new();
    let nowhere = if cfg!(windows) { "NUL" } else { "/dev/null" };
    for line in ["reflect a.dxil", "strip a.dxil --debug"] {
        exits(&mut desk.command(&format!("{line} -o {nowhere}")), 0);
    }
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded() {
    let desk = Desk::new();
    let output = desk.command(r"validate --json ?.dxil build\*.DXIL").output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stdout).lines().count()), (Some(0), 2));
    exits(&mut desk.command(r"validate build\*.pdb"), 2);
}
