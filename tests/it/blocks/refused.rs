//! The mistakes that users make in blocks of their own.

use gatecade::hardware::{Frequency, Game, Panel, Pins};
use gatecade::prelude::*;
use gatecade::sim::{Stepper, Testbench};
use gatecade::{Design, verilog};

/// The first line of the error for a block with these fields and this `update`.
macro_rules! refusal {
    ({ $($field:ident: $kind:ty),* } $($update:tt)*) => {{
        #[derive(LogicBlock, Default)]
        struct Mine { $($field: $kind),* }
        impl Logic for Mine { $($update)* }
        let error = verilog::emit(Mine::default(), "mine").unwrap_err().to_string();
        placed(&error)
    }};
}

/// The first line of `error`. In place of its file and line it has the code that stands there.
fn placed(error: &str) -> String {
    let first = error.lines().next().unwrap();
    let Some((place, rest)) = first.strip_prefix(file!()).and_then(|it| it.split_once(": ")) else {
        return first.to_owned();
    };
    let line: usize = place.split(':').nth(1).unwrap().parse().unwrap();
    format!("[{}] {rest}", include_str!("refused.rs").lines().nth(line - 1).unwrap().trim())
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
    assert_eq!(
        looped,
        "[self.shown.next = self.early.val();] in `mine`, `update` reads, before it writes, `early`"
    );
    let written = refusal! {
        { given: Signal<In, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.given.next = true;
        }
    };
    assert_eq!(
        written,
        "[self.given.next = true;] in `mine`, `update` writes to the input `given`"
    );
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
fn a_latch_and_a_slice_out_of_range_have_their_lines() {
    let latch = refusal! {
        { open: Signal<In, Bit>, held: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            if self.open.val() {
                self.held.next = true;
            }
        }
    };
    assert_eq!(
        latch,
        "[self.held.next = true;] in `mine`, `held` is not assigned on every path, which makes a latch"
    );
    let slice = refusal! {
        { value: Signal<In, Bits<8>>, part: Signal<Out, Bits<4>> }
        #[hdl_gen]
        fn update(&mut self) {
            self.part.next = self.value.val().get_bits::<4>(6);
        }
    };
    let wanted = "get_bits::<4>(6);] in `mine`, the slice of bits 6 to 9 is out of range";
    assert!(slice.contains(wanted), "{slice}");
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
    assert_eq!(only_in_rust, "in `mine`, nothing drives `shown`");
}

#[test]
fn what_rust_would_panic_on_in_a_rare_branch_is_refused() {
    let beyond = refusal! {
        { rare: Signal<In, Bit>, lanes: [Signal<In, Bit>; 2], shown: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = false;
            for lane in 0..2 {
                self.shown.next |= self.rare.val() && self.lanes[lane + 1].val();
            }
        }
    };
    assert!(
        beyond.ends_with(".val();] in `mine`, the index 2 is beyond the end of an array of 2"),
        "{beyond}"
    );
    let too_large = refusal! {
        { value: Signal<In, Bits<8>>, shown: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = self.value.val() == 300;
        }
    };
    assert!(too_large.ends_with("== 300;] in `mine`, 300 does not fit in 8 bits"), "{too_large}");
    let known = refusal! {
        { rare: Signal<In, Bit>, shown: Signal<Out, Bits<4>> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = if self.rare.val() { bits(99) } else { bits(0) };
        }
    };
    assert!(known.contains("{ bits(0) };] in `mine`, the Rust after this point panics"), "{known}");
}

#[hdl_gen]
fn halved(value: Bits<8>) -> Bits<8> {
    if value.get_bit(0) { value } else { halved(value + 3) }
}

#[test]
fn hardware_without_an_end_is_refused() {
    let recursion = refusal! {
        { value: Signal<In, Bits<8>>, shown: Signal<Out, Bits<8>> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = halved(self.value.val());
        }
    };
    assert!(recursion.ends_with("`halved` is called 64 deep"), "{recursion}");
    let endless = refusal! {
        { value: Signal<In, Bit>, shown: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = false;
            for _ in 0_u64.. {
                if self.value.val() {
                    break;
                }
            }
        }
    };
    assert!(endless.contains("turns of loops and calls"), "{endless}");
    let by_a_signal = refusal! {
        { count: Signal<In, Bits<3>>, shown: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            let count = self.count.val().index();
            self.shown.next = false;
            for _ in 0..count {
                self.shown.next ^= true;
            }
        }
    };
    assert!(
        by_a_signal.starts_with("[for _ in 0..count {] in `mine`, this depends on a signal"),
        "{by_a_signal}"
    );
}

#[derive(LogicStruct, Clone, Copy, Debug, Default)]
struct Tagged {
    tag: Bits<2>,
    value: Bits<4>,
}

impl PartialEq for Tagged {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Rank {
    First,
    Second,
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        (*other as u8).partial_cmp(&(*self as u8))
    }
}

#[test]
fn comparisons_of_ones_own_and_hidden_state_are_refused() {
    let equality = refusal! {
        { tag: Signal<In, Bits<2>>, shown: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = Tagged { tag: self.tag.val(), value: 0.into() } == Tagged::default();
        }
    };
    assert!(equality.ends_with("compares a Tagged with a `PartialEq` of its own"), "{equality}");
    let carried = refusal! {
        { given: Signal<In, Tagged> }
        fn update(&mut self) {}
    };
    assert_eq!(carried, "in `mine`, `given` carries a Tagged with a `PartialEq` of its own");
    let order = refusal! {
        { rank: Signal<In, Rank>, shown: Signal<Out, Bit> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = self.rank.val() < Rank::First;
        }
    };
    assert!(order.contains("has an order of its own"), "{order}");
    let state = refusal! {
        { shown: Signal<Out, Bit>, _toggle: std::cell::Cell<bool> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = self._toggle.replace(!self._toggle.get());
        }
    };
    assert!(state.contains("neither a signal nor fixed when the block is made"), "{state}");
    let grandchild = refusal! {
        { clock: Signal<In, Clock>, shown: Signal<Out, Bit>, inner: Delay }
        #[hdl_gen]
        fn update(&mut self) {
            clock!(self, clock, inner);
            self.shown.next = self.inner.stage.q.val();
        }
    };
    assert!(
        grandchild.contains("stage.q.val();] in `mine`, this signal is neither"),
        "{grandchild}"
    );
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Swapped {
    low: Bits<2>,
    high: Bits<2>,
}

impl Swapped {
    fn into(self) -> Bits<4> {
        bit_cast::<4, 2>(self.low) << 2 | bit_cast::<4, 2>(self.high)
    }
}

#[test]
fn a_function_of_ones_own_is_not_taken_for_the_built_in_of_its_name() {
    fn signed_bit_cast(value: Signed<4>) -> Signed<4> {
        -value
    }

    let cast = refusal! {
        { given: Signal<In, Signed<4>>, shown: Signal<Out, Signed<4>> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = signed_bit_cast(self.given.val());
        }
    };
    assert!(cast.ends_with("is not the one that is built in"), "{cast}");
    let packing = refusal! {
        { given: Signal<In, Swapped>, shown: Signal<Out, Bits<4>> }
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = self.given.val().into();
        }
    };
    assert!(packing.ends_with("this `into` is the struct's own"), "{packing}");
}

#[derive(LogicBlock, Default)]
struct Delay {
    clock: Signal<In, Clock>,
    stage: DFF<Bit>,
}

impl Logic for Delay {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stage);
    }
}

