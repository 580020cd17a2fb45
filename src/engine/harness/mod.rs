//! Plays a list of steps on a block's Verilog in Icarus and on its netlist, and compares outputs.

use std::fmt::Write;
use std::time::Duration;

use rust_hdl::prelude::AtomKind;

use super::values::bits_of;
use super::{Compiled, Simulator, Wiring, icarus};
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::netlist::rust::tristate::{DRIVE, IS_DRIVEN, PULL};
use crate::netlist::{Netlist, Role, Shape, Signal, Type};
use crate::tools::Scratch;
use crate::verilog::{self, Style};
use crate::{Difference, Result};

/// New inputs, and then some cycles. The outputs are seen after each cycle, or once if there is
/// none.
#[derive(Clone)]
pub struct Step {
    /// The words of each of [`Harness::inputs`] in turn.
    pub inputs: Vec<u64>,
    pub cycles: u64,
    /// The number of the cycle in which it starts.
    pub start: u64,
}

/// The ports of a block, as a replay drives and observes them.
pub struct Harness {
    /// The input that rises and falls once in each cycle. Any other clock is among `inputs`.
    pub clock: Option<Signal>,
    /// After the block's own come three for each tri-state port: see
    /// [`crate::netlist::rust::tristate`].
    pub inputs: Vec<Signal>,
    /// With the tri-state ports.
    pub outputs: Vec<Signal>,
    two_way: Vec<Signal>,
    /// The block's modules, or why it has none.
    verilog: Result<String, String>,
}

impl Harness {
    /// For the ports of a block, and the outputs of the `children` that have these paths.
    pub fn new(hierarchy: &Hierarchy, clock: Option<usize>, children: &[&str]) -> Self {
        let (mut signals, modules) =
            (hierarchy.signals.clone(), verilog::modules(hierarchy, Style::new("dut", "dut")));
        for (&signal, path) in modules.iter().flat_map(|modules| &modules.paths) {
            signals[signal].verilog_path.clone_from(path);
        }
        let chosen = hierarchy.scopes.iter().filter(|scope| children.contains(&&*scope.path));
        let of_children: Vec<usize> = chosen.flat_map(|scope| scope.signals.clone()).collect();
        let each = |keep: &dyn Fn(usize, Role, AtomKind) -> bool| -> Vec<Signal> {
            let kept = (0..signals.len())
                .filter(|&it| keep(it, signals[it].role, hierarchy.declared[it].kind));
            kept.map(|signal| signals[signal].clone()).collect()
        };
        let two_way =
            each(&|_, role, kind| role == Role::Output && kind == AtomKind::InOutParameter);
        let mut inputs = each(&|signal, role, _| role == Role::Input && Some(signal) != clock);
        for port in &two_way {
            inputs.extend([(DRIVE, port.kind.width), (IS_DRIVEN, 1), (PULL, port.kind.width)].map(
                |(suffix, width)| Signal {
                    path: port.path.clone() + suffix,
                    verilog_path: String::new(),
                    kind: Type::bits(width),
                    role: Role::Inner,
                },
            ));
        }
        let outputs = each(&|signal, role, kind| {
            role == Role::Output
                || (kind == AtomKind::OutputParameter && of_children.contains(&signal))
        });
        let verilog = modules.map(|modules| modules.text).map_err(|error| error.to_string());
        Self {
            clock: clock.map(|signal| signals[signal].clone()),
            inputs,
            outputs,
            two_way,
            verilog,
        }
    }

    /// Drives the inputs of `netlist`, and watches nothing.
    pub fn wiring(&self, netlist: &Netlist) -> Wiring {
        Wiring {
            clocks: find(netlist, self.clock.as_slice()),
            inputs: find(netlist, &self.inputs),
            ..Wiring::default()
        }
    }

    /// The outputs that `steps` give, a line for each time that they are seen.
    pub fn on_compiled(&self, netlist: &Netlist, steps: &[Step]) -> Result<String> {
        let wiring = Wiring { watched: find(netlist, &self.outputs), ..self.wiring(netlist) };
        let (mut engine, mut printed) = (Compiled::new(netlist.clone(), &wiring)?, String::new());
        engine.compile()?;
        let is_clock =
            self.inputs.iter().flat_map(|it| vec![it.kind.shape == Shape::Clock; it.kind.words()]);
        let mut inputs: Vec<(bool, u64)> = is_clock.map(|is_clock| (is_clock, 0)).collect();
        for step in steps {
            // Data is there before the edge of a clock that changes in the same step.
            for clocks in [false, true] {
                let due =
                    inputs.iter_mut().zip(&step.inputs).filter(|(input, _)| input.0 == clocks);
                due.for_each(|(input, &word)| input.1 = word);
                engine.drive(&Vec::from_iter(inputs.iter().map(|input| input.1)))?;
            }
            for _ in 0..step.cycles.max(1) {
                if step.cycles > 0 {
                    engine.run(1)?;
                }
                write_line(&mut printed, &self.outputs, engine.watched());
            }
        }
        Ok(printed)
    }

