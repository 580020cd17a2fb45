//! A user's own Rust blocks are drawn.

use gatecade::prelude::*;
use gatecade::sim::Diagram;
use serde_json::{Value, json};

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Phase {
    Closed,
    Open,
    Jammed,
    Serviced,
}

/// Opens for a coin of 2, and closes when its timer runs out.
#[derive(LogicBlock, Default)]
struct Gate {
    pub clock: Signal<In, Clock>,
    pub reset_n: Signal<In, Bit>,
    pub coin: Signal<In, Bits<4>>,
    pub angle: Signal<Out, Bits<7>>,
    phase: DFF<Phase>,
    timer: DFF<Bits<28>>,
}

impl Logic for Gate {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, timer);
        self.timer.d.next = self.timer.q.val() + 1;
        self.angle.next = 0.into();
        match self.phase.q.val() {
            Phase::Closed => {
                self.timer.d.next = 0.into();
                if self.coin.val() == 2 {
                    self.phase.d.next = Phase::Open;
                } else if self.coin.val() > 9 {
                    self.phase.d.next = Phase::Jammed;
                }
            }
            Phase::Open => {
                self.angle.next = 90.into();
                if self.timer.q.val() == 100_000_000 {
                    self.phase.d.next = Phase::Closed;
                }
            }
            _ => {}
        }
        if !self.reset_n.val() {
            self.phase.d.next = Phase::Closed;
        }
    }
}

#[derive(LogicBlock, Default)]
struct TwoGates {
    pub clock: Signal<In, Clock>,
    pub reset_n: Signal<In, Bit>,
    pub coins: Signal<In, Bits<8>>,
    pub angles: Signal<Out, Bits<7>>,
    north: Gate,
    south: Gate,
}

impl Logic for TwoGates {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, north, south);
        self.north.reset_n.next = self.reset_n.val();
        self.south.reset_n.next = self.reset_n.val();
        self.north.coin.next = self.coins.val().get_bits::<4>(0);
        self.south.coin.next = self.coins.val().get_bits::<4>(4);
        self.angles.next = self.north.angle.val() | self.south.angle.val();
    }
}

const GATE: &str = "gate: Moore machine, 3 states

| state  | inputs                | next state | outputs    |
| ------ | --------------------- | ---------- | ---------- |
| Closed | coin <= 9 & coin != 2 | Closed     | angle = 0  |
| Closed | coin == 2             | Open       | angle = 0  |
| Closed | coin > 9              | Jammed     | angle = 0  |
| Open   | timer == 100000000    | Closed     | angle = 90 |
| Open   | timer != 100000000    | Open       | angle = 90 |
| Jammed | always                | Jammed     | angle = 0  |

Reset (reset_n low) leads from any state to Closed.
Cannot be reached: Serviced.
Cannot be left but by reset: Jammed.
";

#[test]
fn a_block_with_wide_ports_and_a_timer_reads_as_it_was_written() {
    let diagram = Diagram::of("gate", &Gate::default()).unwrap();
    assert_eq!(diagram.table(), GATE);
    let json: Value = serde_json::from_str(&diagram.json()).unwrap();
    assert_eq!([&json["kind"], &json["reset"], &json["clock"]], ["moore", "Closed", "clock"]);
    assert_eq!(json["states"][1], json!({"name": "Open", "code": 1, "outputs": {"angle": 90}}));
    let opens =
        json!({"from": "Closed", "to": "Open", "when": "coin == 2", "outputs": {"angle": 0}});
    assert_eq!(json["transitions"][1], opens);
    let svg = diagram.svg();
    assert!(svg.contains(r#"<g data-state="Open" data-code="1">"#));
    assert!(svg.contains(r#"<g data-from="Closed" data-to="Open">"#));
}

#[test]
fn one_of_two_machines_is_drawn_with_its_own_ports() {
    let both = TwoGates::default();
    let refusal = Diagram::of("gate", &both).unwrap_err().to_string();
    assert!(refusal.contains("north.phase, south.phase"), "{refusal}");
    assert_eq!(Diagram::of_register("gate", &both, "south.phase").unwrap().table(), GATE);
    let refusal = Diagram::of_register("gate", &both, "south.phse").unwrap_err().to_string();
    assert!(refusal.contains("did you mean `south.phase`?"), "{refusal}");
    let refusal = Diagram::of_register("gate", &both, "south.timer").unwrap_err().to_string();
    assert!(refusal.contains("more than 64 states"), "{refusal}");
}

#[test]
fn a_controller_inside_its_game_is_drawn_as_it_is_alone() {
    for (design, alone) in [("fifteen", Diagram::moore()), ("fifteen-mealy", Diagram::mealy())] {
        let printed = super::controllers::diagram(design, "table");
        assert!(printed == alone.table(), "{printed}\n{}", alone.table());
    }
}
