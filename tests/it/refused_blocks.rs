//! The mistakes that users make in blocks of their own.

use gatecade::hardware::{Frequency, Game, Panel, Pins};
use gatecade::{Design, verilog};
use rust_hdl::prelude::*;

/// The first line of the error for a block with these fields and this `update`.
macro_rules! refusal {
    ({ $($field:ident: $kind:ty),* } $($update:tt)*) => {{
        #[derive(LogicBlock, Default)]
        struct Mine { $($field: $kind),* }
        impl Logic for Mine { $($update)* }
        let error = verilog::emit(Mine::default(), "mine").unwrap_err().to_string();
        error.lines().next().unwrap().to_owned()
    }};
}

#[test]
fn a_reserved_name_is_refused_except_inside_an_interface() {
    #[derive(LogicInterface, Default)]
    struct Bus {
        table: Signal<In, Bit>,
    }

    let for_a_signal = refusal! {
        { bus: Bus, time: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.time.next = self.bus.table.val();
        }
    };
    assert_eq!(for_a_signal, "the field `time` in `mine` is a reserved word in Verilog");
    let for_a_child = refusal! {
        { clock: Signal<In, Clock>, event: DFF<Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            dff_setup!(self, clock, event);
        }
    };
    assert_eq!(for_a_child, "the field `event` in `mine` is a reserved word in Verilog");
}

#[test]
fn a_loop_and_a_written_input_are_named() {
    let looped = refusal! {
        { shown: Signal<Out, Bit>, early: Signal<Local, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = self.early.val();
            self.early.next = true;
        }
    };
    assert_eq!(looped, "in `mine`, `update` reads, before it writes, `early`");
    let written = refusal! {
        { given: Signal<In, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.given.next = true;
        }
    };
    assert_eq!(written, "in `mine`, `update` writes to the input `given`");
}

#[test]
fn without_hdl_gen_nothing_is_driven() {
    let unmarked = refusal! {
        { pins: Pins }
        fn update(&mut self) {
            self.pins.leds.next = self.pins.switches.val();
        }
    };
    assert_eq!(unmarked, "in `mine`, nothing drives `pins.leds`, `pins.segments`, `pins.digits`");
}

#[derive(LogicBlock)]
struct Forgetful {
    pins: Pins,
    count: DFF<Bits<16>>,
    panel: Panel,
}

impl Game for Forgetful {
    fn pins(&mut self) -> &mut Pins {
        &mut self.pins
    }
}

impl Logic for Forgetful {
    #[hdl_gen]
    fn update(&mut self) {
        Pins::link(&mut self.pins, &mut self.panel.pins);
        self.count.d.next = self.count.q.val() + 1;
        self.panel.number.next = self.count.q.val();
        self.panel.leds.next = 0.into();
        self.panel.shaped.next = 0.into();
        for i in 0..3 {
            self.panel.shapes[i].next = 0.into();
        }
    }
}

#[test]
fn undriven_inputs_are_listed_as_they_are_written_also_by_a_question_mark() {
    let make = |clock| Forgetful {
        pins: Pins::default(),
        count: DFF::default(),
        panel: Panel::new(clock),
    };
    let error = Design::custom("mine", Frequency::MIN, make).unwrap_err();
    let first = "in `mine`, nothing drives `count.clock`, `panel.shapes[3]`, `panel.dark`\n";
    assert!(error.to_string().starts_with(first), "{error}");
    assert_eq!(format!("{error:?}"), error.to_string());
}

#[test]
fn a_const_a_latch_and_a_slice_out_of_range_are_named() {
    const LIMIT: usize = 3;
    let in_a_pattern = refusal! {
        { value: Signal<In, Bits<4>>, hit: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            match self.value.val().index() {
                LIMIT => self.hit.next = true,
                _ => self.hit.next = false,
            }
        }
    };
    assert_eq!(in_a_pattern, "in `mine`, the pattern `LIMIT` is not a number or a variant");
    let latch = refusal! {
        { open: Signal<In, Bit>, held: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            if self.open.val() {
                self.held.next = true;
            }
        }
    };
    assert_eq!(latch, "in `mine`, `held` is not assigned on every path, which makes a latch");
    let slice = refusal! {
        { value: Signal<In, Bits<8>>, part: Signal<Out, Bits<4>> }
        #[hdl_gen]
        fn update(&mut self) {
            self.part.next = self.value.val().get_bits::<4>(6);
        }
    };
    let wanted = "in `mine`, in the value of `part`, the slice of bits 6 to 9 is out of range";
    assert!(slice.starts_with(wanted), "{slice}");
}

#[test]
fn a_refusal_names_the_place_and_the_signal() {
    const ON: bool = true;
    let in_a_condition = refusal! {
        { shown: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = false;
            if ON {
                self.shown.next = true;
            }
        }
    };
    assert_eq!(in_a_condition, "in `mine`, in a condition, `ON` is not a signal of the block");
    let bit = refusal! {
        { value: Signal<In, Bits<8>>, shown: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = self.value.val().get_bit(8);
        }
    };
    assert!(bit.ends_with("the slice of bit 8 is out of range, as `value` has 8 bits"), "{bit}");
    let only_in_rust = refusal! {
        { shown: Signal<Out, Bit> }
        fn update(&mut self) {
            self.shown.next = true;
        }
        fn connect(&mut self) {
            self.shown.connect();
        }
    };
    assert_eq!(only_in_rust, "in `mine`, nothing in the Verilog drives `shown`");
}

#[derive(LogicBlock, Default)]
struct Inverter {
    value: Signal<In, Bits<2>>,
    inverse: Signal<Out, Bits<2>>,
}

impl Logic for Inverter {
    #[hdl_gen]
    fn update(&mut self) {
        self.inverse.next = !self.value.val();
    }
}

#[test]
fn a_loop_through_children_is_named_unless_no_bit_feeds_itself() {
    let ring = refusal! {
        { stage: Inverter }
        #[hdl_gen]
        fn update(&mut self) {
            self.stage.value.next = self.stage.inverse.val();
        }
    };
    assert!(ring.starts_with("in `mine`, a combinational loop runs through"), "{ring}");
    assert!(ring.contains("`stage.value`") && ring.contains("`stage.inverse`"), "{ring}");

    #[derive(LogicBlock, Default)]
    struct Chain {
        start: Signal<In, Bit>,
        last: Signal<Out, Bit>,
        stage: Inverter,
    }
    impl Logic for Chain {
        #[hdl_gen]
        fn update(&mut self) {
            self.stage.value.next =
                (self.stage.inverse.val() << 1).replace_bit(0, self.start.val());
            self.last.next = self.stage.inverse.val().get_bit(1);
        }
    }
    let mut chain = gatecade::sim::Stepper::combinational(Chain::default()).recording();
    for start in [true, false] {
        chain.start.next = start;
        chain.step();
        assert_eq!(chain.last.val(), start);
    }
    chain.replay().unwrap();
}
