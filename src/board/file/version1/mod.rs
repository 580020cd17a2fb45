//! Migrates a version 1 board file, which lists the panel's pins by their use, to pins and parts.

mod keys;
mod ports;

use std::slice;

use keys::{File, PinsTable};
use ports::{Port, Ports, Wiring};
use rust_hdl::prelude::{Atom, Constraint};
use rust_hdl_bsp_alchitry_cu::pins as cu;
use toml::Spanned;

use super::format::{Checked, SEE_TEMPLATE, Text, Value, choose};
use super::layout::{self, Layout};
use crate::board::Fpga;
use crate::board::parts::{Colour, PartKind, PinId};
use crate::hardware::Frequency;
use crate::hardware::devices::{PIN_NAMES, console, is_pin_name, pin_name};
use crate::source::Source;

/// The most pins of an `[inputs.NAME]` or an `[outputs.NAME]`.
const GROUP_WIDTH: usize = 16;

/// The clock's rate, and the board's pins and parts.
pub fn migrate<'a>(
    source: &'a Source,
    file: &File,
    fpga: &'a Fpga,
) -> Checked<(Frequency, Layout<'a>)> {
    let mut ports = Ports { source, layout: Layout::new(source, fpga) };
    let support = file.support_crate.as_ref().map(|name| Support::of(source, name)).transpose()?;
    let rate = clock(&mut ports, file, support.as_ref())?;
    contacts_and_lamps(&mut ports, file)?;
    let serial = file.serial.as_ref().map(|serial| {
        let wiring = Wiring { io_standard: serial.io_standard.as_ref(), ..Wiring::default() };
        let rx = ports.add(Port::input(console::RX, 1), slice::from_ref(&serial.rx), wiring)?;
        let tx = ports.add(Port::output(console::TX, 1), slice::from_ref(&serial.tx), wiring)?;
        Checked::Ok((serial, rx[0].zip(tx[0])))
    });
    let serial = serial.transpose()?;
    groups(&mut ports, file)?;
    let mut layout = ports.layout;
    held(&mut layout, file, support.as_ref())?;
    if let Some((table, pins)) = serial {
        let baud = layout::baud(source, table.baud.as_ref(), table.rx.span(), rate)?;
        if let Some((rx, tx)) = pins {
            layout.add_part("UART", "UART", PartKind::Serial { rx, tx, baud });
        }
    }
    Ok((rate, layout))
}

fn clock(ports: &mut Ports<'_>, file: &File, support: Option<&Support>) -> Checked<Frequency> {
    let source = ports.source;
    let (pins, rate) = match (&file.clock, support) {
        (Some(clock), _) => (slice::from_ref(&clock.pin), &clock.rate),
        (None, Some(support)) => (&support.clock[..], &support.rate),
        (None, None) => {
            let help = "add a [clock] table with `pin` and `rate`";
            return Err(source.error(0..0, "the board has no clock", help));
        }
    };
    let rate = layout::rate(source, rate)?;
    let io_standard = file.clock.as_ref().and_then(|clock| clock.io_standard.as_ref());
    let wiring = Wiring { io_standard, ..Wiring::default() };
    let pin = ports.add(Port::input("clock", 1), pins, wiring)?[0];
    let pin =
        pin.ok_or_else(|| source.error(pins[0].span(), "the clock needs a pin", SEE_TEMPLATE))?;
    ports.layout.add_part("CLOCK", "CLOCK", PartKind::Clock { pin, rate });
    Ok(rate)
}

fn contacts_and_lamps(ports: &mut Ports<'_>, file: &File) -> Checked<()> {
    let button = |pin| PartKind::Button { pin, is_debounced: false, place: None };
    if let Some(reset) = &file.reset {
        let pins = ports.add(Port::input("reset", 1), slice::from_ref(&reset.pin), reset.into())?;
        for (_, pin) in fitted(&pins) {
            ports.layout.add_part("RESET", "RESET", button(pin));
        }
    }
    check_display(ports.source, file)?;
    let buttons = ports.add_table(Port::input("buttons", 4), &file.buttons)?;
    let stand_ins = ports.stand_ins(&file.buttons, &buttons)?;
    for (bit, pin) in fitted(&buttons) {
        let kind = if stand_ins.contains(&pin) { PartKind::Switch(pin) } else { button(pin) };
        ports.layout.add_part(&format!("BTN{}", bit + 1), "BTN", kind);
    }
    for (bit, pin) in fitted(&ports.add_table(Port::input("switches", 8), &file.switches)?) {
        ports.layout.add_part(&format!("SW{bit}"), "SW", PartKind::Switch(pin));
    }
    for (bit, pin) in fitted(&ports.add_table(Port::output("leds", 8), &file.leds)?) {
        let led = PartKind::Led { pin, colour: Colour::Red };
        ports.layout.add_part(&format!("LED{bit}"), "LED", led);
    }
    let segments = layout::segments(&ports.add_table(Port::output("segments", 8), &file.segments)?);
    let selects = ports.add_table(Port::output("digits", 4), &file.digits)?;
    if fitted(&selects).next().is_some() {
        ports.layout.add_part("DISPLAY", "DISPLAY", PartKind::ScannedDisplay { segments, selects });
    }
    for (digit, table) in [&file.hex0, &file.hex1, &file.hex2, &file.hex3].iter().enumerate() {
        let pins = ports.add_table(Port::output(&format!("hex{digit}"), 8), table)?;
        if fitted(&pins).next().is_some() {
            let kind = PartKind::StaticDigit(layout::segments(&pins));
            ports.layout.add_part(&format!("HEX{digit}"), "HEX", kind);
        }
    }
    Ok(())
}

