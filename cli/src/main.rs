//! The `tensordiag` command.

fn main() -> std::process::ExitCode {
    tensordiag_cli::main(std::env::args_os()).into()
}
