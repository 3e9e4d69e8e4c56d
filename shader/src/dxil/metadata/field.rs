//! A metadata operand with enough context to say what is wrong with it.

use crate::allowance::{Allowance, EXHAUSTED, ITEM};
use crate::bitstream::{BitcodeError, Result, malformed};
use crate::dxil::module::Module;
use crate::dxil::nodes::{Node, Operand};
use crate::dxil::types::Type;
use crate::dxil::values::{Value, ValueId, ValueKind};
use crate::elements;

/// What all the fields of one reading share.
pub(crate) struct Reader<'m> {
    pub module: &'m Module<'m>,
    allowance: Allowance,
}

/// A node, and what it describes, such as "a resource".
#[derive(Clone, Copy)]
pub(crate) struct List<'r> {
    reader: &'r Reader<'r>,
    node: Node<'r>,
    what: &'static str,
}

/// An operand of a [`List`].
#[derive(Clone, Copy)]
pub(crate) struct Field<'r> {
    list: List<'r>,
    index: usize,
}

impl<'m> Reader<'m> {
    pub fn new(module: &'m Module<'m>) -> Self {
        Self { module, allowance: Allowance::for_input(module.bitcode) }
    }

    /// A named node, which is empty if the module lacks it.
    pub fn named(&self, name: &'static str) -> List<'_> {
        let node = self.module.named(name).unwrap_or_else(|| Node::empty(self.module, 0));
        List { reader: self, node, what: name }
    }
}

impl<'r> List<'r> {
    pub fn len(self) -> usize {
        self.node.len()
    }

    pub fn get(self, index: usize) -> Option<Field<'r>> {
        (index < self.len()).then_some(Field { list: self, index })
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Field<'r>> {
        (0..self.len()).map(move |index| Field { list: self, index })
    }

    /// The first `N` operands. Later versions of DXIL may add more.
    #[inline]
    pub fn first<const N: usize>(self) -> Result<[Field<'r>; N]> {
        if self.len() < N {
            return Err(self.error(format_args!("{N} operands are needed, but there are {}", self.len())));
        }
        Ok(std::array::from_fn(|index| Field { list: self, index }))
    }

    /// The operands after the first `skip`, two at a time.
    pub fn pairs(self, skip: usize) -> Result<impl Iterator<Item = (Field<'r>, Field<'r>)>> {
        if self.len() % 2 != skip % 2 {
            return Err(self.error(format_args!("the last operand lacks its value")));
        }
        let field = move |index| Field { list: self, index };
        Ok((skip..self.len()).step_by(2).map(move |index| (field(index), field(index + 1))))
    }

    /// Counts bytes that are about to be copied or visited.
    #[inline]
    pub fn charge(self, bytes: usize) -> Result<()> {
        if self.reader.allowance.take(bytes) { Ok(()) } else { Err(self.error(format_args!("{EXHAUSTED}"))) }
    }

    #[cold]
    pub fn error(self, message: std::fmt::Arguments<'_>) -> BitcodeError {
        malformed!(self.node.bit, "in {}: {message}", self.what)
    }
}