/// The file does not say what is on a group's pins, so each but `tone` becomes a header.
fn groups(ports: &mut Ports<'_>, file: &File) -> Checked<()> {
    for (is_input, groups) in [(true, &file.inputs), (false, &file.outputs)] {
        for (written, group) in groups {
            let (name, source) = (pin_name(written), ports.source);
            let refuse =
                |message: String, help| Err(source.error(group.pins.span(), &message, help));
            if !is_pin_name(&name) {
                return refuse(format!("{written:?} cannot name pins"), PIN_NAMES);
            }
            if ports.layout.named.iter().any(|other| other.name == name) {
                return refuse(format!("there are pins named `{name}` already"), "rename these");
            }
            let port = Port { name: &name, is_input, width: GROUP_WIDTH };
            let pins = ports.add(port, group.pins.get_ref(), group.into())?;
            let kind = match Vec::from_iter(pins.into_iter().flatten()) {
                pins if pins.is_empty() => continue,
                pins if name == "tone" && !is_input => PartKind::Speaker(pins[0]),
                pins => PartKind::Header(pins),
            };
            let label = name.to_uppercase();
            ports.layout.add_part(&label, &label, kind);
        }
    }
    // A group's outputs may be held too, for the designs that do not use them.
    let is_group =
        |name: &str| name == console::TX || file.outputs.keys().any(|it| pin_name(it) == name);
    let outputs = ports.layout.named.iter().filter(|it| !it.is_input && is_group(&it.name));
    let pins = Vec::from_iter(outputs.flat_map(|it| it.pins.iter().flatten().copied()));
    ports.layout.release(pins);
    Ok(())
}

fn held(layout: &mut Layout<'_>, file: &File, support: Option<&Support>) -> Checked<()> {
    let first_new = layout.pins.len();
    let spare_leds = support.map_or(&[][..], |support| &support.leds);
    let lists = [("held.low", spare_leds, &file.held.low), ("held.high", &[], &file.held.high)];
    for (level, (claimant, first, rest)) in lists.into_iter().enumerate() {
        for value in first.iter().chain(rest).filter(|it| it.get_ref().0 != layout::GAP) {
            let pin = layout.claim(claimant, value)?;
            layout.held[level].push(pin);
        }
    }
    if first_new < layout.pins.len() {
        let pins = (first_new..layout.pins.len()).map(PinId).collect();
        layout.add_part("HELD", "HELD", PartKind::Header(pins));
    }
    Ok(())
}

/// The bits that have a pin.
fn fitted(pins: &[Option<PinId>]) -> impl Iterator<Item = (usize, PinId)> {
    pins.iter().enumerate().filter_map(|(bit, pin)| Some((bit, (*pin)?)))
}

fn check_display(source: &Source, file: &File) -> Checked<()> {
    let refuse =
        |group: &PinsTable, message, help| Err(source.error(group.pins.span(), message, help));
    let hex = [&file.hex0, &file.hex1, &file.hex2, &file.hex3].into_iter().flatten().next();
    match (&file.segments, &file.digits, hex) {
        (Some(_), _, Some(hex)) | (_, Some(_), Some(hex)) => refuse(
            hex,
            "the display is both static and multiplexed",
            "keep either [segments] and [digits], or [hex0] to [hex3]",
        ),
        (Some(half), None, _) | (None, Some(half), _) => refuse(
            half,
            "a multiplexed display needs both [segments] and [digits]",
            "for a display without digit selects, use [hex0] to [hex3]",
        ),
        _ => Ok(()),
    }
}

/// What a rust-hdl board crate knows, as if it stood in the file where the crate is named.
struct Support {
    clock: Vec<Value>,
    rate: Value,
    leds: Vec<Value>,
}

impl Support {
    fn of(source: &Source, name: &Value) -> Checked<Self> {
        choose(source, name, "support crate", &[("rust-hdl-bsp-alchitry-cu", ())])?;
        let value = |text: String| Spanned::new(name.span(), Text(text));
        let locations = |signal: &dyn Atom| {
            let pins = signal.constraints().into_iter();
            pins.filter_map(|pin| match pin.constraint {
                Constraint::Location(location) => Some(value(location)),
                _ => None,
            })
            .collect()
        };
        Ok(Self {
            clock: locations(&cu::clock()),
            rate: value(cu::CLOCK_SPEED_100MHZ.to_string()),
            leds: locations(&cu::leds()),
        })
    }
}
