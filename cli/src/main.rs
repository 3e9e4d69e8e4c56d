//! The `dxschema` command.

fn main() -> std::process::ExitCode {
    dxschema_cli::main()
}
