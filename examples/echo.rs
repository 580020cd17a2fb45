//! A serial port that sends back each byte, and shows its lowest bits on the LEDs.
//!
//! ```sh
//! cargo run --example echo -- play --board icestick    # tab, and then type
//! cargo run --example echo -- flash --board icestick
//! ```

use std::process::ExitCode;

use gatecade::Recipe;
use gatecade::hardware::{Frequency, UartReceiver, UartTransmitter};
use gatecade::prelude::*;

const BAUD: u32 = 115_200;

#[derive(LogicBlock)]
struct Echo {
    clock: Signal<In, Clock>,
    uart_rx: Signal<In, Bit>,
    uart_tx: Signal<Out, Bit>,
    leds: Signal<Out, Bits<5>>,
    receiver: UartReceiver,
    transmitter: UartTransmitter,
    /// The last byte. It waits here while the one before it is still going out.
    byte: DFF<Bits<8>>,
    is_waiting: DFF<Bit>,
}

impl Echo {
    fn new(clock: Frequency) -> Self {
        Self {
            clock: Signal::default(),
            uart_rx: Signal::default(),
            uart_tx: Signal::default(),
            leds: Signal::default(),
            receiver: UartReceiver::new(clock, BAUD),
            transmitter: UartTransmitter::new(clock, BAUD),
            byte: DFF::default(),
            is_waiting: DFF::default(),
        }
    }
}

impl Logic for Echo {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, byte, is_waiting);
        clock!(self, clock, receiver, transmitter);
        self.receiver.rx.next = self.uart_rx.val();
        self.transmitter.data.next = self.byte.q.val();
        self.transmitter.send.next = self.is_waiting.q.val();

        if self.receiver.received.val() {
            self.byte.d.next = self.receiver.data.val();
            self.is_waiting.d.next = true;
        } else if !self.transmitter.busy.val() {
            self.is_waiting.d.next = false;
        }
        self.uart_tx.next = self.transmitter.tx.val();
        self.leds.next = self.byte.q.val().get_bits(0);
    }
}

fn main() -> ExitCode {
    gatecade::cli::main_with([Recipe::block("echo", Echo::new)])
}

#[cfg(test)]
mod tests {
    use gatecade::sim::{Engine, Testbench, VirtualPanel};
    use gatecade::{Board, Result, flow};

    use super::*;

    /// The cycles of one bit in the testbench.
    const BIT: u64 = 10;

    #[test]
    fn a_byte_comes_back_bit_for_bit_in_the_verilog_too() -> Result<()> {
        let mut bench = Testbench::new(Echo::new(Frequency::from_hertz(BIT * u64::from(BAUD))?))?;
        // From the start bit, through 0x53 lowest bit first, to the stop bit.
        let frame = [0, 1, 1, 0, 0, 1, 0, 1, 0, 1].map(|level| level == 1);
        bench.set(|b| &b.uart_rx, true);
        for level in frame {
            bench.tick(BIT)?;
            bench.set(|b| &b.uart_rx, level);
        }
        bench.wait_for(|b| &b.uart_tx, false, 2 * BIT)?;
        bench.tick(BIT / 2)?;
        for level in frame {
            bench.expect(|b| &b.uart_tx, level)?;
            bench.tick(BIT)?;
        }
        bench.replay()
    }

    #[test]
    fn it_echoes_on_the_icestick_and_is_built_for_it() -> Result<(), Box<dyn std::error::Error>> {
        let board = Board::load("icestick")?;
        let design = Recipe::block("echo", Echo::new).design(board.clock())?;
        let mut panel = VirtualPanel::on_board(&design, &board, Engine::Compiled, 0)?;
        panel.type_text("Hello")?;
        assert_eq!((panel.console().as_str(), panel.leds()), ("Hello", b'o' & 0x1F));
        let folder = tempfile::tempdir()?;
        assert!(flow::build(&design, &board, folder.path(), 1, |_| ())?.bitstream.is_file());
        Ok(())
    }
}