/// Blocks of a crate that knows nothing of Gatecade.
mod foreign {
    use rust_hdl::prelude::*;

    #[derive(LogicBlock, Default)]
    pub struct Follower<const N: usize> {
        pub given: Signal<In, Bit>,
        pub shown: Signal<Out, Bit>,
    }

    impl<const N: usize> Logic for Follower<N> {
        #[hdl_gen]
        fn update(&mut self) {
            self.shown.next = self.given.val();
        }
    }
}

#[derive(LogicBlock, Default)]
struct Around<const N: usize> {
    shown: Signal<Out, Bit>,
    inner: [foreign::Follower<N>; 1],
}

impl<const N: usize> Logic for Around<N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.inner[0].given.next = true;
        self.shown.next = self.inner[0].shown.val();
    }
}

#[test]
fn a_block_of_rust_hdls_macro_steps_but_has_no_hardware_until_it_is_vouched_for() {
    assert!(Stepper::combinational(Around::<0>::default()).shown.val());
    let errors = [
        verilog::emit(Around::<0>::default(), "mine").err(),
        verilog::emit(foreign::Follower::<0>::default(), "mine").err(),
        Testbench::new(Around::<0>::default()).err(),
    ];
    for error in errors.map(|error| error.unwrap().to_string()) {
        assert!(error.contains("foreign::Follower<0>` uses rust-hdl's own `hdl_gen`"), "{error}");
        assert!(error.contains("`use rust_hdl::prelude::*` to `use gatecade::prelude::*`"));
    }
    verilog::vouch_for::<foreign::Follower<1>>();
    assert!(Testbench::new(Around::<1>::default()).unwrap().get(|b| &b.shown));
    assert!(verilog::emit(Around::<0>::default(), "mine").is_err());
}

#[test]
#[should_panic(expected = "needs_the_generate_verilog_of_gatecade_prelude")]
fn rust_hdls_own_emitter_fails_loudly() {
    let mut block = Inverter::default();
    block.connect_all();
    assert!(generate_verilog(&block).contains("assign inverse = ~value;"));
    rust_hdl::prelude::generate_verilog(&block);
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
    assert!(
        ring.contains("self.stage.inverse.val();] in `mine`, a combinational loop runs through"),
        "{ring}"
    );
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
    let mut chain = Stepper::combinational(Chain::default()).recording();
    for start in [true, false] {
        chain.start.next = start;
        chain.step();
        assert_eq!(chain.last.val(), start);
    }
    chain.replay().unwrap();
}
