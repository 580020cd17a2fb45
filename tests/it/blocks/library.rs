//! rust-hdl's own library, driven at random: its Rust against its Verilog and its netlist.

use std::time::Duration;

use gatecade::prelude::*;
use gatecade::rust_hdl::fpga::lattice::{ecp5, ice40};
use gatecade::rust_hdl::widgets::accum::Accum;
use gatecade::rust_hdl::widgets::edge_ff::EdgeDFF;
use gatecade::rust_hdl::widgets::i2c::i2c_controller::{I2CController, I2CControllerCmd};
use gatecade::rust_hdl::widgets::i2c::i2c_driver::{I2CDriver, I2CDriverCmd};
use gatecade::rust_hdl::widgets::registered_edge_tristate::RegisteredEdgeTristate;
use gatecade::sim::{FromBits, Stepper, Testbench};
use gatecade::verilog;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const CYCLES: usize = 1500;

const ORDER: WordOrder = WordOrder::MostSignificantFirst;
const SPI: SPIConfig = SPIConfig {
    clock_speed: 1_000_000,
    cs_off: true,
    mosi_off: true,
    speed_hz: 10_000,
    cpha: true,
    cpol: true,
};
const DYNAMIC_SPI: SPIConfigDynamicMode = SPIConfigDynamicMode {
    clock_speed: 1_000_000,
    cs_off: true,
    mosi_off: true,
    speed_hz: 100_000,
};
const I2C: I2CConfig =
    I2CConfig { delay_time: Duration::from_micros(4), clock_speed_hz: 1_000_000 };

fn timings() -> MemoryTimings {
    MemoryTimings::fast_boot_sim(100e6)
}

fn squares() -> impl Iterator<Item = Bits<8>> {
    (0..15).map(|root| bits(root * root))
}

/// A type of which random values can be drawn. `M` only keeps the implementations apart.
trait Draw<M> {
    fn draw(random: &mut Xoshiro256PlusPlus) -> Self;
}

impl<T: FromBits> Draw<bool> for T {
    fn draw(random: &mut Xoshiro256PlusPlus) -> Self {
        // Small numbers are the lengths and addresses that a block acts on.
        let bits = random.random::<u64>() >> [0, 0, 60][random.random_range(0..3)];
        T::from_bits(&|at| bits >> at & 1 == 1)
    }
}

impl Draw<()> for I2CDriverCmd {
    fn draw(random: &mut Xoshiro256PlusPlus) -> Self {
        use I2CDriverCmd::*;
        [Noop, SendStart, SendTrue, SendFalse, SendStop, GetBit, Restart][random.random_range(0..7)]
    }
}

impl Draw<()> for I2CControllerCmd {
    fn draw(random: &mut Xoshiro256PlusPlus) -> Self {
        use I2CControllerCmd::*;
        [Noop, BeginWrite, Write, BeginRead, Read, EndTransmission, ReadLast]
            [random.random_range(0..7)]
    }
}

/// A test for each block, given its clocks and its other inputs as fields of `b`.
/// The stepper drives the first clock, and any other has its edges between the steps.
/// An input has a range if the Rust panics outside it.
macro_rules! replay_equal {
    (|$b:ident| $($name:ident: $block:expr => [$($first:expr $(, $other:expr)*)?], [$($input:expr $(=> $range:expr)?),*];)+) => {$(
        #[test]
        #[allow(unused, reason = "a block may have no clock, or no other input")]
        fn $name() {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(56);
            let mut $b = Stepper::combinational($block);
            $(let mut $b = Stepper::clocked($block, |$b| &mut $first);)?
            let mut $b = $b.recording();
            for _ in 0..CYCLES {
                $(if random.random_bool(0.4) {
                    $input.next = Draw::draw(&mut random);
                    $($input.next = bits(random.random_range($range));)?
                })*
                $b.settle();
                $($(
                    $other.next = Draw::draw(&mut random);
                    $b.settle();
                )*)?
                $b.step();
            }
            $b.replay().unwrap();
            // Without a netlist, the replay would have been on Icarus alone.
            Testbench::new($block).unwrap();
            assert_eq!(super::lint(&verilog::emit($block, "library").unwrap()), "");
        }
    )+};
}

