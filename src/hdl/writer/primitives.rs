//! Writes an instance of each of the vendor's primitives, with the parameters that its author gave it.

use super::Writer;
use super::expressions::join;
use crate::hdl::ip::{Family, Primitive, Setting};
use crate::netlist::{Netlist, Signal};

/// The inputs of Intel's PLLs that are written. The widths of the others depend on the chip,
/// and a design that does not tie them to their defaults has been refused.
const INTELS_INPUTS: [&str; 5] = ["inclk", "areset", "refclk", "rst", "fbclk"];

/// Each input of `primitive` that is written, and its signal.
pub fn inputs<'a>(
    primitive: &'a Primitive,
    netlist: &'a Netlist,
) -> impl Iterator<Item = (&'a str, usize)> {
    let is_kept = |port: &str| primitive.family() != Family::Intel || INTELS_INPUTS.contains(&port);
    let kept = primitive.inputs.iter().filter(move |it| is_kept(&it.0));
    kept.filter_map(|(port, path)| Some((&**port, Signal::find(&netlist.signals, path)?)))
}

impl Writer<'_> {
    /// Declares a wire for each output of `primitive` that is needed, and returns their connections.
    pub fn declare_primitive(&mut self, primitive: &Primitive) -> Vec<String> {
        let netlist = self.netlist;
        let mut links = Vec::new();
        for (port, paths) in &primitive.outputs {
            let signals =
                Vec::from_iter(paths.iter().filter_map(|it| Signal::find(&netlist.signals, it)));
            let is_needed = |signal: &usize| self.heeded[netlist.values[*signal][0].index()] != 0;
            let needed = Vec::from_iter(signals.iter().map(is_needed));
            if !needed.contains(&true) {
                continue;
            }
            let stated = |name: &str, default| {
                primitive
                    .parameters
                    .get(name)
                    .and_then(Setting::number)
                    .map_or(default, |it| (it as usize).clamp(1, 18))
            };
            let width = match &**port {
                "clk" => stated("width_clock", 6),
                "outclk" => stated("number_of_clocks", 1),
                _ => signals.len(),
            };
            let mut wires = Vec::new();
            for bit in 0..width {
                let mut wire = self.fresh(&format!("{}_{port}", primitive.path));
                self.lines.push(format!("wire {wire};"));
                if let Some((&signal, true)) = signals.get(bit).zip(needed.get(bit).copied()) {
                    self.read_from(signal, &wire);
                }
                // The 7 series does not put a PLL's output on a clock net by itself.
                if primitive.family() == Family::Series7
                    && port.starts_with("CLK")
                    && !port.ends_with("STOPPED")
                {
                    let [raw, buffer] =
                        ["raw", "buffer"].map(|it| self.fresh(&format!("{wire}_{it}")));
                    self.lines.extend([
                        format!("wire {raw};"),
                        format!("BUFG {buffer}(.I({raw}), .O({wire}));"),
                    ]);
                    wire = raw;
                }
                wires.insert(0, wire);
            }
            links.push(format!(".{port}({})", join(wires)));
        }
        links
    }

    /// `outputs` are the connections from [`declare_primitive`](Self::declare_primitive).
    pub fn instantiate(&mut self, primitive: &Primitive, outputs: Vec<String>) {
        if outputs.is_empty() {
            return;
        }
        let parameters =
            primitive.parameters.iter().map(|(name, value)| format!(".{name}({value})"));
        let parameters = Vec::from_iter(parameters).join(",\n        ");
        let parameters = if parameters.is_empty() {
            parameters
        } else {
            format!(" #(\n        {parameters}\n    )")
        };
        let inputs = inputs(primitive, self.netlist)
            .map(|(port, it)| format!(".{port}({})", self.signal(it)));
        let links = Vec::from_iter(inputs.chain(outputs)).join(",\n        ");
        let name = self.fresh(&primitive.path);
        self.lines.push(format!("{}{parameters} {name}(\n        {links}\n    );", primitive.kind));
    }
}
