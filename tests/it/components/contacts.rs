//! The input side of the panel.

use gatecade::hardware::{
    Buttons, Debouncer, Frequency, Panel, PowerOnReset, PullDown, Synchronizer,
};
use gatecade::sim::Stepper;
use rand::RngExt;
use rust_hdl::prelude::ToBits;

use super::{bench, chance, holds_on_verilog};

/// Cycles in a millisecond at the slowest clock.
const MS: u64 = 25;

#[test]
fn the_button_module_names_the_lowest_button_of_every_set() {
    let mut buttons = Stepper::combinational(Buttons::default()).recording();
    for down in 0..16_u8 {
        buttons.down.next = down.to_bits();
        buttons.step();
        let lowest = (1..=4).find(|k| down >> (k - 1) & 1 == 1);
        assert_eq!(buttons.some.val(), lowest.is_some());
        assert_eq!(buttons.which.val().to_u8(), lowest.unwrap_or(0));
    }
    holds_on_verilog(buttons);
}

#[test]
fn the_synchroniser_delays_by_two_edges() {
    let (mut sync, mut chance) = (bench(Synchronizer::<8>::default(), |b| &mut b.clock), chance());
    let mut before = 0;
    for _ in 0..300 {
        let raw: u8 = chance.random();
        sync.raw.next = raw.to_bits();
        sync.step();
        assert_eq!(sync.synced.val().to_u8(), std::mem::replace(&mut before, raw));
    }
    holds_on_verilog(sync);
}

#[test]
fn the_reset_lasts_until_the_contact_has_been_open_for_four_ticks() {
    let (mut power, mut chance) = (bench(PowerOnReset::default(), |b| &mut b.clock), chance());
    assert!(power.reset.val(), "before the first edge");
    let (mut quiet_ticks, mut releases) = (0, 0);
    for _ in 0..3000 {
        let (tick, contact) = (chance.random_ratio(1, 3), chance.random_ratio(1, 25));
        (power.tick.next, power.contact.next) = (tick, contact);
        power.step();
        assert_eq!(power.reset.val(), quiet_ticks < 4);
        releases += u32::from(tick && !contact && quiet_ticks == 3);
        quiet_ticks = if contact { 0 } else { quiet_ticks + u32::from(tick) };
    }
    assert!(releases > 20);
    holds_on_verilog(power);
}

/// A debouncer whose tick comes every 16 cycles, so a millisecond is 4.
struct Contacts {
    block: Stepper<Debouncer<2>>,
    cycle: u64,
    /// Each change of `settled`, with its cycle.
    changes: Vec<(u64, u8)>,
}

impl Contacts {
    fn new() -> Self {
        Self { block: bench(Debouncer::default(), |b| &mut b.clock), cycle: 0, changes: Vec::new() }
    }

    fn hold(&mut self, level: u8, cycles: u64) {
        for _ in 0..cycles {
            let before = self.block.settled.val().to_u8();
            self.block.synced.next = level.to_bits();
            self.block.tick.next = self.cycle.is_multiple_of(16);
            self.block.step();
            self.cycle += 1;
            let after = self.block.settled.val().to_u8();
            assert_eq!(self.block.rose.val().to_u8(), after & !before);
            self.changes.extend((after != before).then_some((self.cycle, after)));
        }
    }
}

#[test]
fn contacts_that_bounce_together_change_once_together_and_in_time() {
    let (mut contacts, mut chance) = (Contacts::new(), chance());
    let mut level = 0;
    for _ in 0..300 {
        let moved: u8 = chance.random_range(1..4);
        for _ in 0..chance.random_range(0..=20) {
            contacts.hold(level ^ (moved & chance.random::<u8>()), 1);
        }
        level ^= moved;
        let deadline = contacts.cycle + 4 * 16 + 1;
        contacts.hold(level, chance.random_range(100..140));
        let changes = std::mem::take(&mut contacts.changes);
        assert!(matches!(changes[..], [(at, to)] if to == level && at <= deadline), "{changes:?}");
    }
    holds_on_verilog(contacts.block);
}

#[test]
fn a_clean_edge_counts_on_the_fourth_tick_however_long_the_contacts_have_rested() {
    let (mut contacts, mut level) = (Contacts::new(), 0);
    for rest in 0..80 {
        contacts.hold(level, rest);
        level ^= 1;
        let due = contacts.cycle.next_multiple_of(16) + 3 * 16 + 1;
        contacts.hold(level, due - contacts.cycle);
        assert_eq!(std::mem::take(&mut contacts.changes), [(due, level)], "after {rest}");
    }
    holds_on_verilog(contacts.block);
}

