//! `gatecade check --against` and `--script`: rows, files and flags.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{COUNTER, COUNTER_IN_VHDL};
use crate::referee::command::{gatecade, rows};

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn a_class_gets_rows_scripts_and_pages_with_nothing_of_the_reference() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let counter =
        COUNTER.replace("counter(", "counter #(parameter LAST = 9) (").replace("== 9", "== LAST");
    for (name, text) in [
        ("secret.v", counter.replace("always", "wire secret = en;\nalways")),
        ("ada.vhd", COUNTER_IN_VHDL.to_owned()),
        ("<b>.v", counter.replace("top = q == LAST", "top = q == 9")),
        ("fixed.v", COUNTER.to_owned()),
        ("copy.v", "`include \"secret.v\"".to_owned()),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    let line = "check ada.vhd <b>.v fixed.v copy.v --against secret.v --param last=5 --json --csv t.csv --out out";
    let all = rows(&mut gatecade(folder, line), 1);
    let column = |key: &str| Value::from_iter(all.iter().map(|row| row[key].clone()));
    assert_eq!(column("passed"), json!([true, false, false, false]), "{all:?}");
    assert_eq!(column("proved"), column("passed"));
    assert!(all[2]["error"].as_str().unwrap().contains("the top has no parameter `last`"));
    assert!(all[3]["error"].is_string());
    assert_eq!(all[1]["rules"][0]["message"], "proved");
    assert_eq!(all[1]["rules"][1]["script"], "out/b--v.top.txt");
    let table = read(folder, "t.csv");
    assert!(table.starts_with("design,passed,error,rules_passed,rules_total,q,top,warnings,proved\nada.vhd,true,,2,2,true,true,,true\n"), "{table}");

    let page = read(folder, all[1]["feedback"].as_str().unwrap());
    assert!(
        page.contains("&lt;b&gt;.v: differs")
            && page.contains("top, wanted")
            && page.contains("wait 5cycles"),
        "{page}"
    );
    assert!(!page.contains("secret") && !read(folder, "out/b--v.top.txt").contains("secret"));
    let sim = |design| {
        gatecade(folder, &format!("sim {design} --param last=5 --script out/b--v.top.txt"))
    };
    sim("<b>.v").assert().code(1);
    sim("ada.vhd").assert().success();

    // Once it is mended, its page and its script go.
    fs::write(folder.join("<b>.v"), counter).unwrap();
    gatecade(folder, "check <b>.v --against secret.v --out out").assert().success();
    assert!(!folder.join("out/b--v.html").exists() && !folder.join("out/b--v.top.txt").exists());
}

#[test]
fn gradescope_gets_a_score_and_the_script_for_each_output() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("right.v"), COUNTER).unwrap();
    fs::write(folder.join("half.v"), COUNTER.replace("top = q == 9", "top = 0")).unwrap();
    let results = |design: &str| -> Value {
        let line =
            format!("check {design} --against right.v --gradescope results.json --points 10");
        gatecade(folder, &line).assert().code(1);
        serde_json::from_str(&read(folder, "results.json")).unwrap()
    };
    let half = results("half.v");
    assert_eq!(
        [&half["score"], &half["tests"][0]["max_score"], &half["tests"][1]["score"]],
        [5.0, 5.0, 0.0]
    );
    assert_eq!([&half["tests"][0]["status"], &half["tests"][1]["status"]], ["passed", "failed"]);
    assert!(
        half["tests"][1]["output"].as_str().unwrap().ends_with("wait 9cycles\nexpect port top 1")
    );
    let missing = results("none.v");
    assert!(missing["score"] == 0.0 && missing["output"].as_str().unwrap().contains("none.v"));
}

