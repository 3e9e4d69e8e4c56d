//! Emits matrices.

use proc_macro2::TokenStream;
use quote::quote;

use super::Module;
use super::tokens::{self, doc};
use crate::ir::Matrix;
use crate::names::ident;

impl Module<'_> {
    pub(super) fn matrix(&self, matrix: &Matrix) -> TokenStream {
        let (name, attribute) = (ident(&matrix.declared.rust), doc(&matrix.declared));
        let [rows, columns, cell] =
            [matrix.axes[0], matrix.axes[1], matrix.cell].map(|of| self.path(&self.items.enums[of].declared));
        let mut arms = TokenStream::new();
        for row in &matrix.rows {
            for run in row.cells.chunk_by(|left, right| (left.is, left.since) == (right.is, right.since)) {
                let (row, is) = (self.row(matrix.axes[0], row.row), self.row(matrix.cell, run[0].is));
                let columns = run.iter().map(|cell| self.row(matrix.axes[1], cell.column));
                let since = run[0].since.map(tokens::version).map_or(quote!(None), |since| quote!(Some(#since)));
                arms.extend(quote!((#row, #(#columns)|*) => (#is, #since),));
            }
        }
        let default = self.row(matrix.cell, matrix.default);
        quote! {
            #attribute
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[non_exhaustive]
            pub struct #name {
                /// What the cell says.
                pub is: #cell,
                /// The first version in which it holds, unless it always has.
                pub since: Option<support::Version>,
            }

            impl #name {
                /// The cell at a row and a column.
                pub const fn of(row: #rows, column: #columns) -> Self {
                    let (is, since) = match (row, column) { #arms _ => (#default, None::<support::Version>), };
                    Self { is, since }
                }
            }
        }
    }
}
