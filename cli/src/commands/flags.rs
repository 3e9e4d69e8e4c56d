//! `dxschema flags`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use dxschema_runtime::shader_flags::{FeatureFlags, ModuleFlags};
use dxschema_shader::flags::{Analysis, Cause};
use dxschema_shader::{Shader, validate};
use serde_json::{Value, json};

use crate::batch::{self, Said};
use crate::files::{self, Output};
use crate::text::{ERROR, FAINT, GOOD, HEADING, NAME, Table, paint, printable};
use crate::{Answer, containers};

const JSON: &str = r#"Print JSON; for folders or several files, one line per file

{"stored" and "computed": {"feature", "module"}, "validator_version", "needs": [names], "mismatches": [sentences],
 "feature_flags" and "module_flags": [{"name", "bit", "stored", "computed", "cause", "instruction"}],
 "functions": [{"name", "own", "combined"}]}"#;

/// Compare a shader's stored flags with those that its bitcode calls for
///
/// Shows each flag with the instruction, resource or signature element that causes it, and exits with 1 if a stored
/// flag is wrong. A shader from FXC has no bitcode, so only its stored features are shown. For folders or several files,
/// each shader gets one line with the features that it needs.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema flags blur.dxil
  dxschema flags rays.dxil --json
  dxschema flags build/shaders --needs doubles")]
pub struct Args {
    /// Containers, PDBs, bare DXIL bitcode, folders to search for containers, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// List only the shaders that need this feature, such as `doubles`, or any of several; repeat it, or use commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = validate::find_features)]
    needs: Vec<FeatureFlags>,
    /// Print JSON; for folders or several files, one line per file
    #[arg(long, long_help = JSON)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

struct Report {
    /// `None` where no `SFI0` is called for.
    stored_features: Option<FeatureFlags>,
    analysis: Option<Analysis>,
}

/// A flag that is stored or computed, in either numbering.
struct Row {
    name: String,
    bit: u32,
    description: &'static str,
    stored: Option<bool>,
    computed: Option<bool>,
    cause: Option<String>,
    /// The text of the instruction that is the cause, if one is.
    instruction: Option<String>,
}

pub fn run(args: &Args) -> Result<Answer> {
    let Some(path) = batch::single(&args.paths).filter(|_| args.needs.is_empty()) else {
        return batch::describe_each(&args.paths, &args.output, args.json, |label, bytes| {
            one_of_many(args, label, bytes)
        });
    };
    let report = Report::of(&containers::open(path)?).with_context(|| files::label(path))?;
    if args.json {
        args.output.json(&report.json())?;
    } else {
        args.output.styled(&report.text())?;
    }
    Ok(report.mismatches().is_empty().into())
}

fn one_of_many(args: &Args, label: &str, bytes: &[u8]) -> Result<(Said, Answer)> {
    let report = Report::of(&Shader::parse(bytes)?)?;
    let (needed, mismatches) = (report.needed(), report.mismatches());
    if !args.needs.is_empty() && args.needs.iter().all(|&wanted| (needed & wanted).is_empty()) {
        return Ok((Said::Text(String::new()), Answer::Yes));
    }
    let answer = mismatches.is_empty().into();
    if args.json {
        return Ok((Said::Json(report.json()), answer));
    }
    let features = if needed.is_empty() { paint(FAINT, "none") } else { needed.to_string() };
    let lines = std::iter::once(features).chain(mismatches.iter().map(|mismatch| mismatch_line(mismatch)));
    Ok((Said::Text(lines.map(|line| format!("{}: {line}\n", printable(label))).collect()), answer))
}

fn mismatch_line(mismatch: &str) -> String {
    format!("{} {}", paint(ERROR, "mismatch:"), printable(mismatch))
}

impl Report {
    fn of(shader: &Shader) -> Result<Self> {
        if shader.is_dxil() {
            let analysis = shader.flags()?;
            return Ok(Self { stored_features: analysis.stored_features, analysis: Some(analysis) });
        }
        // Each shader of an effect or library has features of its own. Direct3D takes a missing `SFI0` as empty.
        let whole = shader.reflect()?;
        let all = whole.embedded.iter().fold(whole.features, |all, shader| all | shader.features);
        Ok(Self { stored_features: Some(all), analysis: None })
    }

    /// What a device must have: Direct3D goes by the stored features, and the driver by the code.
    fn needed(&self) -> FeatureFlags {
        self.stored_features.unwrap_or_default() | self.analysis.as_ref().map(Analysis::features).unwrap_or_default()
    }

    fn mismatches(&self) -> Vec<String> {
        self.analysis.iter().flat_map(|analysis| &analysis.mismatches).map(ToString::to_string).collect()
    }

    fn feature_rows(&self) -> Vec<Row> {
        let computed = self.analysis.as_ref().map(|analysis| analysis.features().0);
        rows(self.stored_features.map(|flags| flags.0), computed, |bit| {
            let flag = FeatureFlags(bit);
            (flag.to_string(), flag.description(), self.analysis.as_ref().and_then(|analysis| analysis.cause_of(flag)))
        })
    }

