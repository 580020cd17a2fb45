//! `check --against`: right designs are proved, and each wrong one comes with a script that shows it.

mod command;
mod limits;
mod meaning;
mod rust;

use std::fs;

use gatecade::check::{Circuit, Comparison, Counterexample, Options, Reference};
use gatecade::hardware::Frequency;
use gatecade::sim::{Script, VirtualPanel};
use gatecade::{Design, Error, LoadOptions, Result};
use tempfile::TempDir;

/// A design in a file of its own.
struct Source {
    path: String,
    _folder: TempDir,
}

impl Source {
    fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let name = if text.contains("entity") { "design.vhd" } else { "design.sv" };
        let path = folder.path().join(name).to_str().unwrap().to_owned();
        fs::write(&path, text).unwrap();
        Self { path, _folder: folder }
    }

    fn load(&self) -> Result<Circuit> {
        Circuit::load(&self.path, &LoadOptions::default())
    }

    /// The line at which `script` fails on the engine.
    fn failing_line(&self, script: &str) -> Option<usize> {
        let script = Script::parse("script", script).unwrap();
        let design = script.prepare(&Design::load(&self.path, Frequency::MIN).unwrap()).unwrap();
        script.play(&mut VirtualPanel::new(&design, 0).unwrap()).err().map(|error| match error {
            Error::Source(at) => at.line(),
            other => panic!("{other}"),
        })
    }
}

struct Lab {
    text: String,
    source: Source,
    reference: Reference,
}

impl Lab {
    fn new(text: &str) -> Self {
        Self::with(text, &Options::default()).unwrap()
    }

    fn with(text: &str, options: &Options) -> Result<Self> {
        let source = Source::new(text);
        let reference = Reference::new(source.load()?, options)?;
        Ok(Self { text: text.to_owned(), source, reference })
    }

    /// The reference with one change.
    #[track_caller]
    fn changed(&self, from: &str, to: &str) -> String {
        assert!(self.text.contains(from), "{from}");
        self.text.replacen(from, to, 1)
    }

    /// Each script must pass on the reference, and fail on the design in its last line.
    #[track_caller]
    fn compare(&self, text: &str) -> Result<Comparison> {
        let design = Source::new(text);
        let comparison = self.reference.compare(design.load()?)?;
        for script in comparison.counterexamples().filter_map(|it| it.script.as_ref()) {
            assert_eq!(self.source.failing_line(script), None, "{script}");
            assert_eq!(design.failing_line(script), Some(script.lines().count()), "{script}");
        }
        Ok(comparison)
    }

    #[track_caller]
    fn proves(&self, text: &str) {
        let comparison = self.compare(text).unwrap();
        assert!(comparison.proved(), "{comparison}");
    }

    /// The first difference.
    #[track_caller]
    fn refutes(&self, text: &str) -> Counterexample {
        let comparison = self.compare(text).unwrap();
        comparison.counterexamples().next().unwrap_or_else(|| panic!("{comparison}")).clone()
    }

    #[track_caller]
    fn script_for(&self, from: &str, to: &str) -> String {
        self.refutes(&self.changed(from, to)).script.unwrap()
    }
}

const COUNTER: &str = "
module counter(input clk, input rst, input en, output reg [3:0] q, output top);
    always @(posedge clk) if (rst) q <= 0; else if (en) q <= q == 9 ? 0 : q + 1;
    assign top = q == 9;
endmodule";

const COUNTER_IN_VHDL: &str = "
library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity bcd is generic (LAST : natural := 9);
    port (TOP : out std_logic; Q : out unsigned(3 downto 0); EN, RST, CLK : in std_logic);
end;
architecture down of bcd is
    signal left : natural range 0 to 15 := 3;
begin
    process (clk) begin
        if rising_edge(clk) then
            if rst = '1' or (en = '1' and left = 0) then left <= last;
            elsif en = '1' then left <= left - 1; end if;
        end if;
    end process;
    q <= to_unsigned(last, 4) - left;
    top <= '1' when left = 0 else '0';
end;";