#[test]
fn no_train_of_glitches_counts_even_in_step_with_the_tick() {
    let mut contacts = Contacts::new();
    for period in [5, 8, 15, 16, 17, 32] {
        for _phase in 0..16 {
            for _ in 0..6 {
                contacts.hold(0b11, 4);
                contacts.hold(0, period - 4);
            }
            contacts.hold(0, 1);
        }
    }
    assert_eq!(contacts.changes, []);
    holds_on_verilog(contacts.block);
}

#[test]
fn a_chattering_contact_holds_up_no_other() {
    let mut contacts = Contacts::new();
    for cycle in 0..66 {
        contacts.hold(0b10 | cycle & 1, 1);
    }
    assert!(matches!(contacts.changes[..], [(_, 0b10)]));
    holds_on_verilog(contacts.block);
}

#[test]
fn pull_downs_read_pins_that_hold_their_charge_at_a_fair_rate() {
    for megahertz in [1, 27, 100, 112, 125, 150, 250] {
        let clock = Frequency::from_hertz(megahertz * 1_000_000).unwrap();
        let (mut pulls, mut chance) =
            (bench(PullDown::<4>::new(clock), |b| &mut b.clock), chance());
        let (mut charge, mut drains) = (0xF_u8, Vec::new());
        for _ in 0..12 {
            let closed: u8 = chance.random_range(0..16);
            for _ in 0..100 {
                charge = if pulls.drain.val() { 0 } else { charge | closed };
                pulls.pins.next = charge.to_bits();
                pulls.step();
                drains.push(pulls.drain.val());
            }
            assert_eq!(pulls.sampled.val().to_u8(), closed, "at {clock}");
        }
        let runs: Vec<u64> = drains.chunk_by(|a, b| a == b).map(|run| run.len() as u64).collect();
        let steady = &runs[runs.len() - 9..runs.len() - 1];
        let period = steady[0] + steady[1];
        assert!(steady.chunks(2).all(|pair| pair == &steady[..2]));
        assert!(!period.is_multiple_of(2) && !period.is_multiple_of(3), "{period} at {clock}");
        assert_eq!(steady[0].min(steady[1]), megahertz.div_ceil(100), "a pin drains for 10 ns");
        holds_on_verilog(pulls);
    }
}

/// Runs for `cycles`, and returns each press that was reported outside reset.
fn presses(panel: &mut Stepper<Panel>, cycles: u64) -> Vec<u8> {
    let step = |_| {
        panel.step();
        let pressed = panel.pressed.val().to_u8();
        (pressed != 0 && !panel.reset.val()).then_some(pressed)
    };
    (0..cycles).filter_map(step).collect()
}

#[test]
fn the_panel_counts_each_bouncing_press_once_and_no_short_pulse() {
    let mut panel = bench(Panel::new(Frequency::MIN), |b| &mut b.pins.clock);
    let mut chance = chance();
    panel.run(50 * MS);
    assert!(!panel.reset.val());
    for _ in 0..8 {
        let (button, switches): (u8, u8) = (1 << chance.random_range(0..4), chance.random());
        panel.pins.buttons.next = button.to_bits();
        let mut seen = presses(&mut panel, MS - 1);
        panel.pins.buttons.next = 0.into();
        seen.extend(presses(&mut panel, 20 * MS + chance.random_range(0..4 * MS)));
        assert!(seen.is_empty());

        panel.pins.switches.next = switches.to_bits();
        for level in [button, 0] {
            for _ in 0..5 * MS {
                panel.pins.buttons.next = (button & chance.random::<u8>()).to_bits();
                seen.extend(presses(&mut panel, 1));
            }
            panel.pins.buttons.next = level.to_bits();
            seen.extend(presses(&mut panel, 35 * MS));
            assert_eq!(panel.buttons.val().to_u8(), level);
            assert_eq!(panel.bouncing_buttons.val().to_u8(), level);
        }
        assert_eq!(seen, [button]);
        assert_eq!(panel.switches.val().to_u8(), switches);
    }
    holds_on_verilog(panel);
}

#[test]
fn a_button_that_is_down_when_reset_ends_is_no_press() {
    let mut panel = bench(Panel::new(Frequency::MIN), |b| &mut b.pins.clock);
    panel.pins.buttons.next = 1.into();
    assert!(presses(&mut panel, 60 * MS).is_empty());
    for phase in (0..4 * MS).step_by(11) {
        (panel.pins.buttons.next, panel.pins.reset.next) = (0.into(), true);
        panel.run(20 * MS + phase);
        assert!(panel.reset.val());
        (panel.pins.buttons.next, panel.pins.reset.next) = (4.into(), false);
        assert!(presses(&mut panel, 40 * MS).is_empty());
        assert!(!panel.reset.val());
        assert_eq!(panel.buttons.val(), 4);
    }
    holds_on_verilog(panel);
}
