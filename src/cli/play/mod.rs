//! `gatecade play`: a live board in the terminal.
//!
//! Keys become the same actions that a script has, played one after another on the virtual
//! panel. So no key release is ever needed, and a recording replays cycle for cycle.

mod board;
mod breakpoint;
mod controls;
mod devices;
mod fitted;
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

use super::output::{note, quoted, warn_of_ghosting};
use super::watch::Watch;
use super::{arguments, engine, own};
use crate::LoadOptions;
use crate::hardware::Frequency;
use crate::sim::guide::Guide;
use crate::tools::setting;
use breakpoint::Breakpoint;
use controls::Controls;
use fitted::Fitted;
use machine::Machine;
use pace::Pace;
use recording::Recording;
use terminal::{Input, Screen, Signals};
use theme::Theme;

/// Fast enough that no sum makes a program stall, and a small part of what the engine manages.
const PROGRAM_HERTZ: u64 = 4_000_000;
const FRAME: Duration = Duration::from_millis(25);

#[derive(clap::Args)]
pub struct Args {
    /// A design from `gatecade list`, a WHYP file, or a file or folder of Verilog or VHDL
    design: String,
    #[command(flatten)]
    flags: arguments::DesignFlags,
    /// Show and work only the contacts and lights that this board has
    #[arg(long)]
    board: Option<String>,
    /// Save what is played as a script for `gatecade sim`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Pause whenever the program starts this word
    #[arg(long = "break", value_name = "WORD")]
    breakpoint: Option<String>,
    /// The seed of the contacts' bounce [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The design's clock [default: 4MHz for a program on the compiled engine, or else 25kHz]
    #[arg(long)]
    clock: Option<Frequency>,
    /// The simulator
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: engine::Inside,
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
    /// The name or path that the design was loaded from.
    given: String,
    options: LoadOptions,
    /// Why the source, as last saved, is not what is running.
    stale: Option<String>,
    /// The command that replays a recording which is over.
    recorded: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let design = args.flags.load(&args.design, args.clock.unwrap_or(Frequency::MIN))?;
    let is_fast = cfg!(feature = "wasmtime") && args.engine == engine::Inside::Compiled;
    let design = match args.clock.is_none() && is_fast && design.image().is_some() {
        true => design.at(Frequency::from_hertz(PROGRAM_HERTZ)?)?,
        false => design,
    };
    let board = args.board.as_deref().map(|name| arguments::board(name, None)).transpose()?;
    board.iter().for_each(|board| arguments::warn_of_shortfalls(&design, board));
    let breakpoint = args.breakpoint.map(|word| Breakpoint::on(&design, &word)).transpose()?;
    let replay = args.flags.sim_command(&quoted(&own::program()), &args.design);
    if !terminal::is_usable() {
        bail!(
            "`play` needs an interactive terminal\n\
             without one, play a script: {replay} --script FILE"
        );
    }
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
    let no_color = args.no_color || setting("NO_COLOR").is_some();
    let theme = if no_color { Theme::PLAIN } else { Theme::COLOUR };
    let mut app = App::new(Machine::new(design, args.engine.into(), seed)?, &args.design, theme);
    app.machine.breakpoint = breakpoint;
    app.controls.fitted = Fitted(board);
    app.options = args.flags.options();

    if let Some(path) = &args.record {
        let clock = app.machine.design().clock();
        app.machine.record(Recording::create(path, &replay, clock, seed)?);
    }
    let signals = Signals::catch().context("cannot catch signals")?;
    let played = app.play(&signals);
    let saved = app.machine.finish_recording().map(|command| command.or(app.recorded.take()));
    if let Ok(Some(command)) = &saved {
        note(format_args!("recorded; to replay it: {command}"));
    }
    warn_of_ghosting(app.machine.panel().ghosting());
    signals.obey();
    played?;
    saved?;
    // The pane that showed the fault is gone, and the program needs mending.
    app.machine.panel().fault().map_or(Ok(()), |fault| Err(fault.into()))
}

impl App {
    fn new(machine: Machine, given: &str, theme: Theme) -> Self {
        let controls = Controls::new(Guide::of(machine.design(), given));
        let pace = Pace::new(machine.design().clock());
        Self {
            machine,
            controls,
            pace,
            theme,
            given: given.to_owned(),
            options: LoadOptions::default(),
            stale: None,
            recorded: None,
        }
    }

    /// Starts again on the source as it now is. If that has an error, the old game plays on.
    fn reload(&mut self) -> crate::Result<()> {
        let design = arguments::design(&self.given, self.machine.design().clock(), &self.options);
        match design.and_then(|design| self.machine.with_design(design)) {
            Ok(machine) => {
                // The moves so far belong to the old source.
                let ended = self.machine.finish_recording()?;
                let news =
                    if ended.is_some() { "reloaded, which ends the recording" } else { "reloaded" };
                let recorded = ended.or(self.recorded.take());
                let options = self.options.clone();
                let fitted = std::mem::take(&mut self.controls.fitted);
                *self = Self { recorded, options, ..Self::new(machine, &self.given, self.theme) };
                self.controls.fitted = fitted;
                self.controls.complaint = Some(news.to_owned());
            }
            Err(error) => self.stale = Some(error.to_string()),
        }
        Ok(())
    }

    fn play(&mut self, signals: &Signals) -> anyhow::Result<()> {
        let mut screen = Screen::open().context("cannot take over the terminal")?;
        let (mut last, mut watch) = (Instant::now(), Watch::new());
        while !signals.want_exit() {
            if watch.is_due() {
                self.reload()?;
                watch.loaded();
                last = Instant::now();
            }
            screen.draw(|frame| view::draw(frame, self)).context("cannot draw on the terminal")?;
            let inputs = screen.inputs(FRAME.saturating_sub(last.elapsed()))?;

            // Catch up first, so that a key acts on the cycle at which it was struck.
            let elapsed = std::mem::replace(&mut last, Instant::now()).elapsed();
            let undone = self.machine.run(self.pace.cycles_for(elapsed))?;
            self.pace.give_up(undone);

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
