//! How LLVM spells numbers, names and lists.

use std::fmt::Display;

use dxschema_runtime::Name;
use dxschema_runtime::components::{MinPrecision, RegisterComponentType};
use dxschema_runtime::container::HashFlags;
use dxschema_runtime::resources::{ResourceClass, ResourceFlags, ResourceKind, ResourceType};
use dxschema_runtime::root_signature_values::{
    DescriptorRangeFlags, RootDescriptorFlags, RootParameterType, RootSignatureFlags, ShaderVisibility,
};
use dxschema_runtime::samplers::{
    ComparisonFunc, SamplerFilter, StaticBorderColor, StaticSamplerFlags, TextureAddressMode,
};
use dxschema_runtime::semantics::{InterpolationMode, SemanticKind, SystemValue};
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_runtime::visit::Symbolic;

use super::warnings::Warnings;
use crate::yaml::mistake::Result;
use crate::yaml::node::{Content, Node};
use crate::yaml::writer::Item;

/// The value of one key.
pub trait YamlValue: Sized {
    fn read(node: &Node) -> Result<Self>;

    /// Its YAML. If LLVM cannot hold it, it becomes what LLVM will read, with a warning.
    fn write(&mut self, key: &str, warnings: &mut Warnings) -> Item;
}

/// An enum or a flag set whose table has LLVM's names.
pub trait Named: Symbolic + Copy + Default + Display {
    fn llvm_rows() -> impl Iterator<Item = (&'static str, u64)>;
}

macro_rules! named {
    ($($type:ty $(: $extra:expr)?),*) => {$(
        impl Named for $type {
            fn llvm_rows() -> impl Iterator<Item = (&'static str, u64)> {
                let rows = Self::values().iter().filter_map(|value| Some((value.llvm_name()?, value.number())));
                rows$(.chain([$extra]))?
            }
        }
    )*};
}

named!(MinPrecision, RegisterComponentType, SystemValue, InterpolationMode);
named!(ResourceClass, ResourceFlags, ResourceKind, ResourceType, HashFlags);
named!(DescriptorRangeFlags, RootDescriptorFlags, RootParameterType, RootSignatureFlags, ShaderVisibility);
named!(ComparisonFunc, SamplerFilter, StaticBorderColor, StaticSamplerFlags, TextureAddressMode);
// LLVM 22 gives `Invalid` the number of `CullPrimitive`, and demands a key for a marker that is no flag.
named!(SemanticKind: ("Invalid", 30), FeatureFlags: ("NextUnusedBit", 1 << 33));

impl<T: Named> YamlValue for T {
    fn read(node: &Node) -> Result<Self> {
        let mut value = T::default();
        match T::llvm_rows().find(|(name, _)| node.scalar() == Some(name)) {
            Some((_, number)) if value.set_number(number) => Ok(value),
            _ => Err(node.unknown_name(&T::llvm_rows().map(|(name, _)| name).collect::<Vec<_>>())),
        }
    }

    fn write(&mut self, key: &str, warnings: &mut Warnings) -> Item {
        let own = T::llvm_rows().find(|(_, number)| *number == self.number());
        let (name, number) = own.or_else(|| T::llvm_rows().next()).unwrap_or_default();
        if own.is_none() {
            warnings.add(format_args!("LLVM 22 has no name for the {key} {self}, so {name} is written"));
            self.set_number(number);
        }
        Item::word(name)
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl YamlValue for $type {
            fn read(node: &Node) -> Result<Self> {
                Ok(node.integer(0..=Self::MAX.into())? as Self)
            }

            fn write(&mut self, _: &str, _: &mut Warnings) -> Item {
                Item::word(self)
            }
        }
    )*};
}

integers!(u8, u16, u32);

/// A count that LLVM reads as signed, so that -1 means unbounded.
#[derive(Clone, Copy)]
pub struct Signed(pub u32);

impl YamlValue for Signed {
    fn read(node: &Node) -> Result<Self> {
        Ok(Self(node.integer(i32::MIN.into()..=u32::MAX.into())? as u32))
    }

    fn write(&mut self, _: &str, _: &mut Warnings) -> Item {
        Item::word(self.0 as i32)
    }
}

/// A byte in hexadecimal.
pub struct Hex(pub u8);

impl YamlValue for Hex {
    fn read(node: &Node) -> Result<Self> {
        u8::read(node).map(Self)
    }

    fn write(&mut self, _: &str, _: &mut Warnings) -> Item {
        Item::Word(format!("{:#X}", self.0))
    }
}