impl<'r> Field<'r> {
    #[inline]
    fn operand(self) -> Operand<'r> {
        self.list.node.get(self.index).unwrap_or(Operand::Null)
    }

    #[cold]
    fn expected(self, what: &str) -> BitcodeError {
        self.list.error(format_args!("operand {} is not {what}", self.index))
    }

    #[inline]
    pub fn u64(self) -> Result<u64> {
        let value = self.value().and_then(|(_, value)| value.unsigned(&self.list.reader.module.types));
        value.ok_or_else(|| self.expected("an integer"))
    }

    /// The low half of a wider integer, as in DXC.
    #[inline]
    pub fn u32(self) -> Result<u32> {
        self.u64().map(|value| value as u32)
    }

    pub fn bool(self) -> Result<bool> {
        self.u64().map(|value| value != 0)
    }

    pub fn f32(self) -> Result<f32> {
        match self.value() {
            Some((_, &Value { kind: ValueKind::Float(bits), .. })) => Ok(f32::from_bits(bits as u32)),
            _ => Err(self.expected("a float")),
        }
    }

    pub fn text(self) -> Result<String> {
        let Operand::String(text) = self.operand() else { return Err(self.expected("a string")) };
        self.list.charge(text.len())?;
        Ok(String::from_utf8_lossy(text.0).into_owned())
    }

    #[inline]
    pub fn value(self) -> Option<(ValueId, &'r Value)> {
        if let Operand::Value(id, value) = self.operand() { Some((id, value)) } else { None }
    }

    /// An index into the module's functions.
    pub fn function(self) -> Result<Option<usize>> {
        match self.operand() {
            Operand::Null => Ok(None),
            Operand::Value(_, &Value { kind: ValueKind::Function(index), .. }) => Ok(Some(index as usize)),
            _ => Err(self.expected("a function")),
        }
    }

    /// A node that describes `what`. Null is an empty one.
    #[inline]
    pub fn list(self, what: &'static str) -> Result<List<'r>> {
        let reader = self.list.reader;
        let node = match self.operand() {
            Operand::Node(node) => node,
            Operand::Null => Node::empty(reader.module, self.list.node.bit),
            _ => return Err(self.expected(what)),
        };
        self.list.charge(node.len().saturating_mul(ITEM / 8))?;
        Ok(List { reader, node, what })
    }

    /// Reads each operand of a node.
    pub fn each<T>(self, what: &'static str, read: impl FnMut(Field<'r>) -> Result<T>) -> Result<Vec<T>> {
        let list = self.list(what)?;
        list.charge(list.len().saturating_mul(size_of::<T>()))?;
        list.iter().map(read).collect()
    }

    /// A node of at least `N` integers.
    pub fn numbers<const N: usize>(self, what: &'static str) -> Result<[u32; N]> {
        let mut numbers = [0; N];
        for (number, field) in numbers.iter_mut().zip(self.list(what)?.first::<N>()?) {
            *number = field.u32()?;
        }
        Ok(numbers)
    }

    /// The numbers of the constant array that is a node's first operand.
    pub fn array<T: Clone>(self, what: &'static str, convert: fn(u64) -> T) -> Result<Vec<T>> {
        let module = self.list.reader.module;
        let [array] = self.list(what)?.first()?;
        match array.value().map(|(_, value)| (value.kind, module.types[value.ty])) {
            Some((ValueKind::Data(span), _)) => {
                self.list.charge(span.len().saturating_mul(size_of::<T>()))?;
                Ok(module.values.operands(span).iter().copied().map(convert).collect())
            }
            // Mesa lists each number as a constant of its own, which LLVM takes for the same array.
            Some((ValueKind::Aggregate(span), Type::Array { .. })) => {
                self.list.charge(span.len().saturating_mul(size_of::<T>()))?;
                let number = |&id| module.values.get(ValueId::from_operand(id))?.unsigned(&module.types).map(convert);
                let numbers: Option<_> = module.values.operands(span).iter().map(number).collect();
                numbers.ok_or_else(|| array.expected("an array of numbers"))
            }
            Some((ValueKind::Null, Type::Array { length, .. })) => {
                let length = length.try_into().unwrap_or(usize::MAX);
                self.list.charge(length.saturating_mul(size_of::<T>()))?;
                Ok(vec![convert(0); length])
            }
            _ => Err(array.expected("an array of numbers")),
        }
    }

    pub fn element(self) -> Result<elements::Element> {
        let read = elements::Element::read(Plain(self.list.reader.module, self.operand()), elements::Form::Dxil);
        let mut element = read.map_err(|error| self.list.error(format_args!("{error}")))?;
        // Mesa marks only the row of an unallocated element, and either mark is enough for DXC.
        (element.start_row, element.start_column) = element.start_row.zip(element.start_column).unzip();
        // Whoever lists its rows copies the name for each.
        self.list.charge((element.name.len() + ITEM) * element.indices.len().max(1))?;
        Ok(element)
    }
}

struct Plain<'m>(&'m Module<'m>, Operand<'m>);

impl elements::Metadata for Plain<'_> {
    fn is_null(&self) -> bool {
        matches!(self.1, Operand::Null)
    }

    fn as_integer(&self) -> Option<(u32, u64)> {
        let Operand::Value(_, value) = self.1 else { return None };
        match (self.0.types[value.ty], value.kind) {
            (Type::Integer { bits }, ValueKind::Integer(number)) => Some((bits, number as u64)),
            _ => None,
        }
    }

    fn as_string(&self) -> Option<&[u8]> {
        if let Operand::String(text) = self.1 { Some(text.0) } else { None }
    }

    fn as_list(&self) -> Option<impl ExactSizeIterator<Item = Self>> {
        let (module, Operand::Node(node)) = (self.0, self.1) else { return None };
        Some(node.iter().map(move |operand| Plain(module, operand)))
    }
}
