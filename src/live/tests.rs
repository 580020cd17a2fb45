//! The loader's testbench, which is replayed on its Verilog.

use gatecade::prelude::*;

use crate::engine::Stepper;
use crate::hardware::Frequency;
use crate::hardware::cpu::Loader;
use crate::hardware::cpu::protocol::{ASK, Identity, REFUSED, RUN, STARTED, STOP, VERSION, frame};

const BOARD: Identity =
    Identity { version: VERSION, rom_words: 4, memory_cells: 1024, clock: Frequency::MAX };

type Bench = Stepper<Loader>;

/// Gives the answers, and writes to `memory` as the lanes would.
fn feed(loader: &mut Bench, bytes: &[u8], memory: &mut [u64; 4]) -> Vec<u8> {
    let mut answers = Vec::new();
    for &byte in bytes {
        (loader.data.next, loader.received.next) = (byte.to_bits(), true);
        loader.settle();
        if loader.write.val().any() {
            let (shift, address) =
                (6 * loader.write.val().to_u16().ilog2(), loader.address.val().index());
            memory[address] = memory[address] & !(0x3F << shift) | u64::from(byte) << shift;
        }
        loader.step();
        answers.extend(loader.send.val().then(|| loader.answer.val().to_u8()));
        loader.received.next = false;
        loader.run(2);
    }
    answers
}

#[test]
fn only_a_whole_and_unspoilt_program_runs() {
    let mut loader = Bench::clocked(Loader::new(BOARD), |it| &mut it.clock).recording();
    let (rom, mut memory) = ([1, 0, (1 << 52) - 1, 0x1_2345_6789_ABCD], [0; 4]);
    let mut transfer = |loader: &mut Bench, symbols: &[u8]| {
        let answers = feed(loader, &[&[STOP, STOP], symbols, &[RUN]].concat(), &mut memory);
        (answers, loader.hold.val(), memory)
    };
    let whole = frame(rom);
    // The last symbol may be zero, and then adds nothing.
    for index in 0..whole.len() - 1 {
        let (mut spoilt, mut short) = (whole.clone(), whole.clone());
        spoilt[index] ^= 1 << (index % 6);
        short.remove(index);
        for symbols in [&spoilt[..], &short, &whole[..index]] {
            let (answers, is_held, _) = transfer(&mut loader, symbols);
            assert_eq!((answers, is_held), (vec![REFUSED], true), "symbol {index}");
        }
    }
    assert_eq!(transfer(&mut loader, &whole), (vec![STARTED], false, rom));

    assert_eq!(feed(&mut loader, &[STOP, b'a', STOP, ASK, RUN], &mut memory), b"");
    assert_eq!((loader.hold.val(), memory), (false, rom));
    loader.fault.next = 3.into();
    loader.step();
    assert_eq!((loader.send.val(), loader.answer.val().to_u8()), (true, STARTED + 3));
    let questions = Vec::from_iter([STOP, STOP].into_iter().chain((0..8).map(|i| ASK + 8 * i)));
    assert_eq!(Identity::decode(&feed(&mut loader, &questions, &mut memory)), Some(BOARD));
    loader.replay().unwrap();
}
