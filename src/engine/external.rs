//! Runs Verilog in Icarus or Verilator, as a child process.
//!
//! A request is a line `inputs cycles`. An answer is a line `@bench cycle shown`, for each cycle
//! that changes a watched signal and for the last. All numbers are hex. A bare `@bench` shows
//! that time is still passing, and any other line is the design's own, such as a `$display`.

use std::collections::btree_map::{BTreeMap, Entry};
use std::time::Duration;

use num_bigint::BigUint;

use super::{Engine, Simulator, Wiring, icarus};
use crate::netlist::{Role, Signal};
use crate::tools::{Call, Conversation, Scratch, Silence, Tool, harmless};
use crate::{Error, Result};

/// How long the simulator may take over the few cycles between two signs of life.
const PATIENCE: Duration = Duration::from_secs(10);
/// The most lines of the design's own that are passed on to standard error.
const SHOWN_LINES: usize = 1000;

/// Verilog to simulate.
#[derive(Clone)]
pub struct Subject {
    pub verilog: String,
    pub top: String,
    /// Each one's `verilog_path` starts inside `top`. An input that is no port of `top` is a weak
    /// driver of the tri-state port with that path.
    pub signals: Vec<Signal>,
    pub wiring: Wiring,
}

pub struct External {
    engine: Engine,
    subject: Subject,
    /// The latest value of each signal that is watched or exposed.
    shown: BTreeMap<usize, Vec<u64>>,
    watched: Vec<u64>,
    /// Each setting of the inputs so far in hex, and the cycles that it lasted.
    history: Vec<(String, u64)>,
    /// The cycle that the present request has reached, and the one at which it ends.
    request: (u64, u64),
    /// Started when it is first needed, since its signals must be known by then.
    child: Option<Child>,
}

struct Child {
    simulator: Conversation,
    lines_printed: usize,
    _scratch: Scratch,
}

impl External {
    pub fn new(engine: Engine, subject: Subject) -> Result<Self> {
        if !matches!(engine, Engine::Icarus | Engine::Verilator) {
            return Err(Error::Request("Verilog needs Icarus or Verilator".to_owned()));
        }
        let (shown, watched) = Default::default();
        let mut external = Self {
            engine,
            subject,
            shown,
            watched,
            history: vec![("0".to_owned(), 0)],
            request: (0, 0),
            child: None,
        };
        external.expose(&external.subject.wiring.watched.clone())?;
        external.watched = external.read(&external.subject.wiring.watched);
        Ok(external)
    }

    fn start(&mut self) -> Result<()> {
        let scratch = Scratch::new()?;
        scratch.write("design.v", &self.subject.verilog)?;
        scratch.write("bench.v", &self.bench())?;
        let call = if self.engine == Engine::Icarus {
            with_icarus(&scratch)?
        } else {
            with_verilator(&scratch)?
        };
        let simulator = call.time_limit(PATIENCE).converse("@bench")?;
        self.child = Some(Child { simulator, lines_printed: 0, _scratch: scratch });
        for (inputs, cycles) in self.history.clone().into_iter().filter(|stretch| stretch.1 > 0) {
            self.ask(&inputs, cycles)?;
            self.finish_request()?;
        }
        Ok(())
    }

    /// Sends a request, and takes its first answer.
    fn ask(&mut self, inputs: &str, cycles: u64) -> Result<()> {
        if self.child.is_none() {
            self.start()?;
        }
        self.finish_request()?;
        self.child
            .iter_mut()
            .for_each(|child| child.simulator.ask(&format!("{inputs} {cycles:x}")));
        self.request = (0, cycles);
        self.take_answer()
    }

    fn finish_request(&mut self) -> Result<()> {
        while self.request.0 < self.request.1 {
            self.take_answer()?;
        }
        Ok(())
    }

