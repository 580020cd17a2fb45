//! Works out the exact rate of each clock, from those of the inputs through every PLL.

use std::cmp::Ordering;
use std::ops::{Div, Mul};

use super::{Running, refusal};
use crate::Result;
use crate::netlist::{Netlist, Node, source};

/// A fraction in its lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio {
    pub(super) numerator: u64,
    pub(super) denominator: u64,
}

impl Ratio {
    /// A denominator of zero counts as one.
    pub fn new(numerator: u64, denominator: u64) -> Self {
        Self::reduced(numerator.into(), denominator.into())
    }

    pub fn whole(number: u64) -> Self {
        Self::new(number, 1)
    }

    /// The nearest whole number.
    pub fn rounded(self) -> u64 {
        (self.numerator + self.denominator / 2) / self.denominator
    }

    /// Terms of more than 52 bits lose their lowest ones, which leaves an accumulator room to add.
    fn reduced(numerator: u128, denominator: u128) -> Self {
        let denominator = denominator.max(1);
        let (mut common, mut rest) = (denominator, numerator);
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        let terms = [numerator / common, denominator / common];
        let excess = (terms[0] | terms[1]).ilog2().saturating_sub(51);
        let [numerator, denominator] = terms.map(|it| (it >> excess) as u64);
        Self { numerator, denominator: denominator.max(1) }
    }
}

fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

impl Mul for Ratio {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let numerator = product(self.numerator, other.numerator);
        Self::reduced(numerator, product(self.denominator, other.denominator))
    }
}

impl Div for Ratio {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let numerator = product(self.numerator, other.denominator);
        Self::reduced(numerator, product(self.denominator, other.numerator))
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Self) -> Ordering {
        product(self.numerator, other.denominator).cmp(&product(other.numerator, self.denominator))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The inputs that have `rates`, and the outputs of all PLLs.
pub(super) fn running(netlist: &mut Netlist, rates: &[(usize, u64)]) -> Result<Vec<Running>> {
    let never = netlist.graph.constant(0);
    let mut clocks = Vec::new();
    for &(signal, hertz) in rates {
        let (net, signal) = (netlist.values[signal][0], &netlist.signals[signal]);
        if signal.kind.width != 1
            || hertz == 0
            || !matches!(netlist.graph.node(net), Node::State(_))
        {
            let help = "a clock is an input of one bit, with a rate above zero";
            return Err(refusal(format!("`{}` cannot be a clock", signal.path), help));
        }
        clocks.push(Running { net, hertz: Ratio::whole(hertz), phase: 0, stop: never });
    }
    let mut waiting = Vec::from_iter(&netlist.plls);
    while let Some(first) = waiting.first() {
        // A reference that logic has made, such as a divided clock, is taken at its stated rate.
        let known = waiting.iter().enumerate().find_map(|(index, pll)| {
            let (reference, _) = source(&netlist.graph, pll.reference?, 0).bit?;
            Some((index, clocks.iter().find(|it| it.net == reference)?.hertz))
        });
        let is_first_in_chain = |index: &usize| {
            let reference = waiting[*index].reference;
            waiting.iter().flat_map(|it| &it.outputs).all(|it| Some(it.net) != reference)
        };
        let stated = (0..waiting.len())
            .filter(is_first_in_chain)
            .find_map(|index| Some((index, waiting[index].nominal?)));
        let Some((index, reference)) = known.or(stated) else {
            let message = format!("the rate of the clock that feeds `{}` is not known", first.path);
            return Err(refusal(message, "feed it straight from a clock pin, or give `--clock`"));
        };
        let pll = waiting.remove(index);
        // A PLL whose reference is tied off makes no clock.
        let is_tied = pll.reference.is_some_and(|it| netlist.graph.value(it).is_some());
        if is_tied {
            let message = format!("no clock feeds `{}`", pll.path);
            return Err(refusal(message, "connect its reference input to a clock pin"));
        }
        clocks.extend(pll.outputs.iter().map(|it| Running {
            net: it.net,
            hertz: reference * it.ratio,
            phase: it.phase,
            stop: pll.reset,
        }));
    }
    Ok(clocks)
}
