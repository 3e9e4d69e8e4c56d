//! Builds the C library and the command, and lays them out with their headers as a package that can be moved anywhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// What cargo calls each library, and where it goes. A DLL keeps its name, which its import library repeats.
const LIBRARIES: [(&str, &str); 7] = [
    ("libdxschema_c.so", "lib/libdxschema.so"),
    ("libdxschema_c.dylib", "lib/libdxschema.dylib"),
    ("libdxschema_c.a", "lib/libdxschema.a"),
    ("dxschema_c.dll", "bin/dxschema_c.dll"),
    ("libdxschema_c.dll.a", "lib/libdxschema.dll.a"),
    ("dxschema_c.dll.lib", "lib/dxschema.lib"),
    ("dxschema_c.lib", "lib/dxschema_static.lib"),
];

/// The folders that are copied, and where to. Their files may name `@VERSION@` and `@SYSTEM_LIBRARIES@`.
const FOLDERS: [(&str, &str); 4] = [
    ("crates/c/include", "include"),
    ("crates/c/package/pkgconfig", "lib/pkgconfig"),
    ("crates/c/package/cmake", "lib/cmake/dxschema"),
    ("cmake", "lib/cmake/dxschema"),
];

pub struct Options {
    out: PathBuf,
    profile: String,
    target: Option<String>,
}

impl Options {
    pub fn parse(arguments: &[&str]) -> Option<Self> {
        let (mut out, mut profile, mut target) = (None, "dist", None);
        for pair in arguments.chunks(2) {
            match *pair {
                ["--out", folder] => out = Some(folder),
                ["--profile", name] => profile = name,
                ["--target", triple] => target = Some(triple.to_owned()),
                _ => return None,
            }
        }
        Some(Self { out: out?.into(), profile: profile.to_owned(), target })
    }
}

pub fn run(root: &Path, options: &Options) -> Result<()> {
    let built = build(root, options)?;
    let version = built.version.context("cargo built no C library")?;
    let mut is_windows = false;
    for file in &built.files {
        let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let library = LIBRARIES.iter().find(|(built, _)| *built == name).map(|&(_, place)| place.to_owned());
        let command = matches!(name, "dxschema" | "dxschema.exe").then(|| format!("bin/{name}"));
        is_windows |= name.ends_with(".dll");
        if let Some(place) = library.or(command) {
            fs::copy(file, vacant(&options.out.join(place))?)?;
        }
    }
    // What Rust's standard library needs, when it is linked statically.
    let system = if is_windows { "-lntdll -luserenv -lws2_32 -ldbghelp" } else { "-lpthread -ldl -lm" };
    for (from, to) in FOLDERS {
        for entry in fs::read_dir(root.join(from)).with_context(|| format!("cannot list {from}"))? {
            let entry = entry?;
            let text = fs::read_to_string(entry.path())?.replace("@VERSION@", &version);
            fs::write(
                vacant(&options.out.join(to).join(entry.file_name()))?,
                text.replace("@SYSTEM_LIBRARIES@", system),
            )?;
        }
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root.join(licence), vacant(&options.out.join("share/doc/dxschema").join(licence))?)?;
    }
    eprintln!("wrote dxschema {version} to {}", options.out.display());
    Ok(())
}

/// Makes room for a file. Writing into an old library would crash the programs that have it loaded.
fn vacant(path: &Path) -> Result<&Path> {
    let made = fs::create_dir_all(path.parent().unwrap_or(path));
    let cleared = made.and_then(|()| if path.exists() { fs::remove_file(path) } else { Ok(()) });
    cleared.map(|()| path).with_context(|| format!("cannot write {}", path.display()))
}

#[derive(Default)]
struct Built {
    files: Vec<PathBuf>,
    version: Option<String>,
}

fn build(root: &Path, options: &Options) -> Result<Built> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(root).args(["build", "--locked", "--message-format=json-render-diagnostics"]);
    cargo.args(["--profile", &options.profile]).args(options.target.iter().flat_map(|triple| ["--target", triple]));
    if options.profile == "dev" && options.target.is_none() {
        // With the features of the whole workspace, it reuses what the tests have built.
        cargo.args(["--workspace", "--lib", "--bin=dxschema"]);
    } else {
        cargo.args(["--package=dxschema-c", "--package=dxschema-cli"]);
    }
    let output = cargo.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "the build failed");

    let mut built = Built::default();
    for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
        let message = message?;
        let Some(files) = message["filenames"].as_array() else { continue };
        built.files.extend(files.iter().filter_map(Value::as_str).map(PathBuf::from));
        if message["target"]["name"] == "dxschema_c" {
            let Some((_, version)) = message["package_id"].as_str().and_then(|id| id.rsplit_once('@')) else {
                bail!("cargo did not give the library's version");
            };
            built.version = Some(version.to_owned());
        }
    }
    Ok(built)
}
