use gatecade::prelude::*;

use super::cut::Devices;
use super::instruction::Port;
use crate::hardware::devices::Noise;
use crate::hardware::{Buttons, Comparator, Lsx, Rng};

/// The devices that the CPU reads.
///
/// **Latency:** `value` follows `port` in the same cycle, but the clues are those of the
/// last read. **Reset:** none; the time and the sources of chance run on through it.
#[derive(LogicBlock)]
pub struct Inputs {
    pub clock: Signal<In, Clock>,
    /// The device to read.
    pub port: Signal<In, Port>,
    /// T, for the shifter and as the guess.
    pub top: Signal<In, Bits<16>>,
    /// N, as the code.
    pub second: Signal<In, Bits<16>>,
    /// This and the four below are the [`Panel`](crate::hardware::Panel)'s.
    pub millisecond: Signal<In, Bit>,
    pub buttons: Signal<In, Bits<4>>,
    pub switches: Signal<In, Bits<8>>,
    pub bouncing_buttons: Signal<In, Bits<4>>,
    pub bouncing_switches: Signal<In, Bits<8>>,
    /// What the device reads, or zero if `port` is none of these.
    pub value: Signal<Out, Bits<16>>,
    keys: Buttons,
    lsx: Lsx,
    comparator: Comparator,
    rng: Rng,
    spinning: DFF<Bit>,
    elapsed: DFF<Bits<16>>,
    /// One generator, or none.
    noise: Vec<Noise>,
    fitted: Constant<Devices>,
}

impl Inputs {
    pub fn new(fitted: Devices) -> Self {
        Self {
            clock: Default::default(),
            port: Default::default(),
            top: Default::default(),
            second: Default::default(),
            millisecond: Default::default(),
            buttons: Default::default(),
            switches: Default::default(),
            bouncing_buttons: Default::default(),
            bouncing_switches: Default::default(),
            value: Default::default(),
            keys: Default::default(),
            lsx: Default::default(),
            comparator: Default::default(),
            rng: Default::default(),
            spinning: Default::default(),
            elapsed: Default::default(),
            noise: fitted.noise.then(Noise::default).into_iter().collect(),
            fitted: Constant::new(fitted),
        }
    }
}

impl Logic for Inputs {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, spinning, elapsed);
        clock!(self, clock, comparator, rng);
        let (port, buttons, bouncing) =
            (self.port.val(), self.buttons.val(), self.bouncing_buttons.val());
        self.keys.down.next = buttons;
        if self.millisecond.val() {
            self.elapsed.d.next = self.elapsed.q.val() + 1;
        }

        // The rings stand from the exact cycle of a press until the program has read them.
        // Under a held button they would stand for good, so a second press spins them.
        self.spinning.d.next =
            !bouncing.any() || (self.keys.some.val() && (bouncing & !buttons).any());
        self.rng.spin.next = self.spinning.q.val();

        self.comparator.code.next = self.second.val();
        self.comparator.guess.next = self.top.val();
        self.comparator.enable.next = port == Port::Clues;

        let shifting: Bits<4> = match port {
            Port::Shift1 => 0b1000,
            Port::Shift2 => 0b0100,
            Port::Shift3 => 0b0010,
            Port::Shift4 => 0b0001,
            _ => 0,
        }
        .into();
        self.lsx.value.next = self.top.val();
        self.lsx.select.next = shifting;

        // Each device ORs its value in, so one that is not fitted leaves no logic behind.
        let fitted = self.fitted.val();
        let devices = [
            (fitted.switches && port == Port::Switches, bit_cast(self.switches.val())),
            (fitted.buttons && port == Port::Buttons, bit_cast(buttons)),
            (fitted.which_button && port == Port::WhichButton, bit_cast(self.keys.which.val())),
            (fitted.milliseconds && port == Port::Milliseconds, self.elapsed.q.val()),
            (fitted.code && port == Port::Code, self.rng.code.val()),
            (fitted.clues && port == Port::Clues, bit_cast(self.comparator.clues.val())),
            (fitted.shifter && shifting.any(), self.lsx.shifted.val()),
        ];
        let mut value = bits::<16>(0);
        for (is_read, reading) in devices {
            value = value | only_if(is_read, reading);
        }
        for noise in &mut self.noise {
            noise.clock.next = self.clock.val();
            noise.stir.next = bouncing.xor() ^ self.bouncing_switches.val().xor();
            value = value | only_if(port == Port::Noise, noise.value.val());
        }
        self.value.next = value;
    }
}

/// `value` if it `is_wanted`, or else zero.
#[hdl_gen]
fn only_if(is_wanted: bool, value: Bits<16>) -> Bits<16> {
    if is_wanted { value } else { 0.into() }
}
