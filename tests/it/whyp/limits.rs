//! The stacks, the ROM and the memory hold what the manual promises, and no more.

use gatecade::hardware::Frequency;
use gatecade::sim::{Run, VirtualPanel};

use super::{assert_leaves, both_ways, design, on_panel, parse, refusal, wait};

#[test]
fn the_data_stack_holds_127_cells() {
    let pushes = |count: i32| (1..=count).map(|n| format!("{n} ")).collect::<String>();
    assert_leaves(&format!(": MAIN {} ;", pushes(127)), &Vec::from_iter(1..=127));
    assert_leaves(&format!(": MAIN 100 FOR R@ NEXT {} ;", "+ ".repeat(99)), &[5050]);
    for program in both_ways(&format!(": MAIN {} ;", pushes(128))) {
        let error = Run::new(&program).finish().unwrap_err().to_string();
        assert!(error.contains("data stack overflow"), "{error}");
    }
}

#[test]
fn the_return_stack_holds_127_cells() {
    let nested = |calls: i32| format!(": F DUP IF 1 - RECURSE 2 + THEN ; : MAIN {calls} F 1 + ;");
    // The calls of `MAIN` and of the first `F` take two.
    assert_leaves(&nested(125), &[251]);
    for program in both_ways(&nested(126)) {
        let error = Run::new(&program).finish().unwrap_err().to_string();
        assert!(error.contains("return stack overflow"), "{error}");
    }
}

#[test]
fn a_cpu_cut_to_any_depth_keeps_every_cell() {
    for depth in [1, 2, 3, 4, 7, 8, 9, 15, 16, 31, 32, 63, 64, 65, 120] {
        let values: String = (1..=depth).map(|n| format!("SW@ {n} + ")).collect();
        let (there, back) = (">R ".repeat(depth), "R> ".repeat(depth));
        let source =
            format!(": MAIN {values} {there} FLASH {back} {} DIG! ;", "- ".repeat(depth - 1));
        let expected = (1..=depth as u16).rev().reduce(|right, left| left.wrapping_sub(right));
        let mut panel = on_panel(&parse(&source));
        wait(&mut panel, 40);
        assert_eq!(panel.display().to_uppercase(), format!("{:04X}", expected.unwrap()), "{depth}");
    }
}

#[test]
fn the_rom_holds_2048_instructions() {
    let source = |steps: usize| format!(": MAIN SW@ $8000 + {} ;", "2/ ".repeat(steps));
    let size = |steps: usize| parse(&source(steps)).rom(Frequency::MIN).unwrap().len();
    let most = 2048 - (size(100) - 100);
    assert_eq!(size(most), 2048);
    let stack = Run::new(&parse(&source(most))).recording().finish().unwrap().stack;
    assert_eq!(stack, [0xFFFF]);
    assert!(refusal(&source(most + 1)).contains("2049 instructions"));
}

#[test]
fn a_full_table_of_1024_cells_fits_beside_a_program() {
    let value = |index: u16| index.wrapping_mul(40_503) | 1;
    let table: String = (0..1024).map(|index| format!("{} , ", value(index))).collect();
    let digest = (0..1024).fold(0_u16, |sum, index| sum.wrapping_mul(3).wrapping_add(value(index)));
    let main = ": MAIN 0 1024 0 DO DUP 2* + T I + @ + LOOP ;";
    assert_leaves(&format!("CREATE T {table} {main}"), &[digest.into()]);
    assert!(refusal(&format!("CREATE T {table} VARIABLE MORE {main}")).contains("too big"));
}

#[test]
fn every_cell_is_its_own_and_starts_at_zero() {
    let source = "CREATE T 1024 ALLOT
        : MAIN 0 1024 0 DO I @ OR I I ! LOOP  0 1024 0 DO I @ I XOR OR LOOP ;";
    assert_eq!(Run::new(&parse(source)).finish().unwrap().stack, [0, 0]);
}

#[test]
fn memory_has_its_first_values_again_after_every_reset() {
    let dense = "1 , 2 , 3 , 0 , 5 , 6 , 7 , 8 , 9 , 0 , 0 , 0 , 0 , 0 , 0 , 1 , ";
    let source = format!(
        "CREATE T {dense} 20 ALLOT $100 , VARIABLE V
         : SUM 0 38 0 DO T I + @ + LOOP ;
         : MAIN SUM DIG!  38 0 DO 1 T I + +! LOOP  SUM LD! ;"
    );
    for program in both_ways(&source) {
        let mut panel = on_panel(&program);
        for _ in 0..3 {
            wait(&mut panel, 200);
            assert_eq!((panel.display(), panel.leds()), ("012A".to_owned(), 0x50));
            panel.reset().unwrap();
        }
    }
}

/// Recorded scripts count their cycles from the end of this wait, so it must never change.
#[test]
fn the_virtual_panel_waits_until_memory_is_filled() {
    for (cells, cycles) in [(0, 1258), (3, 1638), (1024, 22_058)] {
        let source = format!("{cells} ALLOT : MAIN 0 @ 0 AND $AA OR LD! ;");
        let mut panel = VirtualPanel::new(&design(&parse(&source)), 1).unwrap();
        assert_eq!((panel.cycle(), panel.leds()), (cycles, 0xAA));
        panel.reset().unwrap();
        assert_eq!(panel.leds(), 0xAA);
    }
}

#[test]
fn compile_time_code_may_stack_65536_cells() {
    let source = |cells: usize| format!("{} CELLS : MAIN ;", "0 ".repeat(cells));
    assert_leaves(&source(65_536), &[]);
    assert!(refusal(&source(65_537)).contains("overflows a stack"));
}

#[test]
fn structures_nest_256_deep() {
    let nested =
        |depth: usize| format!(": MAIN 7 {}{} ;", "DUP IF ".repeat(depth), "THEN ".repeat(depth));
    assert_leaves(&nested(256), &[7]);
    assert!(refusal(&nested(257)).contains("deeper than 256"));
}

#[test]
fn a_source_may_have_one_mebibyte() {
    let padded = |bytes: usize| format!(": MAIN 1 ;{}", " ".repeat(bytes - 10));
    assert_leaves(&padded(1 << 20), &[1]);
    assert!(refusal(&padded((1 << 20) + 1)).contains("larger than 1 MiB"));
}
