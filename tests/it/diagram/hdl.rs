//! Machines in Verilog, SystemVerilog and VHDL are drawn.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};

fn run(path: &Path, flags: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gatecade"));
    let output = command.arg("diagram").arg(path).args(flags).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(matches!(output.status.code(), Some(0 | 1)), "{err}");
    if output.status.success() { Ok(out) } else { Err(err) }
}

fn machine(name: &str) -> PathBuf {
    Path::new("tests/it/diagram/machines").join(name)
}

/// Draws a Verilog module with a clock, these further ports and this body.
fn draw(ports: &str, body: &str, flags: &[&str]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.v");
    fs::write(&path, format!("module m(input clk, {ports});\n{body}\nendmodule\n")).unwrap();
    run(&path, flags)
}

fn parsed(ports: &str, body: &str, flags: &[&str]) -> Value {
    let text = draw(ports, body, &[flags, &["--format", "json"]].concat()).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// Checks that each of `wanted` is in the table, however its columns are padded.
fn assert_has(table: Result<String, String>, wanted: &[&str]) {
    let table = table.unwrap();
    let squeezed = Vec::from_iter(table.split_whitespace()).join(" ");
    for part in wanted {
        assert!(squeezed.contains(part), "no `{part}` in\n{table}");
    }
}

#[test]
fn textbook_machines_read_as_their_authors_wrote_them() {
    let cases: [(&str, &[&str]); 6] = [
        (
            "traffic.vhd",
            &[
                "traffic: Moore machine, 4 states",
                "| MainAmber | timer == 400 | SideGreen | main = 3'b010, side = 3'b100 |",
                "| SideGreen | timer > 2000 | SideAmber |",
                "Reset (rst_n low) leads from any state to MainGreen. Asynchronous reset: rst_n.",
                "Cannot be reached: Flashing.",
            ],
        ),
        (
            "vending.v",
            &[
                "vending: Mealy machine, 4 states",
                "| EMPTY | coin == 2 | TEN | - |",
                "| FIFTEEN | !cancel & coin == 3 | EMPTY | change = 15, vend |",
            ],
        ),
        ("detector.sv", &["Mealy machine, 4 states", "| Got101 | x | Got1 | found |"]),
        (
            "uart.v",
            &[
                "| DATA | count == 867 & index == 7 | STOP | busy |",
                "| STOP | count == 867 & rx | IDLE | busy, data <= shift, valid <= 1 |",
                "Reset (resetn low) leads from any state to IDLE.",
            ],
        ),
        ("tap.v", &["Moore machine, 16 states", "| SHIFT_IR | tms | EXIT1_IR | shift |"]),
        ("lock.v", &["44 states", "| S10 | press & digit == 3 | S11 |", "by reset: S43."]),
    ];
    for (name, wanted) in cases {
        assert_has(run(&machine(name), &[]), wanted);
    }
}

#[test]
fn the_pictures_in_the_docs_are_current() {
    let picture = run(&machine("vending.v"), &["--format", "svg"]).unwrap();
    super::controllers::assert_current("images/vending.svg", &picture);
}

/// Whether a condition holds, for inputs that are named by one letter from `a` on.
fn holds(when: &str, inputs: [i64; 3]) -> bool {
    let value = |word: &str| {
        word.parse().unwrap_or_else(|_| {
            let whole = inputs[usize::from(word.as_bytes()[0] - b'a')];
            let bits = word[1..].split(['[', ':', ']']).filter_map(|it| it.parse().ok());
            match Vec::<u32>::from_iter(bits)[..] {
                [] => whole,
                [bit] => whole >> bit & 1,
                [high, low, ..] => whole >> low & ((2 << (high - low)) - 1),
            }
        })
    };
    let factor = |text: &str| match Vec::from_iter(text.split(' '))[..] {
        ["always"] => true,
        [flag] => (value(flag.trim_start_matches('!')) == 0) == flag.starts_with('!'),
        [a, sign, b] => match value(a).cmp(&value(b)) {
            std::cmp::Ordering::Less => ["<", "<=", "!="].contains(&sign),
            std::cmp::Ordering::Equal => ["==", "<=", ">="].contains(&sign),
            std::cmp::Ordering::Greater => [">", ">=", "!="].contains(&sign),
        },
        _ => panic!("{text}"),
    };
    when.split(" | ").any(|term| term.split(" & ").all(factor))
}

#[test]
fn every_condition_of_a_random_machine_holds_exactly_when_its_author_meant() {
    const TESTS: [&str; 12] = [
        "a",
        "!a",
        "b == #",
        "b != #",
        "b > #",
        "b <= #",
        "b[2]",
        "b[1:0] == 2",
        "c < #",
        "c >= -#",
        "c == -#",
        "!c[0]",
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..4 {
        let code = |state: usize| if round % 2 == 0 { state } else { 1 << state };
        let mut rules = Vec::new();
        for from in (0..8).flat_map(|state| [state; 3]) {
            let mut test = || {
                let number = random.random_range(1..8).to_string();
                TESTS[random.random_range(0..TESTS.len())].replace('#', &number)
            };
            let when = [test(), test()].join(" & ");
            rules.push((from, when, random.random_range(0..8), random.random_range(0..4)));
        }
        let mut body = "reg [7:0] state, next;\nalways @* begin next = state; y = 0;\n".to_owned();
        for (from, when, to, y) in &rules {
            let (from, to, when) = (code(*from), code(*to), when.replace('&', "&&"));
            body += &format!("if (state == {from} && {when}) begin next = {to}; y = {y}; end\n");
        }
        body += &format!("end\nalways @(posedge clk) state <= rst ? {} : next;", code(0));
        let ports = "input rst, input a, input [3:0] b, input signed [3:0] c, output reg [1:0] y";
        let diagram = parsed(ports, &body, &[]);

        let name = |state: usize| format!("S{}", code(state));
        let mut reached = vec![0];
        let mut done = 0;
        while let Some(&from) = reached.get(done) {
            for inputs in (0..512).map(|it| [it & 1, it >> 1 & 15, (it >> 5) - 8]) {
                let rule = rules.iter().rfind(|it| it.0 == from && holds(&it.1, inputs));
                let (to, y) = rule.map_or((from, 0), |rule| (rule.2, rule.3));
                reached.extend((!reached.contains(&to)).then_some(to));
                let fits = |it: &&Value| {
                    it["from"] == name(from) && holds(it["when"].as_str().unwrap(), inputs)
                };
                let fitting = diagram["transitions"].as_array().unwrap().iter().filter(fits);
                let found = Vec::from_iter(fitting.map(|it| json!([it["to"], it["outputs"]["y"]])));
                assert_eq!(found, [json!([name(to), y])], "{from} with {inputs:?} in\n{body}");
            }
            done += 1;
        }
        assert_eq!(diagram["states"].as_array().unwrap().len(), reached.len());
    }
}

#[test]
fn a_reset_is_found_by_what_it_does_or_named_by_a_flag() {
    let count = "s <= x ? s + 1 : 0;";
    let cases: [(String, &[&str], Value); 5] = [
        (format!("(posedge clk) if (!key) s <= 2; else {count}"), &[], json!(["key", "low", "S2"])),
        (
            format!("(negedge clk, posedge key) if (key) s <= 1; else {count}"),
            &[],
            json!(["key", "high", "S1"]),
        ),
        (format!("(posedge clk) {count}"), &[], json!([null, null, "S0"])),
        (format!("(posedge clk) {count}"), &["--reset", "X"], json!(["x", "low", "S0"])),
        (
            format!("(posedge clk) if (key) s <= 2; else {count}"),
            &["--no-reset"],
            json!([null, null, "S0"]),
        ),
    ];
    let ports = "input key, input x, output reg [1:0] s";
    for (process, flags, wanted) in cases {
        let diagram = parsed(ports, &format!("always @{process}"), flags);
        let input = &diagram["reset_input"];
        assert_eq!(json!([input["name"], input["active"], diagram["reset"]]), wanted, "{process}");
    }
    let refusal = draw(ports, "always @(posedge clk) s <= s + x;", &["--reset", "x"]).unwrap_err();
    assert!(refusal.contains("`x` is no reset"), "{refusal}");
}

#[test]
fn a_registered_output_stands_in_the_state_if_the_state_decides_it() {
    let body = "reg [1:0] state; wire [1:0] next = rst ? 0 : state + x;
        always @(posedge clk) begin state <= next; ahead <= next == 3; behind <= state == 3; end";
    let table = draw("input rst, input x, output reg ahead, output reg behind", body, &[]);
    assert_has(table, &["Moore", "| S2 | x | S3 | - |", "| S3 | x | S0 | ahead, behind <= 1 |"]);
}

#[test]
fn lone_flip_flops_and_forgotten_branches_still_make_a_machine() {
    let gates = "reg q1, q0; assign y = q1 & q0;
        always @(posedge clk) begin q0 <= ~rst & (q0 ^ x); q1 <= ~rst & (q1 ^ (q0 & x)); end";
    let ports = "input rst, input x, output y";
    assert_has(draw(ports, gates, &[]), &["4 states", "| 11 | x | 00 | y |"]);
    assert_has(draw(ports, gates, &["--state", "q1,q0"]), &["| 01 | x | 10 | - |"]);
    let latch = "localparam A = 0, B = 1, C = 2; reg [1:0] state, next; assign y = state == C;
        always @(posedge clk) state <= rst ? A : next;
        always @* case (state) A: if (x) next = B; B: next = C; C: next = A; endcase";
    assert_has(draw(ports, latch, &[]), &["| A | !x | A |", "| B | always | C |", "state: next."]);
}

#[test]
fn sixteen_input_bits_and_sixty_four_states_are_drawn_and_more_are_refused() {
    let machine = |ports: &str, width: u32, test: &str| {
        let ports = format!("input rst, {ports}, output reg [{}:0] s", width - 1);
        draw(
            &ports,
            &format!("always @(posedge clk) if (rst) s <= 0; else if ({test}) s <= s + 1;"),
            &[],
        )
    };
    assert_has(machine("input [15:0] a", 6, "a == s * 1000"), &["| S63 | a == 63000 | S0 |"]);
    assert_has(machine("input [15:0] a", 6, "^a"), &["| S63 | ^a | S0 |"]);
    assert_has(machine("input [7:0] a, b", 6, "a < b"), &["| S63 | b <= a | S63 |"]);
    assert_has(machine("input [15:0] a", 1, "(a & 16'h8001) == 1"), &["| !a[15] & a[0] |"]);
    let refusal = machine("input [16:0] a", 2, "a == 5").unwrap_err();
    assert!(refusal.contains("reads 17 input bits (a)"), "{refusal}");
    let refusal = machine("input a", 7, "a && s < 64").unwrap_err();
    assert!(refusal.contains("more than 64 states"), "{refusal}");
    let refusal = draw("input a, output y", "assign y = a;", &[]).unwrap_err();
    assert!(refusal.contains("no state machine"), "{refusal}");
}

#[test]
fn names_stay_text_in_every_format() {
    let ports = r#"input rst, input \<b>"|; , output y"#;
    let body = r#"localparam node = 0, state_ = 1, note = 2; reg [1:0] s; assign y = s == note;
        always @(posedge clk) s <= rst ? node : \<b>"|; ? state_ : note;"#;
    let [svg, dot, mermaid, table] = ["svg", "dot", "mermaid", "table"]
        .map(|format| draw(ports, body, &["--format", format]).unwrap());
    assert!(svg.contains(">!&lt;b&gt;&quot;|;</text>") && !svg.contains("<b>"), "{svg}");
    assert!(dot.contains(r#"_0 -> state_ [label="<b>\"|;"];"#), "{dot}");
    assert!(mermaid.contains("_0 --> _2: !#60;b#62;#34;#124;#59;\n"), "{mermaid}");
    assert!(table.contains(r#"| <b>"\|;  | state_ "#), "{table}");
}

#[test]
fn a_folder_called_moore_is_drawn_by_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let table = |name| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gatecade"));
        let done = command.current_dir(&folder).args(["diagram", name]).assert().success();
        String::from_utf8_lossy(&done.get_output().stdout).into_owned()
    };
    assert!(table("moore").starts_with("Fifteen: Moore controller"));
    fs::create_dir(folder.path().join("moore")).unwrap();
    fs::copy(machine("vending.v"), folder.path().join("moore/vending.v")).unwrap();
    assert!(table("./moore").starts_with("vending: Mealy machine"));
}

#[test]
fn two_outputs_that_are_always_equal_are_both_shown() {
    let body = "wire a, b; machine m(clk, go, a, b); assign y = {a, b}; endmodule
        module machine(input clk, go, output clear_a, clear_b);
        reg state = 0; always @(posedge clk) state <= !state & go;
        wire running = state & go; assign clear_a = running, clear_b = running;";
    let table = draw("input go, output [1:0] y", body, &["--no-reset"]);
    assert_has(table, &["| S1 | go | S0 | clear_a, clear_b |"]);
}

#[test]
fn an_indexed_bit_and_a_quotient_are_conditions() {
    let body = "reg state = 0; reg [2:0] n = 0;
        always @(posedge clk) begin n <= n + 1; if (!state) state <= go; else if (data[n] == 1) state <= 0; end";
    let table = draw("input go, input [7:0] data", body, &["--no-reset"]);
    assert_has(table, &["| S1 | data[n] | S0 |", "| S1 | !data[n] | S1 |"]);
    let body = "reg state = 0; reg [25:0] timer = 0, limit = 50000000;
        always @(posedge clk) begin timer <= timer + 1; limit <= limit - go;
        if (!state) state <= go; else if (timer < limit / 2) state <= 0; end";
    assert_has(draw("input go", body, &["--no-reset"]), &["| S1 | timer < limit / 2 | S0 |"]);
}

#[test]
fn the_names_of_any_enum_are_kept() {
    let machine = |before: &str, declaration: &str| {
        let folder = tempfile::tempdir().unwrap();
        let text = format!(
            "{before} module m(input logic clk, rst, go, output logic on); {declaration} ps;
             always_ff @(posedge clk) if (rst) ps <= dark; else if (go) ps <= lit;
             assign on = ps == lit; endmodule"
        );
        fs::write(folder.path().join("m.sv"), text).unwrap();
        assert_has(
            run(folder.path(), &[]),
            &["| dark | go | lit | - |", "| lit | always | lit | on |"],
        );
    };
    machine("", "enum logic [1:0] {dark, lit}");
    machine("typedef enum {dark, lit} lamp_t;", "lamp_t");
    machine("package p; typedef enum logic {dark, lit} lamp_t; endpackage", "import p::*; lamp_t");
}

#[test]
fn an_inout_port_is_what_the_design_uses_it_for() {
    let with = |more: &str| {
        let body = format!("reg state = 0; always @(posedge clk) state <= state ^ key; {more}");
        draw("inout key, inout lamp, inout [35:0] gpio", &body, &["--no-reset"])
    };
    assert_has(with("assign lamp = state; assign gpio = 36'bz;"), &["| S1 | key | S0 | lamp |"]);
    assert_has(with("assign key = state ? 1'b0 : 1'bz;"), &["key.pull"]);
}

#[test]
fn a_wire_from_an_input_to_an_output_is_no_latch() {
    let body = "reg state = 0; always @(posedge clk) state <= state ^ go; assign q = d;";
    let table = draw("input go, input [7:0] d, output [7:0] q", body, &["--no-reset"]);
    assert_has(table, &["Mealy", "| S0 | go | S1 | q = d |"]);
}

#[test]
fn an_edge_detector_on_a_bus_is_read_bit_by_bit() {
    let body = "reg state = 0; reg [1:0] was; wire [1:0] hit = keys & ~was;
                always @(posedge clk) begin was <= keys; if (hit) state <= 1; end
                assign done = state;";
    let table = draw("input [1:0] keys, output done", body, &["--no-reset"]);
    assert_has(table, &["| S0 | keys[1] & !was[1] | S1 |", "| S0 | keys[0] & !was[0] | S1 |"]);
}
