//! Constant buffers as Rust structs that derive `ConstantBuffer` and have the same offsets.

mod arrange;
mod names;

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use arrange::{Arrangement, Field, Wanted};
use dxschema::cbuffer::{Footprint, ROW_SIZE};
use dxschema_shader::buffer::{Buffer, Element, Member, Numeric, Order, Scalar, Shape, Struct};
use names::Names;

/// The most levels of arrays that the derive accepts, with those of vectors and matrices.
const MAX_RANK: usize = 8;

/// The source of a struct for each buffer, after the structs that it uses.
pub fn rust(buffers: &[Buffer]) -> Result<String> {
    let mut writer = Writer::default();
    for buffer in buffers {
        match buffer.wrapped_struct() {
            Some(content) => writer.structure(content).map(drop)?,
            None => writer.buffer(buffer)?,
        }
    }
    Ok(writer.items.join("\n"))
}

/// A struct that has been written.
#[derive(Clone)]
struct Written {
    name: String,
    footprint: Footprint,
    has_16bit: bool,
}

#[derive(Default)]
struct Writer {
    items: Vec<String>,
    names: Names,
    by_address: HashMap<*const Struct, Written>,
    /// Reflection may describe one type several times. The key is its name in HLSL and its body in Rust.
    by_text: HashMap<(String, String), String>,
}

impl Writer {
    fn buffer(&mut self, buffer: &Buffer) -> Result<()> {
        let (members, has_16bit) = self.prepare(&buffer.members)?;
        let found = arrange::buffer(&members, has_16bit).map_err(|member| inexpressible(&buffer.name, member))?;
        let attribute = (found.rules.native_16bit && !has_16bit).then_some("enable_16bit_types");
        let (name, body) = (self.names.structure(&buffer.name), self.body(&found)?);
        self.item(&name, &buffer.name, Vec::from_iter(attribute), &body);
        Ok(())
    }

    fn structure(&mut self, structure: &Arc<Struct>) -> Result<Written> {
        if let Some(written) = self.by_address.get(&Arc::as_ptr(structure)) {
            return Ok(written.clone());
        }
        let (members, has_16bit) = self.prepare(structure.members())?;
        let (found, footprint) =
            arrange::structure(&members, has_16bit).map_err(|member| inexpressible(structure.name(), member))?;
        let key = (structure.name().to_owned(), self.body(&found)?);
        let name = self.by_text.get(&key).cloned().unwrap_or_else(|| {
            let name = self.names.structure(structure.name());
            let order = (found.rules.default_order == Order::RowMajor).then_some("row_major");
            self.item(&name, structure.name(), ["as_struct"].into_iter().chain(order).collect(), &key.1);
            self.by_text.insert(key, name.clone());
            name
        });
        let written = Written { name, footprint, has_16bit };
        self.by_address.insert(Arc::as_ptr(structure), written.clone());
        Ok(written)
    }

