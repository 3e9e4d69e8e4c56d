//! `dxschema flags`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use dxschema::Container;
use dxschema::container::PartType;
use dxschema::shader_flags::{FeatureFlags, FeatureInfo, ModuleFlags};
use dxschema_shader::flags::{Analysis, Cause};
use serde_json::{Value, json};

use crate::files::{self, Output};
use crate::text::{ERROR, FAINT, GOOD, HEADING, NAME, Table, paint, printable};
use crate::{Answer, containers};

/// Compare a shader's stored flags with those that its bitcode calls for
///
/// Shows each flag with the instruction, resource or signature element that causes it, and exits with 1 if a stored
/// flag is wrong. A shader from FXC has no bitcode, so only its stored features are shown.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema flags blur.dxil
  dxschema flags rays.dxil --json
  dxschema flags module.bc")]
pub struct Args {
    /// A container, a PDB or bare DXIL bitcode, or `-` for standard input
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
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
}

pub fn run(args: &Args) -> Result<Answer> {
    let report = Report::read(&containers::read(&args.file)?).with_context(|| files::label(&args.file))?;
    let (features, module) = (report.feature_rows(), report.module_rows());
    let mut mismatches = mismatches("SFI0", &features);
    mismatches.extend(self::mismatches("the module's metadata", &module));
    if args.json {
        args.output.json(&report.json(&features, &module, &mismatches))?;
    } else {
        args.output.styled(&report.text(&features, &module, &mismatches))?;
    }
    Ok(mismatches.is_empty().into())
}

impl Report {
    fn read(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(b"BC") {
            return Ok(Self { stored_features: None, analysis: Some(Analysis::of_bitcode(bytes)?) });
        }
        let container = Container::parse(bytes)?;
        let analysis = Analysis::of(&container)?;
        // Direct3D takes a missing `SFI0` as empty. The container in a PDB is never run, and has none.
        let is_runnable = analysis.is_none() || container.part(PartType::DXIL).is_some();
        let stored = container.view::<FeatureInfo>()?.map(|info| info.flags);
        Ok(Self { stored_features: stored.or(is_runnable.then(FeatureFlags::empty)), analysis })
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

    fn json(&self, features: &[Row], module: &[Row], mismatches: &[String]) -> Value {
        let analysis = self.analysis.as_ref();
        let row = |row: &Row| json!({"name": row.name, "bit": row.bit, "stored": row.stored, "computed": row.computed, "cause": row.cause});
        let both = |flags: ModuleFlags| json!({"feature": flags.to_feature().0, "module": flags.0});
        let functions = analysis.iter().flat_map(|analysis| &analysis.functions);
        json!({
            "stored": {"feature": self.stored_features.map(|flags| flags.0), "module": analysis.map(|it| it.stored.0)},
            "computed": analysis.map_or(json!({"feature": null, "module": null}), |it| both(it.computed)),
            "validator_version": analysis.map(|it| it.validator_version.to_string()),
            "mismatches": mismatches,
            "feature_flags": features.iter().map(row).collect::<Value>(),
            "module_flags": module.iter().map(row).collect::<Value>(),
            "functions": functions.map(|it| json!({"name": it.name, "own": both(it.own), "combined": both(it.combined)})).collect::<Value>(),
        })
    }

    fn text(&self, features: &[Row], module: &[Row], mismatches: &[String]) -> String {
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
        for mismatch in mismatches {
            let _ = writeln!(out, "{} {}", paint(ERROR, "mismatch:"), printable(mismatch));
        }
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
        let (description, cause) = (description.unwrap_or("Unknown"), cause.map(Cause::to_string));
        Row { name, bit, description, stored: has(stored, bit), computed: has(computed, bit), cause }
    };
    (0..u64::BITS).filter(|&bit| has(stored, bit) == Some(true) || has(computed, bit) == Some(true)).map(row).collect()
}

fn mismatches(place: &str, rows: &[Row]) -> Vec<String> {
    let describe = |Row { name, stored, computed, cause, .. }: &Row| match (*stored, *computed, cause) {
        (Some(false), _, Some(cause)) => Some(format!("{place} lacks {name}, which {cause} calls for")),
        (Some(true), Some(false), _) => Some(format!("{place} has {name}, which nothing calls for")),
        _ => None,
    };
    rows.iter().filter_map(describe).collect()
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
        let cause = printable(row.cause.as_deref().unwrap_or_default());
        table.row([row.name.clone(), row.description.to_owned(), stored, answer(row.computed).to_owned(), cause]);
    }
    table.write(out, 2);
    out.push('\n');
}
