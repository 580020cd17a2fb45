//! `gatecade export` as a command. `tests/web` plays its pages in a browser.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::inflate::decompress_to_vec_zlib;
use serde_json::Value;

fn export(folder: &Path, arguments: &[&str]) -> Assert {
    cargo_bin_cmd!("gatecade").current_dir(folder).arg("export").args(arguments).assert()
}

fn complaint(outcome: Assert) -> String {
    String::from_utf8(outcome.get_output().stderr.clone()).unwrap()
}

fn description(page: &Path) -> Value {
    let html = fs::read_to_string(page).unwrap();
    let packed = html.split_once("id=\"description\">").unwrap().1.split_once('<').unwrap().0;
    let json = decompress_to_vec_zlib(&BASE64_STANDARD.decode(packed).unwrap()).unwrap();
    serde_json::from_slice(&json).unwrap()
}

#[test]
fn the_whole_cpu_and_a_full_rom_make_pages_of_under_200_kb() {
    let folder = tempfile::tempdir().unwrap();
    let line = |n: u32| format!("{} DIG! \\ shows number {n}\n", n * 7919 % 65_521);
    let program = format!(": MAIN\n{};", String::from_iter((0..1000).map(line)));
    fs::write(folder.path().join("full.whyp"), program).unwrap();
    for (design, page) in [("live", "live.html"), ("full.whyp", "full.html")] {
        export(folder.path(), &[design]).success().stdout(format!("{page}\n"));
        assert!(fs::metadata(folder.path().join(page)).unwrap().len() < 200_000, "{design}");
    }
    assert!(complaint(export(folder.path(), &["live"])).contains("export the program itself"));
    let addresses = &description(&folder.path().join("full.html"))["inside"]["addresses"];
    assert!(addresses.as_array().unwrap().len() > 2000);
}

#[test]
fn a_larger_page_gets_a_warning_whose_remedy_works() {
    let folder = tempfile::tempdir().unwrap();
    let noise = |n: u64| format!("\\ {:X}\n", n.pow(4).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let program = format!(": MAIN ;\n{}", String::from_iter((0..15_000).map(noise)));
    fs::write(folder.path().join("long.whyp"), program).unwrap();
    assert!(complaint(export(folder.path(), &["long.whyp"]).success()).contains("`--no-inside`"));
    let remedied = complaint(export(folder.path(), &["long.whyp", "--no-inside"]).success());
    assert!(!remedied.contains("warning"), "{remedied}");
    assert_eq!(description(&folder.path().join("long.html"))["inside"], Value::Null);
}

#[test]
fn it_replaces_an_earlier_page_but_no_input_or_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("a.whyp", ": MAIN ;"), ("a.html", "<!doctype html>\n<p>Mine"), ("rules", "")];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    for (name, text) in files {
        export(folder.path(), &["a.whyp", "--rules", "rules", "--out", name]).code(1);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
    for design in ["a.whyp", "fifteen"] {
        export(folder.path(), &[design, "--out", "b.html"]).success();
    }
    assert_eq!(description(&folder.path().join("b.html"))["name"], "fifteen");
}

#[test]
fn a_page_holds_each_source_but_none_of_its_folders() {
    let folder = tempfile::tempdir().unwrap();
    let private = folder.path().join("private");
    fs::create_dir(&private).unwrap();
    fs::write(private.join("words.whyp"), ": SHOW DIG! ;").unwrap();
    fs::write(private.join("my game.whyp"), "INCLUDE words.whyp\n: MAIN 1 SHOW ;").unwrap();
    export(folder.path(), &[private.join("my game.whyp").to_str().unwrap()]).success();
    let found = description(&folder.path().join("my game.html"));
    assert_eq!(found["replay"], "gatecade sim 'my game.whyp'");
    assert_eq!(found["inside"]["files"][1]["name"], "words.whyp");
    assert!(!found.to_string().contains("private"));
}

#[test]
fn a_replay_names_the_board_and_the_pins_but_none_of_their_folders() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join("private").join(name).to_str().unwrap().to_owned();
    fs::create_dir_all(path("lab/pins")).unwrap();
    fs::write(path("lab/wire.v"), "module pass(input a, output y); assign y = a; endmodule")
        .unwrap();
    fs::copy("constraints/basys3.toml", path("mine.toml")).unwrap();
    let pins =
        "set_property PACKAGE_PIN V17 [get_ports a]\nset_property PACKAGE_PIN U16 [get_ports y]";
    for (file, named) in [("lab/pins/a.xdc", "lab/pins/a.xdc"), ("b.xdc", "b.xdc")] {
        fs::write(path(file), pins).unwrap();
        export(
            folder.path(),
            &[&path("lab"), "--pins", &path(file), "--board", &path("mine.toml")],
        )
        .success();
        let found = description(&folder.path().join("lab.html"));
        assert_eq!(found["replay"], format!("gatecade sim lab --pins {named} --board mine.toml"));
        assert_eq!(found["board"]["lamps"][0]["caption"]["port"], "y");
        assert!(!found.to_string().contains("private"));
    }
}

