//! The blocks of Fifteen.

use gatecade::hardware::{
    DieCounter, MealyController, MealyState, MooreController, MooreState, Score, TurnCounter,
};
use rand::RngExt;
use rust_hdl::prelude::ToBits;

use super::{bench, chance, holds_on_verilog};

#[test]
fn the_die_counts_one_to_six_while_it_spins() {
    let (mut die, mut chance) = (bench(DieCounter::default(), |b| &mut b.clock), chance());
    let mut spins = 0;
    for _ in 0..300 {
        assert_eq!(die.face.val().to_u64(), spins % 6 + 1);
        die.spin.next = chance.random();
        spins += u64::from(die.spin.next);
        die.step();
    }
    holds_on_verilog(die);
}

#[test]
fn the_turn_counter_obeys_every_input_at_every_count() {
    let mut counter = bench(TurnCounter::default(), |b| &mut b.clock);
    for turns in 0..=65 {
        for (reset, count) in [(false, false), (false, true), (true, false), (true, true)] {
            counter.reset.next = true;
            counter.step();
            (counter.reset.next, counter.count.next) = (false, true);
            counter.run(turns);
            (counter.reset.next, counter.count.next) = (reset, count);
            counter.step();
            let expected = if reset { 0 } else { (turns + u64::from(count)).min(63) };
            assert_eq!(counter.turns.val().to_u64(), expected);
        }
    }
    holds_on_verilog(counter);
}

#[test]
fn the_score_adds_every_face_to_every_sum() {
    let mut score = bench(Score::default(), |b| &mut b.clock);
    for before in 0..=20 {
        for (face, add) in (1..=6_u64).flat_map(|face| [(face, false), (face, true)]) {
            (score.reset.next, score.add.next, score.face.next) = (true, true, 1.into());
            score.step();
            score.reset.next = false;
            score.run(before);
            (score.add.next, score.face.next) = (add, face.to_bits());
            score.step();
            let sum = before + face * u64::from(add);
            let shown = (score.points.val().to_u64(), score.fifteen.val(), score.over.val());
            assert_eq!(shown, (sum, sum == 15, sum > 15));
        }
    }
    holds_on_verilog(score);
}

/// The inputs, one bit each.
const INPUTS: [&str; 7] = ["reset", "roll", "add", "pass", "six", "fifteen", "over"];

/// A state, the inputs that must be high or (`!`) low, the next state, and the outputs that
/// are high. The first row that fits applies.
type Row<State> = (State, &'static str, State, &'static str);

const MOORE: &[Row<MooreState>] = {
    use MooreState::*;
    &[
        (Ready, "fifteen", Won, ""),
        (Ready, "over", Lost, ""),
        (Ready, "roll", Rolling, ""),
        (Ready, "", Ready, ""),
        (Rolling, "roll", Rolling, "spin"),
        (Rolling, "", Rolled, "spin"),
        (Rolled, "six", Adding, "count"),
        (Rolled, "", Choosing, "count"),
        (Choosing, "add !pass", Adding, ""),
        (Choosing, "pass !add", Ready, ""),
        (Choosing, "", Choosing, ""),
        (Adding, "", Ready, "score"),
        (Won, "", Won, "win"),
        (Lost, "", Lost, "lose"),
    ]
};

const MEALY: &[Row<MealyState>] = {
    use MealyState::*;
    &[
        (Ready, "fifteen", Won, "win"),
        (Ready, "over", Lost, "lose"),
        (Ready, "roll", Rolling, "spin"),
        (Ready, "", Ready, ""),
        (Rolling, "roll", Rolling, "spin"),
        (Rolling, "six", Ready, "count score"),
        (Rolling, "", Choosing, "count"),
        (Choosing, "add !pass", Ready, "score"),
        (Choosing, "pass !add", Ready, ""),
        (Choosing, "", Choosing, ""),
        (Won, "", Won, "win"),
        (Lost, "", Lost, "lose"),
    ]
};

fn is_met(condition: &str, inputs: [bool; 7]) -> bool {
    condition.split_whitespace().all(|term| {
        let input = INPUTS.iter().position(|&name| name == term.trim_start_matches('!'));
        inputs[input.unwrap()] != term.starts_with('!')
    })
}

/// Tries all 128 inputs in each state, which it reaches from reset by the way that first led there.
macro_rules! check_controller {
    ($controller:ty, $table:expr, $states:expr) => {
        let mut block = bench(<$controller>::default(), |b| &mut b.clock);
        let ready = $table[0].0;
        assert_eq!(block.state.val(), ready, "at power-up");
        let mut ways = vec![(ready, vec![1_u8])];
        let mut done = 0;
        while let Some((state, way)) = ways.get(done).cloned() {
            done += 1;
            for last in 0..128 {
                let way = [&way[..], &[last]].concat();
                let (mut inputs, mut outputs) = ([false; 7], Vec::new());
                for &pattern in &way {
                    inputs = std::array::from_fn(|bit| pattern >> bit & 1 == 1);
                    let b = &mut *block;
                    [b.reset.next, b.roll.next, b.add.next, b.pass.next] = inputs.as_chunks().0[0];
                    [.., b.six.next, b.fifteen.next, b.over.next] = inputs;
                    block.settle();
                    let lines = [&block.spin, &block.count, &block.score, &block.win, &block.lose];
                    let named = lines.into_iter().zip(["spin", "count", "score", "win", "lose"]);
                    outputs = named.filter(|line| line.0.val()).map(|line| line.1).collect();
                    block.step();
                }
                let row =
                    $table.iter().find(|row| row.0 == state && is_met(row.1, inputs)).unwrap();
                let next = if inputs[0] { ready } else { row.2 };
                let seen = (block.state.val(), outputs.join(" "));
                assert_eq!(seen, (next, row.3.to_owned()), "in {state:?} with {last:07b}");
                if ways.iter().all(|known| known.0 != next) {
                    ways.push((next, way));
                }
            }
        }
        assert_eq!(ways.len(), $states);
        holds_on_verilog(block);
    };
}

#[test]
fn the_moore_controller_follows_its_table_for_every_input() {
    check_controller!(MooreController, MOORE, 7);
}

#[test]
fn the_mealy_controller_follows_its_table_for_every_input() {
    check_controller!(MealyController, MEALY, 5);
}