#[test]
fn scripts_mark_a_class_on_bare_ports_and_on_a_board() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let lamps = "module m(input [15:0] sw, output [15:0] led); assign led = sw + 1; endmodule";
    for (name, text) in [
        ("right.v", COUNTER),
        ("late.v", &COUNTER.replace("top = q == 9", "top = q == 10")),
        ("peek.v", "`include \"top.txt\""),
        ("count.txt", "set port en 1\nwait 3cycles\nexpect port q 3"),
        ("top.txt", "set port en 1\nwait 9cycles\nexpect port top 1"),
        ("idle.txt", "wait 1cycle"),
        ("lamps.v", lamps),
        ("narrow.v", &lamps.replace("sw + 1", "sw[7:0] + 1")),
        ("lamps.txt", "switches 8001\nexpect leds 8002"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    let line = "check right.v late.v peek.v --script count.txt --script top.txt --json --csv t.csv";
    let all = rows(&mut gatecade(folder, line), 1);
    assert_eq!(
        [&all[1]["rules"][0]["script"], &all[1]["rules"][1]["script"]],
        [&json!(null), &json!("top.txt")]
    );
    assert!(all[1]["rules"][1]["message"].as_str().unwrap().contains("top.txt:3"));
    assert!(all[0]["proved"] == false && !all[2]["error"].as_str().unwrap().contains("9cycles"));
    assert!(read(folder, "t.csv").contains(
        "count,top,warnings\nright.v,true,,2,2,true,true,\nlate.v,false,,1,2,true,false,\n"
    ));
    gatecade(folder, "check right.v --script idle.txt").assert().code(1).stdout("");

    let all = rows(
        &mut gatecade(folder, "check lamps.v narrow.v --script lamps.txt --board basys3 --json"),
        1,
    );
    assert_eq!([&all[0]["passed"], &all[1]["passed"]], [true, false], "{all:?}");
}

#[test]
fn a_game_in_rust_is_compared_at_its_panels_ports() {
    let folder = tempfile::tempdir().unwrap();
    let line = "check fifteen crack-the-code --against fifteen --json";
    let all = rows(&mut gatecade(folder.path(), line), 1);
    assert!(
        all[0]["proved"] == true && all[1]["error"].as_str().unwrap().contains("is a program"),
        "{all:?}"
    );
    fs::write(
        folder.path().join("s.txt"),
        "board none\nset port reset 1\nwait 3cycles\nexpect port leds 0",
    )
    .unwrap();
    gatecade(folder.path(), "sim fifteen --script s.txt").assert().success();
    gatecade(folder.path(), "sim fifteen --script s.txt --board basys3").assert().code(1);
}

#[test]
fn wrong_usage_is_refused_before_anything_is_read() {
    for flags in [
        "",
        " --against r.v --rules fifteen",
        " --against r.v --strict",
        " --against r.v --script s.txt",
        " --script s.txt --no-reset",
        " --rules fifteen --assume a",
        " --against r.v --param N",
        " --against r.v --param N=1;",
        " b.v --against r.v --gradescope r.json",
        " --against r.v --gradescope r.json --csv r.json",
        " --against r.v --gradescope r.json --points nan",
    ] {
        gatecade(Path::new("."), &format!("check a.v{flags}")).assert().code(2);
    }
}

/// The text of each block of this `language` in `page`.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_instructors_labs_are_marked_as_the_page_says_and_give_the_picture() {
    let (page, folder) = (read(Path::new("docs"), "instructor.md"), tempfile::tempdir().unwrap());
    let folder = folder.path();
    let commands =
        blocks(&page, "sh").into_iter().flat_map(str::lines).filter(|it| it.contains("--against"));
    let slips = [
        ("adder", ["a + b", "b + a"], [" + carry_in", ""]),
        ("counter", ["digit == 9", "digit >= 9"], ["PERIOD - 1", "PERIOD"]),
        (
            "detector",
            ["ONE = 1, ONES = 2", "ONE = 2, ONES = 1"],
            ["posedge clock", "posedge clock, posedge reset"],
        ),
    ];
    let mut marked = 0;
    for ((answer, command), (name, right, wrong)) in
        blocks(&page, "verilog").into_iter().zip(commands).zip(slips)
    {
        marked += 1;
        let lab = folder.join(format!("lab{marked}"));
        fs::create_dir(&lab).unwrap();
        fs::write(folder.join(format!("{name}.v")), answer).unwrap();
        for (student, [from, to]) in [("right.v", right), ("wrong.v", wrong)] {
            assert!(answer.contains(from), "{from}");
            fs::write(lab.join(student), answer.replace(from, to)).unwrap();
        }
        let line = command.replace('*', &format!("right.v lab{marked}/wrong.v"));
        gatecade(folder, "check").args(&shlex::split(&line).unwrap()[2..]).assert().code(1);
        let table = read(folder, &format!("lab{marked}.csv"));
        let proved = Vec::from_iter(table.lines().filter_map(|line| line.rsplit(',').next()));
        assert_eq!(proved, ["proved", "true", "false"], "{table}");
    }
    assert_eq!(marked, 3);
    let feedback = read(folder, "feedback/lab3-wrong-v.html");
    let picture = &feedback[feedback.find("<svg").unwrap()..feedback.find("</figure>").unwrap()];
    crate::diagram::controllers::assert_current("images/timing.svg", picture);
}
