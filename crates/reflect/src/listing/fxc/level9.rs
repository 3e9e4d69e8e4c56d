//! What FXC's header says before a Direct3D 9 program: how the shader's bindings feed it.

use dxschema_runtime::legacy::Level9Program;
use dxschema_runtime::{Container, Result};

use crate::generated::fxc_listing::{ConversionWord, Level9Title, RuntimeConstantWords};
use crate::listing::comments::{Comments, comment};

pub(super) fn programs(shader: &Container<'_>) -> Result<Vec<(Level9Title, Level9Program)>> {
    let parts = |&title: &Level9Title| {
        shader
            .parts()
            .filter(move |part| part.tag() == title.part().into())
            .map(move |part| Ok((title, part.decode()?)))
    };
    Level9Title::values().iter().flat_map(parts).collect()
}

impl Comments {
    pub(super) fn level_9(&mut self, title: Level9Title, program: &Level9Program) {
        if !program.constants.is_empty() || !program.loops.is_empty() {
            self.heading(format_args!("Constant buffer to DX9 shader constant mappings:"));
        }
        let loops = program
            .loops
            .iter()
            .map(|own| format!("i{:<9} cb{:<5} {:10} {:9}", own.target, own.buffer, own.row, own.column));
        self.mappings(["Target Reg Buffer  Source Reg Component", "---------- ------- ---------- ---------"], loops);
        let constants = program.constants.iter().map(|own| {
            let types = own.conversions.map(|ty| format!("{:>4}", ConversionWord(ty).name().unwrap_or("?"))).join(",");
            format!("c{:<9} cb{:<5} {:9} {:9}  ({types})", own.target, own.buffer, own.start_row, own.rows)
        });
        let heading = [
            "Target Reg Buffer  Start Reg # of Regs        Data Conversion",
            "---------- ------- --------- --------- ----------------------",
        ];
        self.mappings(heading, constants);

        if !program.samplers.is_empty() {
            self.heading(format_args!("Sampler/Resource to DX9 shader sampler mappings:"));
        }
        let mut samplers: Vec<_> = program.samplers.iter().collect();
        samplers.sort_by_key(|own| own.target);
        let samplers =
            samplers.iter().map(|own| format!("s{:<13} s{:<14} t{:<16}", own.target, own.sampler, own.texture));
        let heading =
            ["Target Sampler Source Sampler  Source Resource", "-------------- --------------- ----------------"];
        self.mappings(heading, samplers);

        if !program.runtime_constants.is_empty() {
            self.heading(format_args!("Runtime generated constant mappings:"));
        }
        let supplied = program.runtime_constants.iter().map(|own| {
            format!("c{:<9} {:>50}", own.target, RuntimeConstantWords(own.meaning).words().unwrap_or("Unknown"))
        });
        let heading = [
            "Target Reg                               Constant Description",
            "---------- --------------------------------------------------",
        ];
        self.mappings(heading, supplied);
        self.heading(format_args!("{} shader bytecode:", title.title()));
    }

    /// A table, unless it has no rows.
    fn mappings(&mut self, heading: [&str; 2], rows: impl ExactSizeIterator<Item = String>) {
        if rows.len() > 0 {
            heading.into_iter().map(str::to_owned).chain(rows).for_each(|line| comment!(self, " {line}"));
            comment!(self);
        }
    }
}
