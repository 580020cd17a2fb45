//! What the author called a value, and what it means.

use std::sync::Arc;

/// A named signal somewhere in a design's hierarchy.
#[derive(Clone, Debug)]
pub struct Signal {
    /// As its author would reach it from the top: `panel.pins.leds`, `drawn[2].q`.
    pub path: String,
    /// The same in the Verilog: `panel.pins$leds`, `drawn$2.q`.
    pub verilog_path: String,
    pub kind: Type,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An input of the whole design.
    Input,
    /// An output of the whole design.
    Output,
    Inner,
    Constant,
}

/// The way in which a port of the whole design carries values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    /// The design can let go of it. Its signal is the resolved level, and the input `NAME.pull` is
    /// what the outside gives each bit that the design does not drive.
    InOut,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub width: u32,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Bits,
    Signed,
    Clock,
    /// Each value that has a name.
    Enum(Arc<[(u64, String)]>),
    Struct(Arc<[Field]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub offset: u32,
    pub kind: Type,
}

impl Signal {
    /// The index of the one among `signals` that has this `path`.
    pub fn find(signals: &[Self], path: &str) -> Option<usize> {
        signals.iter().position(|signal| signal.path == path)
    }
}

impl Type {
    pub fn bits(width: u32) -> Self {
        Self { width, shape: Shape::Bits }
    }

    /// The 64-bit words that a value takes.
    pub fn words(&self) -> usize {
        self.width.div_ceil(64) as usize
    }

    /// The name of an enum's value.
    pub fn name_of(&self, value: u64) -> Option<&str> {
        let Shape::Enum(variants) = &self.shape else { return None };
        variants.iter().find(|variant| variant.0 == value).map(|variant| &*variant.1)
    }
}
