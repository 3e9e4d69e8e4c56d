//! `inspect --schema` and `inspect --hex`, which read straight from a schema.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, Result, bail};
use dxschema_diagnostic::one_of;
use dxschema_interpret::{Claim, Interpreter, Reading, Root};
use dxschema_runtime::{Container, Finding, RawPart};
use dxschema_text::{Inspection, Json, Schemas, outline};
use serde_json::{Value, json};

use super::{Args, hex};
use crate::commands::generate::load_schema;
use crate::text::{HEADING, counted, paint, printable};
use crate::{Answer, CannotRun, containers, files, findings};

/// Some bytes of the file, and what a schema makes of them if one knows them.
struct Piece {
    title: String,
    bytes: Range<usize>,
    /// The name of their type, and what reading them gave.
    read: Option<(&'static str, Reading)>,
    /// For a part, the offset of its header.
    header: Option<usize>,
}

impl Piece {
    fn new(title: String, file: &[u8], bytes: Range<usize>, root: Option<Root>, part: Option<&RawPart<'_>>) -> Self {
        let read = root.map(|root| {
            let mut reading = root.read(&file[bytes.clone()], part.map(RawPart::context));
            reading
                .claims
                .iter_mut()
                .for_each(|it| it.bytes = it.bytes.start + bytes.start..it.bytes.end + bytes.start);
            (root.name(), reading)
        });
        Self { title, bytes, read, header: part.map(RawPart::offset) }
    }

    fn reading(&self) -> Option<&Reading> {
        self.read.as_ref().map(|(_, reading)| reading)
    }

    fn runs(&self) -> Vec<hex::Run<'_>> {
        hex::runs(self.bytes.clone(), self.reading().map_or(&[], |reading| &reading.claims))
    }
}

pub fn run(args: &Args) -> Result<Answer> {
    let with_claims = |interpreter: Interpreter| if args.hex { interpreter.with_claims() } else { interpreter };
    if let Some(schema) = &args.schema {
        containers::one_from_standard_input(&args.file, schema)?;
    }
    let own = args.schema.as_deref().map(load_schema).transpose()?.map(Interpreter::new).map(with_claims);
    let file = files::read(&args.file)?;
    let is_in_parts = |own: Interpreter| {
        let is_container = Container::has_magic(&file) || dxschema_runtime::pdb::has_magic(&file);
        is_container && args.root.is_none() && own.roots().any(Root::is_part)
    };
    if let Some(own) = own.filter(|&own| args.parts.is_empty() && !is_in_parts(own)) {
        let root = chosen(own, args)?;
        let title = format!("{}: {}, {}", files::label(&args.file), root.name(), counted(file.len(), "byte"));
        return report(args, &file, &[Piece::new(title, &file, 0..file.len(), Some(root), None)], None);
    }

    let file = containers::out_of_pdb(file)?;
    let container = Container::parse(&file).with_context(|| files::label(&args.file))?;
    args.parts.iter().try_for_each(|&tag| containers::part(&args.file, &container, tag).map(drop))?;
    let builtin = args.hex.then(Interpreter::builtin).transpose()?.map(with_claims);
    let (mut pieces, mut is_any_own) = (Vec::new(), false);
    for part in container.parts().filter(|part| args.parts.is_empty() || args.parts.contains(&part.tag())) {
        let described = |interpreter: Interpreter| interpreter.part(part.tag(), part.data());
        let root = match own.map(|own| (own, described(own))) {
            Some((own, found)) if args.root.is_some() || found.is_none() && !args.parts.is_empty() => {
                Some(chosen(own, args)?)
            }
            other => other.and_then(|(_, found)| found),
        };
        is_any_own |= root.is_some();
        let root = root.or_else(|| builtin.and_then(described));
        if root.is_some() || args.hex {
            let title = format!("{}  {}", part.tag(), root.map_or("Unknown part", Root::name));
            pieces.push(Piece::new(title, &file, part.end() - part.data().len()..part.end(), root, Some(&part)));
        }
    }
    if own.is_some() && !is_any_own {
        let tags: Vec<String> = container.parts().map(|part| part.tag().to_string()).collect();
        bail!("{}: the schema describes none of its parts, which are {}", files::label(&args.file), tags.join(", "));
    }
    if let Some(builtin) = builtin.filter(|_| args.parts.is_empty()) {
        pieces = with_frame(builtin, &container, &file, pieces);
    }
    report(args, &file, &pieces, Some(container))
}

/// The root that `--as` names, or else the only one that the whole file can be.
fn chosen(schema: Interpreter, args: &Args) -> Result<Root> {
    let likely = args.root.as_ref().map_or_else(|| schema.outermost(), |name| schema.named(name).into_iter().collect());
    let names: Vec<String> = schema.roots().map(|root| format!("`{}`", root.name())).collect();
    match likely[..] {
        [only] => Ok(only),
        _ if names.is_empty() => bail!("the schema has no file, part or record that can be read on its own"),
        _ => Err(CannotRun(format!("say with --as what to read: {}", one_of(names))).into()),
    }
}

