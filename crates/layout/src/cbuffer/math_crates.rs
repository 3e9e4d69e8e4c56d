//! The vectors and matrices of `glam` and `mint` as members.

use super::{Matrix, StoredAs, Vector};

macro_rules! stored_as {
    ([$($generics:tt)*] $foreign:ty as $stored:ty, |$value:ident| $to:expr, |$parts:pat_param| $from:expr) => {
        impl<$($generics)*> StoredAs for $foreign {
            type Stored = $stored;

            #[inline(always)]
            fn to_stored(&self) -> Self::Stored {
                let $value = *self;
                $to
            }

            #[inline(always)]
            fn from_stored($parts: Self::Stored) -> Self {
                $from
            }
        }
    };
}

#[cfg(feature = "glam")]
mod glam_types {
    use glam::*;

    use super::{Matrix, StoredAs, Vector};

    macro_rules! family {
        ($scalar:ty: $($vector:ty = $length:literal),*; $($matrix:ty = $rows:literal x $columns:literal),*) => {
            $(stored_as!([] $vector as Vector<$scalar, $length>,
                |value| Vector(value.into()), |Vector(parts)| Self::from_array(parts));)*
            $(stored_as!([] $matrix as Matrix<$scalar, $rows, $columns>,
                |value| Matrix(value.to_cols_array_2d()), |Matrix(columns)| Self::from_cols_array_2d(&columns));)*
        };
    }

    dxschema_runtime::packed::for_each_glam_family!(family);
}

#[cfg(feature = "mint")]
mod mint_types {
    use mint::*;

    use super::{Matrix, StoredAs, Vector};
    use crate::cbuffer::Component;

    macro_rules! vectors {
        ($($vector:ident = $length:literal),*) => {$(
            stored_as!([T: Component] $vector<T> as Vector<T, $length>,
                |value| Vector(value.into()), |Vector(parts)| parts.into());
        )*};
    }

    macro_rules! matrices {
        ($($by_columns:ident, $by_rows:ident = $rows:literal x $columns:literal;)*) => {$(
            stored_as!([T: Component] $by_columns<T> as Matrix<T, $rows, $columns>,
                |value| Matrix(value.into()), |Matrix(columns)| columns.into());
            stored_as!([T: Component] $by_rows<T> as Matrix<T, $rows, $columns>,
                |value| Matrix::from_rows(value.into()), |matrix| matrix.rows().into());
        )*};
    }

    vectors!(Vector2 = 2, Vector3 = 3, Vector4 = 4, Point2 = 2, Point3 = 3, Quaternion = 4);
    matrices! {
        ColumnMatrix2, RowMatrix2 = 2 x 2;
        ColumnMatrix2x3, RowMatrix2x3 = 2 x 3;
        ColumnMatrix2x4, RowMatrix2x4 = 2 x 4;
        ColumnMatrix3x2, RowMatrix3x2 = 3 x 2;
        ColumnMatrix3, RowMatrix3 = 3 x 3;
        ColumnMatrix3x4, RowMatrix3x4 = 3 x 4;
        ColumnMatrix4x2, RowMatrix4x2 = 4 x 2;
        ColumnMatrix4x3, RowMatrix4x3 = 4 x 3;
        ColumnMatrix4, RowMatrix4 = 4 x 4;
    }
}
