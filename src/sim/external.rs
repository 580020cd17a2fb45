//! Runs Verilog in Icarus or Verilator, as a child process behind the virtual panel.
//!
//! A request is a line `contacts cycles watch`. Each answer is a line `cycle lights probes`,
//! and the one for the last cycle ends the request. All numbers are hex.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use super::backend::{Backend, Engine, Lights, Observer, Sample, Stretch};
use super::scratch::Scratch;
use crate::design::Probe;
use crate::tools::Tool;
use crate::{Error, Result};

pub struct ExternalBackend {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    _scratch: Scratch,
}

impl ExternalBackend {
    /// `top` has the plain panel ports, and the probes lie under its instance `core`.
    pub fn start(engine: Engine, verilog: &str, top: &str, probes: &[Probe]) -> Result<Self> {
        let scratch = Scratch::new()?;
        scratch.write("design.v", verilog)?;
        scratch.write("bench.v", &bench(top, probes))?;
        let mut command = match engine {
            Engine::Icarus => icarus(&scratch)?,
            Engine::Verilator => verilator(&scratch)?,
            Engine::Rust => {
                return Err(Error::Request("Verilog needs Icarus or Verilator".to_owned()));
            }
        };
        command.current_dir(scratch.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child =
            command.spawn().map_err(Error::file("run", command.get_program().as_ref()))?;
        let (requests, answers) =
            child.stdin.take().zip(child.stdout.take()).ok_or_else(stopped)?;
        Ok(Self { child, requests, answers: BufReader::new(answers), _scratch: scratch })
    }
}

fn icarus(scratch: &Scratch) -> Result<Command> {
    scratch.write("harness.v", include_str!("harness/icarus.v"))?;
    scratch.compile_with_icarus(&["-s", "_harness", "harness.v", "bench.v", "design.v"])?;
    let mut command = Command::new(Tool::VVP.find()?);
    command.args(["-n", "simulation"]);
    Ok(command)
}

fn verilator(scratch: &Scratch) -> Result<Command> {
    scratch.write("harness.cpp", include_str!("harness/verilator.cpp"))?;
    let arguments = "--cc --exe --build -j 0 -O3 -Wno-fatal -Wno-lint -Wno-style -Wno-UNOPTFLAT \
                     --prefix Vbench --top-module _bench -o simulation bench.v design.v harness.cpp";
    Tool::VERILATOR.run(scratch.path(), &Vec::from_iter(arguments.split_whitespace()))?;
    Ok(Command::new(scratch.path().join("obj_dir/simulation")))
}

/// Packs the design's ports for the harnesses. No design's name starts with an underscore.
fn bench(top: &str, probes: &[Probe]) -> String {
    let probe = |index: usize| {
        let value = probes.get(index).map_or("0".to_owned(), |p| format!("dut.core.{}", p.path));
        format!("    assign probes[{} +: 16] = {value};\n", 16 * index)
    };
    format!(
        "module _bench(input wire clock, input wire [12:0] contacts,
    output wire [19:0] lights, output wire [63:0] probes);
    {top} dut(.clock(clock), .reset(contacts[12]), .buttons(contacts[11:8]), .switches(contacts[7:0]),
        .leds(lights[7:0]), .segments(lights[15:8]), .digits(lights[19:16]));
{}endmodule\n",
        (0..4).map(probe).collect::<String>()
    )
}

fn stopped() -> Error {
    Error::Tool("the Verilog simulator stopped early".to_owned())
}

fn parse(answer: &str) -> Option<(u64, Sample)> {
    let mut numbers = answer.split_whitespace().map(|number| u64::from_str_radix(number, 16).ok());
    let cycle = numbers.next()??;
    let [leds, segments, digits, ..] = numbers.next()??.to_le_bytes();
    let packed = numbers.next()??;
    let probes = std::array::from_fn(|index| (packed >> (16 * index)) as u16);
    Some((cycle, Sample { lights: Lights { leds, segments, digits }, probes }))
}

impl Backend for ExternalBackend {
    fn run(&mut self, stretch: Stretch, observe: Observer<'_>) -> Result<()> {
        let Stretch { contacts, cycles, watch_probes } = stretch;
        let request = format!("{:x} {cycles:x} {}\n", contacts.pack(), u8::from(watch_probes));
        self.requests.write_all(request.as_bytes()).map_err(|_| stopped())?;
        for answer in (&mut self.answers).lines().map_while(|line| line.ok()) {
            let (cycle, sample) = parse(&answer).ok_or_else(|| {
                Error::Design(format!(
                    "the Verilog gave an unknown value (cycle, lights, probes): {answer}\n\
                     look for a signal that is never assigned, or a memory that is not filled"
                ))
            })?;
            observe(cycle, sample)?;
            if cycle == cycles {
                return Ok(());
            }
        }
        Err(stopped())
    }
}

impl Drop for ExternalBackend {
    fn drop(&mut self) {
        // It may have ended already, and there is nobody to tell.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
