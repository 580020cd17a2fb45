//! The command line: argument parsing and terminal output.

mod build;
mod compile;
mod completions;
mod diagram;
mod doctor;
mod flash;
mod generate;
mod list;
mod play;
mod run;
mod setup;
mod sim;
mod test;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::hardware::Frequency;
use crate::whyp::Program;
use crate::{Design, Diagnostic, Error};

#[derive(Parser)]
#[command(name = "gatecade", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a design on a live board in the terminal
    Play(play::Args),
    /// Name the built-in designs, blocks and boards
    List(list::Args),
    /// Write Verilog, constraints and a build script; needs no FPGA tools
    Generate(generate::Args),
    /// Generate a design and build its bitstream
    Build(build::Args),
    /// Build a design and program the attached board
    Flash(flash::Args),
    /// Play a script against a design, and check what its panel shows
    Sim(sim::Args),
    /// Run a program's MAIN to its end on the simulated CPU
    Run(run::Args),
    /// Run a program's T{ ... -> ... }T cases on the simulated CPU
    Test(run::Args),
    /// Print a program's instructions, with each word's size and stack depth
    Compile(compile::Args),
    /// Print the state diagram of a Fifteen controller
    Diagram(diagram::Args),
    /// Check the tools and the attached boards
    Doctor(doctor::Args),
    /// Install the open iCE40 tools for this user, without root
    Setup(setup::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Play(args) => play::run(args),
        Command::List(args) => list::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Build(args) => build::run(args),
        Command::Flash(args) => flash::run(args),
        Command::Sim(args) => sim::run(args),
        Command::Run(args) => run::run(args),
        Command::Test(args) => test::run(args),
        Command::Compile(args) => compile::run(args),
        Command::Diagram(args) => diagram::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Setup(args) => setup::run(args),
        Command::Completions(args) => completions::run(args),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    match error.downcast_ref() {
        Some(error) => report(error),
        None => note(format_args!("error: {error:#}")),
    }
    ExitCode::FAILURE
}

fn report(error: &Error) {
    match error {
        Error::Source(diagnostic) => note(diagnostic),
        _ => note(format_args!("error: {error}")),
    }
}

/// Writes a line to standard error.
fn note(text: impl std::fmt::Display) {
    // With standard error gone, there is nowhere to say so.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Writes a result to standard output, ending its last line if need be.
fn print(text: impl AsRef<str>) {
    let text = text.as_ref();
    match writeln!(io::stdout(), "{}", text.strip_suffix('\n').unwrap_or(text)) {
        Ok(()) => {}
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            note(format_args!("error: cannot write the result: {error}"));
            std::process::exit(1)
        }
    }
}

fn warn(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| note(format_args!("{warning}\n")));
}

fn load_design(name: &str, clock: Frequency) -> anyhow::Result<Design> {
    Ok(Design::load(name, clock).inspect(|design| warn(design.warnings()))?)
}

/// The arguments of every command that takes a program.
#[derive(clap::Args)]
pub(crate) struct ProgramArgs {
    /// A WHYP file, or the name of a built-in program
    program: String,
    /// Inline, fold and fuse nothing, so that every word runs on the CPU
    #[arg(long)]
    no_optimize: bool,
}

impl ProgramArgs {
    fn load(&self) -> anyhow::Result<Program> {
        let program = crate::design::find_program(&self.program)?;
        warn(program.warnings());
        Ok(if self.no_optimize { program.unoptimized() } else { program })
    }
}
