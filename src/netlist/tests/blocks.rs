//! Which of rust-hdl's blocks have a netlist.

use gatecade::prelude::*;

use crate::netlist::Node;
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::netlist::rust::{netlist, read};

fn refusal(block: impl Block) -> String {
    netlist(&Hierarchy::of(&block), "it").err().unwrap().to_string()
}

#[derive(LogicBlock, Default)]
struct Text {
    address: Signal<In, Bits<2>>,
    data: Signal<Out, Bits<4>>,
    _text: &'static str,
}

impl Logic for Text {
    fn update(&mut self) {}

    fn hdl(&self) -> Verilog {
        Verilog::Custom(self._text.into())
    }
}

#[test]
fn a_table_has_its_default_wherever_it_lists_nothing() {
    let _text = "always @* case (address) 2'h1: data = 4'h3; default: data = 4'h9; endcase";
    let mut bench = gatecade::sim::Testbench::new(Text { _text, ..Text::default() }).unwrap();
    for (address, data) in (0..).zip([9, 3, 9, 9]) {
        bench.set(|b| &b.address, address.into());
        assert_eq!(bench.get(|b| &b.data), data);
    }
}

#[test]
fn the_output_of_unknown_text_may_have_any_value() {
    let unknown = || Text { _text: "assign data = address;", ..Text::default() };
    let netlist = read(&Hierarchy::of(&unknown()), "it").unwrap().netlist;
    assert_eq!(netlist.graph.node(netlist.values[1][0]), Node::State(1));
    assert!(refusal(unknown()).contains("Verilog text that Gatecade does not know"));
}

#[derive(LogicBlock, Default)]
struct TwoWay {
    pin: Signal<InOut, Bit>,
    shown: Signal<Out, Bit>,
}

impl Logic for TwoWay {
    #[hdl_gen]
    fn update(&mut self) {
        self.shown.next = self.pin.val();
        self.pin.next = true;
    }
}

#[test]
fn a_two_way_port_with_no_buffer_or_a_huge_memory_is_left_to_the_stepper() {
    assert!(refusal(TwoWay::default()).contains("writes to the tri-state port `pin`"));
    assert!(refusal(RAM::<Bits<1>, 25>::default()).contains("Verilog text"));
}

#[test]
fn either_kind_of_flip_flop_starts_with_its_value() {
    let flip_flop = rust_hdl::widgets::edge_ff::EdgeDFF::<Bits<4>>::new(9.into());
    assert_eq!(netlist(&Hierarchy::of(&flip_flop), "it").unwrap().states[2].initial, 9);
}

#[derive(LogicBlock, Default)]
struct Discreet {
    secret: Signal<Local, Bit>,
}

impl Logic for Discreet {
    #[hdl_gen]
    fn update(&mut self) {
        self.secret.next = true;
    }
}

#[derive(LogicBlock, Default)]
struct Prying {
    child: Discreet,
    shown: Signal<Out, Bit>,
}

impl Logic for Prying {
    #[hdl_gen]
    fn update(&mut self) {
        self.shown.next = self.child.secret.val();
    }
}

#[test]
fn only_a_childs_ports_can_be_read() {
    assert!(refusal(Prying::default()).contains("nor a port of a block directly inside it"));
}