    /// The same from Icarus.
    pub fn on_icarus(&self, steps: &[Step]) -> Result<String> {
        let (scratch, mut stimulus) = (Scratch::new()?, String::new());
        for step in steps {
            _ = write!(stimulus, "{:b}", step.cycles);
            write_line(&mut stimulus, &self.inputs, &step.inputs);
        }
        scratch.write(
            "design.v",
            self.verilog.as_ref().map_err(|why| crate::Error::Design(why.clone()))?,
        )?;
        scratch.write("harness.v", &self.testbench())?;
        scratch.write("stimulus.txt", &stimulus)?;
        // Far more than Icarus needs, unless the block loops without ever settling.
        let limit = Duration::from_secs(
            60 + steps.iter().map(|step| step.cycles.max(1)).sum::<u64>() / 100,
        );
        let ran = icarus::compile(&scratch, &["harness.v", "design.v"])?.time_limit(limit).run()?;
        ran.confirm_file(&scratch.path().join("outputs.txt"))?;
        scratch.read("outputs.txt")
    }

    /// Fails at the first output that `printed` has otherwise. An empty line expects nothing.
    pub fn compare(&self, steps: &[Step], expected: &str, printed: &str) -> Result<()> {
        let cycles = steps
            .iter()
            .flat_map(|step| step.start + step.cycles.min(1)..=step.start + step.cycles);
        let mut actual = printed.lines();
        for (cycle, expected) in cycles.zip(expected.lines()) {
            let mut values = actual.next().unwrap_or_default().split_whitespace();
            for (port, rust) in self.outputs.iter().zip(expected.split_whitespace()) {
                let verilog = values.next().unwrap_or("missing");
                if verilog != rust {
                    let (signal, rust, verilog) = (port.path.clone(), rust.into(), verilog.into());
                    return Err(Difference { cycle, signal, rust, verilog }.into());
                }
            }
        }
        Ok(())
    }

    fn testbench(&self) -> String {
        let (mut declarations, mut read, mut clocks) =
            (String::new(), String::new(), String::new());
        let mut links =
            Vec::from_iter(self.clock.iter().map(|it| format!(".{}(clock)", it.verilog_path)));
        for (index, Signal { verilog_path, kind, role, .. }) in self.inputs.iter().enumerate() {
            _ = writeln!(declarations, "reg [{}:0] in_{index} = 0;", kind.width - 1);
            read += &format!(", in_{index}");
            if kind.shape == Shape::Clock {
                _ = writeln!(declarations, "reg clock_{index} = 0;");
                _ = write!(clocks, " clock_{index} = in_{index};");
            }
            let source = if kind.shape == Shape::Clock { "clock" } else { "in" };
            links.extend(
                (*role == Role::Input).then(|| format!(".{verilog_path}({source}_{index})")),
            );
        }
        for (port, drive) in
            self.two_way.iter().zip((self.inputs.len() - 3 * self.two_way.len()..).step_by(3))
        {
            let (width, is_driven, pull) = (port.kind.width, drive + 1, drive + 2);
            _ = writeln!(
                declarations,
                "wire [{}:0] pin_{drive} = in_{is_driven} ? in_{drive} : {width}'bz;",
                width - 1
            );
            _ = writeln!(declarations, "assign (weak0, weak1) pin_{drive} = in_{pull};");
            links.push(format!(".{}(pin_{drive})", port.verilog_path));
        }
        let (links, read_format) = (links.join(", "), " %b".repeat(self.inputs.len()));
        let shown = String::from_iter(
            self.outputs.iter().map(|port| format!(", dut.{}", port.verilog_path)),
        );
        let show = format!("$fdisplay(outputs, \"{}\"{shown});", " %b".repeat(self.outputs.len()));
        format!(
            r#"module harness;
reg clock = 0;
reg [63:0] cycles;
integer file, outputs;
{declarations}dut dut({links});
initial begin
    file = $fopen("stimulus.txt", "r");
    outputs = $fopen("outputs.txt", "w");
    #1 while ($fscanf(file, " %b{read_format}", cycles{read}) > 0) begin
        #1;{clocks}
        #1 if (cycles == 0) {show}
        repeat (cycles) begin
            #1 clock = 1;
            #1 clock = 0;
            #1 {show}
        end
    end
    $fclose(outputs);
end
endmodule
"#
        )
    }
}

fn find(netlist: &Netlist, ports: &[Signal]) -> Vec<usize> {
    ports.iter().filter_map(|port| Signal::find(&netlist.signals, &port.path)).collect()
}

/// Appends a line with the value of each of `ports` in binary, given their words.
pub fn write_line(text: &mut String, ports: &[Signal], mut words: &[u64]) {
    for port in ports {
        text.extend([" ", &bits_of(words, 0, port.kind.width)]);
        words = &words[port.kind.words()..];
    }
    text.push('\n');
}
