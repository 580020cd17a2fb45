//! Verilog and netlist that mean what the Rust says: natural Rust, and rust-hdl's own widgets.

use gatecade::prelude::*;
use gatecade::sim::Stepper;
use gatecade::verilog;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Light {
    Red,
    Amber,
    Green,
}

/// Each line is one that Verilog would read otherwise, token for token.
#[derive(LogicBlock, Default)]
struct Natural {
    a: Signal<In, Bits<8>>,
    b: Signal<In, Bits<8>>,
    at: Signal<In, Bits<3>>,
    light: Signal<In, Light>,
    tests: [Signal<Out, Bit>; 9],
    bytes: [Signal<Out, Bits<8>>; 10],
    words: [Signal<Out, Bits<16>>; 5],
    product: Signal<Out, Signed<32>>,
    long: Signal<Out, Bits<100>>,
    narrow: Signal<Local, Signed<8>>,
    broad: Signal<Local, Signed<16>>,
}

impl Logic for Natural {
    #[hdl_gen]
    fn update(&mut self) {
        self.tests[0].next = self.a.val() & 3 == self.b.val() & 3;
        self.tests[1].next = self.a.val() - 1 == 255;
        self.tests[2].next = !self.a.val() == 0;
        self.tests[3].next = (self.a.val() << 4) == 0;
        self.tests[4].next = (self.a.val() | 1).all();
        self.tests[5].next = signed_cast(self.a.val()) < 0.into();
        self.tests[6].next = signed_cast(self.a.val()) >= (-3).into() && !self.b.val().xor();
        self.tests[7].next = (self.a.val() + self.b.val()).get_bit(self.at.val().index());
        self.tests[8].next = self.at.val().index() + 2 == 9;

        self.bytes[0].next = (self.a.val() + 1) >> 1;
        self.bytes[1].next = self.a.val().replace_bit(0, !self.b.val().get_bit(7));
        self.bytes[2].next = self.a.val().replace_bit(self.at.val().index(), !self.tests[0].val());
        self.bytes[3].next = self.a.val().get_bits::<8>(self.at.val().index() + 1);
        self.bytes[4].next =
            bit_cast::<8, 3>((self.a.val() - self.b.val()).get_bits::<6>(2).get_bits::<3>(1));
        self.bytes[5].next = bit_cast::<8, 64>(1 << self.at.val());
        self.bytes[6].next = (self.at.val().index() * 9 + 3).to_bits();
        match self.light.val() {
            Light::Red => self.bytes[7].next = self.a.val(),
            Light::Amber => self.bytes[7].next = self.b.val(),
            Light::Green => self.bytes[7].next = 7.into(),
        }
        match self.at.val().index() {
            0x1 => self.bytes[8].next = 10.into(),
            0b1_10 => self.bytes[8].next = 60.into(),
            _other => self.bytes[8].next = 0.into(),
        }
        self.bytes[9].next = 0.into();
        for i in 0..8 {
            if i > 0 && self.a.val().get_bit(i - 1) {
                self.bytes[9].next = self.bytes[9].val().replace_bit(7 - i, true);
            }
        }

        self.words[0].next = bit_cast::<16, 9>(bit_cast::<9, 8>(self.a.val() + self.b.val()));
        self.words[1].next = bit_cast::<16, 8>(!self.a.val());
        self.narrow.next = signed_cast(self.a.val());
        self.words[2].next = unsigned_cast(signed_bit_cast::<16, 8>(self.narrow.val()));
        self.broad.next = signed_bit_cast::<16, 8>(self.narrow.val());
        self.words[3].next =
            unsigned_cast(-self.broad.val() + self.broad.val().get_bits::<16>(0)) >> 3;
        self.words[4].next = (self.words[1].val() * self.words[2].val()).get_bits::<16>(9);
        self.product.next = self.broad.val() * signed_cast(self.words[1].val() << 7);
        self.long.next =
            (!bit_cast::<100, 8>(self.a.val()) + bit_cast::<100, 8>(self.b.val())) << self.at.val();
    }
}

#[test]
fn natural_rust_holds_on_the_verilog_and_the_netlist() {
    let mut block = Stepper::combinational(Natural::default()).recording();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(11);
    for a in 0..=255_u8 {
        let [b, at, light, ..] = random.next_u64().to_le_bytes();
        (block.a.next, block.b.next, block.at.next) =
            (a.to_bits(), b.to_bits(), (at % 8).to_bits());
        block.light.next = [Light::Red, Light::Amber, Light::Green][usize::from(light % 3)];
        block.step();
        assert_eq!(block.tests[1].val(), a == 0);
    }
    block.replay().unwrap();
}

#[test]
fn only_what_matters_is_added_and_a_complete_match_is_no_latch() {
    let text = verilog::emit(Natural::default(), "natural").unwrap();
    for line in [
        "assign tests$0 = (a & 8'd3) == (b & 8'd3);",
        "assign tests$1 = a - 8'd1 == 8'd255;",
        "assign tests$5 = $signed(a) < 8'sd0;",
        "assign tests$8 = {1'b0, at} + 4'd2 == 4'd9;",
        "assign bytes$0 = (a + 8'd1) >> 1;",
        "assign bytes$1 = {a[7:1], !b[7]};",
        "assign words$1 = {8'd0, ~a};",
    ] {
        assert!(text.contains(line), "no `{line}` in\n{text}");
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("natural.v"), text).unwrap();
    let script = "read_verilog natural.v; proc; select -assert-none t:$dlatch";
    let yosys = std::process::Command::new("yosys")
        .args(["-q", "-p", script])
        .current_dir(&folder)
        .status();
    assert!(yosys.unwrap().success());
}

#[derive(LogicBlock, Default)]
struct Fixed {
    answer: Signal<Out, Bits<8>>,
}

impl Logic for Fixed {
    #[hdl_gen]
    fn update(&mut self) {
        self.answer.next = 42.into();
    }
}

#[test]
fn a_block_of_constants_is_not_unknown() {
    let mut block = Stepper::combinational(Fixed::default()).recording();
    block.step();
    block.replay().unwrap();
}

#[test]
fn rust_hdls_own_widgets_are_emitted_and_a_queue_of_them_replays() {
    verilog::emit(PulseWidthModulator::<8>::default(), "pwm").unwrap();
    verilog::emit(AsynchronousFIFO::<Bits<8>, 4, 5, 1>::default(), "queue").unwrap();
    verilog::emit(TristateBuffer::<Bits<4>>::default(), "pins").unwrap();
    let config = SPIConfig {
        clock_speed: 48_000_000,
        cs_off: true,
        mosi_off: true,
        speed_hz: 1_000_000,
        cpha: true,
        cpol: true,
    };
    verilog::emit(SPIMaster::<64>::new(config), "spi").unwrap();
    verilog::emit(SPISlave::<64>::new(config), "spi").unwrap();

    let mut queue =
        Stepper::clocked(SynchronousFIFO::<Bits<8>, 3, 4, 1>::default(), |b| &mut b.clock)
            .recording();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(11);
    for _ in 0..300 {
        let [data, write, read, ..] = random.next_u64().to_le_bytes();
        queue.data_in.next = data.to_bits();
        queue.write.next = write % 2 == 0 && !queue.full.val();
        queue.read.next = read % 3 == 0 && !queue.empty.val();
        queue.step();
    }
    queue.replay().unwrap();
}
