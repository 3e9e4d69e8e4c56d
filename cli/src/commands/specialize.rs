//! `dxschema specialize`.

use std::path::PathBuf;

use anyhow::Result;
use dxschema_shader::edit::{Assignment, Specialization};

use crate::Answer;
use crate::edits::{self, Checks};
use crate::files::Output;

/// Fix constants or the thread group, and remove the code that becomes dead
///
/// Only what is exact is folded. A resource that is no longer used is removed; the others keep their names and registers.
/// The output has the input's kind of digest.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema specialize blur.dxil --set taps=5 --set Look.tint=1,0.5,0,1 -o blur_5.dxil
  dxschema specialize stripped.dxil --set b0,space1+16=0 --thread-group 16,16,1 -o fixed.dxil")]
pub struct Args {
    /// A container with a DXIL program, or `-` for standard input
    file: PathBuf,
    /// NAME is a member of a constant buffer, such as `fancy` or `lights[2].on`, or a register and a byte offset, such as
    /// `b0+16`. VALUE has a number for each component; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE")]
    constants: Vec<Assignment>,
    /// The new `numthreads`. Code and arrays that assume the old size stay as they are
    #[arg(long, value_name = "X,Y,Z", value_parser = thread_group)]
    thread_group: Option<[u32; 3]>,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

fn thread_group(text: &str) -> Result<[u32; 3], &'static str> {
    let sizes: Option<Vec<u32>> = text.split(',').map(|size| size.trim().parse().ok()).collect();
    sizes.and_then(|sizes| sizes.try_into().ok()).ok_or("expected three numbers, such as `8,8,1`")
}

pub fn run(args: &Args) -> Result<Answer> {
    let wanted = Specialization { constants: args.constants.clone(), thread_group: args.thread_group };
    edits::write(&args.output, &args.file, args.checks.open(&args.file)?.specialize(&wanted))
}
