//! Our own form. This file has the keys around the parts; a part's content comes from the visitor alone.

pub mod read;
pub mod write;

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::{AnyPart, Context, PartSchema};
use dxschema_runtime::{Container, ContainerBuf, DigestKind, PartBuf, Tag};

use super::built::{Built, Input};
use super::mistake::{Mistake, Result};
use super::node::Node;
use super::writer::{self, Item, Style};
use super::{Converted, Options};
use crate::Schemas;
use crate::schemas::Budget;
use crate::yaml::limits::{self, MAX_CONTAINER_SIZE};

/// The version that is written. A document that states none has version 1, whatever this becomes.
const FORMAT_VERSION: u32 = 1;

/// The digests that can be worked out again from their name.
const DIGEST_KINDS: [DigestKind; 5] =
    [DigestKind::Retail, DigestKind::Debug, DigestKind::Bypass, DigestKind::PreviewBypass, DigestKind::Unsigned];

pub fn describe(file: &[u8], schemas: &Schemas) -> dxschema_runtime::Result<Converted<String>> {
    let container = Container::parse(file)?;
    let (mut whole, usual, mut warnings) = (ContainerBuf::from(container), ContainerBuf::new(), Vec::new());
    let kind = container.digest_kind();
    let digest = match kind {
        kind if DIGEST_KINDS.contains(&kind) => Item::word(kind),
        _ => Item::Bytes(whole.digest.to_vec()),
    };
    let mut entries = vec![("format_version", Item::word(FORMAT_VERSION)), ("digest", digest)];
    #[cfg(feature = "shader")]
    entries.push(("input", super::checked::describe_input(file, kind)?));
    write::if_changed(&mut entries, "major_version", &whole.major_version, &usual.major_version);
    write::if_changed(&mut entries, "minor_version", &whole.minor_version, &usual.minor_version);
    let mut budget = Budget::new(schemas);
    let parts = container.parts().zip(std::mem::take(&mut whole.parts)).map(|(raw, part)| {
        let as_bytes = |error| warnings.push(format!("{error}; the part is written as raw bytes"));
        describe_part(part, budget.decode(&raw).map_err(as_bytes).unwrap_or_default(), schemas)
    });
    entries.push(("parts", Item::List(parts.collect())));
    if !whole.file_order.is_empty() {
        entries.push(("file_order", Item::Row(whole.file_order.iter().map(usize::to_string).collect())));
    }
    write::if_changed(&mut entries, "slack", &whole.slack, &usual.slack);
    write::if_changed(&mut entries, "trailing", &whole.trailing, &usual.trailing);
    let mut output = String::new();
    writer::write(&mut output, Style::Own, &Item::Mapping(entries));
    Ok(Converted::new(output, warnings))
}

fn describe_part(PartBuf { tag, data, gap, .. }: PartBuf, decoded: Option<AnyPart>, schemas: &Schemas) -> Item {
    let mut entries = vec![("tag", write::name(&tag.0))];
    if !gap.is_empty() {
        entries.push(("gap", Item::Bytes(gap)));
    }
    match decoded {
        Some(part) => {
            if schemas.under(tag).count() > 1 {
                entries.push(("type", Item::word(part.schema().name())));
            }
            entries.push(("content", write::item(without_needless_layout(part, &data).model())));
        }
        None => entries.push(("raw", Item::Bytes(data))),
    }
    Item::Mapping(entries)
}

/// A part with unknown content keeps its layout in any case, so that an edit cannot move that content unnoticed.
fn without_needless_layout(part: AnyPart, data: &[u8]) -> AnyPart {
    let mut fresh = part.clone();
    fresh.compact();
    if !part.has_unknown_content() && fresh.encode().is_ok_and(|bytes| bytes == data) { fresh } else { part }
}

