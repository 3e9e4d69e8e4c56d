//! Passes that make a module smaller, and leave what it computes as it was.
//!
//! Each works alone, keeps a [verified](Module::verify) module well-formed, takes time close to linear, and says whether
//! it changed anything. Ids of instructions stay valid, but the passes on blocks number the blocks anew.
//!
//! ```
//! use dxschema_dxil::{Module, pass};
//!
//! let mut module = Module::parse(
//!     "define i32 @pick(i32 %x) {
//!        %off = icmp eq i32 0, 0
//!        br i1 %off, label %end, label %more
//!      more:
//!        %square = mul i32 %x, %x
//!        br label %end
//!      end:
//!        %result = phi i32 [ %x, %0 ], [ %square, %more ]
//!        ret i32 %result
//!      }",
//! )?;
//! assert!(pass::simplify(&mut module));
//! assert!(module.listing()?.ends_with("define i32 @pick(i32 %x) {\n  ret i32 %x\n}\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod constants;
mod dead_code;
mod declarations;
mod evaluate;
mod exact;
mod operations;
mod rewrite;

pub use self::blocks::{fold_branches, merge_blocks, remove_dead_blocks};
pub use self::constants::fold_constants;
pub use self::dead_code::remove_dead_code;
pub use self::declarations::remove_unused_declarations;
use crate::Module;

/// One round does nearly all there is to do. The limit keeps a contrived module from taking quadratic time.
const MAX_ROUNDS: usize = 8;

/// Runs all the passes until nothing changes, or eight times.
pub fn simplify(module: &mut Module) -> bool {
    let round = |module: &mut Module| {
        fold_constants(module) | fold_branches(module) | remove_dead_code(module) | merge_blocks(module)
    };
    let rounds = (0..MAX_ROUNDS).take_while(|_| round(module)).count();
    remove_unused_declarations(module) || rounds > 0
}
