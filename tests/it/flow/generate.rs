//! `list` and `generate`, with no tools on the PATH.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;

use rust_hdl_bsp_alchitry_cu::pins::map_alchitry_pin_to_cu_pad;

use super::{BOARDS, Desk, assert_contains, edited};

/// The name of every bit of the top module's ports.
fn port_bits(verilog: &str) -> BTreeSet<String> {
    let header = verilog.split_once("\nmodule ").unwrap().1.split_once(");").unwrap().0;
    let bits =
        |line: &str| match line.trim_end_matches(',').split_whitespace().collect::<Vec<_>>()[..] {
            [_, "wire", name] => vec![name.to_owned()],
            [_, "wire", range, name] => {
                let top: usize = range[1..].strip_suffix(":0]").unwrap().parse().unwrap();
                (0..=top).map(|bit| format!("{name}[{bit}]")).collect()
            }
            _ => panic!("not a typed port: {line}"),
        };
    header.lines().skip(1).flat_map(bits).collect()
}

/// Each port bit's pin, from constraints of any format.
fn locations(constraints: &str) -> BTreeMap<String, String> {
    let mut locations = BTreeMap::new();
    for line in constraints.lines() {
        let (port, pin) = match line.split(' ').collect::<Vec<_>>()[..] {
            ["set_io", .., port, pin] => (port, pin),
            ["set_property", "PACKAGE_PIN", pin, _, port] => (&port[1..port.len() - 2], pin),
            ["set_location_assignment", pin, "-to", port] => (port, &pin["PIN_".len()..]),
            ["LOCATE", "COMP", port, "SITE", pin] | ["IO_LOC", port, pin] => {
                (port.trim_matches('"'), pin.trim_matches(['"', ';']))
            }
            _ => continue,
        };
        assert!(!locations.values().any(|taken| taken == pin), "{pin} is used twice");
        assert_eq!(locations.insert(port.to_owned(), pin.to_owned()), None);
    }
    locations
}

/// The Verilog and the pin constraints.
fn generate(desk: &Desk, design: &str, board: &str) -> (String, String) {
    let listed = desk.run(&format!("generate {design} --board {board}")).succeeds();
    let files: Vec<_> = listed.lines().collect();
    (desk.read(files[0]), desk.read(files[1]))
}

#[test]
fn list_names_designs_blocks_and_boards() {
    let desk = Desk::new();
    let list = desk.run("list").succeeds();
    assert_contains(&list, &["fifteen-mealy", "crack-the-code", "self-test", "comparator"]);
    assert_contains(&list, &BOARDS);
    assert_eq!(desk.run("list --show de2").succeeds(), super::board_file("de2"));
}

#[test]
fn ports_and_constraints_match_for_every_design_on_every_board() {
    let desk = Desk::new();
    desk.write("mine.toml", &desk.run("list --show template").succeeds());
    let designs = crate::evidence::built_in_designs();
    for board in BOARDS.into_iter().chain(["mine.toml"]) {
        for design in designs.iter().filter(|design| crate::evidence::suits(design, board)) {
            let (verilog, constraints) = generate(&desk, design, board);
            let (bits, pins) = (port_bits(&verilog), locations(&constraints));
            assert!(bits.iter().eq(pins.keys()), "{design} on {board}: {bits:?} {pins:?}");
            if !constraints.contains("set_io") {
                let is_standard = |line: &&str| {
                    ["IOSTANDARD", "IO_STANDARD", "IO_TYPE"].iter().any(|it| line.contains(it))
                };
                assert_eq!(constraints.lines().filter(is_standard).count(), bits.len());
            }
        }
    }
}