    fn take_answer(&mut self) -> Result<()> {
        let mut answer = String::new();
        while let (true, Some(child)) = (answer.is_empty(), &mut self.child) {
            answer = child.answer()?;
        }
        let (cycle, digits) = answer.trim().split_once(' ').unwrap_or_default();
        let is_known = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let Some(cycle) = u64::from_str_radix(cycle, 16).ok().filter(|_| is_known) else {
            // Logic that nothing has set going yet is no fault: the first edge is still to come.
            let is_before_first_edge =
                self.request.1 == 0 && self.history.iter().all(|it| it.1 == 0);
            return if is_before_first_edge { Ok(()) } else { Err(self.unknown(digits)) };
        };
        self.request.0 = cycle;
        let mut rest = digits;
        for (&signal, words) in &mut self.shown {
            let mut left = self.subject.signals[signal].kind.width.div_ceil(4) as usize;
            for word in words {
                let (higher, own) = rest.split_at(rest.len().saturating_sub(left.min(16)));
                *word = u64::from_str_radix(own, 16).unwrap_or_default();
                (rest, left) = (higher, left - own.len());
            }
        }
        self.watched = self.read(&self.subject.wiring.watched);
        Ok(())
    }

    /// Names the first signal that is not all hex in an answer.
    fn unknown(&self, digits: &str) -> Error {
        let signals = self.shown.keys().map(|&it| &self.subject.signals[it]);
        let owners = signals
            .flat_map(|it| std::iter::repeat_n(&it.path, it.kind.width.div_ceil(4) as usize));
        let found = digits.chars().rev().zip(owners).find(|(digit, _)| !digit.is_ascii_hexdigit());
        Error::Design(format!(
            "the Verilog gave an unknown value for `{}`\n\
             look for a signal that is never assigned, or a memory that is not filled",
            found.map_or_else(|| harmless(digits), |(_, path)| path.clone())
        ))
    }

    /// Packs the design's signals for the harnesses. No design's name starts with an underscore.
    fn bench(&self) -> String {
        let Subject { top, signals, wiring, .. } = &self.subject;
        let mut links: Vec<String> = wiring
            .clocks
            .iter()
            .map(|&it| format!(".{}(clock)", signals[it].verilog_path))
            .collect();
        let (mut pulls, mut offset) = (String::new(), 0);
        for Signal { verilog_path, kind, role, .. } in wiring.inputs.iter().map(|&it| &signals[it])
        {
            let (mut net, width) = (format!("inputs[{offset} +: {}]", kind.width), kind.width);
            if *role != Role::Input {
                pulls += &format!("    wire [{}:0] pin_{offset};\n", width - 1);
                pulls += &format!("    assign (weak0, weak1) pin_{offset} = {net};\n");
                net = format!("pin_{offset}");
            }
            links.push(format!(".{verilog_path}({net})"));
            offset += width;
        }
        // Each has a spare bit, so that none is empty.
        let last_input = offset;
        let last_watched: u32 = wiring.watched.iter().map(|&it| signals[it].kind.width).sum();
        let (mut assignments, mut offset) = (String::new(), 0);
        for Signal { verilog_path, kind, .. } in self.shown.keys().map(|&it| &signals[it]) {
            // Each signal has hex digits of its own, so that an unknown one can be named.
            let width = kind.width.next_multiple_of(4);
            assignments +=
                &format!("        shown[{offset} +: {width}] = {{dut.{verilog_path}}};\n");
            offset += width;
        }
        let watched = String::from_iter(
            wiring.watched.iter().map(|&it| format!(", dut.{}", signals[it].verilog_path)),
        );
        format!(
            "`define LAST_INPUT {last_input}
`define LAST_WATCHED {last_watched}
module _bench(input wire clock, input wire [`LAST_INPUT:0] inputs,
    output wire [`LAST_WATCHED:0] watched, output reg [{}:0] shown = 0);
{pulls}    {top} dut({});
    assign watched = {{1'b0{watched}}};
    // Icarus would gather them all again for each one that changes.
`ifdef VERILATOR
    always @* begin
{assignments}    end
`else
    task gather; begin
{assignments}    end endtask
`endif
endmodule\n",
            offset.max(1) - 1,
            links.join(", "),
        )
    }
}