    fn module_rows(&self) -> Vec<Row> {
        let Some(analysis) = &self.analysis else { return Vec::new() };
        rows(Some(analysis.stored.0), Some(analysis.computed.0), |bit| {
            let flag = ModuleFlags(bit);
            (flag.to_string(), flag.description(), analysis.causes.iter().find(|cause| cause.flag == flag))
        })
    }

    fn json(&self) -> Value {
        let analysis = self.analysis.as_ref();
        let row = |Row { name, bit, stored, computed, cause, instruction, .. }: &Row| {
            json!({
                "name": name, "bit": bit, "stored": stored, "computed": computed, "cause": cause,
                "instruction": instruction,
            })
        };
        let both = |flags: ModuleFlags| json!({"feature": flags.to_feature().0, "module": flags.0});
        let functions = analysis.iter().flat_map(|analysis| &analysis.functions);
        json!({
            "stored": {"feature": self.stored_features.map(|flags| flags.0), "module": analysis.map(|it| it.stored.0)},
            "computed": analysis.map_or(json!({"feature": null, "module": null}), |it| both(it.computed)),
            "validator_version": analysis.map(|it| it.validator_version.to_string()),
            "needs": self.needed().iter().map(|flag| flag.to_string()).collect::<Value>(),
            "mismatches": self.mismatches(),
            "feature_flags": self.feature_rows().iter().map(row).collect::<Value>(),
            "module_flags": self.module_rows().iter().map(row).collect::<Value>(),
            "functions": functions.map(|it| json!({"name": it.name, "own": both(it.own), "combined": both(it.combined)})).collect::<Value>(),
        })
    }

    fn text(&self) -> String {
        let (features, module, mismatches) = (&self.feature_rows(), &self.module_rows(), self.mismatches());
        let mut out = String::new();
        let Some(analysis) = &self.analysis else {
            section(&mut out, "Features", self.stored_features.map(|flags| flags.0), None, features);
            return out + "There is no DXIL bitcode to compute flags from.\n";
        };
        section(&mut out, "Features", self.stored_features.map(|flags| flags.0), Some(analysis.features().0), features);
        section(&mut out, "Module flags", Some(analysis.stored.0), Some(analysis.computed.0), module);
        if analysis.functions.len() > 1 {
            let _ = writeln!(out, "{}", paint(HEADING, "Functions"));
            let mut table = Table::new(&["Name", "Features", "Through its calls"]);
            for function in &analysis.functions {
                let own = function.own.to_feature();
                let inherited = function.combined.to_feature().difference(own);
                table.row([paint(NAME, printable(&function.name)), own.to_string(), inherited.to_string()]);
            }
            table.write(&mut out, 2);
            out.push('\n');
        }
        out.extend(mismatches.iter().map(|mismatch| mismatch_line(mismatch) + "\n"));
        if mismatches.is_empty() {
            let verdict = format!("The stored flags are right for validator {}.", analysis.validator_version);
            let _ = writeln!(out, "{}", paint(GOOD, verdict));
        }
        out
    }
}

/// `describe` gives the name, description and cause of a single flag.
fn rows<'a>(
    stored: Option<u64>,
    computed: Option<u64>,
    describe: impl Fn(u64) -> (String, Option<&'static str>, Option<&'a Cause>),
) -> Vec<Row> {
    let has = |flags: Option<u64>, bit: u32| flags.map(|flags| flags >> bit & 1 == 1);
    let row = |bit: u32| {
        let (name, description, cause) = describe(1 << bit);
        let instruction = cause.and_then(Cause::instruction).map(str::to_owned);
        let (description, cause) = (description.unwrap_or("Unknown"), cause.map(Cause::to_string));
        Row { name, bit, description, stored: has(stored, bit), computed: has(computed, bit), cause, instruction }
    };
    (0..u64::BITS).filter(|&bit| has(stored, bit) == Some(true) || has(computed, bit) == Some(true)).map(row).collect()
}

fn section(out: &mut String, title: &str, stored: Option<u64>, computed: Option<u64>, rows: &[Row]) {
    let number =
        |label: &str, flags: Option<u64>| flags.map(|flags| format!("  {label} {flags:#x}")).unwrap_or_default();
    let _ = writeln!(out, "{}{}{}", paint(HEADING, title), number("stored", stored), number("computed", computed));
    if rows.is_empty() {
        let _ = writeln!(out, "  {}\n", paint(FAINT, "none"));
        return;
    }
    let mut table = Table::new(&["Flag", "Meaning", "Stored", "Computed", "Cause"]);
    for row in rows {
        let is_wrong = row.stored.zip(row.computed).is_some_and(|(stored, computed)| stored != computed);
        let answer = |is_set: Option<bool>| is_set.map_or("-", |is_set| if is_set { "yes" } else { "no" });
        let stored = if is_wrong { paint(ERROR, answer(row.stored)) } else { answer(row.stored).to_owned() };
        let cause = printable(&row.cause.iter().chain(&row.instruction).cloned().collect::<Vec<_>>().join(": "));
        table.row([row.name.clone(), row.description.to_owned(), stored, answer(row.computed).to_owned(), cause]);
    }
    table.write(out, 2);
    out.push('\n');
}
