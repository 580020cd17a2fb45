//! Streams a design's signals to a VCD file.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use vcd::{IdCode, ReferenceIndex, TimescaleUnit, VarType, Writer};

use super::front::Front;
use super::traces::{self, Look, Trace};
use crate::engine::Simulator;
use crate::engine::values::bits_of;
use crate::files::{self, Kind, Output};
use crate::hardware::Frequency;
use crate::{Design, Error, Result};

pub struct Waveform {
    path: PathBuf,
    /// A bare block has none.
    design: Option<Design>,
    writer: Writer<BufWriter<Output>>,
    clock: Option<IdCode>,
    signals: Vec<usize>,
    /// Each trace that has a value of its own, with its code and the text last written for it.
    traces: Vec<(Trace, IdCode, String)>,
    /// The signals' words at the last edge.
    values: Vec<u64>,
    /// The least time of the next half.
    next_time: u64,
}

impl Waveform {
    /// It holds the pins and the highlights, and the signals that match any of `patterns`.
    pub fn create(
        path: &Path,
        design: &Design,
        front: &Front,
        simulator: &mut dyn Simulator,
        patterns: &[&str],
    ) -> Result<Self> {
        let rows = traces::choose(design, front, simulator.signals(), patterns)?;
        simulator.expose(&rows.0)?;
        Self::new(path, design.top(), Some(design.clone()), rows)
    }

    /// It holds these rows of the block `top`, and its times are in picoseconds.
    pub fn of_block(path: &Path, top: &str, rows: (Vec<usize>, Vec<Trace>)) -> Result<Self> {
        Self::new(path, top, None, rows)
    }

    fn new(
        path: &Path,
        top: &str,
        design: Option<Design>,
        (signals, traces): (Vec<usize>, Vec<Trace>),
    ) -> Result<Self> {
        let mut writer = Writer::new(BufWriter::new(files::create(path, &Kind::WAVEFORM)?));
        let unit = if design.is_some() { TimescaleUnit::NS } else { TimescaleUnit::PS };
        let (clock, traces) =
            declare(&mut writer, top, unit, traces).map_err(Error::file("write", path))?;
        Ok(Self {
            path: path.to_owned(),
            design,
            writer,
            clock,
            signals,
            traces,
            values: Vec::new(),
            next_time: 0,
        })
    }

    /// Writes the half of `cycle` in which the clock is low and the inputs change, or the one
    /// that starts with its rising edge. Changes that take no time are drawn a nanosecond apart.
    pub fn half(
        &mut self,
        cycle: u64,
        rate: Frequency,
        is_high: bool,
        simulator: &dyn Simulator,
    ) -> Result<()> {
        let nanoseconds =
            u128::from(2 * cycle + u64::from(is_high)) * 500_000_000 / u128::from(rate.hertz());
        let time = (nanoseconds as u64).max(self.next_time);
        self.next_time = time + 1;
        self.sample(time, is_high, simulator)
    }

    /// Writes what has changed by `time`, at which the clock `is_high` or not.
    pub fn sample(&mut self, time: u64, is_high: bool, simulator: &dyn Simulator) -> Result<()> {
        self.write(time, is_high, simulator.read(&self.signals)).map_err(|cause| self.failed(cause))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().map_err(|cause| self.failed(cause))
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::file("write", &self.path)(cause)
    }

    fn write(&mut self, time: u64, is_high: bool, values: Vec<u64>) -> io::Result<()> {
        self.writer.timestamp(time)?;
        self.clock.iter().try_for_each(|&clock| self.writer.change_scalar(clock, is_high))?;
        for (trace, code, last) in &mut self.traces {
            let words = &values[trace.words.clone()];
            if self.values.get(trace.words.clone()) == Some(words) {
                continue;
            }
            let bits = bits_of(words, trace.offset, trace.kind.width);
            let number = || u64::from_str_radix(&bits, 2).unwrap_or_default();
            let text = match (trace.look, self.design.as_ref().and_then(Design::image)) {
                (Look::Word, Some(image)) => image.word_at(number() as u16).to_owned(),
                (Look::Name, _) => {
                    trace.kind.name_of(number()).map_or_else(|| number().to_string(), str::to_owned)
                }
                _ => bits,
            };
            match trace.look {
                _ if text == *last => continue,
                // Viewers read a backslash as the start of an escape.
                Look::Word | Look::Name => {
                    self.writer.change_string(*code, &text.replace('\\', "\\\\"))?
                }
                _ if text.len() == 1 => self.writer.change_scalar(*code, text == "1")?,
                _ => self
                    .writer
                    .change_vector(*code, text.bytes().map(|bit| (bit == b'1').into()))?,
            }
            *last = text;
        }
        self.values = values;
        Ok(())
    }
}

type Declared = (Option<IdCode>, Vec<(Trace, IdCode, String)>);

fn declare(
    writer: &mut Writer<BufWriter<Output>>,
    top: &str,
    unit: TimescaleUnit,
    traces: Vec<Trace>,
) -> io::Result<Declared> {
    writer.version(concat!("Gatecade ", env!("CARGO_PKG_VERSION")))?;
    writer.timescale(1, unit)?;
    writer.add_module(top)?;
    let mut clock = None;
    let (mut open, mut declared): (Vec<String>, _) = (Vec::new(), Vec::new());
    for trace in traces {
        let mut scopes: Vec<String> =
            trace.path.split('.').map(|it| it.replace(char::is_whitespace, "_")).collect();
        let name = scopes.pop().unwrap_or_default();
        let shared = open.iter().zip(&scopes).take_while(|(a, b)| a == b).count();
        (shared..open.len()).try_for_each(|_| writer.upscope())?;
        scopes[shared..].iter().try_for_each(|scope| writer.add_module(scope))?;
        open = scopes;
        // Without a range after it, viewers take an array's index for the number of a bit.
        let width = trace.kind.width;
        let range =
            name.ends_with(']').then_some(ReferenceIndex::Range(width.cast_signed() - 1, 0));
        let code = match trace.look {
            Look::Clock => {
                match clock {
                    Some(clock) => writer.var_def(VarType::Wire, 1, clock, &name, None)?,
                    None => clock = Some(writer.add_wire(1, &name)?),
                }
                continue;
            }
            Look::Bits => writer.add_var(VarType::Wire, width, &name, range)?,
            Look::Name | Look::Word => writer.add_var(VarType::String, 1, &name, None)?,
        };
        declared.push((trace, code, String::new()));
    }
    (0..=open.len()).try_for_each(|_| writer.upscope())?;
    writer.enddefinitions().map(|()| (clock, declared))
}
