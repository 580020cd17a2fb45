//! Every public item of the release, used as a program of that time may use it.
//! The compiler is the judge: most of this is never called.
#![allow(dead_code, clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gatecade::flow::{self, FlashOptions, Flashed, Load, Report};
use gatecade::hardware::*;
use gatecade::sim::{Contacts, Diagram, Engine, Outcome, Run, Script, Stepper, VirtualPanel};
use gatecade::whyp::{Program, built_in_words};
use gatecade::{Board, Design, Diagnostic, Difference, Error, Result, verilog};
use rust_hdl::prelude::{Bit, Bits, Block, Clock, In, Out, Signal, Synth};

type Input<T> = Signal<In, T>;
type Output<T> = Signal<Out, T>;

/// A struct has these public fields, of these types.
macro_rules! fields {
    ($owner:ty => $($($field:ident)+: $kind:ty),+) => {
        $($(let _: fn(&$owner) -> &$kind = |owner| &owner.$field;)+)+
    };
}

/// Each of these types has all of these traits.
macro_rules! traits {
    ($($kind:ty),+ => $($bounds:tt)+) => {{
        fn has<T: $($bounds)+>() {}
        $(has::<$kind>();)+
    }};
}

fn designs_and_boards<G: Game>(make: fn(Frequency) -> G) {
    let _: fn(&str, Frequency) -> Result<Design> = Design::load;
    let _: fn(&str, &Program, Frequency) -> Result<Design> = Design::from_program;
    let _: Result<Design> = Design::custom("", Frequency::MIN, make);
    let _: [fn(&Design) -> &str; 2] = [Design::name, Design::top];
    let _: fn(&Design) -> Frequency = Design::clock;
    let _: fn(&Design) -> &[Diagnostic] = Design::warnings;
    let _: fn(&Design) -> Result<String> = Design::verilog;
    let _: [Result<Board>; 3] =
        [Board::load(""), Board::parse("", Board::TEMPLATE), Board::parse("", b"")];
    let _: [fn(&Board) -> &str; 2] = [Board::name, Board::description];
    let _: fn(&Board) -> Frequency = Board::clock;
    let _: fn(Board, Frequency) -> Board = Board::with_clock;
    let _: fn(&Board, &Design) -> Result<String> = Board::verilog;
    let _: [Result<String>; 2] = [verilog::component(""), verilog::emit(Rng::default(), "")];
    traits!(Design, Board, Program, Script => Clone + Send + Sync);
    traits!(Board, Report, Outcome, Difference, Diagnostic => Clone + Debug + PartialEq);
}

fn errors(error: Error) {
    let _: fn(&Diagnostic) -> &str = Diagnostic::message;
    let _: fn(&Diagnostic) -> usize = Diagnostic::line;
    let _: [fn(String) -> Error; 3] = [Error::Request, Error::Tool, Error::Design];
    let _: (fn(Diagnostic) -> Error, fn(Difference) -> Error) = (Error::Source, Error::Replay);
    let _: fn(FrequencyError) -> Error = Error::Frequency;
    let _: [fn(String) -> _; 2] = [FrequencyError::Malformed, FrequencyError::OutOfRange];
    if let Error::File { action, path, cause, .. } = error {
        let _: (&str, PathBuf, std::io::Error) = (action, path, cause);
    }
    fields!(Difference => cycle: u64, signal rust verilog: String);
    traits!(Error, Diagnostic, Difference, FrequencyError => std::error::Error + Send + Sync);
    traits!(Error => From<Diagnostic> + From<Difference> + From<FrequencyError>);
}

fn building(design: &Design, board: &Board, folder: &Path) {
    let _: Result<Vec<PathBuf>> = flow::generate(design, board, folder);
    let _: Result<Report> = flow::build(design, board, folder, flow::DEFAULT_SEED, |_: &str| ());
    let _: Result<Flashed> =
        flow::flash(design, board, folder, &FlashOptions::default(), |_: &str| ());
    let _: (u32, [Load; 2]) = (flow::DEFAULT_SEED, [Load::Persistent, Load::Volatile]);
    fields!(Report => bitstream: PathBuf, logic_cells block_rams: Option<u32>,
        fmax_mhz: Option<f64>);
    fields!(FlashOptions => seed: Option<u32>, load: Option<Load>,
        programmer device: Option<String>, force dry_run: bool);
    fields!(Flashed => bitstream: PathBuf, load: Load, command: String);
    traits!(FlashOptions, Flashed, Program, Script => Clone + Debug);
}

