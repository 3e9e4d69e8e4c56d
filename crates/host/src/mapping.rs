//! The user's own types, which stand in for those of HLSL.

use std::collections::{BTreeMap, HashMap};

use dxschema_diagnostic::quoted;
use dxschema_layout::buffer::{LONE_ELEMENT, Member, Numeric, Shape};
use dxschema_shader::hlsl::{self, Sources};

use crate::types::{Definition, Form};
use crate::{Error, Result};

/// Host types by the names of HLSL's.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    /// By the one name that reflection has for each, such as `uint2` for `vector<uint32_t, 2>`.
    numerics: HashMap<String, String>,
    /// By their names without spaces.
    structs: BTreeMap<String, String>,
}

impl Mapping {
    pub fn insert(&mut self, hlsl: &str, host: String) {
        let (order, name) =
            hlsl.trim().split_once(char::is_whitespace).filter(|(first, _)| first.ends_with("_major")).unzip();
        let Some(numeric) = numeric_named(name.unwrap_or(hlsl)) else {
            return drop(self.structs.insert(without_spaces(hlsl), host));
        };
        let numeric = numeric.to_string();
        let plain = numeric.split_once(' ').map_or(&*numeric, |(_, plain)| plain);
        self.numerics.insert(order.map_or_else(|| plain.to_owned(), |order| format!("{order} {plain}")), host);
    }

    /// The names that stand for no scalar, vector or matrix.
    pub fn structs(&self) -> impl Iterator<Item = &str> {
        self.structs.keys().map(String::as_str)
    }

    /// The names under which a struct is mapped. That of a template stands for all its instances.
    pub fn keys_of_struct(name: &str) -> impl Iterator<Item = String> {
        let template = name.split_once('<').filter(|_| name.ends_with('>')).map(|(template, _)| template);
        [name].into_iter().chain(template).map(without_spaces)
    }

    /// Fails on a host type that would be more than a type in the code.
    pub fn check(&self) -> Result<()> {
        let is_plain = |next: char| next.is_alphanumeric() || "_:<>, ".contains(next);
        let hosts = self.numerics.values().chain(self.structs.values());
        let odd = hosts.filter(|host| host.trim().is_empty() || !host.chars().all(is_plain)).min();
        odd.map_or(Ok(()), |host| Err(Error::invalid(format!("{} cannot name a type", quoted(host)))))
    }

    /// The type of one element of `member`. There is none for a bit field, or for a matrix with padding inside it.
    pub fn numeric(&self, numeric: Numeric, member: &Member) -> Option<&str> {
        let vector_size = numeric.vector_length() * numeric.scalar.size();
        let has_gaps = numeric.vector_count() > 1 && member.ty.packing.stride(vector_size) != vector_size;
        if self.numerics.is_empty() || has_gaps || member.bits.is_some() {
            return None;
        }
        let name = numeric.to_string();
        let without_order = name.split_once(' ').filter(|_| matches!(numeric.shape, Shape::Matrix { .. }));
        self.numerics.get(&name).or_else(|| self.numerics.get(without_order?.1)).map(String::as_str)
    }

    pub fn structure(&self, definition: &Definition<'_>) -> Option<&str> {
        let name = Some(definition.name).filter(|_| definition.form != Form::Buffer && !self.structs.is_empty())?;
        Self::keys_of_struct(name).find_map(|key| self.structs.get(&key)).map(String::as_str)
    }
}

fn without_spaces(name: &str) -> String {
    name.split_whitespace().collect()
}

/// The scalar, vector or matrix that HLSL spells so. `half` has 16 bits, since a `float` needs no other name.
fn numeric_named(name: &str) -> Option<Numeric> {
    let mut options = hlsl::Options::default();
    (options.types, options.rules.native_16bit) = (vec![name.to_owned()], !name.contains("min1"));
    let element = hlsl::read_sources(&mut Sources::from(""), &options).ok()?.element(name)?.ok()?;
    let [only] = &element.members[..] else { return None };
    only.ty.as_numeric().filter(|_| only.name == LONE_ELEMENT && only.ty.dimensions.is_empty())
}
