//! The form of the Verilog: short, plain, and clean under lint.

use gatecade::hardware::Frequency;
use gatecade::prelude::*;
use gatecade::{Board, Design, verilog};

use super::lint;

fn on_board(design: &str, board: &str) -> String {
    let board = Board::load(board).unwrap();
    board.verilog(&Design::load(design, board.clock()).unwrap()).unwrap()
}

#[test]
fn the_games_are_short_and_have_plain_names() {
    for (game, lines, modules) in
        [("fifteen", 600, 20), ("fifteen-mealy", 600, 20), ("crack-the-code", 2500, 35)]
    {
        for board in ["alchitry-cu", "basys3", "de2"] {
            let text = on_board(game, board);
            let found = (text.lines().count(), text.matches("\nendmodule").count());
            assert!(found.0 <= lines && found.1 <= modules, "{game} on {board} has {found:?}");
            assert!(!text.contains('$'));
        }
    }
}

#[test]
fn designs_on_boards_and_alone_are_clean_under_all_of_verilators_lint() {
    let on_boards = [
        ("fifteen", "alchitry-cu"),
        ("fifteen-mealy", "de2"),
        ("crack-the-code", "basys3"),
        ("live", "alchitry-cu"),
    ];
    for (design, board) in on_boards {
        assert_eq!(lint(&on_board(design, board)), "", "{design} on {board}");
        assert_eq!(
            lint(&Design::load(design, Frequency::MIN).unwrap().verilog().unwrap()),
            "",
            "{design}"
        );
    }
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Phase {
    Waiting,
    CountingDown,
}

/// Counts down from `load`.
///
/// This paragraph is for rustdoc alone.
#[derive(LogicBlock, Default)]
struct Timer {
    clock: Signal<In, Clock>,
    /// synthesis translate_off is only text here.
    load: Signal<In, Bits<4>>,
    /// High in the last cycle. See [`Phase`].
    done: Signal<Out, Bit>,
    phase: DFF<Phase>,
    /// The cycles that are left.
    left: DFF<Bits<4>>,
}

impl Logic for Timer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, left);
        let left = self.left.q.val();
        self.done.next = false;
        match self.phase.q.val() {
            Phase::Waiting if self.load.val().any() => {
                (self.phase.d.next, self.left.d.next) = (Phase::CountingDown, self.load.val());
            }
            Phase::Waiting => {}
            Phase::CountingDown if left == 0 => {
                (self.phase.d.next, self.done.next) = (Phase::Waiting, true);
            }
            Phase::CountingDown => self.left.d.next = left - 1,
        }
    }
}

#[derive(LogicBlock, Default)]
struct Chain {
    clock: Signal<In, Clock>,
    load: Signal<In, Bits<4>>,
    done: Signal<Out, Bit>,
    /// The first starts the second.
    timers: [Timer; 2],
}

impl Logic for Chain {
    #[hdl_gen]
    fn update(&mut self) {
        let mut load = self.load.val();
        for timer in &mut self.timers {
            timer.clock.next = self.clock.val();
            timer.load.next = load;
            load = bits::<4>(0).replace_bit(2, timer.done.val());
        }
        self.done.next = self.timers[1].done.val();
    }
}

#[test]
fn blocks_of_one_kind_share_a_module_with_their_states_and_comments() {
    let text = verilog::emit(Chain::default(), "chain").unwrap();
    assert_eq!(lint(&text), "");
    insta::assert_snapshot!(text.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

/// Its text counts on rust-hdl's names for a constant, an interface and a child.
#[derive(LogicBlock)]
struct ByHand {
    clock: Signal<In, Clock>,
    wires: SPIWiresSlave,
    mask: Constant<Bit>,
    held: DFF<Bit>,
}

impl Logic for ByHand {
    fn update(&mut self) {
        self.held.clock.next = self.clock.val();
        self.held.d.next = self.wires.mosi.val() ^ self.mask.val();
        self.wires.miso.next = self.held.q.val();
    }

    fn hdl(&self) -> Verilog {
        let code = "always @* held$clock = clock;\nalways @* held$d = wires$mosi ^ mask;\nalways @* wires$miso = held$q;";
        Verilog::Custom(code.into())
    }
}

#[test]
fn verilog_by_hand_finds_what_rust_hdl_would_declare() {
    let (clock, wires, held) = Default::default();
    let block = ByHand { clock, wires, mask: Constant::new(true), held };
    let mut block = gatecade::sim::Stepper::clocked(block, |b| &mut b.clock).recording();
    for level in [true, false, false, true] {
        block.wires.mosi.next = level;
        block.step();
        assert_eq!(block.wires.miso.val(), !level);
    }
    block.replay().unwrap();
}
