//! `Testbench`, on blocks of its users' kinds. Each is replayed on Icarus.

use gatecade::hardware::Frequency;
use gatecade::prelude::*;
use gatecade::sim::{Stepper, Testbench};

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Way {
    Up,
    Down,
    Still,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Status {
    way: Way,
    level: Bits<20>,
}

#[derive(LogicBlock, Default)]
struct Counter {
    clk: Signal<In, Clock>,
    way: Signal<In, Way>,
    wide: Signal<In, Signed<100>>,
    negated: Signal<Out, Signed<100>>,
    status: Signal<Out, Status>,
    is_full: Signal<Out, Bit>,
    count: DFF<Bits<20>>,
}

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, count);
        let (way, level) = (self.way.val(), self.count.q.val());
        match way {
            Way::Up => self.count.d.next = level + 1,
            Way::Down => self.count.d.next = level - 1,
            Way::Still => {}
        }
        self.status.next = Status { way, level };
        self.is_full.next = level.all();
        self.negated.next = -self.wide.val();
    }
}

fn counter() -> Testbench<Counter> {
    Testbench::new(Counter::default()).unwrap()
}

fn message<T>(result: gatecade::Result<T>) -> String {
    result.err().unwrap().to_string()
}

#[test]
fn signals_of_every_type_go_by_field_and_by_path() -> gatecade::Result<()> {
    let mut bench = counter();
    bench.tick(5)?;
    bench.set(|b| &b.way, Way::Down);
    assert_eq!(bench.get(|b| &b.status), Status { way: Way::Down, level: 5.into() });
    assert_eq!(bench.get(|b| &b.count.d), 4);
    bench.set(|b| &b.wide, signed(-7));
    assert_eq!(bench.get(|b| &b.negated), signed(7));
    bench.set_path("way", Way::Still as u64)?;
    bench.tick(3)?;
    assert_eq!((bench.get_path("count")?, bench.get_path("count.d")?, bench.cycle()), (5, 5, 8));
    bench.expect_path("is_full", 0)?;
    bench.replay()
}

#[test]
fn a_failure_names_the_cycle_the_signal_and_both_values() {
    let mut bench = counter();
    bench.tick(26).unwrap();
    bench.set(|b| &b.wide, signed(3));
    let failures = [
        (
            message(bench.expect(|b| &b.count.q, 7.into())),
            "`count.q` is 26 (0x1a), but 7 was expected",
        ),
        (message(bench.expect(|b| &b.way, Way::Still)), "`way` is Up, but Still was expected"),
        (message(bench.expect(|b| &b.negated, signed(3))), "`negated` is -3, but 3 was expected"),
        (
            message(bench.expect_path("status", 1)),
            "`status` is { way: Up, level: 26 (0x1a) }, but { way: Down, level: 0 } was expected",
        ),
    ];
    failures
        .into_iter()
        .for_each(|(found, wanted)| assert_eq!(found, format!("in cycle 26, {wanted}")));
    let late = message(bench.wait_for(|b| &b.is_full, true, 4));
    assert_eq!(late, "in cycle 30, `is_full` is 0, but 1 was expected within 4 cycles");
    assert!(message(bench.run_until(|_| false, 5)).starts_with("in cycle 35,"));
}

#[test]
fn a_wrong_path_or_value_is_an_error() {
    let mut bench = counter();
    assert!(
        message(bench.get_path("cuont"))
            .starts_with("unknown signal `cuont` (did you mean `count`?)")
    );
    assert!(message(bench.get_path("count.x")).contains("count.d, count.q"));
    assert!(message(bench.get_path("wide")).contains("more than 64 bits"));
    assert!(message(bench.set_path("way", 3)).contains("has no variant of that number"));
    assert!(message(bench.set_path("is_full", 2)).ends_with("which has 1 bit"));
    assert!(message(bench.set_path("clk", 1)).contains("a clock, which `tick` drives"));
    assert!(message(bench.set_path("count.d", 1)).contains("not an input of the block itself"));
    assert!(message(bench.restore(&counter().save())).contains("another testbench"));
}

#[test]
fn a_wait_ends_in_the_first_cycle_that_fits() -> gatecade::Result<()> {
    let mut bench = counter();
    assert_eq!(bench.wait_for(|b| &b.count.q, 9.into(), 9)?, 9);
    assert_eq!(bench.wait_for(|b| &b.count.q, 9.into(), 0)?, 0);
    assert_eq!(bench.run_until(|bench| bench.get(|b| &b.count.q) > 20, 100)?, 12);
    assert_eq!(bench.wait_for(|b| &b.status, Status { way: Way::Up, level: 50.into() }, 100)?, 29);
    bench.replay()?;
    assert_eq!(bench.wait_for(|b| &b.is_full, true, 2_000_000)?, (1 << 20) - 51);
    bench.tick(20_000_000)?;
    assert!(message(bench.replay()).contains("replay a shorter test"));
    Ok(())
}

#[test]
fn a_snapshot_brings_back_the_state_the_inputs_and_the_history() -> gatecade::Result<()> {
    let mut bench = counter();
    bench.tick(10)?;
    let ten = bench.save();
    for (way, level) in [(Way::Down, 6), (Way::Still, 10), (Way::Up, 14)] {
        bench.tick(1)?;
        bench.restore(&ten)?;
        assert_eq!((bench.cycle(), bench.get(|b| &b.way)), (10, Way::Up));
        bench.set(|b| &b.way, way);
        bench.tick(4)?;
        bench.expect(|b| &b.count.q, level.into())?;
    }
    bench.replay()
}

