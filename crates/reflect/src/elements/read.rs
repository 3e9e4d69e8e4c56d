//! From operands to an element.

use std::fmt;

use dxschema_runtime::{Finding, Name};

use super::operand::all_ones;
use super::table::ElementOperand;
use super::{Element, Form, Metadata};

// Any number of elements can share one list or string, so each copy must be small. A signature has 32 rows.
const LONGEST_LIST: usize = 256;
const LONGEST_NAME: usize = 1024;

/// Why operands are not a signature element. Each `&str` names an operand, such as `start row`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadError {
    /// The element is `null`.
    Null,
    /// The element is a string or a constant.
    NotANode,
    /// The node has the wrong number of operands for its form.
    OperandCount {
        /// How many the form has.
        expected: usize,
        /// How many the node has.
        found: usize,
    },
    /// An operand is not an integer.
    NotAnInteger(&'static str),
    /// An operand is not a string.
    NotAString(&'static str),
    /// An operand is not a list.
    NotAList(&'static str),
    /// An integer does not fit its field.
    TooLarge(&'static str, u64),
    /// A list or string is longer than this limit.
    TooLong(&'static str, usize),
    /// The last tag has no value.
    OddTagList,
    /// A value breaks a rule. Only [`Element::read_checked`] gives this.
    Rule(Finding),
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => write!(out, "a signature element is null"),
            Self::NotANode => write!(out, "a signature element is not a node"),
            Self::OperandCount { expected, found } => {
                write!(out, "a signature element has {found} operands instead of {expected}")
            }
            Self::NotAnInteger(what) => write!(out, "expected an integer for a signature element's {what}"),
            Self::NotAString(what) => write!(out, "expected a string for a signature element's {what}"),
            Self::NotAList(what) => write!(out, "expected a list for a signature element's {what}"),
            Self::TooLarge(what, value) => write!(out, "{value} is too large for a signature element's {what}"),
            Self::TooLong(what, limit) => {
                write!(out, "the limit for a signature element's {what} is a length of {limit}")
            }
            Self::OddTagList => write!(out, "a signature element's last tag has no value"),
            Self::Rule(finding) => out.write_str(&finding.message),
        }
    }
}

impl std::error::Error for ReadError {}

impl Element {
    /// Reads an element, whatever its values. Tags that DXIL does not define are skipped.
    pub fn read(node: impl Metadata, form: Form) -> Result<Self, ReadError> {
        let operands = node.as_list().ok_or(if node.is_null() { ReadError::Null } else { ReadError::NotANode })?;
        let expected = form.places().count() + usize::from(form == Form::Dxil);
        if operands.len() != expected {
            return Err(ReadError::OperandCount { expected, found: operands.len() });
        }
        let (mut element, mut places) = (Self::default(), form.places());
        for operand in operands {
            match places.next() {
                Some(place) => element.set(place, &operand)?,
                None => element.set_tagged(&operand)?,
            }
        }
        Ok(element)
    }

    /// Reads an element, and refuses it at the first finding of [`check`](Self::check).
    pub fn read_checked(node: impl Metadata, form: Form) -> Result<Self, ReadError> {
        let element = Self::read(node, form)?;
        element.check().into_iter().next().map_or(Ok(element), |finding| Err(ReadError::Rule(finding)))
    }

    fn set_tagged(&mut self, tags: &impl Metadata) -> Result<(), ReadError> {
        if tags.is_null() {
            return Ok(());
        }
        let mut items = list(tags, "tags")?;
        while let Some(tag) = items.next() {
            let (tag, value) = (integer(&tag, "tag")?, items.next().ok_or(ReadError::OddTagList)?);
            if let Some(&place) = ElementOperand::values().iter().find(|place| place.tag() == Some(tag)) {
                self.set(place, &value)?;
            }
        }
        Ok(())
    }

    fn set(&mut self, place: ElementOperand, operand: &impl Metadata) -> Result<(), ReadError> {
        let what = place.label().unwrap_or_default();
        match place {
            ElementOperand::ID => self.id = integer(operand, what)?,
            ElementOperand::NAME => self.name = name(operand, what)?,
            ElementOperand::COMPONENT_TYPE => self.component_type.0 = integer(operand, what)?,
            ElementOperand::KIND => self.kind.0 = integer(operand, what)?,
            ElementOperand::INDICES => {
                let indices = list(operand, what)?.map(|index| integer(&index, "semantic index"));
                self.indices = indices.collect::<Result<_, _>>()?;
            }
            ElementOperand::INTERPOLATION => self.interpolation.0 = integer(operand, what)?,
            ElementOperand::ROWS => self.rows = integer(operand, what)?,
            ElementOperand::COLUMNS => self.columns = integer(operand, what)?,
            ElementOperand::START_ROW => self.start_row = start(operand, what)?,
            ElementOperand::START_COLUMN => self.start_column = start(operand, what)?,
            ElementOperand::USAGE_MASK => self.usage_mask.0 = integer(operand, what)?,
            ElementOperand::DYNAMIC_INDEX_MASK => self.dynamic_index_mask.0 = integer(operand, what)?,
            ElementOperand::STREAM => self.stream = integer(operand, what)?,
            _ => {}
        }
        Ok(())
    }
}

impl Form {
    /// The operands that have a place of their own, in order.
    pub(super) fn places(self) -> impl Iterator<Item = ElementOperand> {
        ElementOperand::values().iter().copied().filter(move |place| self == Self::Llvm || place.tag().is_none())
    }
}

fn integer<T: TryFrom<u64>>(operand: &impl Metadata, what: &'static str) -> Result<T, ReadError> {
    let (bits, value) = operand.as_integer().ok_or(ReadError::NotAnInteger(what))?;
    let value = value & all_ones(bits);
    T::try_from(value).map_err(|_| ReadError::TooLarge(what, value))
}

/// A row or column, or `None` for -1 in either the operand's width or the field's.
fn start<T: TryFrom<u64>>(operand: &impl Metadata, what: &'static str) -> Result<Option<T>, ReadError> {
    let value: u64 = integer(operand, what)?;
    let unallocated = value == all_ones(8 * size_of::<T>() as u32)
        || operand.as_integer().is_some_and(|(bits, _)| value == all_ones(bits));
    if unallocated { Ok(None) } else { integer(operand, what).map(Some) }
}

fn name(operand: &impl Metadata, what: &'static str) -> Result<Name, ReadError> {
    let bytes = operand.as_string().ok_or(ReadError::NotAString(what))?;
    if bytes.len() > LONGEST_NAME { Err(ReadError::TooLong(what, LONGEST_NAME)) } else { Ok(Name(bytes.to_vec())) }
}

fn list<M: Metadata>(operand: &M, what: &'static str) -> Result<impl Iterator<Item = M>, ReadError> {
    let items = operand.as_list().ok_or(ReadError::NotAList(what))?;
    if items.len() > LONGEST_LIST { Err(ReadError::TooLong(what, LONGEST_LIST)) } else { Ok(items) }
}
