//! Users' Verilog and VHDL as designs.

mod harness;
mod meaning;
mod project_files;
mod projects;
mod strangers;
mod verilog;
mod vhdl;

use gatecade::Design;
use gatecade::hardware::Frequency;
use tempfile::TempDir;

const PORTS: &str = "input clock, reset, input [3:0] buttons, input [7:0] switches, \
                     output [7:0] leds, segments, output [3:0] digits";

/// A whole game in Verilog with a dark display. `body` starts on line 3.
fn game(body: &str) -> String {
    format!("module game({PORTS});\nassign {{segments, digits}} = 0;\n{body}\nendmodule\n")
}

/// The same in VHDL. `declarations` are on line 4, and `body` starts on line 6.
fn vhdl_game(declarations: &str, body: &str) -> String {
    format!(
        "library ieee; use ieee.std_logic_1164.all;
entity game is port (clock, reset : in std_logic; buttons : in std_logic_vector(3 downto 0); \
         switches : in std_logic_vector(7 downto 0); leds, segments : out std_logic_vector(7 downto 0); \
         digits : out std_logic_vector(3 downto 0)); end;
architecture a of game is
{declarations}
begin segments <= x\"00\"; digits <= x\"0\";
{body}
end;
"
    )
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// The design at `inside` among `files`.
fn load(files: &[(&str, &str)], inside: &str) -> gatecade::Result<Design> {
    Design::load(folder(files).path().join(inside).to_str().unwrap(), Frequency::MIN)
}

#[track_caller]
fn says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
