//! Lists the commands in groups, which clap does not do by itself.

use std::fmt::Write;

use crate::text::paint;

/// Each heading with its commands, in the order shown.
const GROUPS: [(&str, &[&str]); 7] = [
    ("Look inside", &["inspect", "reflect", "flags", "disassemble", "sources", "scan"]),
    ("Measure and compare", &["stats", "diff", "report"]),
    ("Check", &["validate", "link", "check"]),
    ("Edit", &["sign", "strip", "rebind", "specialize", "extract", "set-part", "rebuild"]),
    ("Build and convert", &["assemble", "root-signature", "to-yaml", "from-yaml"]),
    ("Write the host's side", &["layout", "signature", "bindings"]),
    ("Other", &["generate", "completions"]),
];

/// A subcommand with its options and its description, which clap leaves out until they are needed.
pub fn built(subcommand: &clap::Command) -> clap::Command {
    let mut built = subcommand.clone();
    built.build();
    built
}

/// `command` with its subcommands under headings. One that is in no group joins the last.
pub fn grouped(command: clap::Command) -> clap::Command {
    let (heading, literal) = (*command.get_styles().get_header(), *command.get_styles().get_literal());
    let width = command.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or(0);
    let names = command.get_subcommands().map(clap::Command::get_name);
    let mut strays = names.filter(|name| !GROUPS.iter().any(|(_, names)| names.contains(name)));
    let mut text = String::new();
    for (at, (title, names)) in GROUPS.iter().enumerate() {
        let strays = strays.by_ref().take(if at + 1 == GROUPS.len() { usize::MAX } else { 0 });
        let _ = writeln!(text, "\n{}", paint(heading, format_args!("{title}:")));
        for member in names.iter().copied().chain(strays).filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (format!("{:width$}", member.get_name()), built(member).get_about().cloned());
            let _ = writeln!(text, "  {}  {}", paint(literal, name), about.unwrap_or_default());
        }
    }
    drop(strays);
    let options = paint(heading, "Options:");
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{text}\n{options}\n{{options}}{{after-help}}"
    ))
}
