//! The two halves of a serial terminal: eight data bits, no parity and one stop bit.

use super::part;

/// A start bit, eight of data and a stop bit.
const FRAME_BITS: u64 = 10;

part! {
    /// Sends one byte to a design. The line is high before and after it.
    pub struct Sender {
        pub now,
        /// The byte, and the cycle in which its start bit begins.
        pub byte,
        pub start,
        /// 1 from when a byte is given until its stop bit is over.
        pub is_busy,
        /// The cycles that a bit lasts.
        pub bit_time,
        /// The results: the line's level, and while it is busy, when to step it next.
        pub level,
        pub next_step,
    }
    fn step() {
        let bit = (now - start) / bit_time;
        if bit >= FRAME_BITS {
            is_busy = 0;
        }
        let frame = byte << 1 | 1 << (FRAME_BITS - 1);
        level = if is_busy != 0 { frame >> (bit & 15) & 1 } else { 1 };
        next_step = start + (bit + 1) * bit_time;
    }
}

impl Sender {
    pub fn new(bit_time: u64) -> Self {
        Self { bit_time, level: 1, ..Self::default() }
    }

    /// Cycles within which a byte is surely over.
    pub fn byte_time(&self) -> u64 {
        (FRAME_BITS + 2) * self.bit_time
    }
}

part! {
    /// Reads bytes from a design's line, by a sample in the middle of each bit.
    pub struct Receiver {
        pub now,
        pub level,
        /// The cycles that a bit lasts.
        pub bit_time,
        /// The results: 1 if this step has completed a byte, and that byte.
        pub has_byte,
        pub byte,
        /// 1 while a byte is coming. Its last bits may bring no edge, so it then needs steps in time.
        pub is_busy,
        last_level,
        start,
        /// How many bits have been sampled, and their levels.
        samples,
        frame,
    }
    fn step() {
        has_byte = 0;
        if is_busy != 0 {
            // The line has stood at its last level for all samples since the last step.
            let first_sample = start + bit_time / 2;
            let due = if now > first_sample { (now - first_sample - 1) / bit_time + 1 } else { 0 };
            let due = due.min(FRAME_BITS);
            if last_level != 0 {
                frame |= (1 << (due & 15)) - (1 << (samples & 15));
            }
            samples = due;
            // A start bit that does not last is a glitch.
            if frame & 1 != 0 {
                is_busy = 0;
            } else if samples == FRAME_BITS {
                (is_busy, has_byte, byte) = (0, 1, frame >> 1 & 0xFF);
            }
        }
        if is_busy == 0 && level < last_level {
            (is_busy, start, samples, frame) = (1, now, 0, 0);
        }
        last_level = level;
    }
}

impl Receiver {
    /// It takes no byte until it has seen the line high.
    pub fn new(bit_time: u64) -> Self {
        Self { bit_time, ..Self::default() }
    }
}
