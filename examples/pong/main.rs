//! Pong on a VGA monitor, against the computer.
//!
//! ```sh
//! cargo run --release --example pong -- play --web --board basys3 --clock 25MHz
//! cargo run --example pong -- generate --board basys3
//! cargo run --example pong -- generate --board de10-lite
//! ```

mod beam;
mod court;
mod game;
#[cfg(test)]
mod tests;

fn main() -> std::process::ExitCode {
    gatecade::cli::main_with([game::pong()])
}
