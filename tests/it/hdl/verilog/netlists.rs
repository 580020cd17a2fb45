//! What the generated Verilog is, and the values that no simulator gives.

use gatecade::Design;
use gatecade::hardware::Frequency;
use gatecade::sim::{Contacts, Engine, VirtualPanel};

use crate::hdl::harness::yosys;
use crate::hdl::{folder, game, load, says};

/// `leds` after one cycle of each of `moves`, which are reset, the buttons and the switches.
/// It must be the same on the engine, and on Icarus running the generated Verilog.
#[track_caller]
fn leds(design: &Design, moves: &[(bool, u8, u8)]) -> Vec<u8> {
    let [ours, theirs] = [Engine::Compiled, Engine::Icarus].map(|engine| {
        let mut panel = VirtualPanel::on(design, engine, 0).unwrap();
        let step = |&(reset, buttons, switches): &(bool, u8, u8)| {
            panel.drive(Contacts { reset, buttons, switches });
            panel.run(1).unwrap();
            panel.leds()
        };
        Vec::from_iter(moves.iter().map(step))
    });
    assert_eq!(ours, theirs);
    ours
}

fn design(body: &str) -> Design {
    load(&[("a.v", &game(body))], "a.v").unwrap()
}

#[test]
fn what_verilog_leaves_unknown_is_zero_in_the_generated_verilog_too() {
    for (body, known) in [
        ("assign leds = 8'd100 / (3 - switches);", 50),
        ("assign leds = 8'd101 % (3 - switches);", 1),
        ("wire [2:0] v = 3'b111; assign leds = v[switches];", 1),
        (
            "reg [7:0] m [0:3]; initial begin m[0] = 1; m[2] = 4; end assign leds = m[switches[1:0] + 1];",
            4,
        ),
        ("assign leds = switches == 1 ? 8'd7 : 8'bx;", 7),
    ] {
        assert_eq!(leds(&design(body), &[(false, 0, 1), (false, 0, 3)]), [known, 0], "{body}");
    }
}

#[test]
fn the_first_of_two_asynchronous_inputs_wins() {
    for (first, second, value) in [("buttons[0]", "reset", 1), ("reset", "buttons[0]", 0)] {
        let body = format!(
            "reg q = 0; assign leds = q;
             always @(posedge clock or posedge reset or posedge buttons[0])
               if ({first}) q <= {value}; else if ({second}) q <= !{value}; else q <= switches[0];"
        );
        let moves = [(true, 0, 0), (true, 1, 0), (false, 1, 0), (false, 0, 0), (false, 0, 1)];
        assert_eq!(leds(&design(&body), &moves), [0, value, 1, 0, 1], "{body}");
    }
}

#[test]
fn an_output_that_can_be_z_is_dark_and_never_goes_to_a_pin() {
    let text = game("assign leds = buttons[0] ? switches : 8'bz;");
    let desk = folder(&[("a.v", &text)]);
    let path = desk.path().join("a.v");
    let design = Design::load(path.to_str().unwrap(), Frequency::MIN).unwrap();
    assert_eq!(leds(&design, &[(false, 1, 5), (false, 0, 5)]), [5, 0]);
    for flags in [["--board", "basys3"], ["--clock", "25kHz"]] {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_gatecade"));
        let refused =
            command.current_dir(&desk).args(["generate", "a.v"]).args(flags).assert().code(1);
        says(String::from_utf8_lossy(&refused.get_output().stderr), &["error: the output `leds`"]);
    }
}

#[test]
fn a_cast_to_an_enum_and_a_case_without_a_default_are_read() {
    let body = "typedef enum logic [1:0] {REST, RUN, DONE} state_t; state_t state, next;
                always_ff @(posedge clock) state <= reset ? REST : next;
                always_comb case (state)
                  REST: next = state_t'(switches + 1); RUN: next = DONE; DONE: next = REST;
                endcase
                assign leds = state;";
    let design = load(&[("a.sv", &game(body))], "a.sv").unwrap();
    let moves = [(true, 0, 0), (false, 0, 4), (false, 0, 4), (false, 0, 5), (false, 0, 5)];
    assert_eq!(leds(&design, &moves), [0, 1, 2, 0, 2]);
    says(&design.warnings()[0], &["`next` is a latch", "a.sv:3"]);
}

