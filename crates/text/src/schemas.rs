//! Chooses the type of each part of a container, and decodes it within limits.

use dxschema_runtime::part::{AnyPart, PartSchema};
use dxschema_runtime::visit::{Value, Visit};
use dxschema_runtime::{Error, Part, RawPart, Tag};

use crate::model::{elements, fields};

/// The most values that are shown or compared at once.
const MAX_VALUES: usize = 4_000_000;
/// A string or a run of bytes counts as one value for each so many bytes.
const BYTES_PER_VALUE: usize = 128;

/// The types of part that are decoded: the built-in ones by default. Any other part is only bytes.
///
/// ```
/// use dxschema_text::{Schemas, yaml};
///
/// dxschema::schema!("engine.toml");
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let mut options = yaml::Options::default();
/// options.schemas = Schemas::default().with::<Material>();
/// let file = yaml::to_container("parts: [{tag: MATL, content: {name: brick}}]", &options)?.output;
/// assert!(yaml::from_container(&file, &options.schemas)?.output.contains("name: brick"));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Schemas {
    own: Vec<PartSchema>,
}

impl Schemas {
    /// Adds a type of your own. It is tried before any built-in type with the same tag.
    #[must_use]
    pub fn with<T: Part>(mut self) -> Self {
        self.own.push(PartSchema::of::<T>());
        self
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &PartSchema> {
        self.own.iter().chain(PartSchema::builtin())
    }

    pub(crate) fn under(&self, tag: Tag) -> impl Iterator<Item = &PartSchema> {
        self.all().filter(move |schema| schema.tags().contains(&tag))
    }
}

/// Decodes parts up to a total, since each of many small parts can unfold into a large model.
pub(crate) struct Budget<'a> {
    schemas: &'a Schemas,
    spent: usize,
}

impl<'a> Budget<'a> {
    pub fn new(schemas: &'a Schemas) -> Self {
        Self { schemas, spent: 0 }
    }

    /// The model of a known part. One that does not fit costs nothing, so smaller ones after it are still decoded.
    pub fn decode(&mut self, raw: &RawPart<'_>) -> Result<Option<AnyPart>, Error> {
        let Some(schema) = self.schemas.all().find(|schema| schema.accepts(raw.tag(), raw.data())) else {
            return Ok(None);
        };
        let part = schema.decode(raw.data(), raw.context())?;
        let spent = self.spent + weight(part.model(), 0);
        if spent > MAX_VALUES {
            let reason = format_args!("with it, the parts unfold into more than the limit of {MAX_VALUES} values");
            return Err(Error::limit(reason).in_part(raw.tag()));
        }
        self.spent = spent;
        Ok(Some(part))
    }
}

/// Deep values weigh more, for their indentation.
fn weight(value: &dyn Visit, depth: usize) -> usize {
    let inner = |value| weight(value, depth + 1);
    match value.value() {
        Value::Optional(Some(value)) | Value::Variant(_, value) => inner(value),
        Value::List(list) => 1 + elements(list).map(inner).sum::<usize>(),
        Value::Record(record) => 1 + fields(record).map(|(_, value)| inner(value)).sum::<usize>(),
        Value::Name(name) => 1 + name.len() / BYTES_PER_VALUE,
        Value::Bytes(bytes) => 1 + bytes.len() / BYTES_PER_VALUE,
        _ => 1 + depth / 16,
    }
}
