//! `NAME=VALUE`, and the bits of a buffer that it fixes.

use std::str::FromStr;

use dxschema_dxil::Module;
use dxschema_reflect::Reflection;
use dxschema_reflect::interface::Binding;
use dxschema_reflect::metadata::Resource;
use dxschema_runtime::resources::ResourceKind;
use dxschema_runtime::{Error, Result};

use super::members::{self, Slot};
use super::numbers;
use super::patch::Fixed;
use super::reads::Reads;
use crate::edit::Register;

/// A value for a member of a constant buffer. As text it is `NAME=VALUE`.
///
/// | Text | Sets |
/// | --- | --- |
/// | `fancy=0`, `Options.fancy=false` | A member, after its buffer's name if two buffers have one of that name |
/// | `tint=1,0.5,0,1`, `tint.a=1` | A vector, matrix (row by row), array or struct; or one part of it |
/// | `lights[2].on=true` | A member of an element |
/// | `b0+16=1.5`, `b0,space1+16=0x3FC00000` | The scalar at a byte offset, in the type that the shader reads it as |
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    target: String,
    values: String,
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('=').map(|(target, values)| Self::new(target, values)) {
            Some(assignment) if !assignment.target.is_empty() && !assignment.values.is_empty() => Ok(assignment),
            _ => Err(Error::invalid(format_args!("`{text}` is not NAME=VALUE, such as `fancy=0` or `b0+16=1.5`"))),
        }
    }
}

impl Assignment {
    /// From the two sides of the `=`.
    pub fn new(target: &str, value: impl ToString) -> Self {
        Self { target: target.split_whitespace().collect(), values: value.to_string().trim().to_owned() }
    }

    pub(super) fn target(&self) -> &str {
        &self.target
    }

    pub(super) fn scalars(
        &self,
        module: &mut Module,
        reflection: &Reflection,
        resources: &[Resource],
        reads: &Reads,
    ) -> Result<Vec<Fixed>> {
        let (resource, element, slots) = match self.target.split_once('+') {
            Some((register, offset)) => {
                let (resource, element, offset) = place(resources, register.parse()?, offset)?;
                let Some(slot) = reads.slot_at(module, resource, offset)? else {
                    return numbers::check_any(&self.values).map(|()| Vec::new());
                };
                (resource, element, vec![slot])
            }
            None => {
                let (binding, element, slots) = members::find(reflection, &self.target)?;
                (declaration(resources, binding)?, element, slots)
            }
        };
        let values: Vec<&str> = self.values.split(',').map(str::trim).collect();
        if values.len() != slots.len() {
            let (wanted, given) = (slots.len(), values.len());
            return Err(Error::invalid(format_args!("the number of its components is {wanted}, not {given}")));
        }
        let fixed = |(slot, text): (Slot, &str)| {
            Ok(Fixed { resource, element, bits: numbers::bits(module, text, slot)?, slot })
        };
        slots.into_iter().zip(values).map(fixed).collect()
    }
}

/// The place of the buffer with a register, which element that is if it is an array, and an offset inside it.
fn place(resources: &[Resource], register: Register, offset: &str) -> Result<(usize, Option<u32>, u32)> {
    let holds = |Resource { binding, .. }: &Resource| {
        [ResourceKind::CBUFFER, ResourceKind::TBUFFER].contains(&binding.kind)
            && (binding.class, binding.space) == (register.class, register.space)
            && (binding.register..=binding.last_register()).contains(&register.number)
    };
    let mut found = resources.iter().enumerate().filter(|(_, resource)| holds(resource));
    let (Some((resource, Resource { binding, .. })), None) = (found.next(), found.next()) else {
        return Err(Error::invalid(format_args!("{register} is not the register of exactly one constant buffer")));
    };
    let offset = numbers::integer(offset).and_then(|number| u32::try_from(number).ok());
    let offset = offset.ok_or_else(|| Error::invalid("a number of bytes must follow the `+`"))?;
    if let Some(size) = binding.size.filter(|&size| offset >= size) {
        return Err(Error::invalid(format_args!("the buffer has only {size} bytes")));
    }
    Ok((resource, (binding.count != Some(1)).then(|| register.number - binding.register), offset))
}

/// The place in the program of what reflection describes. Only in a library does the program have names.
fn declaration(resources: &[Resource], wanted: &Binding) -> Result<usize> {
    let is_same = |Resource { binding, .. }: &Resource| match binding.name.as_str() {
        "" => (binding.class, binding.space, binding.register) == (wanted.class, wanted.space, wanted.register),
        name => name == wanted.name && binding.kind == wanted.kind,
    };
    let missing = || Error::malformed(format_args!("the program does not declare the buffer `{}`", wanted.name));
    resources.iter().position(is_same).ok_or_else(missing)
}