#[test]
fn a_served_page_goes_only_to_a_browser_that_names_this_computer() {
    let mut server = Command::new(assert_cmd::cargo::cargo_bin!("gatecade"))
        .args(["play", "fifteen", "--web"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    let ask = |path: &str, host: &str| {
        let mut stream = TcpStream::connect(address)?;
        stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n").as_bytes())?;
        std::io::read_to_string(stream).map(|answer| answer[9..12].to_owned())
    };
    // A connection that says nothing must hold up no other.
    let idle = TcpStream::connect(address);
    let asked = [
        ("/", address),
        ("/latest", "localhost"),
        ("/Cargo.toml", address),
        ("/", "localhost.example"),
    ];
    let statuses = asked.map(|(path, host)| ask(path, host));
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(idle.is_ok() && address.starts_with("127.0.0.1:"), "{url}");
    assert_eq!(statuses.map(Result::unwrap), ["200", "200", "404", "403"]);
}

#[test]
fn rules_and_labels_come_from_a_file_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\u{FEFF}Button 3: Stop\r\nleds 1-0: Lives\r\nBe quick.\r\n";
    let utf_16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(folder.path().join("rules.txt"), utf_16).unwrap();
    export(folder.path(), &["fifteen", "--rules", "rules.txt"]).success();
    let board = &description(&folder.path().join("fifteen.html"))["board"];
    // The eight switches come before the buttons.
    let [button, switch] = [10, 1].map(|contact| &board["contacts"][contact]["caption"]);
    assert_eq!([&button["work"], &board["lamps"][1]["caption"]["work"]], ["Stop", "Lives"]);
    assert_eq!([&button["isUsed"], &switch["isUsed"]], [true, false]);
    assert_eq!(board["rules"][2], "Be quick.");

    let refusal = complaint(export(folder.path(), &["fifteen", "--rules", "fiften"]).code(1));
    assert!(refusal.contains("`crack-the-code` or a text file"), "{refusal}");
}

#[test]
fn the_working_folder_is_a_design_of_its_own_name() {
    let folder = tempfile::tempdir().unwrap();
    let lab = folder.path().join("lab");
    fs::create_dir(&lab).unwrap();
    fs::copy("tests/it/referee/designs/moore.v", lab.join("moore.v")).unwrap();
    export(&lab, &["."]).success().stdout("lab.html\n");
}

#[test]
fn a_state_register_can_be_chosen_and_a_missing_diagram_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let game = "module two(input clock, reset, input [3:0] buttons, input [7:0] switches,
                    output [7:0] leds, segments, output [3:0] digits);
                reg [1:0] up, down;
                always @(posedge clock) begin up <= up + buttons[0]; down <= down - buttons[1]; end
                assign leds = up + down, {segments, digits} = 0;
                endmodule";
    fs::write(folder.path().join("two.v"), game).unwrap();
    let inside = || description(&folder.path().join("two.html"))["inside"].take();
    let note = complaint(export(folder.path(), &["two.v"]).success());
    assert!(note.contains("choose with --state: down, up"), "{note}");
    assert_eq!(inside()["diagram"], Value::Null);
    export(folder.path(), &["two.v", "--state", "down"]).success();
    assert_eq!([&inside()["state"][0]["name"], &inside()["registers"][0]["name"]], ["down", "up"]);
    export(folder.path(), &["two.v", "--state", "sideways"]).code(1);
}

#[test]
fn a_whole_game_can_have_a_variants_rules_and_its_diagram_leaves_the_lights_out() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("tests/it/referee/designs/first_course.v", folder.path().join("a.v")).unwrap();
    export(folder.path(), &["a.v", "--target", "21"]).code(1);
    export(folder.path(), &["a.v", "--target", "21", "--rules", "Fifteen"]).success();
    let found = description(&folder.path().join("a.html"));
    assert!(found["board"]["rules"][0].as_str().unwrap().contains("exactly 21"));
    assert_eq!(found["replay"], "gatecade sim a.v");
    let diagram = found["inside"]["diagram"].as_str().unwrap();
    assert!(
        diagram.contains("a: state machine, 5 states") && !diagram.contains("leds"),
        "{diagram}"
    );
}

#[test]
fn a_missing_folder_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = complaint(export(folder.path(), &["fifteen", "--out", "site/a.html"]).code(1));
    assert!(refusal.contains("make the folder `site` first"), "{refusal}");
}

#[test]
fn text_that_is_not_utf_8_is_located() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rules.txt"), b"Spiel\nW\xFCrfeln\n").unwrap();
    let said = complaint(export(folder.path(), &["fifteen", "--rules", "rules.txt"]).code(1));
    assert!(said.contains("rules.txt:2:2") && said.contains("save the file as UTF-8"), "{said}");
    assert!(!folder.path().join("fifteen.html").exists());

    fs::write(folder.path().join("a.whyp"), b"\\ W\xFCrfeln\n: MAIN ;").unwrap();
    let said = complaint(export(folder.path(), &["a.whyp"]).success());
    assert!(said.contains("a.whyp:1:4") && said.contains("save the file as UTF-8"), "{said}");
}
