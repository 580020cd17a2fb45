use gatecade::prelude::*;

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
    identity: Constant<Bits<64>>,
    words: Constant<Bits<12>>,
    address_bits: Constant<Bits<11>>,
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
            identity: Constant::new(u64::from_le_bytes(identity.encode()).to_bits()),
            words: Constant::new(identity.rom_words.to_bits()),
            address_bits: Constant::new((identity.rom_words - 1).to_bits()),
        }
    }

    /// Has `byte` sent to the host.
    #[hdl_gen]
    fn tell(&mut self, byte: Bits<8>) {
        self.reply.d.next = byte;
        self.is_due.d.next = true;
    }
}

/// The check `so_far` with one more `symbol` in it, lowest bit first.
#[hdl_gen]
fn crc_step(so_far: Bits<16>, symbol: Bits<6>) -> Bits<16> {
    (0..6).fold(so_far, |check, at| match check.get_bit(15) == symbol.get_bit(at) {
        true => check << 1,
        false => (check << 1) ^ u64::from(POLYNOMIAL),
    })
}

impl Logic for Loader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, running, warned, rewinding, clearing, lane, place, crc);
        dff_setup!(self, clock, is_sound, reply, is_due, has_told);
        let (data, fault) = (self.data.val(), self.fault.val());
        let (lane, place, is_sound) =
            (self.lane.q.val(), self.place.q.val(), self.is_sound.q.val());
        self.hold.next = !self.running.q.val();
        self.clear.next = self.clearing.q.val();
        self.send.next = self.is_due.q.val();
        self.answer.next = self.reply.q.val();
        self.address.next = bit_cast::<11, 12>(place) & self.address_bits.val();
        let is_for_us = self.received.val() && !self.running.q.val();

        // It takes two of the byte to stop a program, so that one burst of noise cannot.
        let is_stop = data.to_u8() == STOP;
        self.rewinding.d.next = self.received.val() && self.warned.q.val() && is_stop;
        if self.received.val() {
            self.warned.d.next = is_stop;
        }

        // A symbol. Those of the check follow the last instruction, and must not wrap round.
        self.is_sound.d.next = !self.crc.q.val().any();
        self.write.next = 0.into();
        if is_for_us && !data.get_bit(7) {
            self.crc.d.next = crc_step(self.crc.q.val(), bit_cast(data));
            self.lane.d.next = (lane << 1) | (lane >> 8);
            if lane.get_bit(8) {
                self.place.d.next = place + 1;
            }
            if !(place & self.words.val()).any() {
                self.write.next = lane;
            }
        }

        // A command: `10nnn000` asks for byte n of the identity, and `110000cr` clears and runs.
        // While a program runs, all there is to tell is its fault.
        self.is_due.d.next = self.is_due.q.val() && self.busy.val();
        self.clearing.d.next = false;
        self.has_told.d.next = fault.any();
        if fault.any() && !self.has_told.q.val() {
            self.tell(STARTED.to_bits::<8>() | bit_cast::<8, 3>(fault));
        }
        if is_for_us && data.get_bit(7) {
            if !data.get_bit(6) {
                self.tell(self.identity.val().get_bits(8 * data.get_bits::<3>(3).index()));
            } else if !data.get_bit(5) {
                self.clearing.d.next = data.get_bit(1);
                if data.get_bit(0) {
                    self.running.d.next = is_sound;
                    self.tell(if is_sound { STARTED } else { REFUSED }.to_bits());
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
