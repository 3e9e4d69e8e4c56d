//! One module per command. Each has an `Args`, whose doc comment is its help, and a `run`.

mod assemble;
mod bindings;
mod check;
mod completions;
mod diff;
mod disassemble;
mod extract;
mod flags;
mod from_yaml;
mod generate;
mod inspect;
mod layout;
mod link;
mod rebind;
mod rebuild;
mod reflect;
mod report;
mod root_signature;
mod scan;
mod set_part;
mod sign;
mod signature;
mod sources;
mod specialize;
mod stats;
mod strip;
mod to_yaml;
mod validate;

use anyhow::Result;

use crate::Answer;

// Describing the options of all commands would cost more than the work on a usual shader.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    Inspect(inspect::Args),
    Reflect(reflect::Args),
    Flags(flags::Args),
    Disassemble(disassemble::Args),
    Validate(validate::Args),
    Link(link::Args),
    Check(check::Args),
    Diff(diff::Args),
    Stats(stats::Args),
    Report(report::Args),
    Sources(sources::Args),
    Scan(scan::Args),
    Sign(sign::Args),
    Strip(strip::Args),
    Rebind(rebind::Args),
    Specialize(specialize::Args),
    Extract(extract::Args),
    SetPart(set_part::Args),
    Rebuild(rebuild::Args),
    Assemble(assemble::Args),
    RootSignature(root_signature::Args),
    ToYaml(to_yaml::Args),
    FromYaml(from_yaml::Args),
    Layout(layout::Args),
    Signature(signature::Args),
    Bindings(bindings::Args),
    Generate(generate::Args),
    Completions(completions::Args),
}

impl Command {
    /// Whether `-o` may name any input. A report, an extract or generated code would destroy what it was made from, and
    /// so would `set-part` its data.
    fn is_edit_or_conversion(&self) -> bool {
        match self {
            Self::ToYaml(args) => args.loses_nothing(),
            Self::FromYaml(args) => args.loses_nothing(),
            _ => {
                matches!(
                    self,
                    Self::Sign(_)
                        | Self::Strip(_)
                        | Self::Rebind(_)
                        | Self::Specialize(_)
                        | Self::Rebuild(_)
                        | Self::Assemble(_)
                )
            }
        }
    }

    pub fn run(self) -> Result<Answer> {
        if self.is_edit_or_conversion() {
            crate::files::allow_replacing_inputs();
        }
        match self {
            Self::Inspect(args) => inspect::run(&args),
            Self::Reflect(args) => reflect::run(&args),
            Self::Flags(args) => flags::run(&args),
            Self::Disassemble(args) => disassemble::run(&args),
            Self::Validate(args) => validate::run(&args),
            Self::Link(args) => link::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Diff(args) => diff::run(&args),
            Self::Stats(args) => stats::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Sources(args) => sources::run(&args),
            Self::Scan(args) => scan::run(&args),
            Self::Sign(args) => sign::run(&args),
            Self::Strip(args) => strip::run(&args),
            Self::Rebind(args) => rebind::run(&args),
            Self::Specialize(args) => specialize::run(&args),
            Self::Extract(args) => extract::run(&args),
            Self::SetPart(args) => set_part::run(&args),
            Self::Rebuild(args) => rebuild::run(&args),
            Self::Assemble(args) => assemble::run(&args),
            Self::RootSignature(args) => root_signature::run(&args),
            Self::ToYaml(args) => to_yaml::run(&args),
            Self::FromYaml(args) => from_yaml::run(&args),
            Self::Layout(args) => layout::run(&args),
            Self::Signature(args) => signature::run(&args),
            Self::Bindings(args) => bindings::run(&args),
            Self::Generate(args) => generate::run(&args),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
