//! Every short phrase of primitives, which is where instructions are fused.

use gatecade::sim::Run;

use super::meanings::pure_word;
use super::{parse, tuples};

const BRANCH: &str = "IF 3 ELSE 6 THEN";
const PIECES: [&str; 19] = [
    "DUP", "DROP", "SWAP", "OVER", ">R", "R>", "R@", "R>DROP", "+", "-", "AND", "2/", "0=", "<",
    "U<", "SHIFT1", "5", "FAR", BRANCH,
];
/// Too long to be inlined, and with no effect on the stacks.
const PADDING: &str = "FLASH FLASH FLASH FLASH FLASH FLASH FLASH";
/// The last cell goes to the return stack.
const OPERANDS: [[u16; 6]; 2] =
    [[0x1111, 9, 0x8002, 0x0FF5, 0xFF3C, 0x4321], [0x2222, 0xF00F, 0x7001, 0x8888, 0, 3]];

/// The stack after `phrase` and the cells left on the return stack, unless it takes too many.
fn model(phrase: &[&str], operands: [u16; 6]) -> Option<(Vec<u16>, usize)> {
    let mut stack = Vec::from(operands);
    let mut returns = vec![stack.pop()?];
    for &piece in phrase {
        match piece {
            ">R" => returns.push(stack.pop()?),
            "R>" => stack.push(returns.pop()?),
            "R@" => stack.push(*returns.last()?),
            "R>DROP" => drop(returns.pop()?),
            "5" => stack.push(5),
            "FAR" | "RND@ DROP" => {}
            BRANCH => {
                let flag = stack.pop()?;
                stack.push(if flag == 0 { 6 } else { 3 });
            }
            word => pure_word(word, &mut stack).unwrap(),
        }
    }
    Some((stack, returns.len()))
}

/// Makes each phrase the end of a word, whose operands the compiler cannot see.
fn check(phrases: &[Vec<&str>]) {
    let phrases = Vec::from_iter(phrases.iter().filter(|it| model(it, OPERANDS[0]).is_some()));
    for batch in phrases.chunks(6) {
        let (mut words, mut main, mut expected) = (String::new(), String::new(), Vec::new());
        for (index, phrase) in batch.iter().enumerate() {
            let tidy = "R>DROP ".repeat(model(phrase, OPERANDS[0]).unwrap().1);
            words += &format!(": P{index} >R {PADDING} {} {tidy};\n", phrase.join(" "));
            for operands in OPERANDS {
                main += &format!("{} P{index} ", operands.map(|cell| cell.to_string()).join(" "));
                expected.extend(model(phrase, operands).unwrap().0);
            }
        }
        let program = parse(&format!(": FAR {PADDING} ; {words} : MAIN FAR FAR {main};"));
        assert_eq!(
            Run::new(&program).max_cycles(2000).finish().unwrap().stack,
            expected,
            "{words}"
        );
    }
}

#[test]
fn every_pair_of_primitives_is_right() {
    check(&tuples(&PIECES, 2));
}

#[test]
fn every_three_primitives_are_right() {
    check(&tuples(&PIECES, 3));
}

#[test]
#[ignore = "takes minutes"]
fn long_every_four_primitives_are_right() {
    check(&tuples(&PIECES, 4));
}

/// The shifter's result is ORed with the operand.
#[test]
fn an_operand_that_was_dropped_stays_out_of_a_shift() {
    let loads = [&["5", "OVER", "SWAP", "DROP"][..], &["R@", "DROP"], &["RND@ DROP"]];
    check(&loads.map(|load| [load, &["U2/"]].concat()));
}
