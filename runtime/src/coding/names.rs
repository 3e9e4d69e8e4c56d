//! What all enums and flag sets have in common.

use core::fmt;

use crate::visit::Names;

/// Whether two names are equal.
pub const fn same_case(left: &str, right: &str) -> bool {
    equal(left, right, false)
}

/// Whether two names are equal but for the case of ASCII letters.
pub const fn any_case(left: &str, right: &str) -> bool {
    equal(left, right, true)
}

// The standard library's comparisons are not `const` in the oldest Rust that we support.
const fn equal(left: &str, right: &str, ignore_case: bool) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    if left.len() != right.len() {
        return false;
    }
    while let ([first, left_rest @ ..], [other, right_rest @ ..]) = (left, right) {
        if *first != *other && !(ignore_case && first.eq_ignore_ascii_case(other)) {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    true
}

/// Shows flags as `A | B | 0x40`, or `none`.
pub fn fmt_flags(bits: u64, names: Names, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (mut separator, mut rest) = ("", bits);
    for (name, flag) in names.iter().filter(|(_, flag)| bits & flag != 0) {
        write!(formatter, "{separator}{name}")?;
        (separator, rest) = (" | ", rest & !flag);
    }
    match (bits, rest) {
        (0, _) => formatter.write_str("none"),
        (_, 0) => Ok(()),
        _ => write!(formatter, "{separator}{rest:#x}"),
    }
}

/// The value of `Self` whose `$method` gives `$name`, or that has it as an alias. A macro, so that it is `const`.
#[doc(hidden)]
#[macro_export]
macro_rules! __find {
    ($name:expr, $method:ident, $same:ident $(, ($alias:literal, $aliased:expr))* $(,)?) => {{
        let mut values = Self::values();
        while let [value, rest @ ..] = values {
            if matches!(value.$method(), Some(own) if $crate::support::$same(own, $name)) {
                return Some(*value);
            }
            values = rest;
        }
        $(if $crate::support::$same($alias, $name) {
            return Some($aliased);
        })*
        None
    }};
}

/// The traits of both enums and flag sets.
#[doc(hidden)]
#[macro_export]
macro_rules! __symbolic {
    ($name:ident, $repr:ty, $shape:ident) => {
        $crate::packed::__packed_newtype!($name, $repr);

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::write!(formatter, "{}({self})", stringify!($name))
            }
        }

        impl $crate::support::Symbolic for $name {
            #[inline]
            fn number(&self) -> u64 {
                self.0.into()
            }

            #[inline]
            fn set_number(&mut self, number: u64) -> bool {
                <$repr as ::core::convert::TryFrom<u64>>::try_from(number).map(|number| self.0 = number).is_ok()
            }

            fn names(&self) -> $crate::support::Names {
                $crate::support::Names::new(
                    |row| Self::values().get(row).and_then(|value| Some((value.name()?, value.0.into()))),
                    |name| Self::from_name(name).map(|value| value.0.into()),
                )
            }
        }

        impl $crate::support::Visit for $name {
            fn value(&self) -> $crate::support::Value<'_> {
                $crate::support::Value::$shape(self)
            }

            fn value_mut(&mut self) -> $crate::support::ValueMut<'_> {
                $crate::support::ValueMut::$shape(self)
            }
        }
    };
}

/// The methods and traits of an enum that do not depend on its rows.
#[doc(hidden)]
#[macro_export]
macro_rules! __enumeration {
    ($name:ident, $repr:ty) => {
        impl $name {
            /// Whether it has a name.
            pub const fn is_known(self) -> bool {
                self.name().is_some()
            }
        }

        /// Its name, or else its number.
        impl ::core::fmt::Display for $name {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self.name() {
                    Some(name) => formatter.pad(name),
                    None => ::core::fmt::Display::fmt(&self.0, formatter),
                }
            }
        }

        $crate::support::symbolic!($name, $repr, Enum);
    };
}

/// The methods and traits of a flag set that do not depend on its rows.
#[doc(hidden)]
#[macro_export]
macro_rules! __flag_set {
    ($name:ident, $repr:ty) => {
        impl $name {
            /// No flags.
            pub const fn empty() -> Self {
                Self(0)
            }

            /// Every flag that has a name.
            pub const fn all() -> Self {
                const {
                    let (mut all, mut values) = (Self(0), Self::values());
                    while let [flag, rest @ ..] = values {
                        (all, values) = (all.union(*flag), rest);
                    }
                    all
                }
            }

            /// Whether no bit is set.
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// Whether every bit that is set has a name.
            pub const fn is_known(self) -> bool {
                self.unknown().is_empty()
            }

            /// Whether all of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether any of `other` is set.
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// The flags of both.
            #[must_use]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// These flags without `other`.
            #[must_use]
            pub const fn difference(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            /// The bits that are set and have no name.
            #[must_use]
            pub const fn unknown(self) -> Self {
                self.difference(Self::all())
            }

            /// Sets or clears `flags`.
            pub const fn set(&mut self, flags: Self, on: bool) {
                *self = if on { self.union(flags) } else { self.difference(flags) };
            }

            /// Each flag that is set and has a name.
            pub fn iter(self) -> impl Iterator<Item = Self> {
                Self::values().iter().copied().filter(move |flag| self.contains(*flag))
            }
        }

        /// The names of the flags, separated by `|`.
        impl ::core::fmt::Display for $name {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::support::fmt_flags(self.0.into(), $crate::support::Symbolic::names(self), formatter)
            }
        }

        $crate::support::flag_set!(@operator $name, BitOr bitor, BitOrAssign bitor_assign);
        $crate::support::flag_set!(@operator $name, BitAnd bitand, BitAndAssign bitand_assign);
        $crate::support::flag_set!(@operator $name, BitXor bitxor, BitXorAssign bitxor_assign);

        impl ::core::ops::Not for $name {
            type Output = Self;

            fn not(self) -> Self {
                Self(!self.0)
            }
        }

        $crate::support::symbolic!($name, $repr, Flags);
    };
    (@operator $name:ident, $trait:ident $method:ident, $assign_trait:ident $assign_method:ident) => {
        impl ::core::ops::$trait for $name {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(::core::ops::$trait::$method(self.0, other.0))
            }
        }

        impl ::core::ops::$assign_trait for $name {
            fn $assign_method(&mut self, other: Self) {
                ::core::ops::$assign_trait::$assign_method(&mut self.0, other.0);
            }
        }
    };
}