replay_equal! { |b|
    strobe: Strobe::<16>::new(1000, 90.0) => [b.clock], [b.enable];
    shot: Shot::<16>::new(1000, Duration::from_millis(9)) => [b.clock], [b.trigger];
    pulser: Pulser::new(1000, 20.0, Duration::from_millis(9)) => [b.clock], [b.enable];
    pwm: PulseWidthModulator::<5>::default() => [b.clock], [b.enable, b.threshold];
    edge_detector: EdgeDetector::new(true) => [b.clock], [b.input_signal];
    auto_reset: AutoReset::default() => [b.clock], [];
    lfsr: LFSRSimple::default() => [b.clock], [b.strobe];
    dff: DFF::<Bits<9>>::default() => [b.clock], [b.d];
    dff_with_init: DFFWithInit::<Bits<9>>::new(77.into()) => [b.clock], [b.d];
    edge_dff: EdgeDFF::<Bits<9>>::new(77.into()) => [b.clk], [b.d];
    delay_line: DelayLine::<Bits<8>, 7, 3>::default() => [b.clock], [b.data_in, b.delay];
    bit_synchronizer: BitSynchronizer::default() => [b.clock], [b.sig_in];
    sync_sender: SyncSender::<Bits<8>>::default() => [b.clock], [b.sig_in, b.ack_in, b.send];
    sync_receiver: SyncReceiver::<Bits<8>>::default() => [b.clock], [b.sig_cross, b.flag_in];
    vector_synchronizer: VectorSynchronizer::<Bits<8>>::default() =>
        [b.clock_in, b.clock_out], [b.sig_in, b.send];
    synchronous_fifo: SynchronousFIFO::<Bits<8>, 3, 4, 1>::default() =>
        [b.clock], [b.read, b.write, b.data_in];
    asynchronous_fifo: AsynchronousFIFO::<Bits<8>, 3, 4, 1>::default() =>
        [b.read_clock, b.write_clock], [b.read, b.write, b.data_in];
    register_fifo: RegisterFIFO::<Bits<8>>::default() => [b.clock], [b.data_in, b.write, b.read];
    fifo_reducer: FIFOReducer::<8, 4, false>::default() => [b.clock], [b.data_in, b.empty, b.full];
    fifo_reducer_n: FIFOReducerN::<16, 4>::new(ORDER) => [b.clock], [b.data_in, b.empty, b.full];
    fifo_expander_n: FIFOExpanderN::<4, 16>::new(ORDER) => [b.clock], [b.data_in, b.empty, b.full];
    cross_widen_fifo: CrossWidenFIFO::<4, 3, 4, 16, 3, 4>::new(ORDER) =>
        [b.write_clock, b.read_clock], [b.data_in, b.write, b.read];
    cross_narrow_fifo: CrossNarrowFIFO::<16, 3, 4, 4, 3, 4>::new(ORDER) =>
        [b.write_clock, b.read_clock], [b.data_in, b.write, b.read];
    rom: ROM::<Bits<8>, 5>::from(squares()) => [], [b.address];
    sync_rom: SyncROM::<Bits<8>, 5>::from(squares()) => [b.clock], [b.address];
    ram: RAM::<Bits<8>, 5>::from(squares()) =>
        [b.read_clock, b.write_clock], [b.read_address, b.write_address, b.write_data,
        b.write_enable];
    spi_master: SPIMaster::<16>::new(SPI) =>
        [b.clock], [b.bits_outbound => 1..=8, b.data_outbound, b.start_send, b.continued_transaction,
        b.wires.miso];
    spi_master_dynamic_mode: SPIMasterDynamicMode::<16>::new(DYNAMIC_SPI) =>
        [b.clock], [b.bits_outbound => 1..=8, b.data_outbound, b.start_send, b.continued_transaction,
        b.wires.miso];
    spi_slave: SPISlave::<16>::new(SPI) =>
        [b.clock], [b.wires.mosi, b.wires.msel, b.wires.mclk, b.disabled, b.start_send,
        b.data_outbound, b.bits => 1..=8, b.continued_transaction];
    mux_slaves: MuxSlaves::<3, 2>::default() =>
        [], [b.from_master.mosi, b.from_master.msel, b.from_master.mclk, b.to_slaves[0].miso,
        b.to_slaves[1].miso, b.to_slaves[2].miso, b.sel];
    mux_masters: MuxMasters::<3, 2>::default() =>
        [], [b.to_bus.miso, b.from_masters[0].mosi, b.from_masters[0].msel, b.from_masters[0].mclk,
        b.from_masters[1].mosi, b.from_masters[1].msel, b.from_masters[1].mclk,
        b.from_masters[2].mosi, b.from_masters[2].msel, b.from_masters[2].mclk, b.sel];
    i2c_driver: I2CDriver::new(I2C) =>
        [b.clock], [b.i2c.sda.line_state, b.i2c.scl.line_state, b.cmd, b.run];
    i2c_controller: I2CController::new(I2C) =>
        [b.clock], [b.i2c.sda.line_state, b.i2c.scl.line_state, b.cmd, b.run, b.write_data_in];
    i2c_target: I2CTarget::default() =>
        [b.clock], [b.i2c.sda.line_state, b.i2c.scl.line_state, b.active, b.to_bus, b.write_enable];
    i2c_test_target: I2CTestTarget::new(0x53) =>
        [b.clock], [b.i2c.sda.line_state, b.i2c.scl.line_state];
    sdram_buffer: SDRAMOnChipBuffer::<16>::default() =>
        [b.buf_in.clk], [b.buf_in.we_not, b.buf_in.cas_not, b.buf_in.ras_not, b.buf_in.cs_not,
        b.buf_in.bank, b.buf_in.address, b.buf_in.write_data, b.buf_in.write_enable,
        b.buf_out.read_data];
    sdram_base_controller: SDRAMBaseController::<5, 5, 64, 16>::new(3, timings(), OutputBuffer::Wired) =>
        [b.clock], [b.sdram.read_data, b.data_in, b.write_not_read, b.cmd_strobe, b.cmd_address];
    sdram_burst_controller: SDRAMBurstController::<5, 5, 4, 16>::new(3, timings(), OutputBuffer::Wired) =>
        [b.clock], [b.sdram.read_data, b.data_in, b.write_not_read, b.cmd_strobe, b.cmd_address];
    sdram_fifo_controller: SDRAMFIFOController::<5, 5, 4, 16, 12>::new(3, timings(), OutputBuffer::Wired) =>
        [b.clock, b.ram_clock], [b.sdram.read_data, b.data_in, b.write, b.read];
    sdram_chip: SDRAMSimulator::<5, 5, 10, 16>::new(timings()) =>
        [b.sdram.clk], [b.sdram.we_not, b.sdram.cas_not, b.sdram.ras_not, b.sdram.cs_not,
        b.sdram.bank, b.sdram.address, b.sdram.write_data, b.sdram.write_enable];
    tristate_buffer: TristateBuffer::<Bits<4>>::default() => [], [b.write_enable, b.write_data];
    open_drain_buffer: OpenDrainBuffer::default() => [], [b.control.drive_low];
    registered_edge_tristate: RegisteredEdgeTristate::<4>::default() =>
        [b.clock], [b.write_enable, b.write_data];
    miso_port: MISOPort::<8>::default() =>
        [b.bus.clock], [b.bus.select, b.bus.from_controller, b.bus.strobe, b.port_in, b.ready_in];
    mosi_port: MOSIPort::<8>::default() =>
        [b.bus.clock], [b.bus.select, b.bus.from_controller, b.bus.strobe, b.ready];
    miso_wide_port: MISOWidePort::<32, 8>::default() =>
        [b.bus.clock], [b.bus.select, b.bus.from_controller, b.bus.strobe, b.port_in, b.strobe_in];
    mosi_wide_port: MOSIWidePort::<32, 8>::default() =>
        [b.bus.clock], [b.bus.select, b.bus.from_controller, b.bus.strobe];
    miso_fifo_port: MISOFIFOPort::<8, 3, 4, 1>::default() =>
        [b.bus.clock], [b.bus.select, b.bus.from_controller, b.bus.strobe, b.fifo_bus.data,
        b.fifo_bus.write];
    mosi_fifo_port: MOSIFIFOPort::<8, 3, 4, 1>::default() =>
        [b.bus.clock], [b.bus.select, b.bus.from_controller, b.bus.strobe, b.fifo_bus.read];
    hls_sync_fifo: SyncFIFO::<Bits<8>, 3, 4, 1>::default() =>
        [b.clock], [b.bus_write.data, b.bus_write.write, b.bus_read.read];
    hls_async_fifo: AsyncFIFO::<Bits<8>, 3, 4, 1>::default() =>
        [b.write_clock, b.read_clock], [b.bus_write.data, b.bus_write.write, b.bus_read.read];
    hls_cross_widen: CrossWiden::<4, 3, 4, 16, 3, 4>::new(ORDER) =>
        [b.narrow_clock, b.wide_clock], [b.narrow_bus.data, b.narrow_bus.write, b.wide_bus.read];
    hls_cross_narrow: CrossNarrow::<16, 3, 4, 4, 3, 4>::new(ORDER) =>
        [b.wide_clock, b.narrow_clock], [b.wide_bus.data, b.wide_bus.write, b.narrow_bus.read];
    hls_reducer: Reducer::<16, 4>::new(ORDER) =>
        [b.clock], [b.bus_read.data, b.bus_read.empty, b.bus_read.almost_empty, b.bus_write.full,
        b.bus_write.almost_full];
    hls_expander: Expander::<4, 16>::new(ORDER) =>
        [b.clock], [b.bus_read.data, b.bus_read.empty, b.bus_read.almost_empty, b.bus_write.full,
        b.bus_write.almost_full];
    fifo_link: FIFOLink::<Bits<8>>::default() =>
        [], [b.read.data, b.read.empty, b.read.almost_empty, b.write.full, b.write.almost_full];
    bridge: Bridge::<8, 2, 2>::new(["one", "other"]) =>
        [b.upstream.clock], [b.upstream.address, b.upstream.address_strobe,
        b.upstream.from_controller, b.upstream.strobe, b.nodes[0].to_controller, b.nodes[0].ready,
        b.nodes[1].to_controller, b.nodes[1].ready];
    base_controller: BaseController::<2>::default() =>
        [b.clock], [b.from_cpu.data, b.from_cpu.empty, b.from_cpu.almost_empty, b.to_cpu.full,
        b.to_cpu.almost_full, b.bus.to_controller, b.bus.ready];
    hls_spi_master: HLSSPIMaster::<16, 2, 64>::new(SPI) =>
        [b.upstream.clock], [b.spi.miso, b.upstream.address, b.upstream.address_strobe,
        b.upstream.from_controller => 1..=8, b.upstream.strobe];
    bidi_master: BidiMaster::<Bits<8>>::default() =>
        [b.clock], [b.bus.sig_empty, b.bus.sig_full, b.data_to_bus.data, b.data_to_bus.empty,
        b.data_to_bus.almost_empty, b.data_from_bus.full, b.data_from_bus.almost_full];
    mac_fir: MultiplyAccumulateSymmetricFiniteImpulseResponseFilter::<3>::new(&[1, -2, 3, -2, 1]) =>
        [b.clock], [b.data_in, b.strobe_in];
    max31856: MAX31856Simulator::new(SPI) => [b.clock], [b.wires.mosi, b.wires.msel, b.wires.mclk];
    ads868x: ADS868XSimulator::new(SPI) => [b.clock], [b.wires.mosi, b.wires.msel, b.wires.mclk];
}

fn refusal(block: impl Block) -> String {
    Testbench::new(block).err().unwrap().to_string()
}

#[test]
fn the_rest_are_refused_with_their_reasons() {
    let vendors = [
        refusal(ice40::ice_pll::ICE40PLLBlock::<100_000_000, 25_000_000>::default()),
        refusal(ecp5::edge_flip_flop::EdgeFlipFlop::<Bits<4>>::default()),
        refusal(ecp5::oddr::OutputDDR::default()),
    ];
    for refusal in vendors {
        assert!(
            refusal.contains("the logic is Verilog text that Gatecade does not know"),
            "{refusal}"
        );
    }
    let without_hardware = refusal(Accum::<4, 8, 3>::new(6));
    assert!(without_hardware.contains("nothing drives `strobe_out`"), "{without_hardware}");
}

#[test]
fn a_vendors_primitive_still_has_verilog() {
    let pll = ice40::ice_pll::ICE40PLLBlock::<100_000_000, 25_000_000>::default();
    let text = verilog::emit(pll, "clocks").unwrap();
    assert!(text.contains("SB_PLL40_CORE #(") && text.contains("output wire clock_out"), "{text}");
}