impl Simulator for External {
    fn signals(&self) -> &[Signal] {
        &self.subject.signals
    }

    fn drive(&mut self, inputs: &[u64]) -> Result<()> {
        let widths = self.subject.wiring.inputs.iter().flat_map(|&it| {
            let width = self.subject.signals[it].kind.width;
            (0..width).step_by(64).map(move |offset| (width - offset).min(64))
        });
        let words = Vec::from_iter(widths.zip(inputs));
        let packed = words
            .into_iter()
            .rfold(BigUint::ZERO, |packed, (width, &word)| packed << width | BigUint::from(word));
        self.history.push((format!("{packed:x}"), 0));
        self.ask(&format!("{packed:x}"), 0)
    }

    fn run(&mut self, cycles: u64) -> Result<u64> {
        let (mut before, last) = (self.request.0, self.history.len() - 1);
        // A run that ended early left its request under way, and the next run takes it up.
        if self.request.1 - before == cycles {
            self.take_answer()?;
        } else {
            self.ask(&self.history[last].0.clone(), cycles)?;
            self.history[last].1 += cycles;
            before = 0;
        }
        Ok(self.request.0 - before)
    }

    fn watched(&self) -> &[u64] {
        &self.watched
    }

    fn expose(&mut self, signals: &[usize]) -> Result<()> {
        for &signal in signals {
            if let Entry::Vacant(place) = self.shown.entry(signal) {
                place.insert(vec![0; self.subject.signals[signal].kind.words()]);
                // It starts again with the longer list, and catches up.
                (self.child, self.request) = (None, (0, 0));
            }
        }
        let has_begun = self.history.iter().any(|stretch| stretch.1 > 0);
        if self.child.is_none() && has_begun { self.start() } else { Ok(()) }
    }

    fn read(&self, signals: &[usize]) -> Vec<u64> {
        signals.iter().filter_map(|signal| self.shown.get(signal)).flatten().copied().collect()
    }
}

impl Child {
    fn answer(&mut self) -> Result<String> {
        let answer = self.simulator.answer(&mut |line| {
            self.lines_printed += 1;
            match self.lines_printed {
                ..SHOWN_LINES => eprintln!("{line}"),
                SHOWN_LINES => {
                    eprintln!("{line}\nnote: whatever more the Verilog prints is left out")
                }
                _ => {}
            }
        });
        answer.map_err(|silence| match silence {
            Silence::Ended => Error::Tool(format!(
                "the Verilog simulator stopped early{}",
                self.simulator.last_words()
            )),
            Silence::OutOfTime => Error::Design(format!(
                "the Verilog's time has stood still for {} s\n\
                 look for a loop that never ends, or for logic that feeds itself without a register",
                PATIENCE.as_secs()
            )),
        })
    }
}

fn with_icarus(scratch: &Scratch) -> Result<Call> {
    scratch.write("harness.v", include_str!("harness/icarus.v"))?;
    icarus::compile(scratch, &["-s", "_harness", "bench.v", "harness.v", "design.v"])
}

fn with_verilator(scratch: &Scratch) -> Result<Call> {
    scratch.write("harness.cpp", include_str!("harness/verilator.cpp"))?;
    // Its makefile refuses a CURDIR with a space, which these relative paths never meet.
    let arguments = "--cc --exe --build -j 0 -O3 -Wno-fatal -Wno-lint -Wno-style -Wno-UNOPTFLAT \
                     -MAKEFLAGS CURDIR=. --prefix Vbench --top-module _bench -o simulation \
                     bench.v design.v harness.cpp";
    let compiler = Tool::VERILATOR.call()?.arguments(arguments.split_whitespace());
    let program =
        scratch.path().join(format!("obj_dir/simulation{}", std::env::consts::EXE_SUFFIX));
    compiler.in_scratch(scratch).run()?.confirm_file(&program)?;
    Ok(Call::new("simulation", &program).in_scratch(scratch))
}
