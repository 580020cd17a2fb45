//! Recognises rust-hdl's flip-flops and memories, which it keeps as Verilog text.

use num_bigint::BigUint;
use rust_hdl::prelude::{Verilog, Wrapper};

use super::hierarchy::{Hierarchy, Scope};
use crate::netlist::{Builder, Bus, Register};

/// A larger memory is left to the stepper, which keeps only the cells that are used.
const MOST_CELLS: usize = 1 << 24;

const SYNC_READ: &str = "always@(posedgeclock)begindata<=mem[address];end";
const RAM_PORTS: &str = "always@(posedgeread_clock)beginread_data<=mem[read_address];end\
    always@(posedgewrite_clock)beginif(write_enable)beginmem[write_address]<=write_data;endend";

const RAM_SIGNALS: [&str; 7] = [
    "read_address",
    "read_clock",
    "read_data",
    "write_address",
    "write_clock",
    "write_data",
    "write_enable",
];

/// The cells that the text lists, by address.
pub type Contents = Vec<(usize, BigUint)>;

pub enum Widget {
    /// `DFF` or `EdgeDFF`, which differ in the name of their clock.
    FlipFlop { initial: BigUint, clock: &'static str },
    /// `SyncROM`, or `RAM` if it is writable.
    Memory {
        depth: usize,
        contents: Contents,
        writable: bool,
        /// Its advice to synthesis, such as `ram_style = "block"`.
        attribute: Option<String>,
    },
}

impl Widget {
    pub fn recognise(source: &Verilog) -> Option<Self> {
        let Verilog::Custom(text) = source else { return None };
        let (attribute, text) =
            match text.trim_start().strip_prefix("(*").and_then(|it| it.split_once("*)")) {
                Some((attribute, rest)) => (Some(attribute.trim().to_owned()), rest),
                None => (None, text.as_str()),
            };
        let text: String = text.split_whitespace().collect();
        if let Some(rest) = text.strip_prefix("initialbeginq=") {
            let (initial, clock) = match rest.split_once(";endalways@")? {
                (initial, "(posedgeclock)beginq<=d;end") => (initial, "clock"),
                (initial, "(posedgeclk)q<=d;") => (initial, "clk"),
                _ => return None,
            };
            return Some(Self::FlipFlop { initial: number(initial)?, clock })
                .filter(|_| attribute.is_none());
        }
        let (width, rest) = text.strip_prefix("reg[")?.split_once(":0]mem[")?;
        let (last, rest) = rest.split_once(":0];").filter(|_| width.parse::<u32>().is_ok())?;
        let (rest, writable) = match rest.strip_suffix(RAM_PORTS) {
            Some(rest) => (rest, true),
            None => (rest.strip_suffix(SYNC_READ)?, false),
        };
        let listed = if rest.is_empty() {
            rest
        } else {
            rest.strip_prefix("initialbegin")?.strip_suffix("end")?
        };
        let contents = contents(listed, |line| line.strip_prefix("mem[")?.split_once("]="))?;
        Some(Self::Memory {
            depth: last.parse::<usize>().ok()?.checked_add(1)?,
            contents,
            writable,
            attribute,
        })
    }

    /// Whether `scope` has just the signals that this widget has, and its memory is not too large.
    pub(super) fn fits(&self, hierarchy: &Hierarchy, scope: &Scope) -> bool {
        let ports: &[&str] = match self {
            Self::FlipFlop { clock, .. } => &["d", "q", clock],
            Self::Memory { depth, .. } if *depth > MOST_CELLS => return false,
            Self::Memory { writable: false, .. } => &["address", "clock", "data"],
            Self::Memory { .. } => &RAM_SIGNALS,
        };
        scope.signals.len() == ports.len()
            && ports.iter().all(|port| hierarchy.own(scope, port).is_some())
    }

    /// Drives the widget's output. Nothing is returned if `port` lacks one of its ports.
    pub(super) fn lower<'a>(
        &self,
        builder: &mut Builder,
        path: &str,
        port: impl Fn(&str) -> Option<&'a Bus>,
    ) -> Option<()> {
        let registered = |builder: &mut Builder, clock: &Bus, value: Bus, initial: BigUint| {
            let (width, clock) = (value.width(), builder.graph.word(clock));
            builder.register(width, Register { initial, edge: Some((clock, value)), level: None })
        };
        let (output, value) = match self {
            Self::FlipFlop { initial, clock } => {
                (port("q")?, registered(builder, port(clock)?, port("d")?.clone(), initial.clone()))
            }
            Self::Memory { depth, contents, writable, .. } => {
                let read =
                    |name: &str| port(&format!("{}{name}", if *writable { "read_" } else { "" }));
                let data = read("data")?;
                let cells = builder.memory(path, data.width(), *depth, contents);
                if *writable {
                    let [clock, enable] = [port("write_clock")?, port("write_enable")?]
                        .map(|it| builder.graph.word(it));
                    builder.write(
                        cells,
                        clock,
                        enable,
                        port("write_address")?,
                        port("write_data")?,
                    );
                }
                let cell = builder.read(cells, read("address")?);
                (data, registered(builder, read("clock")?, cell, BigUint::ZERO))
            }
        };
        builder.drive(output, &value);
        Some(())
    }
}

/// The Verilog of a block that is text, without any white space.
pub(super) fn compact(source: &Verilog) -> Option<String> {
    let (Verilog::Custom(code) | Verilog::Wrapper(Wrapper { code, .. })) = source else {
        return None;
    };
    Some(code.split_whitespace().collect())
}

pub(super) fn contents(
    text: &str,
    split: impl Fn(&str) -> Option<(&str, &str)>,
) -> Option<Contents> {
    let cell = |line| {
        let (address, value) = split(line)?;
        Some((number(address)?.try_into().ok()?, number(value)?))
    };
    text.split(';').filter(|line| !line.is_empty()).map(cell).collect()
}

/// A sized Verilog literal, in binary or hex.
pub(super) fn number(text: &str) -> Option<BigUint> {
    let (radix, digits) = text.split_once('\'')?.1.split_at_checked(1)?;
    BigUint::parse_bytes(
        digits.as_bytes(),
        [("b", 2), ("h", 16)].iter().find(|it| it.0 == radix)?.1,
    )
}
