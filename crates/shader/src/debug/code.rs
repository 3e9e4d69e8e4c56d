//! A shader's code as functions, blocks and lines, for showing it beside its source.

use dxschema_dxil::Printer;
use dxschema_dxil::analysis::Analyses;
use dxschema_fxc::Style;
use dxschema_reflect::debug_info;
use dxschema_reflect::fxc::{Bundle, program_of};
use dxschema_reflect::mangling::unmangled;
use dxschema_runtime::{Error, Result};

use super::SourceLine;
use crate::shader::Shader;

/// A function of a DXIL module, or one of FXC's programs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Its name in HLSL. FXC's programs are numbered.
    pub name: String,
    /// It starts at the first.
    pub blocks: Vec<Block>,
}

/// Instructions that always run together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// What the listing calls it, or else its number.
    pub label: String,
    /// Its instructions, without the calls that only serve debuggers.
    pub lines: Vec<Line>,
    /// The places of the blocks that may come next.
    pub successors: Vec<usize>,
    /// How many loops it is in.
    pub loop_depth: u32,
}

/// An instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// As the listing has it. That of a `switch` has several lines.
    pub text: String,
    /// Where it comes from, if that is known.
    pub source: Option<SourceLine>,
}

impl Shader {
    /// The code that a device runs, with its control flow and its source lines.
    pub fn code(&self) -> Result<Vec<Function>> {
        if self.is_dxil() { self.dxil_code() } else { fxc_code(Bundle::parse(self.bytes())?) }
    }

    fn dxil_code(&self) -> Result<Vec<Function>> {
        let (module, origins) = (self.module()?, self.origins()?.unwrap_or_default());
        let (printer, analyses) = (Printer::new(module), Analyses::new(module));
        let (mut functions, mut size) = (Vec::new(), 0);
        for function in module.functions().filter(|&function| module[function].is_defined()) {
            let mut blocks = Vec::new();
            for (block, loop_depth) in module[function].block_ids().zip(analyses.nesting(function).depths) {
                let mut lines = Vec::new();
                for &id in
                    module[function][block].instructions.iter().filter(|&&id| !debug_info::is_debug_call(module, id))
                {
                    let text = printer.instruction(function, id);
                    size += text.len();
                    if size > dxschema_dxil::MAX_LISTING {
                        return Err(Error::limit(format_args!(
                            "the code is longer than the limit of {} MiB",
                            dxschema_dxil::MAX_LISTING >> 20
                        )));
                    }
                    lines.push(Line { text, source: origins.get(&id).map(|origin| origin.line.clone()) });
                }
                let successors = analyses.flow(function).successors(block).map(|next| next.index()).collect();
                blocks.push(Block { label: printer.block(function, block), lines, successors, loop_depth });
            }
            functions.push(Function { name: format!("{:.1024}", unmangled(module.name(function))), blocks });
        }
        Ok(functions)
    }
}

fn fxc_code(bundle: Bundle<'_>) -> Result<Vec<Function>> {
    let function = |(index, shader)| {
        let program = program_of(&shader).map_err(|error| bundle.in_shader(index, error))?;
        let mut lines = program.lines(Style::Exact).map(|text| Line { text, source: None });
        let block = |(number, block): (usize, dxschema_fxc::BasicBlock)| Block {
            label: number.to_string(),
            lines: lines.by_ref().take(block.instructions.len()).collect(),
            successors: block.successors,
            loop_depth: block.loop_depth,
        };
        let name = if let Bundle::Shader(_) = bundle { "program".to_owned() } else { format!("shader {index}") };
        Ok(Function { name, blocks: program.basic_blocks().into_iter().enumerate().map(block).collect() })
    };
    bundle.shaders()?.into_iter().enumerate().map(function).collect()
}