#[test]
fn the_cu_agrees_with_its_board_crate() {
    let pins = locations(&generate(&Desk::new(), "fifteen", "alchitry-cu").1);
    let of = |port: &str, count| -> Vec<_> {
        (0..count).map(|bit| pins[&format!("{port}[{bit}]")].as_str()).collect()
    };
    let connector = |names: &'static str| -> Vec<_> {
        names.split(' ').map(map_alchitry_pin_to_cu_pad).collect()
    };
    assert_eq!(pins["clock"], "P7");
    assert_eq!(of("segments", 8), connector("A5 A6 A48 A46 A45 A3 A2 A49"));
    assert_eq!(of("digits", 4), connector("A9 A8 A42 A43"));
    assert_eq!(of("held_low", 8), ["J11", "K11", "K12", "K14", "L12", "L14", "M12", "N14"]);
    assert_eq!(of("held_low", 24)[16..], connector("A21 A20 A18 A17 A15 A14 A12 A11"));
}

#[test]
fn every_spare_led_of_a_cu_is_driven_low() {
    for board in ["alchitry-cu", "alchitry-cu-v2"] {
        let (verilog, _) = generate(&Desk::new(), "fifteen", board);
        assert_contains(&verilog, &["output wire [23:0] held_low", "assign held_low = 24'b0;"]);
        assert_eq!(verilog.contains("inout"), board == "alchitry-cu");
    }
}

#[test]
fn the_verilog_suits_vivado_and_an_old_quartus() {
    let desk = Desk::new();
    let (verilog, _) = generate(&desk, "crack-the-code", "de2");
    assert_eq!(verilog.lines().nth_back(1), Some("`default_nettype wire"));
    for line in verilog.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["input" | "output" | "inout", kind, ..] => assert!(matches!(kind, "wire" | "reg")),
            [first, ..] if first == "for" || first.starts_with("for(") => panic!("a loop: {line}"),
            _ => {}
        }
    }
    desk.real("iverilog");
    let file = "build/crack-the-code-de2/crack_the_code.v";
    desk.command("iverilog").args(["-g2001", "-tnull", file]).assert().success().stderr("");
}

#[test]
fn a_board_may_lack_pins() {
    let desk = Desk::new();
    let fpga = "[fpga]\ntoolchain = 'icestorm'\ndevice = 'UP5K'\npackage = 'sg48'";
    let pins = "[clock]\npin = 35\nrate = '12MHz'\n[leds]\npins = ['-', 11, '-', 37]\n\
                [buttons]\npins = ['-', 10]\nactive = 'low'\npull = 'up'";
    desk.write("small.toml", &format!("version = 1\n{fpga}\n{pins}"));
    let (verilog, pcf) = generate(&desk, "fifteen", "small.toml");
    assert_eq!(Vec::from_iter(port_bits(&verilog)), ["buttons", "clock", "leds[0]", "leds[1]"]);
    let wiring =
        ["reset(1'b0)", "{2'b0, ~buttons, 1'b0}", "{core_pins_leds[3], core_pins_leds[1]}"];
    assert_contains(&verilog, &wiring);
    assert_contains(&pcf, &["set_io -pullup yes buttons 10\n", "set_frequency clock 12\n"]);
}

#[test]
fn the_same_bytes_come_on_every_run() {
    let [first, second] = [(); 2].map(|()| generate(&Desk::new(), "crack-the-code", "alchitry-cu"));
    assert!(first == second);
}

#[test]
fn blocks_and_the_plain_panel_get_one_file() {
    let desk = Desk::new();
    assert_eq!(desk.run("generate --block rng").succeeds(), "build/rng/rng.v\n");
    assert_eq!(desk.run("generate fifteen --clock 25kHz --out o").succeeds(), "o/fifteen.v\n");
    assert_eq!(port_bits(&desk.read("o/fifteen.v")).len(), 34);
}

