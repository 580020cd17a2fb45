//! Steers Fifteen's die, knowing nothing of its order or of when it runs.
//!
//! The referee ends one and the same roll again and again, each time a cycle later. A fair die
//! then shows every face within six tries, so steering it and testing it are the same thing.

use std::collections::BTreeMap;

use crate::Result;
use crate::referee::rule;
use crate::referee::tester::{Position, Tester};

/// Next-door cycles, and then strides that get past the tick of any debouncer: a loaded die
/// should still be taken to all the faces that it has.
pub fn delays(tester: &Tester, next_door: u64) -> impl Iterator<Item = u64> + use<> {
    let stride = tester.micros(3700) + 1;
    (0..next_door).chain((1..=48).map(move |step| next_door + step * stride))
}

/// Ends the roll on each face that it can. The first `run` cycles are tested for fairness.
pub fn each_face(tester: &mut Tester, rolling: &Position, run: u64) -> Result<Vec<Position>> {
    let (mut landed, mut shown) = (BTreeMap::new(), Vec::new());
    for delay in delays(tester, run) {
        if tester.is_done() || delay >= run && landed.len() == 6 {
            break;
        }
        let position =
            tester.steer(rolling, |tester| tester.wait(delay).and_then(|()| tester.switches(0)))?;
        // The face counts for fairness even if the score that came with it is wrong.
        let face = (b'1'..=b'6').find(|&face| tester.shown().has([face; 4], 0));
        if let Some(face) = face {
            let first: &mut Option<Position> = landed.entry(face).or_default();
            *first = first.take().or(position);
        }
        shown.extend((delay < run).then_some(face));
    }
    if let Some(faces) = shown.into_iter().collect::<Option<Vec<u8>>>() {
        judge_fairness(tester, rolling, &faces)?;
    }
    Ok(landed.into_values().flatten().collect())
}

fn judge_fairness(tester: &mut Tester, rolling: &Position, faces: &[u8]) -> Result<()> {
    for (start, six) in faces.windows(6).enumerate() {
        let mut pairs = (1..6).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        let Some(pair) = pairs.find(|pair| six[pair[0]] == six[pair[1]]) else {
            tester.holds(rule::FAIR_DIE);
            continue;
        };
        let list = Vec::from_iter(six.iter().map(|&face| char::from(face).to_string())).join(", ");
        let shown = format!(
            "the same face; six cycles in a row gave {list}\n\
             Step the die on every clock cycle, and stop it by the switch itself, not at a slow tick."
        );
        let end_roll = |tester: &mut Tester| {
            let up = tester.contacts();
            tester.touch(up, Default::default(), tester.pace())?;
            tester.log.say("lowered the roll switch");
            Ok(())
        };
        let (delays, wish) =
            (pair.map(|it| (start + it) as u64), ["expect new display", "another face"]);
        return tester.show_twins(rule::FAIR_DIE, rolling, delays, end_roll, wish, shown);
    }
    Ok(())
}