pub fn build(root: &Node, options: &Options) -> Result<Built> {
    // This comes first, because a later version may have keys that this one does not know.
    check_version(root.get("format_version"))?;
    let [version, digest, input, major_version, minor_version, parts, file_order, slack, trailing] = root.values([
        "format_version",
        "digest",
        "input",
        "major_version",
        "minor_version",
        "parts",
        "file_order",
        "slack",
        "trailing",
    ])?;
    let mut whole = ContainerBuf::new();
    read::if_given(major_version, &mut whole.major_version)?;
    read::if_given(minor_version, &mut whole.minor_version)?;
    read::if_given(slack, &mut whole.slack)?;
    read::if_given(trailing, &mut whole.trailing)?;
    let parts = parts.ok_or_else(|| root.mistake("the key `parts` is missing"))?.list()?;
    whole.parts = build_parts(parts, &options.schemas)?;
    if let Some(order) = file_order {
        whole.file_order = read_order(order, whole.parts.len())?;
    }
    let stated = digest.map_or(Ok(DigestKind::Retail), |digest| read_digest(digest, &mut whole.digest))?;
    let kind = if options.sign { DigestKind::Retail } else { stated };
    let output = whole.sign(kind).and_then(|()| whole.to_bytes());
    let output = output.map_err(|error| Mistake::new(root.place_of("parts"), error.reason()))?;
    drop(whole);
    if output.len() as u64 > MAX_CONTAINER_SIZE {
        return Err(Mistake::new(root.place_of("parts"), limits::too_large()));
    }
    limits::check_parts(&output, &options.schemas, |at| parts[at].get("content").map(|_| parts[at].place))?;
    let is_wrong = || Container::parse(&output).is_ok_and(|built| built.digest_kind() == DigestKind::Wrong);
    let mut warnings = Vec::new();
    if kind == DigestKind::Wrong && is_wrong() {
        warnings
            .push("the digest given is not that of the container; `digest: retail` or --sign computes it".to_owned());
    }
    let input = input.map_or(Ok(if version.is_some() { Input::Stored } else { Input::None }), read_input)?;
    Ok(Built { converted: Converted::new(output, warnings), digest: kind, input })
}

fn check_version(node: Option<&Node>) -> Result<()> {
    let Some(node) = node else { return Ok(()) };
    match read::integer(node, 1..=u32::MAX.into())? {
        version if version <= FORMAT_VERSION.into() => Ok(()),
        version => {
            let message =
                format!("the document has format version {version}, but this dxschema reads up to {FORMAT_VERSION}");
            Err(node.mistake(message).with_help("use a newer dxschema"))
        }
    }
}

fn read_input(node: &Node) -> Result<Input> {
    let [digest, findings] = node.values(["digest", "findings"])?;
    let digest = DIGEST_KINDS.into_iter().find(|kind| digest.and_then(Node::scalar) == Some(&kind.to_string()));
    let count =
        |(rule, count): &(Node, Node)| Ok((rule.text()?.to_owned(), count.integer(0..=u32::MAX.into())? as usize));
    let findings = findings.map_or(Ok(&[][..]), Node::entries)?.iter().map(count).collect::<Result<_>>()?;
    Ok(Input::Described { digest: digest.unwrap_or(DigestKind::Wrong), findings })
}

/// The kind that `node` names, or [`DigestKind::Wrong`] after storing the bytes that it gives.
fn read_digest(node: &Node, literal: &mut [u8; 16]) -> Result<DigestKind> {
    let names = DIGEST_KINDS.map(|kind| kind.to_string());
    let text = node.scalar().unwrap_or("0");
    match names.iter().position(|name| name == text) {
        Some(position) => Ok(DIGEST_KINDS[position]),
        None if text.len() > 16 || text.contains(|it: char| it.is_ascii_digit()) => {
            read::value(node, literal).map(|()| DigestKind::Wrong)
        }
        None => Err(node.unknown_name(&names.each_ref().map(String::as_str))),
    }
}

