//! Parts whose type is chosen at run time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use super::{Context, Layout, Part, encoder, fill, unexplained};
use crate::visit::Visit;
use crate::{Finding, Result, Tag};

type Reading<T> = fn(&[u8], Context) -> Result<T>;

/// A type of part, as a value.
#[derive(Clone, Copy)]
pub struct PartSchema {
    name: &'static str,
    tags: &'static [Tag],
    accepts: fn(Tag, &[u8]) -> bool,
    blank: fn() -> Box<dyn Model>,
    decode: Reading<Box<dyn Model>>,
    check: Reading<Vec<Finding>>,
}

impl PartSchema {
    /// The type `T`.
    pub const fn of<T: Part>() -> Self {
        Self {
            name: T::NAME,
            tags: T::TAGS,
            accepts: T::accepts,
            blank: || Box::new(T::default()),
            decode: |data, context| Ok(Box::new(T::decode(data, context)?)),
            check: |data, context| {
                let decode = if T::HAS_CHECKSUMS { T::decode } else { T::decode_content };
                Ok(decode(data, context)?.check_for(context))
            },
        }
    }

    /// Every type of part in the built-in tables.
    pub const fn builtin() -> &'static [Self] {
        crate::generated::PARTS
    }

    /// Its name in the schema.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The tags that it is stored under.
    pub fn tags(&self) -> &'static [Tag] {
        self.tags
    }

    /// Whether `data` under `tag` is a part of this type.
    pub fn accepts(&self, tag: Tag, data: &[u8]) -> bool {
        (self.accepts)(tag, data)
    }

    /// A model in which every field has its default.
    pub fn blank(&self, context: Context) -> AnyPart {
        AnyPart { schema: *self, model: (self.blank)(), context }
    }

    /// Reads a part's data into a model.
    pub fn decode(&self, data: &[u8], context: Context) -> Result<AnyPart> {
        Ok(AnyPart { schema: *self, model: (self.decode)(data, context)?, context })
    }

    /// Reads a part's data and applies the schema's rules.
    pub fn check(&self, data: &[u8], context: Context) -> Result<Vec<Finding>> {
        (self.check)(data, context)
    }
}

impl fmt::Debug for PartSchema {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "PartSchema({})", self.name)
    }
}

/// [`Part`] in a form that can stand behind a pointer.
trait Model: Visit + Send + Sync {
    fn duplicate(&self) -> Box<dyn Model>;
    fn equals(&self, other: &AnyPart) -> bool;
    fn remembered(&mut self) -> &mut Layout;
    fn bytes(&self, context: Context) -> Result<Vec<u8>>;
    fn findings(&self, context: Context) -> Vec<Finding>;
    fn has_unknown_content(&self, context: Context) -> bool;
    fn fill(&self, context: Context) -> u8;
}

impl<T: Part> Model for T {
    fn duplicate(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &AnyPart) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn remembered(&mut self) -> &mut Layout {
        self.layout_mut()
    }

    fn bytes(&self, context: Context) -> Result<Vec<u8>> {
        self.encode_for(context)
    }

    fn findings(&self, context: Context) -> Vec<Finding> {
        self.check_for(context)
    }

    fn has_unknown_content(&self, context: Context) -> bool {
        encoder(self, context).has_unknown_content()
    }

    fn fill(&self, context: Context) -> u8 {
        fill::<T>(context)
    }
}

/// The model of a part of any type. Reach its fields through [`visit`](crate::visit).
pub struct AnyPart {
    schema: PartSchema,
    model: Box<dyn Model>,
    /// What it is encoded and checked for.
    pub context: Context,
}

impl AnyPart {
    /// Its type.
    pub fn schema(&self) -> PartSchema {
        self.schema
    }

    /// The model.
    pub fn model(&self) -> &dyn Visit {
        &*self.model
    }

    /// The model, for changing.
    pub fn model_mut(&mut self) -> &mut dyn Visit {
        &mut *self.model
    }

    /// The model, if it is a `T`.
    pub fn downcast_ref<T: Part>(&self) -> Option<&T> {
        (self.model() as &dyn Any).downcast_ref()
    }

    /// The part's data.
    pub fn encode(&self) -> Result<Vec<u8>> {
        self.model.bytes(self.context)
    }

    /// Applies the schema's rules.
    pub fn check(&self) -> Vec<Finding> {
        self.model.findings(self.context)
    }

    /// Whether it has offsets and also bytes of unknown meaning, which a new layout could break or drop. Encoding such
    /// a part fails if its contents must move, unless it is compacted first.
    pub fn has_unknown_content(&self) -> bool {
        self.model.has_unknown_content(self.context)
    }

    /// How many bytes it keeps that no field explains and that are not padding: those between and after its contents,
    /// in the tails of records, and in unknown variants and sections. Encoding only repeats them.
    pub fn unexplained_size(&self) -> usize {
        unexplained::size(self.model(), self.model.fill(self.context))
    }

    /// Forgets the layout, with any strings and other bytes that nothing points to.
    pub fn compact(&mut self) {
        *self.model.remembered() = Layout::default();
    }
}

impl Clone for AnyPart {
    fn clone(&self) -> Self {
        Self { model: self.model.duplicate(), ..*self }
    }
}

/// As for a model, the layout does not count.
impl PartialEq for AnyPart {
    fn eq(&self, other: &Self) -> bool {
        self.model.equals(other)
    }
}

impl fmt::Debug for AnyPart {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "AnyPart({} under {})", self.schema.name, self.context.tag)
    }
}
