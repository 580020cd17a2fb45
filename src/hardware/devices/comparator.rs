use gatecade::prelude::*;

/// Judges a guess against a code.
///
/// Counting from the right, digit `k` of the guess sets bit `4 + k` of the clues if
/// it equals digit `k` of the code, and otherwise bit `k` if it equals any other.
/// Repeats are not counted off. Any hex digits may be compared.
///
/// **Latency:** one cycle. **Reset:** none; the clues power up at zero.
///
/// ```
/// use gatecade::{hardware::Comparator, sim::Stepper};
///
/// let mut judge = Stepper::clocked(Comparator::default(), |b| &mut b.clock);
/// judge.code.next = 0x1248.into();
/// judge.guess.next = 0x1111.into();
/// judge.enable.next = true;
/// judge.step();
/// assert_eq!(judge.clues.val(), 0x87);
/// ```
#[derive(LogicBlock, Default)]
pub struct Comparator {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Compares on this edge. While it is low, the clues stay.
    pub enable: Signal<In, Bit>,
    /// The secret.
    pub code: Signal<In, Bits<16>>,
    /// The player's guess.
    pub guess: Signal<In, Bits<16>>,
    /// Right place in bits 7-4, wrong place in bits 3-0. Registered.
    pub clues: Signal<Out, Bits<8>>,
    judged: DFF<Bits<8>>,
}

impl Logic for Comparator {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, judged);
        self.clues.next = self.judged.q.val();
        if !self.enable.val() {
            return;
        }
        let (code, guess) = (self.code.val(), self.guess.val());
        let mut verdict = bits::<8>(0);
        for place in 0..4 {
            let is_placed = digit(guess, place) == digit(code, place);
            let is_elsewhere =
                (1..4).any(|step| digit(guess, place) == digit(code, (place + step) % 4));
            verdict = verdict
                .replace_bit(4 + place, is_placed)
                .replace_bit(place, !is_placed && is_elsewhere);
        }
        self.judged.d.next = verdict;
    }
}

/// The hex digit of `number` at `place`, counting from the right.
#[hdl_gen]
pub(super) fn digit(number: Bits<16>, place: usize) -> Bits<4> {
    number.get_bits(4 * place)
}
