use gatecade::prelude::*;

use super::instruction::{Action, mode};

/// Works out T's next value.
///
/// **Latency:** none; it is combinational. **Reset:** it has no state.
#[derive(LogicBlock, Default)]
pub struct Alu {
    /// What to work out.
    pub action: Signal<In, Action>,
    /// T.
    pub top: Signal<In, Bits<16>>,
    /// N.
    pub second: Signal<In, Bits<16>>,
    /// What the first stage loaded.
    pub operand: Signal<In, Bits<16>>,
    /// The cell that T addressed a cycle ago.
    pub fetched: Signal<In, Bits<16>>,
    /// For T, if the action writes it.
    pub result: Signal<Out, Bits<16>>,
    /// With B inverted: T is above the second input, or with a carry in, not below it.
    pub carry: Signal<Out, Bit>,
}

impl Logic for Alu {
    #[hdl_gen]
    fn update(&mut self) {
        let (action, top) = (self.action.val(), self.top.val());
        // The adder and the shifter each read the bits of `mode` in their own way, which keeps
        // the instruction two bits narrower than a line for each meaning would.
        let (carry_in, keep_sign) = (action.mode.get_bit(0), action.mode.get_bit(0));
        let (invert_sum, compare_signed) = (action.mode.get_bit(1), action.mode.get_bit(1));

        let chosen = if action.use_second { self.second.val() } else { self.operand.val() };
        let b = if action.invert { !chosen } else { chosen };
        let sum = bit_cast::<17, 16>(top) + bit_cast::<17, 16>(b) + carry_in;
        // Signed and unsigned order differ exactly when the signs do. B is inverted here.
        self.carry.next = sum.get_bit(16) ^ (compare_signed && top.get_bit(15) == b.get_bit(15));

        let mut bitwise = match action.mode.to_u64() {
            mode::PASS => b,
            mode::AND => top & b,
            mode::OR => top | b,
            _ => top ^ b,
        };
        // A shift and a fetch pass a B of zero, so they can be ORed in with no multiplexer.
        if action.shift {
            bitwise = bitwise | (top >> 1).replace_bit(15, keep_sign && top.get_bit(15));
        }
        if action.fetch {
            bitwise = bitwise | self.fetched.val();
        }
        // The inverse of T + ~B is B - T, so one adder subtracts in both directions.
        self.result.next = match action.add {
            true if invert_sum => !bit_cast(sum),
            true => bit_cast(sum),
            false => bitwise,
        };
    }
}
