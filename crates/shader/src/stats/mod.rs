//! What a shader costs.
//!
//! The figures are counted from the code, so a stripped shader has them too. They describe DXIL or FXC's tokens, and
//! not what a driver makes of those: use them to compare builds, and a profiler for time.
//!
//! ```
//! use dxschema_shader::Shader;
//! use dxschema_shader::stats::{Budget, Counter, Measure};
//!
//! # let bytes = std::fs::read(corpus::fixtures().join("dxc/pipelines/lit_ps.dxil"))?;
//! let stats = Shader::parse(&bytes)?.stats()?;
//! assert_eq!((stats.loops, stats.counters[Counter::SAMPLES]), (1, 3));
//!
//! let budget = Budget::from_iter([(Measure::Instructions, 1000), ("samples".parse()?, 2)]);
//! assert_eq!(budget.check(&stats)[0].message, "samples: 3 is over the budget of 2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dxil;
mod fxc;
mod lines;
mod measure;

pub use dxschema_reflect::counters::{Counter, Counters};
use dxschema_reflect::fxc::{Bundle, program_of};
use dxschema_runtime::container::{PartType, ShaderHash};
use dxschema_runtime::legacy::TokenProgram;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Error, Result, md5};

pub use self::lines::{Cost, SourceCosts};
pub use self::measure::{Budget, Measure};
use crate::shader::Shader;

/// The costs of a shader. Those of a library or an effect are of all its code together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The bytes of the file.
    pub size: u64,
    /// The digest in its `HASH` part, by which its PDB is found. Without one, it is `program`.
    pub hash: [u8; 16],
    /// The MD5 of its code. Shaders that share it are the same program.
    pub program: [u8; 16],
    /// Its instructions, as its compiler counts them.
    pub instructions: u32,
    /// Its basic blocks.
    pub blocks: u32,
    /// Its loops, inner ones included.
    pub loops: u32,
    /// The most loops around one instruction.
    pub loop_depth: u32,
    /// The most values alive at once. For FXC, the components of temporary registers that it has handed out.
    pub live_values: u32,
    /// The bytes of all group-shared variables.
    pub group_shared_bytes: u32,
    /// Instructions by kind, and the bytes of arrays.
    pub counters: Counters,
}

impl Shader {
    /// What it costs. A file without a program, such as a root signature, is [unsupported](dxschema_runtime::ErrorKind::Unsupported).
    pub fn stats(&self) -> Result<Stats> {
        let (mut stats, container) =
            (Stats { size: self.bytes().len() as u64, ..Stats::default() }, self.container().ok());
        match container.and_then(|container| container.part(PartType::DXIL).or_else(|| container.part(PartType::ILDB)))
        {
            Some(part) => {
                dxil::count(self.module()?, &mut stats)?;
                stats.program = md5(part.view::<Program>()?.bitcode);
            }
            None => {
                let (bundle, mut code) = (Bundle::parse(self.bytes())?, Vec::new());
                for (index, shader) in bundle.shaders()?.iter().enumerate() {
                    let Some(part) = shader.find::<TokenProgram>() else { continue };
                    fxc::count(&program_of(shader).map_err(|error| bundle.in_shader(index, error))?, &mut stats);
                    code.extend_from_slice(part.data());
                }
                if code.is_empty() {
                    return Err(Error::unsupported("there is no program to count"));
                }
                stats.program = md5(&code);
            }
        }
        stats.instructions = stats.counters[Counter::INSTRUCTIONS];
        stats.hash = container.and_then(|own| own.view::<ShaderHash>().ok()?).map_or(stats.program, |hash| hash.digest);
        Ok(stats)
    }
}
