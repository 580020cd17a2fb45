//! A design is a stranger's file: it runs nothing, writes nothing, and reads only its own folder.

use gatecade::Design;
use gatecade::hardware::Frequency;

use super::{folder, game, says, vhdl_game};

const SECRET: &str = "hidden_word";

#[test]
fn nothing_outside_its_folder_is_read_written_or_quoted() {
    let desk = folder(&[("outside.v", &format!("`{SECRET} {SECRET}")), ("mine/keep", "")]);
    let outside = desk.path().join("outside.v").display().to_string();
    let memory =
        |call: &str| game(&format!("reg [7:0] m [0:3]; assign leds = m[0];\ninitial {call};"));
    let writer = format!("file f : std.textio.text open write_mode is \"{outside}\";");
    for (name, text, wanted) in [
        ("a.v", game("`include \"../outside.v\""), "no such file"),
        ("a.v", game(&format!("`include \"{outside}\"")), "no such file"),
        ("a.v", game(&format!("`define F \"{outside}\"\n`include `F")), "macro"),
        ("a.v", game("`define F \"../missing.v\"\n`include `F"), "macro"),
        ("a.v", game(&format!("`define J(a, b) a``b\n`J(`inc, lude) \"{outside}\"")), "macro"),
        ("a.v", memory(&format!("$readmemh(\"{outside}\", m)")), "no such file"),
        ("a.v", memory(&format!("$readmemh({{\"{outside}\", \"\"}}, m)")), "plain quotes"),
        (
            "a.sv",
            game("import \"DPI-C\" function int abs(int x);\nassign leds = abs(1);"),
            "cannot call C",
        ),
        ("a.vhd", vhdl_game(&writer, "leds <= switches;"), "`file` is not read"),
    ] {
        let path = desk.path().join("mine").join(name);
        std::fs::write(&path, &text).unwrap();
        let error = Design::load(path.to_str().unwrap(), Frequency::MIN).unwrap_err().to_string();
        says(&error, &[wanted]);
        assert!(!error.contains(SECRET), "{error}");
    }
    assert!(std::fs::read_to_string(outside).unwrap().contains(SECRET));
}

#[test]
#[cfg(unix)]
fn a_link_out_of_its_folder_is_not_followed() {
    let desk = folder(&[("theirs/a.v", &game("assign leds = 1;")), ("mine/keep", "")]);
    std::os::unix::fs::symlink(desk.path().join("theirs/a.v"), desk.path().join("mine/a.v"))
        .unwrap();
    for (inside, wanted) in [("mine", "holds no .v"), ("mine/a.v", "in its own folder")] {
        let path = desk.path().join(inside);
        says(Design::load(path.to_str().unwrap(), Frequency::MIN).unwrap_err(), &[wanted]);
    }
}

#[test]
fn a_huge_memory_is_refused() {
    let body = "reg m [0:1 << 21]; always @(posedge clock) m[switches] <= buttons; assign leds = m[switches];";
    says(super::load(&[("a.v", &game(body))], "a.v").unwrap_err(), &["`m` is larger"]);
}

#[test]
#[ignore = "long"]
fn long_an_endless_loop_is_stopped() {
    let body = "integer i; reg r; always @* for (i = 0; i < 16; i = i) r = i; assign leds = r;";
    says(super::load(&[("a.v", &game(body))], "a.v").unwrap_err(), &["a.v:", "loop"]);
}
