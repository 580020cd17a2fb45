// What the random blocks have in common. `random.rs` compiles this with them, as a program.

use gatecade::prelude::*;
use gatecade::sim::Stepper;

const LIMIT: usize = 5;
const TABLE: [u8; 14] = [3, 141, 59, 26, 53, 58, 97, 93, 238, 46, 0, 255, 38, 32];
const FIRST: Mode = Mode::Idle;
const MODES: [Mode; 5] = [Mode::Halt, Mode::Idle, Mode::Run, Mode::Load, Mode::Wait];

#[derive(LogicState, Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
enum Mode {
    Idle,
    Load,
    Run,
    Wait,
    Halt,
}

impl Mode {
    #[hdl_gen]
    fn following(self) -> Self {
        match self {
            Self::Halt => Self::Idle,
            other => MODES[other as usize],
        }
    }
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Packet {
    valid: bool,
    mode: Mode,
    data: Bits<8>,
}

#[hdl_gen]
fn rotated<const N: usize>(mut value: Bits<N>, places: usize) -> Bits<N> {
    for _ in 0..places {
        value = (value << 1).replace_bit(0, value.get_bit(N - 1));
    }
    value
}

macro_rules! block {
    () => {
        #[derive(LogicBlock, Default)]
        struct Random {
            clock: Signal<In, Clock>,
            flag: Signal<In, Bit>,
            few: Signal<In, Bits<3>>,
            byte: Signal<In, Bits<8>>,
            word: Signal<In, Bits<13>>,
            long: Signal<In, Bits<70>>,
            level: Signal<In, Signed<8>>,
            mode: Signal<In, Mode>,
            packet: Signal<In, Packet>,
            is_set: Signal<Out, Bit>,
            few_out: Signal<Out, Bits<3>>,
            byte_out: Signal<Out, Bits<8>>,
            word_out: Signal<Out, Bits<13>>,
            long_out: Signal<Out, Bits<70>>,
            level_out: Signal<Out, Signed<8>>,
            mode_out: Signal<Out, Mode>,
            packet_out: Signal<Out, Packet>,
            kept_out: Signal<Out, Bits<8>>,
            cells_out: Signal<Out, Bits<8>>,
            kept: DFF<Bits<8>>,
            state: DFF<Mode>,
            cells: [DFF<Bits<8>>; 3],
        }

        /// Writes the block's Verilog to `file`, and replays it on random inputs.
        pub fn check(mut seed: u64, file: &str) -> gatecade::Result<()> {
            std::fs::write(file, gatecade::verilog::emit(Random::default(), "random")?).unwrap();
            let mut block = Stepper::clocked(Random::default(), |b| &mut b.clock).recording();
            for _ in 0..150 {
                block.flag.next = draw::<1>(&mut seed).any();
                block.few.next = draw(&mut seed);
                block.byte.next = draw(&mut seed);
                block.word.next = draw(&mut seed);
                block.long.next = draw(&mut seed);
                block.level.next = signed_cast(draw(&mut seed));
                let [mode, other] = [0, 1].map(|_| MODES[draw::<8>(&mut seed).index() % 5]);
                block.mode.next = mode;
                block.packet.next = Packet { valid: draw::<1>(&mut seed).any(), mode: other, data: draw(&mut seed) };
                block.step();
            }
            block.replay()
        }
    };
}

/// Random bits, which are often at or near an end of their range.
fn draw<const N: usize>(seed: &mut u64) -> Bits<N> {
    let mut next = || {
        *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        u128::from(*seed >> 24)
    };
    let (kind, bits) = (next() % 8, next() << 40 | next());
    let ends = [0, u128::MAX, 1 << (N - 1), bits % 8];
    bit_cast::<N, 128>(ends.get(kind as usize).unwrap_or(&bits).to_bits())
}
