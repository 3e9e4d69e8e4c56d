//! `dxschema inspect`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use dxschema::container::PartType;
use dxschema::part::AnyPart;
use dxschema::{Container, ContainerBuf, DigestKind, RawPart, Tag};
use serde_json::{Value, json};

use crate::decoded::{self, Budget, hex};
use crate::files::{self, Output};
use crate::text::{ERROR, FAINT, GOOD, HEADING, NAME, Table, WARNING, counted, paint, printable};
use crate::{Answer, containers};

/// Show a container's header, its digest and every part, decoded
///
/// A part that cannot be read is an error, but the others are still shown. Long runs of bytes are summarised, except in
/// JSON.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema inspect lit_ps.dxil
  dxschema inspect lit_ps.pdb --part SRCI
  dxschema inspect lit_ps.dxil --json | jq -r .digest.kind")]
pub struct Args {
    /// A container or PDB, or `-` for standard input
    file: PathBuf,
    /// Show only the parts with this tag; may be repeated
    #[arg(long = "part", value_name = "TAG", value_parser = containers::tag)]
    parts: Vec<Tag>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

/// A part and its model, which an unknown part lacks.
struct Opened<'a> {
    raw: RawPart<'a>,
    model: Result<Option<AnyPart>>,
}

pub fn run(args: &Args) -> Result<Answer> {
    let bytes = containers::read(&args.file)?;
    let container = containers::parse(&args.file, &bytes)?;
    args.parts.iter().try_for_each(|&tag| containers::part(&args.file, &container, tag).map(drop))?;
    let mut budget = Budget::default();
    let wanted = container.parts().filter(|raw| args.parts.is_empty() || args.parts.contains(&raw.tag()));
    let parts: Vec<Opened<'_>> = wanted.map(|raw| Opened { raw, model: budget.decode(&raw) }).collect();

    if args.json {
        args.output.json(&json(&container, &parts))?;
    } else {
        args.output.styled(&report(&files::label(&args.file), &container, &parts)?)?;
    }
    for error in parts.iter().filter_map(|part| part.model.as_ref().err()) {
        let message = printable(&format!("{}: {error:#}", files::label(&args.file)));
        crate::note(&format!("{} {message}", paint(ERROR, "error:")));
    }
    Ok(parts.iter().all(|part| part.model.is_ok()).into())
}

fn json(container: &Container<'_>, parts: &[Opened<'_>]) -> Value {
    let header = container.header();
    let part = |Opened { raw, model }: &Opened<'_>| {
        let mut part = json!({
            "tag": raw.tag().to_string(),
            "offset": raw.offset(),
            "size": raw.data().len(),
            "description": PartType::from(raw.tag()).description(),
            "decoded": null,
        });
        match model {
            Ok(model) => part["decoded"] = model.as_ref().map(|model| decoded::json(model.model())).into(),
            Err(error) => {
                let place = error.downcast_ref::<dxschema::Error>();
                part["error"] = json!({
                    "message": format!("{error:#}"),
                    "field": place.map(|place| place.field()),
                    "offset": place.and_then(|place| place.offset()),
                });
            }
        }
        part
    };
    let mut document = json!({
        "size": header.file_size,
        "version": format!("{}.{}", header.major_version, header.minor_version),
        "digest": {"kind": container.digest_kind().to_string(), "value": hex(&header.digest)},
        "trailing_size": container.trailing_bytes().len(),
    });
    document["parts"] = parts.iter().map(part).collect();
    document
}

fn report(label: &str, container: &Container<'_>, parts: &[Opened<'_>]) -> Result<String> {
    let header = container.header();
    let mut out = format!(
        "{}: container version {}.{}, {}, {}\nDigest {}: {}\n",
        paint(HEADING, printable(label)),
        header.major_version,
        header.minor_version,
        counted(header.file_size as usize, "byte"),
        counted(header.part_count as usize, "part"),
        hex(&header.digest),
        verdict(container.digest_kind()),
    );
    for remark in oddities(container) {
        writeln!(out, "{}", paint(WARNING, remark))?;
    }
    if !parts.is_empty() {
        out.push('\n');
        summary(&mut out, parts);
    }
    for Opened { raw, model } in parts {
        writeln!(out, "\n{}", paint(HEADING, format_args!("{}  {}", raw.tag(), description(raw))))?;
        match model {
            Ok(Some(model)) => decoded::outline(&mut out, model.model(), 2),
            Ok(None) => writeln!(out, "  {}  {}", paint(FAINT, "not decoded"), decoded::bytes(raw.data()))?,
            Err(error) => writeln!(out, "  {} {}", paint(ERROR, "not shown:"), printable(&format!("{error:#}")))?,
        }
    }
    Ok(out)
}

fn verdict(kind: DigestKind) -> String {
    let (style, meaning) = match kind {
        DigestKind::Retail | DigestKind::Debug => (GOOD, "it matches the contents"),
        DigestKind::Bypass => (WARNING, "a marker that tells Direct3D to skip the check"),
        DigestKind::PreviewBypass => (WARNING, "the marker for a shader model that is not released yet"),
        DigestKind::Unsigned => (WARNING, "`dxschema sign` writes one"),
        _ => (ERROR, "the file was changed after it was signed"),
    };
    format!("{} ({meaning})", paint(style, kind))
}

/// What no compiler writes, and the table of parts does not make plain.
fn oddities(container: &Container<'_>) -> impl Iterator<Item = String> {
    let ContainerBuf { parts, file_order, slack, trailing, .. } = ContainerBuf::from(*container);
    let unclaimed = [
        ("In gaps before parts", parts.iter().map(|part| part.gap.len()).sum()),
        ("After the last part", slack.len()),
        ("Past the stated size, where the digest does not reach", trailing.len()),
    ];
    let order =
        (!file_order.is_empty()).then(|| "The parts lie in another order than the header lists them".to_owned());
    let unclaimed = unclaimed.into_iter().filter(|&(_, size)| size > 0);
    unclaimed.map(|(place, size)| format!("{place}: {}", counted(size, "byte"))).chain(order)
}

fn summary(out: &mut String, parts: &[Opened<'_>]) {
    let mut table = Table::new(&["part", " offset", "   size", "content"]);
    for Opened { raw, model } in parts {
        let trouble = if model.is_err() { paint(ERROR, "not shown") } else { String::new() };
        let (offset, size) = (format!("{:>7}", raw.offset()), format!("{:>7}", raw.data().len()));
        table.row([paint(NAME, raw.tag()), offset, size, description(raw).to_owned(), trouble]);
    }
    table.write(out, 2);
}

fn description(raw: &RawPart<'_>) -> &'static str {
    PartType::from(raw.tag()).description().unwrap_or("Unknown part")
}