impl YamlValue for bool {
    fn read(node: &Node) -> Result<Self> {
        node.boolean()
    }

    fn write(&mut self, _: &str, _: &mut Warnings) -> Item {
        Item::word(self)
    }
}

impl YamlValue for f32 {
    fn read(node: &Node) -> Result<Self> {
        node.float()
    }

    fn write(&mut self, key: &str, warnings: &mut Warnings) -> Item {
        let text = six_digits(*self);
        let rounded = text.parse().unwrap_or(*self);
        if rounded.to_bits() != self.to_bits() {
            warnings.add(format_args!("{key} {self:?} is rounded to {text}, as by obj2yaml"));
        }
        *self = rounded;
        Item::Word(text)
    }
}

/// As C's `%g`.
fn six_digits(number: f32) -> String {
    let scientific = format!("{number:.5e}");
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific.to_lowercase() };
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    match exponent.parse::<i32>().unwrap_or_default() {
        exponent @ -4..6 => trimmed(&format!("{number:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

impl YamlValue for Name {
    fn read(node: &Node) -> Result<Self> {
        node.text().map(Self::from)
    }

    fn write(&mut self, key: &str, warnings: &mut Warnings) -> Item {
        if self.to_str().is_none() {
            warnings.add(format_args!("the {key} {self:?} is not UTF-8, so it is changed"));
            *self = self.to_string().into();
        }
        Item::Text(self.to_string())
    }
}

fn each<T: YamlValue>(node: &Node) -> Result<Vec<T>> {
    node.list()?.iter().map(T::read).collect()
}

impl YamlValue for Vec<u8> {
    fn read(node: &Node) -> Result<Self> {
        if let Content::Bytes(bytes) = &node.content { Ok(bytes.to_vec()) } else { each(node) }
    }

    fn write(&mut self, _: &str, _: &mut Warnings) -> Item {
        Item::Bytes(self.clone())
    }
}

impl YamlValue for Vec<u32> {
    fn read(node: &Node) -> Result<Self> {
        each(node)
    }

    fn write(&mut self, _: &str, _: &mut Warnings) -> Item {
        Item::Row(self.iter().map(u32::to_string).collect())
    }
}

/// Words in hexadecimal.
#[derive(Default)]
pub struct Mask(pub Vec<u32>);

impl YamlValue for Mask {
    fn read(node: &Node) -> Result<Self> {
        each(node).map(Self)
    }

    fn write(&mut self, _: &str, _: &mut Warnings) -> Item {
        Item::Row(self.0.iter().map(|word| format!("{word:#X}")).collect())
    }
}

/// An array from a list that may be shorter.
fn up_to<T: YamlValue + Default, const N: usize>(node: &Node) -> Result<[T; N]> {
    if let Some(extra) = node.list()?.get(N) {
        return Err(extra.mistake(format!("this list has room for only {N} elements")));
    }
    let mut elements = each(node)?.into_iter();
    Ok(std::array::from_fn(|_| elements.next().unwrap_or_default()))
}

/// A mask for each stream.
impl YamlValue for [Mask; 4] {
    fn read(node: &Node) -> Result<Self> {
        up_to(node)
    }

    fn write(&mut self, key: &str, warnings: &mut Warnings) -> Item {
        Item::List(self.iter_mut().map(|mask| mask.write(key, warnings)).collect())
    }
}

/// A count for each stream.
impl YamlValue for [u8; 4] {
    fn read(node: &Node) -> Result<Self> {
        up_to(node)
    }

    fn write(&mut self, _: &str, _: &mut Warnings) -> Item {
        Item::Row(self.iter().map(u8::to_string).collect())
    }
}

/// A digest. LLVM takes the first 16 bytes of a list of any length.
impl YamlValue for [u8; 16] {
    fn read(node: &Node) -> Result<Self> {
        let bytes: Vec<u8> = each(node)?;
        Ok(std::array::from_fn(|position| bytes.get(position).copied().unwrap_or_default()))
    }

    fn write(&mut self, _: &str, _: &mut Warnings) -> Item {
        Item::Bytes(self.to_vec())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn floats_are_printed_as_by_c() {
        let numbers =
            [0.0, -0.0, 1.23, 100_000.0, 999_999.5, 0.0001, 0.000_012_5, f32::MAX, f32::NEG_INFINITY, f32::NAN];
        let texts = ["0", "-0", "1.23", "100000", "1e+06", "0.0001", "1.25e-05", "3.40282e+38", "-inf", "nan"];
        assert_eq!(numbers.map(super::six_digits), texts);
    }
}
