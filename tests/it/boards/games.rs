//! The games are ordinary designs on a board.

use gatecade::hardware::Frequency;
use gatecade::sim::{Engine, VirtualPanel};
use gatecade::{Board, Design};

use super::{Project, has, says};

/// What the panel shows after each of some moves.
fn played(mut panel: VirtualPanel) -> Vec<(String, u64)> {
    let moves: [fn(&mut VirtualPanel) -> gatecade::Result<()>; 5] = [
        |it| it.set_switches(1),
        |it| it.set_switches(0),
        |it| it.press(1),
        |it| it.hold(2),
        VirtualPanel::reset,
    ];
    moves.map(|made| made(&mut panel).map(|()| (panel.display(), panel.all_leds())).unwrap()).into()
}

#[test]
fn a_top_modules_netlist_plays_as_its_verilog_does() {
    let design = Design::load("fifteen", Frequency::MIN).unwrap();
    // Drained contacts, a static display with switches for buttons, and more digits than the game's.
    for (name, start) in
        [("alchitry-cu", "t 01"), ("de10-lite", "  t 01"), ("nexys-a7", "    t 01")]
    {
        let board = Board::load(name).unwrap();
        let [ours, icarus] = [Engine::Compiled, Engine::Icarus]
            .map(|engine| played(VirtualPanel::on_board(&design, &board, engine, 3).unwrap()));
        assert_eq!(ours, icarus, "{name}");
        assert_eq!(ours[3], (start.to_owned(), 1), "{name}");
    }
}

#[test]
fn a_further_output_of_a_game_gets_its_pin_or_a_warning() {
    let source = "module game(input clock, reset, input [3:0] buttons, input [7:0] switches,
        output [7:0] leds, segments, output [3:0] digits, output vga_hsync, tone, debug);
        assign {leds, segments, digits} = switches, {vga_hsync, tone, debug} = buttons; endmodule";
    let project = Project::new(&[("game.v", source)]);
    says(
        project.run("generate mine --board basys3 --out out").success(),
        &["warning: the output `debug` has no pin"],
    );
    has(&project.read("out/mine.xdc"), &["P19 [get_ports {vga_hsync}]", "G2 [get_ports {tone}]"]);
}

#[test]
fn the_referee_judges_a_game_in_a_boards_own_ports_and_its_scripts_play_there() {
    let project = Project::new(&[]);
    project.run("generate fifteen --board de10-lite --clock 25kHz --out out").success();
    // Without their first lines, these are a student's files.
    for file in ["fifteen.v", "fifteen.qsf"] {
        project.write(
            &format!("mine/{file}"),
            project.read(&format!("out/{file}")).split_once('\n').unwrap().1,
        );
    }
    let check = "check mine --top fifteen --rules fifteen --board de10-lite --clock 25kHz";
    project.run(check).success();
    says(project.run("check mine --top fifteen --rules fifteen").code(1), &["did not pass"]);

    let swapped = project
        .read("mine/fifteen.qsf")
        .replace("leds[7]", "?")
        .replace("leds[6]", "leds[7]")
        .replace('?', "leds[6]");
    project.write("mine/fifteen.qsf", &swapped);
    let report = String::from_utf8(project.run(check).code(1).get_output().stdout.clone()).unwrap();
    let command = report.split_once("gatecade sim").unwrap().1.lines().next().unwrap();
    says(project.run(&format!("sim {command}")).code(1), &["expected leds"]);
}
