//! What is on a board: its pins, and the parts that are wired to them.

pub(crate) use crate::constraints::{Pull, location};
use crate::hardware::Frequency;

/// The index of a pin among its board's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PinId(pub usize);

/// One pin of the FPGA. A board lists each once, however many parts share it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pin {
    /// The package's name for it, in capitals and without `PIN_`.
    pub location: String,
    /// The port bits that the maker's own files put on it, such as `sw[3]`, `btnC` or `HEX0[2]`.
    /// The usual one is first. A version 1 file gives none.
    pub names: Vec<String>,
    /// Whether it is low while its contact is closed, its lamp lit or its digit selected.
    pub active_low: bool,
    /// Always given for the vendors' toolchains, and never for the iCE40's.
    pub io_standard: Option<String>,
    pub pull: Pull,
}

/// Something that a player can work, watch or plug a wire into.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    /// What is printed beside it, such as `SW3`, `BTNC`, `HEX0` or `JA`.
    pub label: String,
    /// The row or cluster that it is drawn in, such as `LEDR`. It is the name of its table.
    pub group: String,
    pub kind: PartKind,
}

/// In a board's list, switches, LEDs and digits go from the right, and buttons from the left.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PartKind {
    Clock {
        pin: PinId,
        rate: Frequency,
    },
    /// `is_debounced` if the board cleans its edges. `place` is its place on a cross of buttons.
    Button {
        pin: PinId,
        is_debounced: bool,
        place: Option<Cross>,
    },
    Switch(PinId),
    Led {
        pin: PinId,
        colour: Colour,
    },
    /// Red, green and blue.
    RgbLed([PinId; 3]),
    /// Digits that share their segments: a to g, and the point. The selects go from the right.
    ScannedDisplay {
        segments: [Option<PinId>; 8],
        selects: Vec<Option<PinId>>,
    },
    /// One digit with segments of its own.
    StaticDigit([Option<PinId>; 8]),
    /// `rx` is the FPGA's input.
    Serial {
        rx: PinId,
        tx: PinId,
        baud: u32,
    },
    Vga(Vga),
    Ps2 {
        clock: PinId,
        data: PinId,
    },
    /// A speaker, a buzzer or an audio socket that one pin drives.
    Speaker(PinId),
    /// Pins that go to a connector, or to a part that is not simulated.
    Header(Vec<PinId>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cross {
    Left,
    Up,
    Down,
    Right,
    Centre,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Colour {
    Red,
    Green,
    Blue,
    Yellow,
    White,
}

/// A VGA connector, behind a ladder of resistors or a DAC.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vga {
    /// Red, green and blue, each from its lowest bit.
    pub colours: [Vec<PinId>; 3],
    pub hsync: PinId,
    pub vsync: PinId,
    /// A DAC's clock, its input that blanks the picture while low, and its sync-on-green input.
    pub clock: Option<PinId>,
    pub blank: Option<PinId>,
    pub sync: Option<PinId>,
}

/// Pins under one of Gatecade's own port names. A header stands twice, as inputs and as outputs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedPins {
    pub name: String,
    /// Whether the FPGA reads them. If not, it drives them.
    pub is_input: bool,
    /// One for each bit, lowest first. `None` is a bit that the board lacks.
    pub pins: Vec<Option<PinId>>,
}

impl PartKind {
    /// Every pin that the part is wired to.
    pub fn pins(&self) -> Vec<PinId> {
        match self {
            Self::Clock { pin, .. } | Self::Button { pin, .. } | Self::Led { pin, .. } => {
                vec![*pin]
            }
            Self::Switch(pin) | Self::Speaker(pin) => vec![*pin],
            Self::RgbLed(pins) => pins.to_vec(),
            Self::ScannedDisplay { segments, selects } => {
                segments.iter().chain(selects).flatten().copied().collect()
            }
            Self::StaticDigit(segments) => segments.iter().flatten().copied().collect(),
            Self::Serial { rx, tx, .. } => vec![*rx, *tx],
            Self::Vga(vga) => {
                let controls = [Some(vga.hsync), Some(vga.vsync), vga.clock, vga.blank, vga.sync];
                vga.colours.concat().into_iter().chain(controls.into_iter().flatten()).collect()
            }
            Self::Ps2 { clock, data } => vec![*clock, *data],
            Self::Header(pins) => pins.clone(),
        }
    }
}