#[test]
fn a_waveform_has_every_signal_at_its_time() -> gatecade::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (mut bench, path) = (counter(), folder.path().join("counter.vcd"));
    bench.set_rate(|b| &b.clk, Frequency::from_hertz(1_000_000)?)?;
    bench.write_waveform(&path)?;
    bench.tick(2)?;
    bench.set(|b| &b.way, Way::Down);
    bench.tick(1)?;
    assert!(message(bench.set_rate(|b| &b.clk, Frequency::MIN)).contains("before the first cycle"));
    drop(bench);

    let mut parser = vcd::Parser::new(std::io::BufReader::new(std::fs::File::open(path).unwrap()));
    let header = parser.parse_header().unwrap();
    let [clock, level, way] = [&["clk"][..], &["count", "q"], &["status", "way"]]
        .map(|path| header.find_var(&[&["Counter"], path].concat()).unwrap().code);
    let (mut time, mut seen) = (0, Vec::new());
    for command in parser {
        match command.unwrap() {
            vcd::Command::Timestamp(now) => time = now / 1000,
            vcd::Command::ChangeScalar(code, vcd::Value::V1) if code == clock => {
                seen.push(format!("{time} rise"))
            }
            vcd::Command::ChangeVector(code, bits) if code == level => {
                seen.push(format!("{time} {}", &bits.to_string()[18..]))
            }
            vcd::Command::ChangeString(code, name) if code == way => {
                seen.push(format!("{time} {name}"))
            }
            _ => {}
        }
    }
    assert_eq!(
        seen.join(", "),
        "0 Up, 0 00, 500 rise, 500 01, 1500 rise, 1500 10, 2000 Down, 2500 rise, 2500 01"
    );
    Ok(())
}

#[test]
fn a_queue_carries_every_word_between_two_clocks_of_their_own_rates() -> gatecade::Result<()> {
    let mut bench = Testbench::new(AsynchronousFIFO::<Bits<8>, 4, 5, 1>::default())?;
    bench.set_rate(|b| &b.read_clock, "33MHz".parse()?)?;
    bench.set_rate(|b| &b.write_clock, "100MHz".parse()?)?;
    bench.set(|b| &b.write, true);
    for word in 1..=10 {
        bench.set(|b| &b.data_in, word.into());
        bench.tick_on(|b| &b.write_clock, 1)?;
    }
    bench.set(|b| &b.write, false);
    assert_eq!(bench.cycle(), 3, "the first field's clock has run a third as fast");
    for word in 1..=10 {
        bench.wait_for(|b| &b.empty, false, 20)?;
        bench.expect(|b| &b.data_out, word.into())?;
        bench.set(|b| &b.read, true);
        bench.tick(1)?;
        bench.set(|b| &b.read, false);
    }
    bench.expect(|b| &b.empty, true)?;
    bench.replay()
}

/// Takes `given` on the rising edge, and hands it on at the falling one.
#[derive(LogicBlock, Default)]
struct BothEdges {
    clock: Signal<In, Clock>,
    given: Signal<In, Bits<4>>,
    shown: Signal<Out, Bits<4>>,
    rising: DFF<Bits<4>>,
    falling: DFF<Bits<4>>,
}

impl Logic for BothEdges {
    #[hdl_gen]
    fn update(&mut self) {
        self.rising.clock.next = self.clock.val();
        self.rising.d.next = self.given.val();
        self.falling.clock.next = !self.clock.val();
        self.falling.d.next = self.falling.q.val() + self.rising.q.val();
        self.shown.next = self.falling.q.val();
    }
}

#[test]
fn the_falling_edge_comes_within_the_cycle_on_both_engines() -> gatecade::Result<()> {
    let mut bench = Testbench::new(BothEdges::default())?;
    let mut stepper = Stepper::clocked(BothEdges::default(), |b| &mut b.clock).recording();
    for (given, sum) in [(3, 3), (9, 12), (1, 13)] {
        bench.set(|b| &b.given, given.into());
        bench.tick(1)?;
        bench.expect(|b| &b.shown, sum.into())?;
        stepper.given.next = given.into();
        stepper.step();
    }
    stepper.replay().and(bench.replay())
}

/// Two devices on one open-drain line, which is a port too.
#[derive(LogicBlock, Default)]
struct Wired {
    line: Signal<InOut, Bit>,
    pulls: Signal<In, Bits<2>>,
    seen: Signal<Out, Bit>,
    devices: [OpenDrainBuffer; 2],
}

impl Logic for Wired {
    #[hdl_gen]
    fn update(&mut self) {
        for (index, device) in self.devices.iter_mut().enumerate() {
            Signal::<InOut, Bit>::link(&mut self.line, &mut device.bus);
            device.control.drive_low.next = self.pulls.val().get_bit(index);
        }
        self.seen.next = self.devices[0].control.line_state.val();
    }
}

#[test]
fn a_tri_state_net_takes_its_drivers_value_or_else_its_pull() -> gatecade::Result<()> {
    let mut bench = Testbench::new(Wired::default())?;
    bench.pull(|b| &b.line, true);
    for (pulls, outside, level) in
        [(0, None, true), (2, None, false), (3, Some(false), false), (0, Some(false), false)]
    {
        bench.set(|b| &b.pulls, pulls.into());
        bench.drive(|b| &b.line, outside);
        bench.tick(1)?;
        assert_eq!([bench.get(|b| &b.line), bench.get(|b| &b.seen)], [level; 2]);
    }
    bench.replay()?;
    assert_eq!(super::lint(&gatecade::verilog::emit(Wired::default(), "wired")?), "");
    bench.drive(|b| &b.line, Some(true));
    bench.set(|b| &b.pulls, 1.into());
    assert!(message(bench.tick(1)).starts_with("in cycle 4, two drivers of `line` disagree"));
    Ok(())
}
