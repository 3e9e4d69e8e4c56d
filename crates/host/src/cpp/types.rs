//! The C++ types of members.

use dxschema_layout::buffer::{Member, Scalar};

pub const PADDED_ARRAY: &str = "::dxschema::PaddedArray";

/// No compiler takes larger types on every platform.
pub const MAX_SIZE: u64 = i32::MAX as u64;

/// The type that stores a scalar.
pub fn scalar_name(scalar: Scalar) -> String {
    let bits = 8 * scalar.size();
    match scalar {
        Scalar::Double => "double".to_owned(),
        _ if scalar.is_float() && bits == 32 => "float".to_owned(),
        Scalar::Int | Scalar::Int16 | Scalar::Int64 | Scalar::Min16Int | Scalar::Min12Int => {
            format!("std::int{bits}_t")
        }
        // C++17 has no 16-bit float, and its `bool` has one byte.
        _ => format!("std::uint{bits}_t"),
    }
}

/// Text that may have the name of one of the structs in it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Spelling {
    pub before: String,
    pub structure: Option<usize>,
    pub after: String,
}

impl From<String> for Spelling {
    fn from(before: String) -> Self {
        Self { before, ..Self::default() }
    }
}

impl Spelling {
    pub fn between(self, before: &str, after: &str) -> Self {
        Self { before: before.to_owned() + &self.before, after: self.after + after, ..self }
    }
}

#[derive(Clone)]
pub struct CppType {
    pub base: Spelling,
    /// What follows the name in a declaration: `[4][3]`.
    pub lengths: String,
    pub size: u64,
    pub alignment: u64,
}

impl CppType {
    pub fn plain(name: String, size: u64, alignment: u64) -> Self {
        Self { base: name.into(), lengths: String::new(), size, alignment }
    }

    /// `None` if the elements overlap, or are too many.
    pub fn array(self, length: u32, stride: u64) -> Option<Self> {
        let size = stride
            .checked_mul(u64::from(length.checked_sub(1)?))?
            .checked_add(self.size)
            .filter(|&size| size <= MAX_SIZE)?;
        if length == 1 || stride == self.size {
            return Some(Self { lengths: format!("[{length}]{}", self.lengths), size, ..self });
        }
        let base = self.base.between(&format!("{PADDED_ARRAY}<"), &format!("{}, {length}, {stride}>", self.lengths));
        (stride > self.size).then_some(Self { base, lengths: String::new(), size, ..self })
    }

    /// The type of `member`, whose elements are of this type.
    pub fn with_dimensions(self, member: &Member) -> Option<Self> {
        let (mut ty, mut stride) = (self, member.ty.element_stride());
        for &length in member.ty.dimensions.iter().rev() {
            (ty, stride) = (ty.array(length, stride)?, stride.saturating_mul(length.into()));
        }
        Some(ty)
    }
}
