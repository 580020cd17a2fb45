use rust_hdl::prelude::*;

use super::protocol::{Identity, POLYNOMIAL, REFUSED, STARTED, STOP};

/// Watches the bytes from the host, and fills the program memory. `protocol` names the bytes.
///
/// It needs nothing of the CPU, so it works whatever the program does. A symbol goes straight
/// into its own lane of the memory, which saves a register as wide as an instruction.
///
/// **Latency:** `write` comes with `received`, and all else a cycle later.
/// **Reset:** none, so the reset button restarts the program. It powers up holding the CPU.
#[derive(LogicBlock)]
pub struct Loader {
    pub clock: Signal<In, Clock>,
    /// High for one cycle when `data` has come.
    pub received: Signal<In, Bit>,
    pub data: Signal<In, Bits<8>>,
    /// The transmitter's.
    pub busy: Signal<In, Bit>,
    /// The CPU's.
    pub fault: Signal<In, Bits<3>>,
    /// `answer` waits to be sent.
    pub send: Signal<Out, Bit>,
    pub answer: Signal<Out, Bits<8>>,
    /// Keeps the CPU in reset.
    pub hold: Signal<Out, Bit>,
    /// Resets the lights and the devices.
    pub clear: Signal<Out, Bit>,
    /// The lane that takes the low six bits of `data`, if any does.
    pub write: Signal<Out, Bits<9>>,
    pub address: Signal<Out, Bits<11>>,
    running: DFF<Bit>,
    warned: DFF<Bit>,
    rewinding: DFF<Bit>,
    clearing: DFF<Bit>,
    lane: DFF<Bits<9>>,
    place: DFF<Bits<12>>,
    crc: DFF<Bits<16>>,
    is_sound: DFF<Bit>,
    reply: DFF<Bits<8>>,
    is_due: DFF<Bit>,
    has_told: DFF<Bit>,
    folded: Signal<Local, Bits<16>>,
    offset: Signal<Local, Bits<6>>,
    is_for_us: Signal<Local, Bit>,
    identity: Constant<Bits<64>>,
    words: Constant<Bits<12>>,
    address_bits: Constant<Bits<11>>,
    polynomial: Constant<Bits<16>>,
    stop: Constant<Bits<8>>,
    started: Constant<Bits<8>>,
    refused: Constant<Bits<8>>,
}

impl Loader {
    pub fn new(identity: Identity) -> Self {
        Self {
            clock: Default::default(),
            received: Default::default(),
            data: Default::default(),
            busy: Default::default(),
            fault: Default::default(),
            send: Default::default(),
            answer: Default::default(),
            hold: Default::default(),
            clear: Default::default(),
            write: Default::default(),
            address: Default::default(),
            running: Default::default(),
            warned: Default::default(),
            rewinding: Default::default(),
            clearing: Default::default(),
            lane: Default::default(),
            place: Default::default(),
            crc: Default::default(),
            is_sound: Default::default(),
            reply: Default::default(),
            is_due: Default::default(),
            has_told: Default::default(),
            folded: Default::default(),
            offset: Default::default(),
            is_for_us: Default::default(),
            identity: Constant::new(u64::from_le_bytes(identity.encode()).to_bits()),
            words: Constant::new(identity.rom_words.to_bits()),
            address_bits: Constant::new((identity.rom_words - 1).to_bits()),
            polynomial: Constant::new(POLYNOMIAL.to_bits()),
            stop: Constant::new(STOP.to_bits()),
            started: Constant::new(STARTED.to_bits()),
            refused: Constant::new(REFUSED.to_bits()),
        }
    }
}

impl Logic for Loader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, running, warned, rewinding, clearing, lane, place, crc);
        dff_setup!(self, clock, is_sound, reply, is_due, has_told);
        self.hold.next = !self.running.q.val();
        self.clear.next = self.clearing.q.val();
        self.send.next = self.is_due.q.val();
        self.answer.next = self.reply.q.val();
        self.address.next = bit_cast::<11, 12>(self.place.q.val()) & self.address_bits.val();
        self.is_for_us.next = self.received.val() && !self.running.q.val();

        // It takes two of the byte to stop a program, so that one burst of noise cannot.
        self.rewinding.d.next = false;
        if self.received.val() {
            self.warned.d.next = self.data.val() == self.stop.val();
            self.rewinding.d.next = self.warned.q.val() && (self.data.val() == self.stop.val());
        }

        // A symbol. Those of the check follow the last instruction, and must not wrap round.
        self.folded.next = self.crc.q.val();
        for i in 0..6 {
            if self.folded.val().get_bit(15) == self.data.val().get_bit(i) {
                self.folded.next = self.folded.val() << 1;
            } else {
                self.folded.next = (self.folded.val() << 1) ^ self.polynomial.val();
            }
        }
        self.is_sound.d.next = !self.crc.q.val().any();
        self.write.next = 0.into();
        if self.is_for_us.val() && !self.data.val().get_bit(7) {
            self.crc.d.next = self.folded.val();
            self.lane.d.next = (self.lane.q.val() << 1) | (self.lane.q.val() >> 8);
            if self.lane.q.val().get_bit(8) {
                self.place.d.next = self.place.q.val() + 1;
            }
            if !(self.place.q.val() & self.words.val()).any() {
                self.write.next = self.lane.q.val();
            }
        }

        // A command: `10nnn000` asks for byte n of the identity, which so starts at bit `nnn000`,
        // and `110000cr` clears and runs. While a program runs, all there is to tell is its fault.
        self.is_due.d.next = self.is_due.q.val() && self.busy.val();
        self.clearing.d.next = false;
        self.has_told.d.next = self.fault.val().any();
        self.offset.next = bit_cast::<6, 8>(self.data.val()) & 0x38;
        if self.fault.val().any() && !self.has_told.q.val() {
            self.reply.d.next = self.started.val() | bit_cast::<8, 3>(self.fault.val());
            self.is_due.d.next = true;
        }
        if self.is_for_us.val() && self.data.val().get_bit(7) {
            if !self.data.val().get_bit(6) {
                self.reply.d.next = bit_cast::<8, 64>(self.identity.val() >> self.offset.val());
                self.is_due.d.next = true;
            } else if !self.data.val().get_bit(5) {
                self.clearing.d.next = self.data.val().get_bit(1);
                if self.data.val().get_bit(0) {
                    self.running.d.next = self.is_sound.q.val();
                    self.reply.d.next = self.refused.val();
                    if self.is_sound.q.val() {
                        self.reply.d.next = self.started.val();
                    }
                    self.is_due.d.next = true;
                }
            }
        }

        if self.rewinding.q.val() {
            self.running.d.next = false;
            self.lane.d.next = 1.into();
            self.place.d.next = 0.into();
            self.crc.d.next = 0xFFFF.into();
        }
    }
}