    /// Writes the structs that `members` use, and tells whether any of them holds a 16-bit type.
    fn prepare<'a>(&mut self, members: &'a [Member]) -> Result<(Vec<Wanted<'a>>, bool)> {
        let (mut wanted, mut has_16bit) = (Vec::new(), false);
        for member in members {
            let name = &member.name;
            ensure!(member.ty.element_count() > 0, "Rust cannot express `{name}`: it is an array without elements");
            let written = member.ty.as_struct().map(|structure| self.structure(structure)).transpose()?;
            if let Some(Written { footprint, .. }) = written.as_ref().filter(|_| member.ty.element_count() > 1) {
                let stride = member.ty.element_stride();
                ensure!(
                    stride == u64::from(footprint.stride()),
                    "Rust cannot express `{name}`: its elements are {stride} bytes apart"
                );
            }
            has_16bit |= written.as_ref().is_some_and(|written| written.has_16bit)
                || matches!(member.ty.element, Element::Numeric(numeric) if numeric.scalar.size() == 2);
            wanted.push((member, written.map(|written| written.footprint)));
        }
        Ok((wanted, has_16bit))
    }

    fn item(&mut self, name: &str, hlsl_name: &str, attributes: Vec<&str>, body: &str) {
        let renamed = (name != hlsl_name && !hlsl_name.is_empty()).then(|| format!("name = {hlsl_name:?}"));
        let attribute = attribute("", attributes.into_iter().map(str::to_owned).chain(renamed).collect());
        let derive = "#[derive(Clone, Copy, Debug, PartialEq, dxschema::ConstantBuffer)]";
        self.items.push(format!("{derive}\n{attribute}pub struct {name} {{\n{body}}}\n"));
    }

    fn body(&self, arrangement: &Arrangement) -> Result<String> {
        let (mut body, mut names) = (String::new(), Names::default());
        for Field { member, is_padding, has_packoffset } in &arrangement.fields {
            let mut keys = Vec::new();
            let name = match (is_padding, member.name.as_str()) {
                (true, _) | (_, "") => format!("_{}", names.field("padding")),
                (false, name) => names.field(name),
            };
            if !is_padding && !member.is_base && name != member.name {
                keys.push(format!("name = {:?}", member.name));
            }
            if *has_packoffset {
                let component = ["", ".y", ".z", ".w"][(member.offset % ROW_SIZE / 4) as usize];
                keys.push(format!("packoffset(c{}{component})", member.offset / ROW_SIZE));
                if let Element::Numeric(numeric) = member.ty.element {
                    keys.extend(numeric.misalignment(member.offset, member.size).map(|_| "misaligned".to_owned()));
                }
            }
            keys.extend(member.is_base.then(|| "base".to_owned()));
            keys.extend(member.bits.map(|bits| format!("bits = {}", bits.width)));
            let mut lengths = member.ty.dimensions.clone();
            let element = match &member.ty.element {
                Element::Struct(structure) => &self.by_address[&Arc::as_ptr(structure)].name,
                &Element::Numeric(numeric) => {
                    keys.extend(reading(numeric, &mut lengths, arrangement.rules.default_order).map(str::to_owned));
                    keys.extend(numeric.scalar.is_min_precision().then(|| "min16".to_owned()));
                    scalar(numeric.scalar)?
                }
            };
            ensure!(
                lengths.len() <= MAX_RANK,
                "Rust cannot express `{}`: it needs more than {MAX_RANK} levels of arrays",
                member.name
            );
            let ty = lengths.iter().rfold(element.to_owned(), |inner, length| format!("[{inner}; {length}]"));
            writeln!(body, "{}    pub {name}: {ty}, // offset {}", attribute("    ", keys), member.offset)?;
        }
        Ok(body)
    }
}

fn inexpressible(owner: &str, member: &Member) -> anyhow::Error {
    let Member { name, offset, .. } = member;
    anyhow!(
        "Rust cannot express `{name}` of `{owner}`: no `packoffset` or padding puts a `{}` at offset {offset}",
        member.ty
    )
}

fn attribute(indent: &str, keys: Vec<String>) -> String {
    if keys.is_empty() { String::new() } else { format!("{indent}#[cbuffer({})]\n", keys.join(", ")) }
}

/// Adds the levels of a vector or matrix to `lengths`, and returns the attribute that they need to be read as one.
fn reading(numeric: Numeric, lengths: &mut Vec<u32>, default_order: Order) -> Option<&'static str> {
    let (levels, key, has_default_order) = match numeric.shape {
        Shape::Scalar => (0, "array", true),
        Shape::Vector(_) => (1, "vector", true),
        Shape::Matrix { order, .. } => (2, order.name(), order == default_order),
    };
    lengths.extend(&[numeric.vector_count(), numeric.vector_length()][2 - levels..]);
    let natural_levels = lengths.iter().rev().take(2).take_while(|length| (2..=4).contains(*length)).count();
    (levels != natural_levels || !has_default_order).then_some(key)
}

fn scalar(scalar: Scalar) -> Result<&'static str> {
    Ok(match scalar {
        Scalar::Bool => "bool",
        Scalar::Int16 => "i16",
        Scalar::Int | Scalar::Min16Int | Scalar::Min12Int => "i32",
        Scalar::Int64 => "i64",
        Scalar::Uint16 => "u16",
        Scalar::Uint | Scalar::Min16Uint => "u32",
        Scalar::Uint64 => "u64",
        Scalar::Float16 => "dxschema::cbuffer::Half",
        Scalar::Float | Scalar::Min16Float | Scalar::Min10Float => "f32",
        Scalar::Double => "f64",
        other => bail!("Rust cannot express a `{}`", other.name()),
    })
}