#[test]
fn a_case_that_is_promised_to_be_full_makes_no_latch_and_keeps_an_earlier_value() {
    for (name, promise) in [("a.sv", "unique"), ("a.v", "(* full_case *)")] {
        let body = format!(
            "reg [3:0] a, b; assign leds = {{a, b}};
             always @* begin a = 7; {promise} case (switches) 0: b = 1; 1: begin a = 2; b = 3; end endcase end"
        );
        let design = load(&[(name, &game(&body))], name).unwrap();
        assert_eq!(design.warnings(), []);
        assert_eq!(leds(&design, &[(false, 0, 1), (false, 0, 2)]), [0x23, 0x70]);
    }
}

#[test]
fn an_instance_needs_no_name() {
    let part = "module part(input [7:0] a, output [7:0] y); assign y = ~a; endmodule\n";
    let design =
        load(&[("a.v", &(part.to_owned() + &game("part(switches, leds);")))], "a.v").unwrap();
    assert_eq!(leds(&design, &[(false, 0, 1)]), [0xFE]);
}

#[test]
fn a_large_ram_is_cleared_or_filled_in_a_loop() {
    for (value, wanted) in [("0", 0), ("i / 16", 0xFE)] {
        let body = format!(
            "reg [7:0] m [0:4095]; integer i; initial for (i = 0; i < 4096; i = i + 1) m[i] = {value};
             always @(posedge clock) if (reset) m[{{switches, buttons}}] <= 9;
             assign leds = m[{{switches, buttons}}];"
        );
        assert_eq!(leds(&design(&body), &[(false, 3, 0xFE), (true, 3, 0xFE)]), [wanted, 9]);
    }
}

#[test]
fn block_ram_is_inferred_from_the_generated_verilog() {
    let write = "if (buttons[0]) m[at] <= {2{switches}};";
    let rams = [
        ("[7:0] m [0:511]", format!("{write} q <= m[at];"), "q", 1),
        ("[7:0] m [0:511]", format!("{write} held <= at;"), "m[held]", 1),
        // Not a power of two, and so not 2,048 words.
        ("[7:0] m [0:1499]", format!("{write} if (buttons[1]) q <= m[~at];"), "q", 3),
        (
            "[15:0] m [0:255]",
            "if (buttons[0]) m[at][7:0] <= switches; if (buttons[1]) m[at][15:8] <= switches; q <= m[at];"
                .to_owned(),
            "q[15:8] ^ q[7:0]",
            1,
        ),
    ];
    let (mut all, mut script) = (String::new(), "read_verilog all.v; design -save all".to_owned());
    for (index, (declared, process, output, count)) in rams.into_iter().enumerate() {
        let name = format!("ram{index}.v");
        let body = format!(
            "reg {declared}; reg [15:0] q; reg [10:0] held; wire [10:0] at = {{buttons[3:1], switches}};
             always @(posedge clock) begin {process} end assign leds = {output};"
        );
        all += &load(&[(&name, &game(&body))], &name).unwrap().verilog().unwrap();
        script += &format!(
            "; design -load all; synth_ice40 -top ram{index} -run :map_ffram; select -assert-count {count} t:SB_RAM40_4K*"
        );
    }
    yosys(folder(&[("all.v", &all)]).path(), &script).unwrap();
}

#[test]
fn a_list_of_ports_that_is_too_short_gets_a_warning() {
    let part =
        "module part(output [7:0] spare, y, input [7:0] a); assign y = ~a, spare = 0; endmodule\n";
    let warnings = |list: &str| {
        let text = part.to_owned() + &game(&format!("part p({list});"));
        String::from_iter(
            load(&[("a.v", &text)], "a.v").unwrap().warnings().iter().map(ToString::to_string),
        )
    };
    says(warnings("leds, "), &["`p` lists 2 of the 3 ports of `part`, so `a` is left open"]);
    assert_eq!([", leds, switches", ".y(leds), .a(switches)"].map(warnings), ["", ""]);
}
