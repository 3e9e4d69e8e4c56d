//! Implements the visitor from a list of fields or variants.

/// `visit_record!(Header: kind, #[quiet] unused)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __visit_record {
    ($name:ident: $($(#[$quiet:ident])? $field:ident),* $(,)?) => {
        impl $crate::support::Visit for $name {
            fn value(&self) -> $crate::support::Value<'_> {
                $crate::support::Value::Record(self)
            }

            fn value_mut(&mut self) -> $crate::support::ValueMut<'_> {
                $crate::support::ValueMut::Record(self)
            }
        }

        impl $crate::support::Fields for $name {
            fn fields(&self) -> &'static [$crate::support::Field] {
                const { &[$($crate::support::Field::new(stringify!($field), !stringify!($($quiet)?).is_empty())),*] }
            }

            fn field(&self, position: usize) -> Option<&dyn $crate::support::Visit> {
                let fields: &[&dyn $crate::support::Visit] = &[$(&self.$field),*];
                fields.get(position).copied()
            }

            fn field_mut(&mut self, position: usize) -> Option<&mut dyn $crate::support::Visit> {
                let fields: &mut [Option<&mut dyn $crate::support::Visit>] = &mut [$(Some(&mut self.$field)),*];
                fields.get_mut(position)?.take()
            }

            fn defaults(&self) -> $crate::support::Box<dyn $crate::support::Fields> {
                $crate::support::Box::new(<Self as Default>::default())
            }
        }
    };
}

/// `visit_union!(Extent: circle = Circle, unknown = Unknown)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __visit_union {
    ($name:ident: $($label:ident = $variant:ident),* $(,)?) => {
        impl $crate::support::Visit for $name {
            fn value(&self) -> $crate::support::Value<'_> {
                match self {
                    $(Self::$variant(content) => {
                        let label = const { $crate::support::Field::new(stringify!($label), false) };
                        $crate::support::Value::Variant(label.name, content)
                    })*
                }
            }

            fn value_mut(&mut self) -> $crate::support::ValueMut<'_> {
                $crate::support::ValueMut::Union(self)
            }
        }

        impl $crate::support::Variants for $name {
            fn variants(&self) -> &'static [$crate::support::Field] {
                const { &[$($crate::support::Field::new(stringify!($label), false)),*] }
            }

            fn select(&mut self, position: usize) -> Option<&mut dyn $crate::support::Visit> {
                let blanks: &[fn() -> Self] = &[$(|| Self::$variant(Default::default())),*];
                let blank = blanks.get(position)?();
                if ::core::mem::discriminant(self) != ::core::mem::discriminant(&blank) {
                    *self = blank;
                }
                match self {
                    $(Self::$variant(content) => Some(content),)*
                }
            }
        }

        /// Nothing, which is written as the default of whichever variant is selected.
        impl Default for $name {
            fn default() -> Self {
                Self::Unknown($crate::support::Vec::new())
            }
        }
    };
}
