//! `gatecade play`: a live board in the terminal.
//!
//! Keys become the same actions that a script has, played one after another on the virtual
//! panel. So no key release is ever needed, and a recording replays cycle for cycle.

mod board;
mod breakpoint;
mod controls;
mod guide;
mod inspector;
mod machine;
mod pace;
mod recording;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod view;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};

use super::load;
use super::output::note;
use crate::hardware::Frequency;
use crate::tools::setting;
use breakpoint::Breakpoint;
use controls::Controls;
use guide::Guide;
use machine::Machine;
use pace::Pace;
use recording::Recording;
use terminal::{Input, Screen, Signals};
use theme::Theme;

/// Slow enough to simulate in real time.
const CLOCK: Frequency = Frequency::MIN;
const FRAME: Duration = Duration::from_millis(25);

#[derive(clap::Args)]
pub struct Args {
    /// A design from `gatecade list`, or the path of a WHYP program
    design: String,
    /// Save what is played as a script for `gatecade sim`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Pause whenever the program starts this word
    #[arg(long = "break", value_name = "WORD")]
    breakpoint: Option<String>,
    /// The seed of the contacts' bounce [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use no colour, as when NO_COLOR is set
    #[arg(long)]
    no_color: bool,
}

/// All that the screen shows.
struct App {
    machine: Machine,
    controls: Controls,
    pace: Pace,
    theme: Theme,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let design = load::design(&args.design, CLOCK)?;
    let breakpoint = args.breakpoint.map(|word| Breakpoint::on(&design, &word)).transpose()?;
    if !terminal::is_usable() {
        bail!(
            "`play` needs an interactive terminal\n\
             without one, play a script: gatecade sim {} --script FILE",
            quoted(&args.design)
        );
    }
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
    let no_color = args.no_color || setting("NO_COLOR").is_some();
    let mut app = App {
        controls: Controls::new(Guide::of(&design, &args.design)),
        machine: Machine::new(design, seed)?,
        pace: Pace::default(),
        theme: if no_color { Theme::PLAIN } else { Theme::COLOUR },
    };
    app.machine.breakpoint = breakpoint;

    if let Some(path) = &args.record {
        app.machine.record(Recording::create(path, &args.design, seed)?);
    }
    let signals = Signals::catch().context("cannot catch signals")?;
    let played = app.play(&signals);
    let saved = app.machine.finish_recording();
    if let Ok(Some(command)) = &saved {
        note(format_args!("recorded; to replay it: {command}"));
    }
    signals.obey();
    played?;
    saved?;
    // The pane that showed the fault is gone, and the program needs mending.
    app.machine.panel().fault().map_or(Ok(()), |fault| Err(fault.into()))
}

impl App {
    fn play(&mut self, signals: &Signals) -> anyhow::Result<()> {
        let mut screen = Screen::open().context("cannot take over the terminal")?;
        let mut last = Instant::now();
        while !signals.want_exit() {
            screen.draw(|frame| view::draw(frame, self)).context("cannot draw on the terminal")?;
            let inputs = screen.inputs(FRAME.saturating_sub(last.elapsed()))?;

            // Catch up first, so that a key acts on the cycle at which it was struck.
            let elapsed = std::mem::replace(&mut last, Instant::now()).elapsed();
            self.machine.run(self.pace.cycles_for(elapsed))?;

            for input in inputs.into_iter().chain(signals.suspension()) {
                match input {
                    Input::Interrupt => return Ok(()),
                    Input::Suspend => {
                        screen.suspend().context("cannot take the terminal back")?;
                        last = Instant::now();
                    }
                    Input::Key(key) => {
                        if self.controls.handle(key, &mut self.machine)?.is_break() {
                            return Ok(());
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// One word of a shell command, on one line.
fn quoted(text: &str) -> String {
    let text = text.replace(char::is_control, "?");
    shlex::try_quote(&text).map_or_else(|_| text.clone(), String::from)
}
