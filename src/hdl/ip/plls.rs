//! Works out from each vendor's settings which clocks a primitive makes.

use super::{Primitive, Setting};
use crate::netlist::clocks::{Pll, PllOutput, Ratio};
use crate::netlist::{Net, Netlist, Op, Signal};

/// What the model lacks, as in "a changing `DEN`".
type Result<T> = std::result::Result<T, String>;

/// Settings that are real numbers count to this part of one.
const PARTS: f64 = 1e6;

struct Reader<'a> {
    primitive: &'a Primitive,
    netlist: &'a mut Netlist,
    outputs: Vec<PllOutput>,
}

/// `a` over `b`.
fn ratio(a: f64, b: f64) -> Result<Ratio> {
    let [a, b] = [a, b].map(|it| (it * PARTS).round() as u64);
    if a == 0 || b == 0 { Err("a rate of zero".to_owned()) } else { Ok(Ratio::new(a, b)) }
}

pub fn interpret(primitive: &Primitive, netlist: &mut Netlist) -> Result<Pll> {
    let mut reader = Reader { primitive, netlist, outputs: Vec::new() };
    let (pll, lock) = match &*primitive.kind {
        "altpll" => (reader.altpll()?, "locked"),
        "altera_pll" => (reader.altera_pll()?, "locked"),
        "SB_HFOSC" | "SB_LFOSC" => (reader.oscillator()?, ""),
        kind if kind.starts_with("SB_") => (reader.ice40()?, "LOCK"),
        _ => (reader.series_7()?, "LOCKED"),
    };
    Ok(Pll { locked: reader.output(lock, 0), outputs: reader.outputs, ..pll })
}