fn programs(program: &Program) {
    let _: [Result<Program>; 3] =
        [Program::load(Path::new("")), Program::parse("", ""), Program::parse("", b"")];
    let _: fn(Program) -> Program = Program::unoptimized;
    let _: fn(&Program) -> &[Diagnostic] = Program::warnings;
    let _: fn(&Program, Frequency) -> Result<String> = Program::listing;
    let _: fn(&Program, Frequency) -> Result<Vec<u64>> = Program::rom;
    let _: Vec<String> = built_in_words();
    let _: Result<Outcome> =
        Run::new(program).max_cycles(1_u64).recording().trace(|_: &str| ()).finish();
    let _: Result<Vec<Result<()>>> = Run::new(program).test();
    fields!(Outcome => stack: Vec<u16>, cycles: u64, rom_words: usize);
    traits!(Outcome => Eq + serde::Serialize);
}

fn panels(panel: &mut VirtualPanel) {
    type Panel = VirtualPanel;
    let _: [fn(&Design, u64) -> Result<Panel>; 2] = [Panel::new, Panel::recording];
    let _: fn(&Design, Engine, u64) -> Result<Panel> = Panel::on;
    let _: fn(Engine, &str, &str, Frequency, u64) -> Result<Panel> = Panel::on_verilog;
    let _: [fn(&mut Panel, u8) -> Result<()>; 4] =
        [Panel::press, Panel::hold, Panel::release, Panel::set_switches];
    let _: [Result<()>; 4] =
        [panel.reset(), panel.wait(Duration::ZERO), panel.run(1_u64), panel.write_waveform("")];
    panel.drive(Contacts { reset: false, buttons: 0_u8, switches: 0_u8 });
    let seen: &Panel = panel;
    let _: (String, [u8; 4], u8) = (seen.display(), seen.segments(), seen.leds());
    let _: (u64, Result<()>, Option<Error>) = (seen.cycle(), seen.replay(), seen.fault());
    let _: [Result<Script>; 3] = [Script::load(""), Script::parse("", ""), Script::parse("", b"")];
    let _: fn(&Script, &mut Panel) -> Result<()> = Script::play;
    let _ = [Engine::Rust, Engine::Icarus, Engine::Verilator];
    traits!(Engine, Contacts => Copy + Debug + Default + Eq);
    let _: [fn() -> Diagram; 2] = [Diagram::moore, Diagram::mealy];
    let _: [fn(&Diagram) -> String; 4] =
        [Diagram::svg, Diagram::dot, Diagram::mermaid, Diagram::table];
}

fn steppers<B: Block>() {
    let _: fn(B, fn(&mut B) -> &mut Input<Clock>) -> Stepper<B> = Stepper::clocked;
    let _: fn(B) -> Stepper<B> = Stepper::combinational;
    let _: fn(Stepper<B>) -> Stepper<B> = Stepper::recording;
    let _: [fn(&mut Stepper<B>); 2] = [Stepper::settle, Stepper::step];
    let _: fn(&mut Stepper<B>, u64) = Stepper::run;
    let _: fn(&Stepper<B>) -> u64 = Stepper::cycle;
    let _: fn(&Stepper<B>) -> Result<()> = Stepper::replay;
    let _: fn(&mut Stepper<B>) -> &mut B = |stepper| stepper;
}

