//! Costs

use std::ffi::c_char;

use dxschema::Shader;
use dxschema::shader::stats::Measure;

use crate::error::{Error, Out, answer, required};

/// How much a shader has of one kind.
#[repr(C)]
pub struct Counter {
    /// The kind, by its key in `dxschema stats --json`, such as `tex_load`.
    pub name: *const c_char,
    /// The instructions of that kind, or the bytes of such arrays.
    pub value: u32,
}

/// What a shader costs. It describes the compiled code, and not what a driver makes of it.
#[repr(C)]
pub struct Stats {
    /// The digest by which its PDB is found. Without one, it is `program`.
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
    /// The most values alive at once.
    pub live_values: u32,
    /// The bytes of all its `groupshared` variables.
    pub group_shared_bytes: u32,
    /// Each kind, also those that it has none of.
    pub counters: *const *const Counter,
    /// How many there are.
    pub counter_count: usize,
}

/// Counts what a shader costs from its code, so it works on a stripped one too.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_stats(shader: Option<&Shader>, stats: Out<Stats>) -> *mut Error {
    answer(stats, |arena| {
        let own = required(shader, "shader")?.stats()?;
        let counter = |(kind, value)| Counter { name: arena.text(Measure::Counter(kind).key()), value };
        let (counters, counter_count) = arena.list(own.counters.iter().map(counter).collect::<Vec<_>>());
        Ok(Stats {
            hash: own.hash,
            program: own.program,
            instructions: own.instructions,
            blocks: own.blocks,
            loops: own.loops,
            loop_depth: own.loop_depth,
            live_values: own.live_values,
            group_shared_bytes: own.group_shared_bytes,
            counters,
            counter_count,
        })
    })
}