impl Reader<'_> {
    fn net(&self, path: &str) -> Option<Net> {
        Some(self.netlist.values[Signal::find(&self.netlist.signals, path)?][0])
    }

    /// The lowest bit of an input.
    fn input(&mut self, port: &str) -> Net {
        let found = self.primitive.inputs.iter().find(|it| it.0 == port);
        let net = found.and_then(|it| self.net(&it.1));
        let net = net.unwrap_or_else(|| self.netlist.graph.constant(0));
        self.netlist.graph.with(Op::And, net, 1)
    }

    fn output(&self, port: &str, bit: usize) -> Option<Net> {
        self.net(self.primitive.outputs.iter().find(|it| it.0 == port)?.1.get(bit)?)
    }

    /// Refuses the instance if one of `ports`, which spaces part, is not tied to `level`.
    fn require(&mut self, ports: &str, level: u64) -> Result<()> {
        for port in
            ports.split(' ').filter(|port| self.primitive.inputs.iter().any(|it| it.0 == *port))
        {
            let net = self.input(port);
            if self.netlist.graph.value(net) != Some(level) {
                return Err(format!("the input `{port}`"));
            }
        }
        Ok(())
    }

    fn number(&self, name: &str, default: f64) -> f64 {
        self.primitive.parameters.get(name).and_then(Setting::number).unwrap_or(default)
    }

    fn text(&self, name: &str, default: &str) -> String {
        let text = self.primitive.parameters.get(name).map(Setting::text);
        text.map_or(default.to_owned(), |it| it.to_uppercase())
    }

    fn add(&mut self, port: &str, bit: usize, ratio: Ratio, degrees: f64) {
        let phase = (degrees.round() as i64).rem_euclid(360) as u32;
        self.outputs.extend(self.output(port, bit).map(|net| PllOutput { net, ratio, phase }));
    }

    /// A PLL with no outputs yet. `hertz` is the rate that it expects, or zero.
    fn pll(&mut self, reference: &str, hertz: f64, reset: Net) -> Pll {
        let reference = (!reference.is_empty()).then(|| self.input(reference));
        let nominal =
            (hertz.is_finite() && hertz >= 1.0).then(|| Ratio::whole(hertz.round() as u64));
        let path = self.primitive.path.clone();
        Pll { path, reference, nominal, reset, locked: None, outputs: Vec::new() }
    }

    /// High unless both inputs are.
    fn unless_both(&mut self, first: Net, second: Net) -> Net {
        let both = self.netlist.graph.binary(Op::And, first, second);
        self.netlist.graph.not(both)
    }

    fn altpll(&mut self) -> Result<Pll> {
        self.require("clkswitch configupdate scanwrite scanread", 0)?;
        self.require("pllena pfdena clkena", 1)?;
        if self.number("m", 0.0) != 0.0 {
            return Err("the advanced parameters".to_owned());
        } else if self.text("port_phasestep", "") == "PORT_USED" {
            return Err("a phase shift that changes".to_owned());
        }
        // Periods and shifts are in picoseconds.
        let period = self.number("inclk0_input_frequency", 0.0);
        for clock in 0..10 {
            let [times, over] = ["multiply_by", "divide_by"]
                .map(|it| self.number(&format!("clk{clock}_{it}"), 1.0));
            let shift = self.number(&format!("clk{clock}_phase_shift"), 0.0);
            self.add("clk", clock, ratio(times, over)?, 360.0 * shift * times / (period * over));
        }
        let reset = self.input("areset");
        Ok(self.pll("inclk", 1e12 / period, reset))
    }

    fn altera_pll(&mut self) -> Result<Pll> {
        let megahertz = |reader: &Self, name: &str| {
            let unit = if reader.text(name, "").ends_with("KHZ") { 1e-3 } else { 1.0 };
            reader.number(name, 0.0) * unit
        };
        let reference = megahertz(self, "reference_clock_frequency");
        for clock in 0..(self.number("number_of_clocks", 1.0) as usize).min(18) {
            let own = megahertz(self, &format!("output_clock_frequency{clock}"));
            let picoseconds = self.number(&format!("phase_shift{clock}"), 0.0);
            self.add("outclk", clock, ratio(own, reference)?, 360.0 * picoseconds * own / 1e6);
        }
        let reset = self.input("rst");
        Ok(self.pll("refclk", reference * 1e6, reset))
    }

    fn series_7(&mut self) -> Result<Pll> {
        self.require("DEN PSEN", 0)?;
        self.require("CLKINSEL", 1)?;
        if self.text("CLKOUT4_CASCADE", "") == "TRUE" {
            return Err("`CLKOUT4_CASCADE`".to_owned());
        }
        let either = |reader: &Self, name: &str, default| {
            reader.number(&format!("{name}_F"), reader.number(name, default))
        };
        let oscillator =
            ratio(either(self, "CLKFBOUT_MULT", 5.0), self.number("DIVCLK_DIVIDE", 1.0))?;
        for clock in 0..7 {
            let name = format!("CLKOUT{clock}");
            let rate = oscillator * ratio(1.0, either(self, &format!("{name}_DIVIDE"), 1.0))?;
            let phase = self.number(&format!("{name}_PHASE"), 0.0);
            self.add(&name, 0, rate, phase);
            self.add(&format!("{name}B"), 0, rate, phase + 180.0);
        }
        let feedback = ratio(1.0, self.number("DIVCLK_DIVIDE", 1.0))?;
        self.add("CLKFBOUT", 0, feedback, 0.0);
        self.add("CLKFBOUTB", 0, feedback, 180.0);
        let [reset, off] = ["RST", "PWRDWN"].map(|it| self.input(it));
        let reset = self.netlist.graph.binary(Op::Or, reset, off);
        Ok(self.pll("CLKIN1", 1e9 / self.number("CLKIN1_PERIOD", 0.0), reset))
    }

    fn ice40(&mut self) -> Result<Pll> {
        let kind = &*self.primitive.kind;
        let is_bypassed = self.require("BYPASS", 0).is_err();
        self.require("BYPASS", is_bypassed.into())?;
        let [r, f, q] = ["DIVR", "DIVF", "DIVQ"].map(|it| self.number(it, 0.0));
        let path = self.text("FEEDBACK_PATH", "SIMPLE");
        // Only the simple feedback is taken before the last divider.
        let rate = ratio(f + 1.0, (r + 1.0) * if path == "SIMPLE" { q.exp2() } else { 1.0 })?;
        for side in if kind.contains("_2") { &["A", "B"][..] } else { &[""] } {
            let port = if side.is_empty() { String::new() } else { format!("_PORT{side}") };
            if self.number(&format!("ENABLE_ICEGATE{port}"), 0.0) != 0.0 {
                self.require("LATCHINPUTVALUE", 0)?;
            }
            let (rate, phase) =
                match (&*path, &*self.text(&format!("PLLOUT_SELECT{port}"), "GENCLK")) {
                    _ if is_bypassed || kind == "SB_PLL40_2_PAD" && *side == "A" => {
                        (Ratio::whole(1), 0.0)
                    }
                    ("SIMPLE" | "DELAY", "GENCLK") | ("PHASE_AND_DELAY", "SHIFTREG_0DEG") => {
                        (rate, 0.0)
                    }
                    ("SIMPLE" | "DELAY", "GENCLK_HALF") => (rate / Ratio::whole(2), 0.0),
                    ("PHASE_AND_DELAY", "SHIFTREG_90DEG") => (rate, 90.0),
                    (_, output) => {
                        return Err(format!("the output `{output}` with the feedback `{path}`"));
                    }
                };
            self.add(&format!("PLLOUTCORE{side}"), 0, rate, phase);
            self.add(&format!("PLLOUTGLOBAL{side}"), 0, rate, phase);
        }
        let runs = self.input("RESETB");
        let reset = self.netlist.graph.not(runs);
        Ok(self.pll(if kind.ends_with("PAD") { "PACKAGEPIN" } else { "REFERENCECLK" }, 0.0, reset))
    }

    fn oscillator(&mut self) -> Result<Pll> {
        let (port, hertz) =
            if self.primitive.kind == "SB_HFOSC" { ("CLKHF", 48e6) } else { ("CLKLF", 1e4) };
        let halvings =
            u8::from_str_radix(self.text("CLKHF_DIV", "0B00").trim_start_matches("0B"), 2);
        let halvings = halvings.ok().filter(|it| *it < 4).ok_or("this `CLKHF_DIV`")?;
        self.add(port, 0, Ratio::new(1, 1 << halvings), 0.0);
        let [powered, enabled] = ["PU", "EN"].map(|it| self.input(&format!("{port}{it}")));
        let reset = self.unless_both(powered, enabled);
        Ok(self.pll("", hertz, reset))
    }
}
