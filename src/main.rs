//! The `gatecade` command.

fn main() -> std::process::ExitCode {
    gatecade::cli::main()
}
