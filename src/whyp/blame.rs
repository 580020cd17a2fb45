//! Which of the operations that have become one is to blame for each fault that it can cause.

use std::num::NonZeroU32;

use super::ir::{Op, Origin, WordId};
use super::sources::Span;

/// A way in which an instruction can lead to a fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// It needs a cell, and the data stack is empty.
    NoCell,
    /// It needs two cells, and the data stack has one.
    OneCell,
    /// It pushes a cell, and the data stack is full.
    NoRoom,
    /// The return stack is empty or full.
    ReturnStack,
    /// It leads into a library word, which has the fault.
    Call,
}

impl Cause {
    pub const ALL: [Self; 5] =
        [Self::NoCell, Self::OneCell, Self::NoRoom, Self::ReturnStack, Self::Call];
}

/// For each [`Cause`], the definition and the place of the first operation that would meet it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Blame([Option<Culprit>; Cause::ALL.len()]);

/// A definition and a place in it. It is packed, since every operation has room for five.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Culprit {
    word_plus_one: NonZeroU32,
    span: Span,
}

impl Culprit {
    fn new(origin: Origin) -> Self {
        // A source of 1 MiB has far fewer than 2^32 definitions.
        let word_plus_one = NonZeroU32::MIN.saturating_add(origin.word as u32);
        Self { word_plus_one, span: origin.span }
    }

    fn place(self) -> (WordId, Span) {
        (self.word_plus_one.get() as WordId - 1, self.span)
    }
}

impl Origin {
    /// The origin of what replaces `ops`, which is not empty. It stands where the last one does.
    pub fn of_run(ops: &[(Op, Origin)]) -> Self {
        let mut whole = Self { blame: Blame::default(), ..ops[ops.len() - 1].1 };
        let mut gained = 0;
        for (op, origin) in ops {
            let (taken, left) = op.data_effect();
            for (cause, cells) in [(Cause::NoCell, gained), (Cause::OneCell, gained + 1)] {
                if cells < taken {
                    let own = if cells > 0 { Cause::OneCell } else { Cause::NoCell };
                    whole.add_blame(cause, origin.blamed_for(own));
                }
            }
            gained += left - taken;
            if gained > 0 {
                whole.add_blame(Cause::NoRoom, origin.blamed_for(Cause::NoRoom));
            }
            if op.return_effect() != (0, 0) {
                whole.add_blame(Cause::ReturnStack, origin.blamed_for(Cause::ReturnStack));
            }
        }
        whole
    }

    /// Blames `culprit` for `cause`, unless an earlier operation has that blame.
    pub fn add_blame(&mut self, cause: Cause, culprit: Self) {
        self.blame.0[cause as usize].get_or_insert(Culprit::new(culprit));
    }

    /// The operation that is to blame for `cause`.
    pub fn blamed_for(self, cause: Cause) -> Self {
        let culprit = |cause: Cause| self.blame.0[cause as usize];
        let found = match cause {
            // Folding may have put a literal before the operation that lacks a cell.
            Cause::OneCell => culprit(cause).or(culprit(Cause::NoCell)),
            Cause::ReturnStack => culprit(cause).or(culprit(Cause::Call)),
            _ => culprit(cause),
        };
        let (word, span) = found.map_or((self.word, self.span), Culprit::place);
        Self { word, span, blame: Blame::default() }
    }
}