fn blocks(clock: Frequency) {
    let _: [Result<Frequency, FrequencyError>; 2] = [Frequency::from_hertz(1_u64), "".parse()];
    let _: [u64; 2] = [Frequency::MAX.hertz(), clock.cycles(Duration::ZERO)];
    let _: (Panel, TimeBase, PullDown<4>) =
        (Panel::new(clock), TimeBase::new(clock), PullDown::new(clock));
    let _: u64 = Instruction::from(0_u64).encode();
    traits!(Frequency => Copy + Debug + Display + Ord);
    traits!(Instruction, MooreState, MealyState => Synth);
    traits!(Panel, TimeBase, PullDown<4> => Block);
    traits!(Buttons, Comparator, Cpu, Debouncer<4>, DieCounter, Lsx, MealyController,
        MooreController, Pins, PowerOnReset, Rng, Scanner, Score, StaticDisplay, Synchronizer<4>,
        TurnCounter => Block + Default);
    fields!(Buttons => down: Input<Bits<4>>, some: Output<Bit>, which: Output<Bits<3>>);
    fields!(Comparator => clock: Input<Clock>, enable: Input<Bit>, code guess: Input<Bits<16>>,
        clues: Output<Bits<8>>);
    fields!(Cpu => clock: Input<Clock>, reset: Input<Bit>, address position: Output<Bits<11>>,
        word: Input<Instruction>, incoming: Input<Bits<16>>, top second: Output<Bits<16>>,
        fault: Output<Bits<3>>);
    fields!(Debouncer<4> => clock: Input<Clock>, reset tick: Input<Bit>, synced: Input<Bits<4>>,
        settled rose: Output<Bits<4>>);
    fields!(DieCounter => clock: Input<Clock>, spin: Input<Bit>, face: Output<Bits<3>>);
    fields!(Lsx => value: Input<Bits<16>>, select: Input<Bits<4>>, shifted: Output<Bits<16>>);
    fields!(MealyController => clock: Input<Clock>,
        reset roll add pass six fifteen over: Input<Bit>, spin count score win lose: Output<Bit>,
        state: Output<MealyState>);
    fields!(MooreController => clock: Input<Clock>,
        reset roll add pass six fifteen over: Input<Bit>, spin count score win lose: Output<Bit>,
        state: Output<MooreState>);
    fields!(Panel => pins: Pins, reset millisecond: Output<Bit>,
        buttons pressed bouncing_buttons: Output<Bits<4>>,
        switches bouncing_switches: Output<Bits<8>>, leds: Input<Bits<8>>,
        number: Input<Bits<16>>, shaped: Input<Bits<4>>, shapes: [Input<Bits<8>>; 4],
        dark: Input<Bit>);
    fields!(Pins => clock: Input<Clock>, reset: Input<Bit>, buttons: Input<Bits<4>>,
        switches: Input<Bits<8>>, leds segments: Output<Bits<8>>, digits: Output<Bits<4>>);
    fields!(PowerOnReset => clock: Input<Clock>, tick contact: Input<Bit>, reset: Output<Bit>);
    fields!(PullDown<4> => clock: Input<Clock>, pins: Input<Bits<4>>, drain: Output<Bit>,
        sampled: Output<Bits<4>>);
    fields!(Rng => clock: Input<Clock>, spin: Input<Bit>, code: Output<Bits<16>>);
    fields!(Scanner => clock: Input<Clock>, tick tick_soon dark: Input<Bit>,
        number: Input<Bits<16>>, shaped: Input<Bits<4>>, shapes: [Input<Bits<8>>; 4],
        segments: Output<Bits<8>>, digits: Output<Bits<4>>, frame: Output<Bit>);
    fields!(Score => clock: Input<Clock>, reset add: Input<Bit>, face: Input<Bits<3>>,
        points: Output<Bits<5>>, fifteen over: Output<Bit>);
    fields!(StaticDisplay => clock: Input<Clock>, segments: Input<Bits<8>>,
        digits: Input<Bits<4>>, hex: [Output<Bits<8>>; 4]);
    fields!(Synchronizer<4> => clock: Input<Clock>, raw: Input<Bits<4>>, synced: Output<Bits<4>>);
    fields!(TimeBase => clock: Input<Clock>, tick tick_soon: Output<Bit>);
    fields!(TurnCounter => clock: Input<Clock>, reset count: Input<Bit>, turns: Output<Bits<6>>);
}

/// A user's `match` may name every variant, and a literal every field, so these cannot grow.
fn closed_shapes(moore: MooreState, mealy: MealyState, pins: Pins) {
    use {MealyState as Me, MooreState as Mo};
    let (Mo::Ready | Mo::Rolling | Mo::Rolled | Mo::Choosing | Mo::Adding | Mo::Won | Mo::Lost) =
        moore;
    let (Me::Ready | Me::Rolling | Me::Choosing | Me::Won | Me::Lost) = mealy;
    let Pins { clock, reset, buttons, switches, leds, segments, digits } = pins;
    let _ = (clock, reset, buttons, switches, leds, segments, digits);
}
