//! Adds a block of your own to the CPU: a dimmer, with two WHYP words and a pin.
//!
//! `cargo run --example device` plays it, and prints the Verilog's top module.

use gatecade::Design;
use gatecade::hardware::{Device, Frequency, Peripheral, Socket};
use gatecade::prelude::*;
use gatecade::sim::VirtualPanel;
use gatecade::whyp::Program;

/// Holds its pin high for `level` cycles out of every 256.
#[derive(LogicBlock, Default)]
struct Dimmer {
    socket: Socket,
    level: DFF<Bits<8>>,
    phase: DFF<Bits<8>>,
    lamp: DFF<Bits<1>>,
}

impl Peripheral for Dimmer {
    fn socket(&mut self) -> &mut Socket {
        &mut self.socket
    }
}

impl Logic for Dimmer {
    #[hdl_gen]
    fn update(&mut self) {
        self.level.clock.next = self.socket.clock.val();
        self.level.d.next = self.level.q.val();
        if self.socket.reset.val() {
            self.level.d.next = 0.into();
        } else if self.socket.write.val() {
            self.level.d.next = bit_cast::<8, 16>(self.socket.data.val());
        }
        self.socket.value.next = bit_cast::<16, 8>(self.level.q.val());

        self.phase.clock.next = self.socket.clock.val();
        self.phase.d.next = self.phase.q.val() + 1;
        self.lamp.clock.next = self.socket.clock.val();
        self.lamp.d.next = 0.into();
        if self.phase.q.val() < self.level.q.val() {
            self.lamp.d.next = 1.into();
        }
        self.socket.outputs.next = bit_cast::<16, 1>(self.lamp.q.val());
    }
}

/// The switches set the brightness, and the display shows it.
pub fn design(clock: Frequency) -> gatecade::Result<Design> {
    let dimmer = Device::new("dimmer", |_clock| Dimmer::default())
        .writes("DIM!", 0)
        .reads("DIM@", 0)
        .output("lamp", 1);
    // `and_load` reads a file instead. On a board, `[outputs.lamp]` says where the pin is.
    let program = Program::with_devices([dimmer])?
        .and_parse("dimmer.whyp", ": MAIN  BEGIN  SW@ DIM!  DIM@ DIG!  AGAIN ;")?;
    Design::from_program("dimmer", &program, clock)
}

/// The cycles out of 256 in which the lamp is lit.
pub fn brightness(panel: &mut VirtualPanel) -> gatecade::Result<u16> {
    (0..256).map(|_| panel.run(1).and_then(|()| panel.pins("lamp"))).sum()
}

fn main() -> gatecade::Result<()> {
    let design = design(Frequency::MIN)?;
    let mut panel = VirtualPanel::new(&design, 1)?;
    for setting in [0x00, 0x40, 0xC0] {
        panel.set_switches(setting)?;
        println!("{} lights the lamp for {} of 256", panel.display(), brightness(&mut panel)?);
    }
    println!("\n{}", design.verilog()?.split_inclusive("endmodule").next().unwrap_or_default());
    Ok(())
}