/// Adds the container's own bytes to its `parts`: the header, the offsets, each part's header, and any gaps.
fn with_frame(builtin: Interpreter, container: &Container<'_>, file: &[u8], mut parts: Vec<Piece>) -> Vec<Piece> {
    const HEADER: usize = 32;
    let mut header = Piece::new("Header".to_owned(), file, 0..HEADER, builtin.named("ContainerHeader"), None);
    for (index, part) in container.parts().enumerate() {
        header.bytes.end += 4;
        let claim = Claim::new(header.bytes.end - 4..header.bytes.end, format!("offsets[{index}]"), part.offset());
        header.read.iter_mut().for_each(|(_, reading)| reading.claims.push(claim.clone()));
    }
    parts.sort_by_key(|part| part.bytes.start);
    let mut pieces = vec![header];
    for mut part in parts.into_iter().map(Some).chain([None]) {
        let (end, next) =
            (pieces[pieces.len() - 1].bytes.end, part.as_ref().and_then(|it| it.header).unwrap_or(file.len()));
        pieces.extend((end < next).then(|| Piece::new("Outside any part".to_owned(), file, end..next, None, None)));
        if let Some(part) = &mut part {
            let title = std::mem::take(&mut part.title);
            pieces.push(Piece::new(title, file, next..part.bytes.start, builtin.named("PartHeader"), None));
        }
        pieces.extend(part);
    }
    pieces
}

fn report(args: &Args, file: &[u8], pieces: &[Piece], container: Option<Container<'_>>) -> Result<Answer> {
    let (label, readings) = (files::label(&args.file), || pieces.iter().filter_map(Piece::reading));
    // Without a schema of the user's, the rules are the business of `validate`.
    let found: Vec<Finding> = readings().filter(|_| args.schema.is_some()).flat_map(|it| it.findings.clone()).collect();
    if args.json {
        let mut document = document(args, file, pieces, container)?;
        document["findings"] = dxschema_text::findings::json(&found);
        if args.hex {
            document["bytes"] = hex::json(&pieces.iter().flat_map(Piece::runs).collect::<Vec<hex::Run<'_>>>());
        }
        args.output.json(&document)?;
    } else {
        let mut out = String::new();
        for piece in pieces {
            if !piece.title.is_empty() {
                out +=
                    &format!("{}{}\n", if out.is_empty() { "" } else { "\n" }, paint(HEADING, printable(&piece.title)));
            }
            match piece.reading().filter(|_| !args.hex) {
                Some(reading) => out.extend(outline::styled(reading.model()).lines().map(|line| format!("  {line}\n"))),
                None => out += &hex::lines(file, &piece.runs()),
            }
        }
        out.extend(
            found
                .iter()
                .enumerate()
                .map(|(index, it)| format!("{}{}\n", if index == 0 { "\n" } else { "" }, findings::line(it))),
        );
        args.output.styled(&out)?;
    }
    for path in readings().flat_map(|reading| &reading.skipped).collect::<BTreeSet<_>>() {
        crate::warn(&format!("`{path}` is Rust, which only generated code can run, so what it covers was not checked"));
    }
    let errors: Vec<_> = readings().filter_map(|reading| reading.error.as_ref()).collect();
    errors.iter().for_each(|error| crate::fail(&format!("{label}: {error}")));
    Ok((errors.is_empty() && findings::are_ok(&found)).into())
}

/// For a container, what `inspect --json` always gives, with the parts that a schema has read in place of the usual.
fn document(args: &Args, file: &[u8], pieces: &[Piece], container: Option<Container<'_>>) -> Result<Value> {
    let fill = |object: &mut Value, piece: &Piece| -> Result<()> {
        let Some((name, reading)) = &piece.read else { return Ok(()) };
        (object["type"], object["decoded"]) = (json!(name), serde_json::to_value(Json(reading.model()))?);
        if let Some(error) = &reading.error {
            object["error"] = json!({ "message": error.to_string(), "field": error.field(), "offset": error.offset() });
        }
        Ok(())
    };
    let Some(container) = container else {
        let mut document = json!({ "size": file.len() });
        pieces.iter().try_for_each(|piece| fill(&mut document, piece))?;
        return Ok(document);
    };
    let is_wanted = |tag| args.parts.is_empty() || args.parts.contains(&tag);
    let mut document = serde_json::to_value(Inspection::of_parts(container, &Schemas::default(), is_wanted))?;
    let by_offset: std::collections::BTreeMap<_, _> =
        pieces.iter().filter_map(|it| Some((it.header? as u64, it))).collect();
    for part in document["parts"].as_array_mut().into_iter().flatten() {
        if let Some(piece) = part["offset"].as_u64().and_then(|offset| by_offset.get(&offset)) {
            fill(part, piece)?;
        }
    }
    Ok(document)
}
