//! The user's own types, which stand in for those of HLSL.

use std::collections::HashMap;

use dxschema_diagnostic::quoted;
use dxschema_layout::buffer::{Member, Numeric, Shape};

use crate::types::{Definition, Form};
use crate::{Error, Result};

/// Host types by the names of HLSL's, without spaces.
#[derive(Clone, Debug, Default)]
pub struct Mapping(HashMap<String, String>);

impl Mapping {
    pub fn insert(&mut self, hlsl: &str, host: String) {
        let (order, name) = hlsl
            .trim()
            .split_once("_major ")
            .map_or((String::new(), hlsl), |(order, name)| (format!("{order}_major"), name));
        let name = match name.trim().strip_prefix("half") {
            Some(shape) if shape.chars().all(|next| next.is_ascii_digit() || next == 'x') => {
                format!("float16_t{shape}")
            }
            _ => name.replace(' ', ""),
        };
        self.0.insert(order + &name, host);
    }

    /// Fails on a host type that would be more than a type in the code.
    pub fn check(&self) -> Result<()> {
        let is_plain = |next: char| next.is_alphanumeric() || "_:<>, ".contains(next);
        let odd = self.0.values().filter(|host| host.trim().is_empty() || !host.chars().all(is_plain)).min();
        odd.map_or(Ok(()), |host| Err(Error::invalid(format!("{} cannot name a type", quoted(host)))))
    }

    /// The type of one element of `member`. There is none for a bit field, or for a matrix with padding inside it.
    pub fn numeric(&self, numeric: Numeric, member: &Member) -> Option<&str> {
        let vector_size = numeric.vector_length() * numeric.scalar.size();
        let has_gaps = numeric.vector_count() > 1 && member.ty.packing.stride(vector_size) != vector_size;
        if self.0.is_empty() || has_gaps || member.bits.is_some() {
            return None;
        }
        let name = numeric.to_string();
        let without_order = name.split_once(' ').filter(|_| matches!(numeric.shape, Shape::Matrix { .. }));
        self.get(&name).or_else(|| self.get(without_order?.1))
    }

    /// The name of a template stands for all its instances.
    pub fn structure(&self, definition: &Definition<'_>) -> Option<&str> {
        let name = Some(definition.name).filter(|_| definition.form != Form::Buffer)?;
        self.get(name).or_else(|| self.get(name.split_once('<').filter(|_| name.ends_with('>'))?.0))
    }

    fn get(&self, hlsl: &str) -> Option<&str> {
        self.0.get(&hlsl.replace(' ', "")).map(String::as_str)
    }
}
