use gatecade::prelude::*;

/// This polynomial is primitive, so the register passes through all but one of its states.
const CRC_32: u64 = 0x04C1_1DB7;

/// The source behind `RANDOM`: a 32-bit LFSR that steps on every cycle.
///
/// Each cycle of `stir` flips its feedback, so the sequence depends on the exact
/// timing of every input so far. Reads 16 cycles apart share no bits.
///
/// **Latency:** `stir` reaches `value` in two cycles. **Reset:** none.
#[derive(LogicBlock, Default)]
pub struct Noise {
    pub clock: Signal<In, Clock>,
    /// Synchronised, but not debounced.
    pub stir: Signal<In, Bit>,
    /// The lower half of the state. Registered.
    pub value: Signal<Out, Bits<16>>,
    state: DFF<Bits<32>>,
    stirred: DFF<Bit>,
}

impl Logic for Noise {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, state, stirred);
        let state = self.state.q.val();
        self.value.next = bit_cast(state);
        self.stirred.d.next = self.stir.val();
        // The feedback is inverted so that zero is no dead end.
        let feedback = state.get_bit(31) == self.stirred.q.val();
        self.state.d.next = if feedback { (state << 1) ^ CRC_32 } else { state << 1 };
    }
}
