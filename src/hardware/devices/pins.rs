//! The named groups of pins that `INPUTS` and `OUTPUTS` declare.

use gatecade::prelude::*;

use super::{Device, Direction, Peripheral, Socket};
use crate::hardware::Synchronizer;

/// The device with the word `NAME@` or `NAME!`.
pub fn pin_group(name: &str, direction: Direction, width: usize) -> Device {
    let device = Device::new(name, |_| PlainPins::default());
    match direction {
        Direction::Input => device.reads(&format!("{name}@"), 0).input(name, width),
        Direction::Output => device.writes(&format!("{name}!"), 0).output(name, width),
    }
}

/// Synthesis drops the direction and the bits that have no pins.
///
/// **Latency:** two cycles in, with no debouncing, and one out. **Reset:** synchronous; all low.
#[derive(LogicBlock, Default)]
struct PlainPins {
    socket: Socket,
    sensed: Synchronizer<16>,
    driven: DFF<Bits<16>>,
}

impl Peripheral for PlainPins {
    fn socket(&mut self) -> &mut Socket {
        &mut self.socket
    }
}

impl Logic for PlainPins {
    #[hdl_gen]
    fn update(&mut self) {
        self.sensed.clock.next = self.socket.clock.val();
        self.sensed.raw.next = self.socket.inputs.val();
        self.socket.value.next = self.sensed.synced.val();

        self.driven.clock.next = self.socket.clock.val();
        self.driven.d.next = self.driven.q.val();
        if self.socket.reset.val() {
            self.driven.d.next = 0.into();
        } else if self.socket.write.val() {
            self.driven.d.next = self.socket.data.val();
        }
        self.socket.outputs.next = self.driven.q.val();
    }
}
