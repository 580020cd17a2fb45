//! `gatecade completions`: a script that teaches a shell the commands and their options.

use clap::CommandFactory;

use super::output::print;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "gatecade", &mut script);
    print(String::from_utf8_lossy(&script));
    Ok(())
}
