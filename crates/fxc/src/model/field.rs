//! The few forms that the many kinds of slot take, so that each loop over an instruction has one arm for a form.

use dxschema_runtime::Version;
use dxschema_runtime::components::MinPrecision;
use dxschema_runtime::definition_values::ResourceReturnType;
use dxschema_runtime::resources::SamplerKind;
use dxschema_runtime::semantics::InterpolationMode;
use dxschema_runtime::stages::{
    InputPrimitive, PrimitiveTopology, TessellatorDomain, TessellatorOutputPrimitive, TessellatorPartitioning,
};

use super::operand::{Message, Operand};
use crate::generated::slots::{SlotKind, SlotKindMut, SlotKindRef};
use crate::generated::values::{
    Dimension, DomainWord, GlobalFlags, InterpolationWord, OutputPrimitiveWord, PartitioningWord, PrecisionWord,
    PrimitiveWord, ReturnTypeWord, SamplerWord, SizeFormat, SystemName, TopologyWord,
};

pub(crate) enum Field<'a> {
    Operand(&'a Operand),
    /// A number, a bit, a named value or the bits of a float.
    Number(u32),
    ReturnTypes(&'a [ResourceReturnType; 4]),
    List(&'a [u32]),
    Message(&'a Message),
}

pub(crate) enum FieldMut<'a> {
    Operand(&'a mut Operand),
    Number(&'a mut dyn Number),
    ReturnTypes(&'a mut [ResourceReturnType; 4]),
    List(&'a mut Vec<u32>),
    Message(&'a mut Message),
}

/// What is stored as some bits of a word.
pub(crate) trait Number {
    fn get(&self) -> u32;
    fn set(&mut self, bits: u32);
}

macro_rules! numbers {
    ($($ty:ty: $get:expr, $set:expr;)*) => {$(
        impl Number for $ty {
            fn get(&self) -> u32 {
                $get(*self)
            }

            fn set(&mut self, bits: u32) {
                *self = $set(bits);
            }
        }
    )*};
    ($($newtype:ident)*) => { numbers!($($newtype: |own: $newtype| own.0, $newtype;)*); };
}

numbers! {
    u32: u32::from, u32::from;
    bool: u32::from, |bits| bits != 0;
}
numbers!(
    Dimension GlobalFlags InputPrimitive InterpolationMode PrimitiveTopology SamplerKind SizeFormat SystemName
    TessellatorDomain TessellatorOutputPrimitive TessellatorPartitioning
);

macro_rules! forms {
    (operands: $($operand:ident)*; numbers: $($number:ident)*; lists: $($list:ident)*;) => {
        impl<'a> From<SlotKindRef<'a>> for Field<'a> {
            fn from(held: SlotKindRef<'a>) -> Self {
                match held {
                    $(SlotKindRef::$operand(operand))|* => Self::Operand(operand),
                    $(SlotKindRef::$number(number) => Self::Number(number.get()),)*
                    $(SlotKindRef::$list(list))|* => Self::List(list),
                    SlotKindRef::ReturnTypes(types) => Self::ReturnTypes(types),
                    SlotKindRef::Message(message) => Self::Message(message),
                }
            }
        }

        impl<'a> From<SlotKindMut<'a>> for FieldMut<'a> {
            fn from(held: SlotKindMut<'a>) -> Self {
                match held {
                    $(SlotKindMut::$operand(operand))|* => Self::Operand(operand),
                    $(SlotKindMut::$number(number) => Self::Number(number),)*
                    $(SlotKindMut::$list(list))|* => Self::List(list),
                    SlotKindMut::ReturnTypes(types) => Self::ReturnTypes(types),
                    SlotKindMut::Message(message) => Self::Message(message),
                }
            }
        }
    };
}

forms! {
    operands:
        Float Int Uint Count Condition Double Untyped FloatOut IntOut UintOut ConditionOut DoubleOut UntypedOut
        LoadedOut Case Interpolated Texture Multisampled View Sampler TypedUav TypedUavOut Raw RawOut Structured
        StructuredOut Atomic Counter Stream Subroutine Interface NewLabel NewInput NewOutput NewRange NewBuffer
        NewSampler NewResource NewUav NewShared NewStream;
    numbers:
        Test AsUint SyncDevice SyncGroup SyncShared SyncThreads Coherent Ordered Counted IndexedRows IndexedObjects
        SizeFormat Dimension Samples SamplerKind Interpolation Primitive Topology ControlPoints Domain Partitioning
        OutputPrimitive GlobalFlags Number Rows Space SystemName Factor Objects;
    lists: Bodies Tables Constants Words;
}

/// A value, and its word if it has one.
type Row = (u32, Option<&'static str>);

/// The rows of a table with a column `word`, by their position.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary(fn(usize) -> Option<Row>);

macro_rules! vocabulary {
    ($table:ty) => {
        Vocabulary(|position| <$table>::values().get(position).map(|row| (row.0, row.word_name())))
    };
}

impl Vocabulary {
    pub const DIMENSIONS: Self = vocabulary!(Dimension);
    pub const GLOBAL_FLAGS: Self = vocabulary!(GlobalFlags);
    pub const PRECISIONS: Self = vocabulary!(MinPrecision);
    pub const RETURN_TYPES: Self = vocabulary!(ResourceReturnType);

    /// The values that have a word.
    pub fn words(self) -> impl Iterator<Item = (u32, &'static str)> {
        (0..).map_while(self.0).filter_map(|(value, word)| Some((value, word?)))
    }

    pub fn word(self, value: u32) -> Option<&'static str> {
        self.words().find_map(|(own, word)| (own == value).then_some(word))
    }
}

impl SlotKind {
    /// The words for its values, if each has one.
    pub(crate) fn vocabulary(self) -> Option<Vocabulary> {
        Some(match self {
            Self::DIMENSION => Vocabulary::DIMENSIONS,
            Self::DOMAIN => vocabulary!(TessellatorDomain),
            Self::INTERPOLATION => vocabulary!(InterpolationMode),
            Self::OUTPUT_PRIMITIVE => vocabulary!(TessellatorOutputPrimitive),
            Self::PARTITIONING => vocabulary!(TessellatorPartitioning),
            Self::PRIMITIVE => vocabulary!(InputPrimitive),
            Self::SAMPLER_KIND => vocabulary!(SamplerKind),
            Self::SIZE_FORMAT => vocabulary!(SizeFormat),
            Self::SYSTEM_NAME => vocabulary!(SystemName),
            Self::TOPOLOGY => vocabulary!(PrimitiveTopology),
            _ => return None,
        })
    }

    pub(crate) fn is_stored_in(self, shader_model: Version) -> bool {
        self.since().is_none_or(|since| shader_model >= since)
    }

    /// The highest number that it can store.
    pub(crate) fn most(self) -> u32 {
        self.bits().map_or(u32::MAX, |bits| u32::MAX >> (32 - bits))
    }
}
