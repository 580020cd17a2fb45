//! Users' VHDL, held against GHDL's simulator.
//!
//! The GHDL is the product's: `GATECADE_GHDL`, or the one on the PATH.

mod generator;
mod idioms;
mod messages;

use std::path::Path;

use super::harness::{self, Case, POWER_UP, Trace};

/// A whole game. `units` come before it, and its architecture is `declarations begin statements`.
/// Each design unit uses the IEEE's `packages`.
fn case(name: &str, packages: &str, units: &str, architecture: &str) -> Case {
    let uses = packages.split(' ').map(|package| format!(" use ieee.{package}.all;"));
    let context = format!("library ieee; use ieee.std_logic_1164.all;{}", String::from_iter(uses));
    let line = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        ["entity" | "package", _, "is", ..] => format!("{context}\n{line}\n"),
        _ => format!("{line}\n"),
    };
    let text = format!(
        "{}{context}
entity game is port (clock, reset : in std_logic; buttons : in std_logic_vector(3 downto 0);
  switches : in std_logic_vector(7 downto 0); leds, segments : out std_logic_vector(7 downto 0);
  digits : out std_logic_vector(3 downto 0));
end;
architecture rtl of game is
{architecture}
segments <= x\"00\"; digits <= x\"0\";
end;
",
        String::from_iter(units.lines().map(line))
    );
    Case { name: name.to_owned(), files: vec![("game.vhd".to_owned(), text)] }
}

/// What GHDL's simulator makes of the source.
fn on_ghdl(case: &Case, folder: &Path) -> Trace {
    let inputs = harness::moves()
        .into_iter()
        .map(|it| format!("\"{}{:04b}{:08b}\"", u8::from(it.reset), it.buttons, it.switches));
    let bench = format!(
        "library ieee; use ieee.std_logic_1164.all; use std.textio.all;
         entity bench is end;
         architecture a of bench is
           type moves is array (natural range <>) of std_logic_vector(12 downto 0);
           constant script : moves := ({});
           signal inputs : std_logic_vector(12 downto 0) := (others => '0');
           signal clock : std_logic := '0';
           signal leds : std_logic_vector(7 downto 0);
         begin
           dut : entity work.game
             port map (clock, inputs(12), inputs(11 downto 8), inputs(7 downto 0), leds, open, open);
           process
             variable text : line;
             procedure cycle is begin
               wait for 10 ns; clock <= '1'; wait for 10 ns; clock <= '0'; wait for 10 ns;
             end;
           begin
             for i in 1 to {POWER_UP} loop cycle; end loop;
             for step in script'range loop
               inputs <= script(step); cycle; write(text, '=');
               for i in leds'range loop write(text, std_logic'image(leds(i))(2)); end loop;
               writeline(output, text);
             end loop;
             wait;
           end process;
         end;",
        Vec::from_iter(inputs).join(",")
    );
    std::fs::write(folder.join("bench.vhd"), bench).unwrap();
    let ghdl = std::env::var("GATECADE_GHDL").unwrap_or("ghdl".to_owned());
    let run = |standard| {
        let options = ["-c", standard, "-fsynopsys", "-fexplicit", "-frelaxed"];
        let rest = ["game.vhd", "bench.vhd", "-r", "bench", "--ieee-asserts=disable"];
        harness::run(folder, &ghdl, &[options, rest].concat())
    };
    let printed = run("--std=08").or_else(|newer| run("--std=93c").map_err(|_| newer));
    let printed =
        printed.unwrap_or_else(|error| panic!("`{}`: {error}\n{}", case.name, case.files[0].1));
    printed.lines().filter_map(|line| line.strip_prefix('=')).map(str::to_owned).collect()
}

fn hold(cases: &[Case]) {
    harness::hold(cases, on_ghdl).assert_sound();
}

#[test]
fn generated_designs_mean_what_they_do_in_ghdl() {
    hold(&Vec::from_iter((0..4).map(generator::design)));
}

#[test]
#[ignore = "a long check, for whichever GHDL and yosys are on the PATH"]
fn long_generated_designs_mean_what_they_do_in_ghdl() {
    let first: u64 = std::env::var("GATECADE_SEED").map_or(100, |seed| seed.parse().unwrap());
    // yosys takes far longer over one large batch of these than over several small ones.
    for seed in (first..first + 24).step_by(3) {
        hold(&Vec::from_iter((seed..seed + 3).map(generator::design)));
    }
}
