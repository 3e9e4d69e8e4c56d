//! A whole container, decoded.

use std::fmt::{self, Write};

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::AnyPart;
use dxschema_runtime::{Container, ContainerBuf, DigestKind, Error, RawPart, Tag};
use serde_core::ser::{Serialize, SerializeMap, Serializer};

use crate::schemas::Budget;
use crate::terminal::{ERROR, FAINT, GOOD, HEADING, NAME, Table, WARNING, counted, paint, printable, unstyled};
use crate::words::{self, Hex};
use crate::{Json, Schemas, outline};

/// A container's header, its digest and its parts, decoded. It is displayed as `dxschema inspect` prints it, and
/// serialized as `inspect --json` does.
///
/// ```
/// use dxschema_text::{Inspection, Schemas};
///
/// # let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/dxc/pipelines/lit_ps.dxil"))?;
/// let inspection = Inspection::of(dxschema::Container::parse(&bytes)?, &Schemas::default());
/// assert!(inspection.to_string().contains("ISG1  Input signature"));
/// assert_eq!(serde_json::to_value(&inspection)?["digest"]["kind"], "retail");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Inspection<'a> {
    container: Container<'a>,
    parts: Vec<Opened<'a>>,
}

/// A part and its model, which an unknown part lacks.
#[derive(Debug)]
struct Opened<'a> {
    raw: RawPart<'a>,
    model: Result<Option<AnyPart>, Error>,
}

impl<'a> Inspection<'a> {
    /// Decodes every part. One that cannot be decoded does not hide the others.
    pub fn of(container: Container<'a>, schemas: &Schemas) -> Self {
        Self::of_parts(container, schemas, |_| true)
    }

    /// The same, for only some of the parts.
    pub fn of_parts(container: Container<'a>, schemas: &Schemas, is_wanted: impl Fn(Tag) -> bool) -> Self {
        let (wanted, mut budget) = (container.parts().filter(|raw| is_wanted(raw.tag())), Budget::new(schemas));
        Self { container, parts: wanted.map(|raw| Opened { raw, model: budget.decode(&raw) }).collect() }
    }

    /// Why parts of known types are not shown.
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.parts.iter().filter_map(|part| part.model.as_ref().err())
    }

    /// The text with a terminal's colours.
    pub fn styled(&self) -> String {
        let header = self.container.header();
        let mut out = format!(
            "container version {}, {}, {}\nDigest {}: {}\n",
            self.version(),
            counted(header.file_size as usize, "byte"),
            counted(header.part_count as usize, "part"),
            Hex(&header.digest),
            verdict(self.container.digest_kind()),
        );
        out.extend(oddities(&self.container).map(|remark| paint(WARNING, remark) + "\n"));
        if !self.parts.is_empty() {
            out.push('\n');
            summary(&mut out, &self.parts);
        }
        self.parts.iter().for_each(|part| _ = part.write(&mut out));
        out
    }

    fn version(&self) -> String {
        format!("{}.{}", self.container.header().major_version, self.container.header().minor_version)
    }
}

impl fmt::Display for Inspection<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&unstyled(&self.styled()))
    }
}

impl Serialize for Inspection<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (header, mut keys) = (self.container.header(), out.serialize_map(None)?);
        let digest = [("kind", self.container.digest_kind().to_string()), ("value", Hex(&header.digest).to_string())];
        keys.serialize_entry("size", &header.file_size)?;
        keys.serialize_entry("version", &self.version())?;
        keys.serialize_entry("digest", &std::collections::BTreeMap::from(digest))?;
        keys.serialize_entry("trailing_size", &self.container.trailing_bytes().len())?;
        keys.serialize_entry("parts", &self.parts)?;
        keys.end()
    }
}

impl Opened<'_> {
    fn decoded(&self) -> Option<&AnyPart> {
        self.model.as_ref().ok()?.as_ref()
    }

    fn description(&self) -> Option<&'static str> {
        PartType::from(self.raw.tag()).description().or(self.decoded().map(|part| part.schema().name()))
    }

    fn title(&self) -> &'static str {
        self.description().unwrap_or("Unknown part")
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "\n{}", paint(HEADING, format_args!("{}  {}", self.raw.tag(), self.title())))?;
        match &self.model {
            Ok(Some(part)) => {
                outline::append(out, part.model(), 2);
                let size = part.unexplained_size();
                let remark = || paint(WARNING, format_args!("Unexplained by any field: {}", counted(size, "byte")));
                if size == 0 { Ok(()) } else { writeln!(out, "  {}", remark()) }
            }
            Ok(None) => writeln!(out, "  {}  {}", paint(FAINT, "not decoded"), words::bytes(self.raw.data())),
            Err(error) => writeln!(out, "  {} {}", paint(ERROR, "not shown:"), printable(&error.to_string())),
        }
    }
}

impl Serialize for Opened<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut keys = out.serialize_map(None)?;
        keys.serialize_entry("tag", &self.raw.tag().to_string())?;
        keys.serialize_entry("offset", &self.raw.offset())?;
        keys.serialize_entry("size", &self.raw.data().len())?;
        keys.serialize_entry("description", &self.description())?;
        keys.serialize_entry("decoded", &self.decoded().map(|part| Json(part.model())))?;
        keys.serialize_entry("unexplained_size", &self.decoded().map(AnyPart::unexplained_size))?;
        if let Err(error) = &self.model {
            keys.serialize_entry("error", &Located(error))?;
        }
        keys.end()
    }
}

struct Located<'a>(&'a Error);

impl Serialize for Located<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut keys = out.serialize_map(None)?;
        keys.serialize_entry("message", &self.0.to_string())?;
        keys.serialize_entry("field", self.0.field())?;
        keys.serialize_entry("offset", &self.0.offset())?;
        keys.end()
    }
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
    for part @ Opened { raw, model } in parts {
        let trouble = if model.is_err() { paint(ERROR, "not shown") } else { String::new() };
        let (offset, size) = (format!("{:>7}", raw.offset()), format!("{:>7}", raw.data().len()));
        table.row([paint(NAME, raw.tag()), offset, size, part.title().to_owned(), trouble]);
    }
    table.write(out, 2);
}
