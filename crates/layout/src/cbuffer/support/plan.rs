//! Lays out the fields of a derived type, and hands each its bytes.

use super::Field;
use crate::cbuffer::access::{self, Access, BitField, Steps};
use crate::cbuffer::{
    Declaration, Element, Footprint, Layout, Member, Numeric, Packing, Place, Rules, Scalar, Slot, StructCursor, Type,
    larger, lay_out_buffer, padded_members,
};
use dxschema_runtime::message::Message;

/// What a type is laid out as.
#[derive(Clone, Copy)]
pub enum Form {
    /// A `cbuffer`.
    Buffer,
    /// A struct in a constant buffer.
    Struct,
    /// The element of a structured buffer.
    Element,
}

/// All that is known at compile time about a type with `N` fields.
pub struct Plan<const N: usize> {
    /// Its members are filled in by [`Plan::layout`], once they have an address.
    layout: Layout,
    members: [Member; N],
    accesses: [Access; N],
    /// Where the first data lies, if there is any.
    start: Option<u32>,
    /// Where the padding after each member ends. The last member has all the bytes that are left.
    ends: [Option<u32>; N],
    /// Kept as a value, so that the derive can raise it at the field.
    fault: Option<(usize, Message)>,
}

impl<const N: usize> Plan<N> {
    /// Lays `fields` out.
    pub const fn new(name: &'static str, mut rules: Rules, form: Form, fields: &[Field; N]) -> Self {
        const UNSET: Member = Member {
            name: "",
            field: "",
            offset: 0,
            size: 0,
            ty: Type::new(Element::Numeric(Numeric::scalar(Scalar::Uint))),
            bits: None,
            has_packoffset: false,
            is_base: false,
        };
        let mut index = 0;
        while index < N {
            rules.native_16bit |= fields[index].needs_16bit_types();
            index += 1;
        }
        // Types that contain a faulty struct still need a footprint for it.
        let footprint = if matches!(form, Form::Buffer) { None } else { Some(Footprint::OBJECT) };
        let packing = if matches!(form, Form::Element) { Packing::Structured } else { Packing::Constant };
        let layout = Layout { name, size: 0, members: &[], rules, packing, footprint };
        let mut plan = Self {
            layout,
            members: [UNSET; N],
            accesses: [Access::NONE; N],
            start: None,
            ends: [None; N],
            fault: None,
        };
        if let Err(fault) = plan.place(fields) {
            plan.fault = Some(fault);
        }
        plan
    }

    #[expect(clippy::result_large_err, reason = "it runs at compile time, where nothing can be boxed")]
    const fn place(&mut self, fields: &[Field; N]) -> Result<(), (usize, Message)> {
        let (mut declarations, mut index) = ([Declaration::new("", Footprint::OBJECT); N], 0);
        while index < N {
            let field = &fields[index];
            let ty = match field.resolve(self.layout.rules) {
                Ok(ty) => ty,
                Err(fault) => return Err((index, Message::new("").name(field.field).text(" ").text(fault))),
            };
            let (access, footprint) = Access::new(&ty, self.layout.rules, self.layout.packing);
            (self.members[index], self.accesses[index]) = (field.member(ty), access);
            declarations[index] = field.declaration(footprint);
            index += 1;
        }
        let mut places = [Place::EMPTY; N];
        (self.layout.size, self.layout.footprint) = match self.layout.footprint {
            Some(_) => match StructCursor::new(self.layout.packing).place_all(&declarations, &mut places) {
                Ok(footprint) => (footprint.size(), Some(footprint)),
                Err(error) => return Err((error.index, error.message())),
            },
            None => match lay_out_buffer(&declarations, &mut places) {
                Ok(size) => (size, None),
                Err(error) => return Err((error.index, error.message())),
            },
        };
        index = 0;
        while index < N {
            let Place { offset, size, bits } = places[index];
            self.members[index] = Member { offset, size, bits, ..self.members[index] };
            if let Some(message) = fields[index].misalignment(&self.members[index]) {
                return Err((index, message));
            }
            index += 1;
        }
        self.share_padding(&places);
        Ok(())
    }

    /// Gives each gap to the member before it, which can then write both with fewer stores.
    const fn share_padding(&mut self, places: &[Place; N]) {
        let mut slots = [[Slot::EMPTY; 2]; N];
        let mut slots = padded_members(places, slots.as_flattened_mut(), &mut [0; N]);
        while let [earlier @ .., Slot { offset, size, member }] = slots {
            match (*member, *size, self.start) {
                (None, ..) => {}
                (Some(index), 0, _) => self.ends[index] = Some(*offset),
                (Some(index), _, next) => {
                    // The next member may be a bit field in the same unit.
                    self.ends[index] = if let Some(next) = next { Some(larger(next, *offset + *size)) } else { None };
                    self.start = Some(*offset);
                }
            }
            slots = earlier;
        }
    }

    /// What is wrong with the field at `index`.
    pub const fn fault(&self, index: usize) -> Option<&str> {
        match &self.fault {
            Some((at, message)) if *at == index => Some(message.as_str()),
            _ => None,
        }
    }

    /// Panics if anything is wrong. A generic type is checked this way, when it is instantiated.
    pub const fn checked(self) -> Self {
        if let Some((_, message)) = &self.fault {
            panic!("{}", message.as_str());
        }
        self
    }

    /// `ConstantBuffer::LAYOUT` or `Structured::ELEMENT_LAYOUT`.
    pub const fn layout(&'static self) -> Layout {
        Layout { members: &self.members, ..self.layout }
    }

    /// `Value::TYPE`.
    pub const fn ty(&'static self) -> Type {
        Type::new(Element::Struct(self.layout()))
    }

    /// The steps of the field at `index`.
    #[inline(always)]
    pub fn steps(&self, index: usize) -> Steps<'_> {
        self.accesses[index].steps()
    }

    /// The bytes to read the field at `index` from.
    #[inline(always)]
    pub fn source<'a>(&self, index: usize, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[self.members[index].offset as usize..][..self.accesses[index].used as usize]
    }

    /// Clears the padding that follows no field.
    #[inline(always)]
    pub fn clear_front(&self, bytes: &mut [u8]) {
        let end = self.start.map_or(bytes.len(), |start| start as usize);
        bytes[..end].fill(0);
    }

    /// The bytes that the field at `index` fills: its own, and the padding after it.
    #[inline(always)]
    pub fn target<'a>(&self, index: usize, bytes: &'a mut [u8]) -> &'a mut [u8] {
        let end = self.ends[index].map_or(bytes.len(), |end| end as usize);
        &mut bytes[self.members[index].offset as usize..end]
    }

    /// Writes the bit field at `index`, dropping the bits that do not fit.
    #[inline(always)]
    pub fn store_bits<T: BitField>(&self, index: usize, value: T, bytes: &mut [u8]) {
        let (unit, padding) = self.target(index, bytes).split_at_mut(self.members[index].size as usize);
        access::store_bits(value, self.members[index].bits.expect("a bit field"), unit);
        padding.fill(0);
    }

    /// Reads the bit field at `index`.
    #[inline(always)]
    pub fn load_bits<T: BitField>(&self, index: usize, bytes: &[u8]) -> T {
        access::load_bits(self.members[index].bits.expect("a bit field"), self.source(index, bytes))
    }
}
