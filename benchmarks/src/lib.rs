//! What the benchmarks and their test share. `docs/performance.md` has the figures and the command.

pub mod walk;