fn read_order(node: &Node, count: usize) -> Result<Vec<usize>> {
    let position = |node| read::integer(node, 0..=u32::MAX.into()).map(|position| position as usize);
    let order = node.list()?.iter().map(position).collect::<Result<Vec<_>>>()?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    if sorted.into_iter().eq(0..count) {
        return Ok(order);
    }
    let message = format!("the order must give the position of each of the {count} parts once, counted from 0");
    Err(node.mistake(message).with_help("without `file_order`, the parts are stored as they are listed"))
}

fn build_parts(nodes: &[Node], schemas: &Schemas) -> Result<Vec<PartBuf>> {
    // The first revision of PSV0 depends on the program, which comes after it.
    let mut program = ContainerBuf::new();
    let mut programs = nodes.iter().filter(|node| tag_of(node).is_ok_and(|tag| tag == PartType::DXIL.into()));
    program.parts.extend(programs.next().map(|node| build_part(node, None, schemas)).transpose()?);
    if let Some(second) = programs.next() {
        return Err(second.mistake("a container cannot have a second DXIL part"));
    }
    let program_kind = program.context(PartType::DXIL).program_kind;
    // Zeros that a document leaves out can make a part far larger than its text.
    let mut size = 0;
    let build = |node| {
        let part = build_part(node, program_kind, schemas)?;
        size += (part.gap.len() + part.data.len()) as u64;
        if size > MAX_CONTAINER_SIZE { Err(node.mistake(limits::too_large())) } else { Ok(part) }
    };
    nodes.iter().map(build).collect()
}

fn tag_of(part: &Node) -> Result<Tag> {
    let mut tag = Tag::default();
    read::value(part.get("tag").ok_or_else(|| part.mistake("the part has no `tag`"))?, &mut tag).map(|()| tag)
}

fn build_part(node: &Node, program_kind: Option<u32>, schemas: &Schemas) -> Result<PartBuf> {
    let [_, gap, type_name, content, raw] = node.values(["tag", "gap", "type", "content", "raw"])?;
    let mut part = PartBuf::new(tag_of(node)?, Vec::new());
    read::if_given(gap, &mut part.gap)?;
    if let Some(raw) = raw {
        if type_name.or(content).is_some() {
            return Err(Mistake::new(node.place_of("raw"), "a part with `raw` bytes has no `type` or `content`"));
        }
        return read::value(raw, &mut part.data).map(|()| part);
    }
    let mut context = Context::new(part.tag);
    context.program_kind = program_kind;
    let mut model = schema_of(node, part.tag, type_name, schemas)?.blank(context);
    read::if_given(content, model.model_mut())?;
    part.data = model.encode().map_err(|error| {
        // Only the layout makes the encoder refuse a part as a whole.
        let is_layout = error.field().is_empty() && model.has_unknown_content();
        let path = if is_layout { "layout" } else { error.field() };
        Mistake::new(node.place_of(&format!("content.{path}")), error.to_string())
    })?;
    Ok(part)
}

fn schema_of<'s>(part: &Node, tag: Tag, type_name: Option<&Node>, schemas: &'s Schemas) -> Result<&'s PartSchema> {
    let is_named = |schema: &&PartSchema| type_name.is_none_or(|name| name.scalar() == Some(schema.name()));
    let names: Vec<&str> = schemas.under(tag).map(PartSchema::name).collect();
    schemas.under(tag).find(is_named).ok_or_else(|| match type_name {
        Some(name) if !names.is_empty() => name.unknown_name(&names),
        _ => {
            let tags = schemas.all().flat_map(PartSchema::tags);
            let tags: Vec<&str> = tags.filter_map(|tag| str::from_utf8(&tag.0).ok()).collect();
            let message = format!("no table describes a part `{tag}`, so it needs its bytes under `raw`");
            Mistake::new(part.place_of("tag"), message).with_choices(&tag.to_string(), &tags)
        }
    })
}
