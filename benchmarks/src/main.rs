//! The `dxschema` command, built here so that `cargo bench` has it at hand.

fn main() -> std::process::ExitCode {
    dxschema_cli::run(std::env::args_os()).into()
}
