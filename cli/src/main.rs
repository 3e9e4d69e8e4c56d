//! The `dxschema` command.

fn main() -> std::process::ExitCode {
    dxschema_cli::run(std::env::args_os()).into()
}
