//! Groups a struct's fields into what is stored, and checks the bit ranges.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::Mistakes;
use super::attributes::{Bits, Keys, Position, Word};

pub struct Field<'a> {
    pub member: syn::Member,
    /// Its name in messages.
    pub name: String,
    pub ty: &'a syn::Type,
}

/// Something that is stored.
pub enum Slot<'a> {
    Whole(Field<'a>),
    Unit(Unit<'a>),
}

/// A number that holds bit fields.
pub struct Unit<'a> {
    pub word: Word,
    pub fields: Vec<BitField<'a>>,
}

pub struct BitField<'a> {
    pub field: Field<'a>,
    pub extent: Extent,
    pub shift: u32,
    /// The bits that its value may have.
    pub mask: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Range,
    Rest,
    WholeWord,
}

impl BitField<'_> {
    /// The bits from its lowest to its highest.
    pub fn width(&self) -> u32 {
        u64::BITS - self.mask.leading_zeros()
    }
}

pub fn slots(fields: &syn::Fields) -> syn::Result<Vec<Slot<'_>>> {
    let (mut slots, mut mistakes) = (Vec::new(), Mistakes::default());
    // After a field whose keys could not be read, it is unknown which number the next bit fields belong to.
    let mut lost = false;
    for (declared, member) in fields.iter().zip(fields.members()) {
        let name = match &member {
            syn::Member::Named(name) => name.unraw().to_string(),
            syn::Member::Unnamed(position) => position.index.to_string(),
        };
        let field = Field { member, name, ty: &declared.ty };
        let Some(Keys { word, bits, .. }) = mistakes.keep(Keys::parse(&declared.attrs, Position::Field)) else {
            lost = true;
            continue;
        };
        lost &= word.is_none() && bits.is_some();
        match (word, bits) {
            (None, None) => slots.push(Slot::Whole(field)),
            (Some(word), bits) => {
                let mut unit = Unit { word, fields: Vec::new() };
                mistakes.keep(unit.add(field, bits));
                slots.push(Slot::Unit(unit));
            }
            (None, Some(_)) if lost => {}
            (None, Some(bits)) => {
                mistakes.keep(match slots.last_mut() {
                    Some(Slot::Unit(unit)) => unit.add(field, Some(bits)),
                    _ => Err(syn::Error::new(bits.span, "say which number holds these bits: add `type = u8` or wider")),
                });
            }
        }
    }
    mistakes.or(slots)
}

impl<'a> Unit<'a> {
    /// The bits that belong to a field.
    pub fn used(&self) -> u64 {
        self.fields.iter().fold(0, |used, field| used | (field.mask << field.shift))
    }

    fn add(&mut self, field: Field<'a>, bits: Option<Bits>) -> syn::Result<()> {
        let span: Span = bits.as_ref().map_or(field.ty.span(), |bits| bits.span);
        let fail = |message: String| Err(syn::Error::new(span, message));
        let ones = |width: u32| u64::MAX >> (u64::BITS - width);
        let Word { name: word, width } = &self.word;
        let (extent, shift, mask) = match bits.map(|bits| bits.range) {
            None => (Extent::WholeWord, 0, ones(*width)),
            Some(None) => (Extent::Rest, 0, ones(*width) & !self.used()),
            Some(Some(range)) if range.is_empty() => {
                return fail(format!("the range {range:?} is empty: its end is the bit after the last"));
            }
            Some(Some(range)) if range.end > *width => {
                return fail(format!("bit {} is outside a `{word}`, whose last is {}", range.end - 1, width - 1));
            }
            Some(Some(range)) => (Extent::Range, range.start, ones(range.end - range.start)),
        };
        if mask == 0 {
            return fail(format!("no bit of this `{word}` is left for `rest`"));
        }
        for earlier in &self.fields {
            let (shared, name) = ((earlier.mask << earlier.shift) & (mask << shift), &earlier.field.name);
            if shared != 0 {
                let fix = match earlier.extent {
                    Extent::Rest => "`rest` comes last",
                    Extent::Range | Extent::WholeWord => "to start another number, add `type`",
                };
                return fail(format!("bit {} already belongs to `{name}`; {fix}", shared.trailing_zeros()));
            }
        }
        self.fields.push(BitField { field, extent, shift, mask });
        Ok(())
    }
}
