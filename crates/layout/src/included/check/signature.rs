//! Compares a [`Signature`] with a shader's inputs or outputs.

use super::{Outcome, but};
use crate::varyings::{Element, Signature, Start};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::message::Message;
use dxschema_runtime::semantics::{InterpolationMode, SignaturePoint};
use dxschema_runtime::support::any_case;

/// The inputs or outputs of a shader.
#[derive(Clone, Copy)]
pub struct ShaderSignature<'a> {
    /// The shader's file.
    pub file: &'a str,
    /// Which of them it is.
    pub side: Side,
    /// Its rows.
    pub rows: &'a [Row<'a>],
}

/// What a signature connects to, which decides what must agree.
#[derive(Clone, Copy)]
pub enum Side {
    /// The input assembler finds values by semantic, and converts them to the shader's precision.
    VertexInputs,
    /// The stage before must write each value to the same register, and may write more.
    Inputs,
    /// The shader must write exactly these values.
    Outputs,
}

/// One register of an element.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The semantic without its index.
    pub semantic: &'a str,
    /// The semantic index.
    pub index: u32,
    /// The type of each component. Minimum precision counts as 16 bits, and `INVALID` is not known.
    pub component: ComponentType,
    /// How many components it has.
    pub columns: u8,
    /// Where it is, unless it takes no register.
    pub start: Option<Start>,
    /// How it is interpolated, or `UNDEFINED` if that does not matter.
    pub interpolation: InterpolationMode,
    /// Whether the hardware supplies it, so that a struct need not.
    pub is_supplied: bool,
}

impl ShaderSignature<'_> {
    /// Finds the first row that `T`, which is called `name`, lacks or declares differently.
    pub const fn compare<T: Signature>(&self, name: &str) -> Outcome {
        let side = if matches!(self.side, Side::Outputs) { "outputs" } else { "inputs" };
        let start = Message::new("").name(name).text(" does not match the ").text(side).text(" of ");
        let start = start.name(self.file).text(": ");
        match (self.side, T::OPTIONS.point) {
            (Side::VertexInputs, SignaturePoint::VS_IN) => self.elements(T::ELEMENTS, &start),
            (Side::VertexInputs, _) => Outcome::mismatch(None, start.text("a vertex shader needs `point = VSIn`")),
            (_, SignaturePoint::VS_IN) => {
                Outcome::mismatch(None, start.text("`point = VSIn` is only for the inputs of a vertex shader"))
            }
            _ => self.elements(T::ELEMENTS, &start),
        }
    }

    const fn elements(&self, elements: &[Element<'_>], start: &Message) -> Outcome {
        let mut rows = self.rows;
        while let [row, rest @ ..] = rows {
            match find(elements, row) {
                Some((element, at)) => {
                    let subject = semantic(start.name(element.member).text(" ("), row.semantic, row.index);
                    if let Some(message) = self.difference(element, at, row, subject.text(") is ")) {
                        return Outcome::mismatch(Some(element.field), message.text(" in the shader"));
                    }
                }
                None if row.is_supplied => {}
                None => {
                    let missing = semantic(*start, row.semantic, row.index).text(" (");
                    let missing = ty(missing, row.component, row.columns).text(") is missing in Rust");
                    // A misspelt semantic leaves a field over.
                    let Some((element, index)) = self.surplus(elements) else {
                        return Outcome::mismatch(None, missing);
                    };
                    let unused = missing.text(", and the shader lacks ").name(element.member).text(" (");
                    return Outcome::mismatch(Some(element.field), semantic(unused, element.semantic, index).text(")"));
                }
            }
            rows = rest;
        }
        if let (Side::Outputs, Some((element, index))) = (self.side, self.surplus(elements)) {
            let subject = semantic(start.name(element.member).text(" ("), element.semantic, index);
            return Outcome::mismatch(Some(element.field), subject.text(") is not in the shader"));
        }
        Outcome::MATCH
    }

    /// How the row `at` of `element` differs from `row`.
    const fn difference(&self, element: &Element<'_>, at: u32, row: &Row<'_>, subject: Message) -> Option<Message> {
        let is_vertex = matches!(self.side, Side::VertexInputs);
        // The input assembler drops what the shader does not declare, and makes up a `w` of 1.
        let is_enough = element.columns > row.columns || element.columns == 3;
        let has_columns = element.columns == row.columns || is_vertex && is_enough;
        if !has_columns || !same_component(element.component_type, row.component, is_vertex) {
            return Some(ty(but(ty(subject, element.component_type, element.columns)), row.component, row.columns));
        }
        if let (false, Some(own), Some(other)) = (is_vertex, element.start, row.start)
            && (own.row + at != other.row || own.column != other.column)
        {
            let own = Start { row: own.row + at, ..own };
            return Some(place(but(place(subject, own)), other));
        }
        match (element.interpolation.hlsl_name(), row.interpolation.hlsl_name()) {
            (Some(own), Some(other)) if element.interpolation.0 != row.interpolation.0 => {
                Some(but(subject.name(own)).name(other))
            }
            _ => None,
        }
    }

    /// The first element with a row that the shader lacks, and that row's semantic index.
    const fn surplus<'e>(&self, mut elements: &'e [Element<'e>]) -> Option<(&'e Element<'e>, u32)> {
        while let [element, rest @ ..] = elements {
            let mut indices = element.indices();
            while let [index, later @ ..] = indices {
                if !self.has(element.semantic, *index) {
                    return Some((element, *index));
                }
                indices = later;
            }
            elements = rest;
        }
        None
    }

    const fn has(&self, semantic: &str, index: u32) -> bool {
        let mut rows = self.rows;
        while let [row, rest @ ..] = rows {
            if row.index == index && any_case(row.semantic, semantic) {
                return true;
            }
            rows = rest;
        }
        false
    }
}

