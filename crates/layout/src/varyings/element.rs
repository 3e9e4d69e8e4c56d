//! A signature after flattening.

use core::ffi::CStr;
use core::fmt;

use super::{MAX_ELEMENTS, ROWS};
use dxschema_runtime::components::{ComponentType, VertexFormat};
use dxschema_runtime::semantics::{InterpolationMode, SemanticKind};

/// The first cell of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// The register.
    pub row: u32,
    /// The component: 0 is `x`.
    pub column: u8,
}

/// A block of rows and columns with one semantic.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Element<'a> {
    /// The semantic without its index. A system value is spelled as DXC spells it.
    pub semantic: &'a str,
    /// What it means. An `SV_` name is `Arbitrary` at a point that gives it no meaning.
    pub kind: SemanticKind,
    /// The type of each component.
    pub component_type: ComponentType,
    /// How it is interpolated.
    pub interpolation: InterpolationMode,
    /// How many columns it takes.
    pub columns: u8,
    /// Where it is, unless it takes no register.
    pub start: Option<Start>,
    /// The name of the innermost member that it comes from.
    pub member: &'a str,
    /// That member's [`origin`](super::Member::origin).
    pub origin: usize,
    /// The position of the outermost member that it comes from.
    pub field: usize,
    indices: [u32; ROWS],
    rows: u8,
}

impl<'a> Element<'a> {
    /// An arbitrary element without rows, columns or type.
    pub const fn new(semantic: &'a str) -> Self {
        Self {
            semantic,
            kind: SemanticKind::ARBITRARY,
            component_type: ComponentType::INVALID,
            interpolation: InterpolationMode::UNDEFINED,
            columns: 0,
            start: None,
            member: "",
            origin: 0,
            field: 0,
            indices: [0; ROWS],
            rows: 0,
        }
    }

    /// The semantic index of each row.
    pub const fn indices(&self) -> &[u32] {
        self.indices.split_at(self.rows as usize).0
    }

    /// How many rows it takes.
    pub const fn rows(&self) -> u32 {
        self.rows as u32
    }

    /// Adds a row with a semantic index, unless it already has as many as a signature.
    #[must_use]
    pub const fn push_row(&mut self, index: u32) -> bool {
        let has_room = (self.rows as usize) < ROWS;
        if has_room {
            self.indices[self.rows as usize] = index;
            self.rows += 1;
        }
        has_room
    }

    /// One of its rows as an element.
    pub(super) const fn row(&self, row: usize) -> Self {
        let mut indices = [0; ROWS];
        indices[0] = self.indices[row];
        Self { indices, rows: 1, ..*self }
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Element")
            .field("member", &self.member)
            .field("semantic", &self.semantic)
            .field("indices", &self.indices())
            .field("kind", &self.kind)
            .field("component_type", &self.component_type)
            .field("interpolation", &self.interpolation)
            .field("columns", &self.columns)
            .field("start", &self.start)
            .finish_non_exhaustive()
    }
}

/// What the input assembler reads for one register: the content of a `D3D12_INPUT_ELEMENT_DESC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute<'a> {
    /// The semantic without its index.
    pub semantic: &'a str,
    /// The same with a NUL after it, for `SemanticName`. Without the derive, it is what
    /// [`Member::semantic_name`](super::Member::semantic_name) gives, or empty.
    pub semantic_name: &'a CStr,
    /// The semantic index.
    pub index: u32,
    /// How it is stored. The number is a `DXGI_FORMAT`.
    pub format: VertexFormat,
    /// The bytes from the start of the vertex in its buffer.
    pub offset: u32,
    /// The slot of that buffer.
    pub slot: u32,
    /// For per-instance data, how many instances share a value.
    pub step_rate: Option<u32>,
}

impl Attribute<'_> {
    pub(super) const EMPTY: Self = Self {
        semantic: "",
        semantic_name: c"",
        index: 0,
        format: VertexFormat::UNKNOWN,
        offset: 0,
        slot: 0,
        step_rate: None,
    };
}

/// A vertex buffer that the input assembler reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stream {
    /// Its slot.
    pub slot: u32,
    /// The bytes from one vertex or instance to the next.
    pub stride: u32,
    /// For per-instance data, how many instances share a value.
    pub step_rate: Option<u32>,
}

impl Stream {
    /// The buffer at `slot`.
    pub const fn new(slot: u32, stride: u32, step_rate: Option<u32>) -> Self {
        Self { slot, stride, step_rate }
    }
}

/// A signature, as [`pack`](super::pack) gives it.
#[derive(Clone, Debug)]
pub struct Packed<'a> {
    pub(super) elements: Stack<Element<'a>, MAX_ELEMENTS>,
    pub(super) attributes: Stack<Attribute<'a>, ROWS>,
}

impl<'a> Packed<'a> {
    pub(super) const EMPTY: Self =
        Self { elements: Stack::new(Element::new("")), attributes: Stack::new(Attribute::EMPTY) };

    /// Its elements, in the order of their IDs. Values that an intrinsic supplies, such as `SV_ViewID`, have none.
    pub const fn elements(&self) -> &[Element<'a>] {
        self.elements.as_slice()
    }

    /// For a vertex shader's input, each row that comes from a vertex buffer, in the order of declaration.
    pub const fn attributes(&self) -> &[Attribute<'a>] {
        self.attributes.as_slice()
    }

    pub(super) const fn elements_mut(&mut self) -> &mut [Element<'a>] {
        self.elements.as_mut_slice()
    }
}

/// A `Vec` for `const` code.
#[derive(Clone, Copy)]
pub(super) struct Stack<T, const CAPACITY: usize> {
    items: [T; CAPACITY],
    length: usize,
}

impl<T: Copy, const CAPACITY: usize> Stack<T, CAPACITY> {
    pub const fn new(filler: T) -> Self {
        Self { items: [filler; CAPACITY], length: 0 }
    }

    /// Whether there was room.
    #[must_use]
    pub const fn push(&mut self, item: T) -> bool {
        let has_room = self.length < CAPACITY;
        if has_room {
            self.items[self.length] = item;
            self.length += 1;
        }
        has_room
    }

    pub const fn as_slice(&self) -> &[T] {
        self.items.split_at(self.length).0
    }

    pub const fn as_mut_slice(&mut self) -> &mut [T] {
        self.items.split_at_mut(self.length).0
    }
}

impl<T: fmt::Debug, const CAPACITY: usize> fmt::Debug for Stack<T, CAPACITY> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items[..self.length].fmt(formatter)
    }
}