#[test]
fn every_listed_block_is_verilog_that_compiles() {
    let desk = Desk::new();
    desk.real("iverilog");
    let list = desk.run("list").succeeds();
    let rows = list.split("\n\n").find(|part| part.starts_with("Blocks")).unwrap().lines().skip(1);
    let blocks = Vec::from_iter(rows.map(|row| row.split_whitespace().next().unwrap()));
    assert_eq!(blocks.len(), 8);
    for block in blocks {
        let file = desk.run(&format!("generate --block {block}")).succeeds();
        let arguments = ["-g2001", "-tnull", "-s", &block.replace('-', "_"), file.trim()];
        desk.command("iverilog").args(arguments).assert().success();
    }
}

#[test]
fn only_the_build_script_is_executable() {
    let desk = Desk::new();
    for file in desk.run("generate fifteen --board alchitry-cu").succeeds().lines() {
        let mode = desk.path(file).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o100 != 0, file.ends_with(".sh"), "{file}");
    }
}

#[test]
fn wrong_requests_say_what_is_possible() {
    let desk = Desk::new();
    desk.run("generate fifteen --board basys").fails_with(&["did you mean `basys3`", "de2-27mhz"]);
    desk.run("generate fifteen --board CU").fails_with(&["did you mean `alchitry-cu`"]);
    desk.run("generate fifteen --board zed").fails_with(&["unknown board `zed`\n"]);
    desk.run("generate sixteen --board de2").fails_with(&["unknown design", "crack-the-code"]);
    desk.run("generate --block alu").fails_with(&["unknown block", "die-counter"]);
    desk.run("generate fifteen --board gone.toml").fails_with(&["cannot read `gone.toml`"]);
    assert_contains(&desk.run("generate fifteen --clock 1kHz").stderr, &["25 kHz to 250 MHz"]);
    for usage in ["", "fifteen", "--board de2", "fifteen --block rng", "--block rng --board de2"] {
        assert_eq!(desk.run(&format!("generate {usage}")).code, Some(2), "{usage}");
    }
    assert!(!desk.has("build"));
}

#[test]
fn other_peoples_files_are_left_alone() {
    let desk = Desk::new();
    for (name, text) in [("fifteen.v", "module mine;"), ("fifteen.bin", "mine"), ("notes", "mine")]
    {
        desk.write(name, text);
    }
    for (command, file) in [("generate", "fifteen.v"), ("build", "fifteen.bin")] {
        let ran = desk.run(&format!("{command} fifteen --board alchitry-cu --out ."));
        ran.fails_with(&[&format!("{file}` exists, and Gatecade did not write it")]);
    }
    assert_eq!(desk.read("fifteen.v"), "module mine;");
    assert!(desk.has("fifteen.bin") && desk.has("notes") && !desk.has("fifteen.pcf"));
}

#[test]
fn only_the_files_that_quartus_rewrites_may_lose_their_mark() {
    let desk = Desk::new();
    let generate = || desk.run("generate fifteen --board de2 --out o");
    desk.write("o/fifteen.qsf", "a project of my own");
    generate().fails_with(&["fifteen.qsf` exists"]);

    desk.write("o/fifteen.qsf", "");
    generate().succeeds();
    desk.vendor_tools("1", "");
    desk.run("build fifteen --board de2 --out o").succeeds();
    assert!(desk.read("o/fifteen.qpf").starts_with("# Copyright"));
    generate().succeeds();
    desk.write("o/fifteen.sdc", "timing of my own");
    generate().fails_with(&["fifteen.sdc` exists"]);
}

#[test]
fn a_bitstream_goes_when_its_sources_change() {
    let desk = Desk::new();
    desk.write("mine.toml", &edited("alchitry-cu", "\"J12\"", "\"H11\""));
    desk.quick_icestorm();
    desk.run("build fifteen --board alchitry-cu --out o").succeeds();
    desk.run("generate fifteen --board alchitry-cu --out o").succeeds();
    assert!(desk.has("o/fifteen.bin"));
    desk.run("generate fifteen --board mine.toml --out o").succeeds();
    assert!(!desk.has("o/fifteen.bin"));
}