/// The element that has the semantic of `row`, and which of its rows does.
const fn find<'e>(mut elements: &'e [Element<'e>], row: &Row<'_>) -> Option<(&'e Element<'e>, u32)> {
    while let [element, rest @ ..] = elements {
        let mut at = 0;
        while at < element.rows() {
            if element.indices()[at as usize] == row.index && any_case(element.semantic, row.semantic) {
                return Some((element, at));
            }
            at += 1;
        }
        elements = rest;
    }
    None
}

const fn same_component(own: ComponentType, other: ComponentType, any_width: bool) -> bool {
    /// The type that a signature part can tell apart from others.
    const fn plain(component: ComponentType, any_width: bool) -> ComponentType {
        match (component, any_width) {
            (ComponentType::I1, _) | (ComponentType::U16, true) => ComponentType::U32,
            (ComponentType::I16, true) => ComponentType::I32,
            (ComponentType::F16 | ComponentType::SNORM_F16 | ComponentType::UNORM_F16, true)
            | (ComponentType::SNORM_F32 | ComponentType::UNORM_F32, _) => ComponentType::F32,
            (ComponentType::SNORM_F16 | ComponentType::UNORM_F16, false) => ComponentType::F16,
            _ => component,
        }
    }
    matches!(other, ComponentType::INVALID) || plain(own, any_width).0 == plain(other, any_width).0
}

const fn semantic(message: Message, name: &str, index: u32) -> Message {
    if index == 0 { message.text(name) } else { message.text(name).number(index as u64) }
}

const fn ty(message: Message, component: ComponentType, columns: u8) -> Message {
    let name = message.text("`").text(if let Some(name) = component.hlsl_name() { name } else { "unknown" });
    if columns == 1 { name } else { name.number(columns as u64) }.text("`")
}

const fn place(message: Message, start: Start) -> Message {
    message.text("at register ").number(start.row as u64).text([".x", ".y", ".z", ".w"][start.column as usize % 4])
}
