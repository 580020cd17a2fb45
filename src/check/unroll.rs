//! Runs one design symbolically: each change of an input adds the gates for what follows from it.
//!
//! It takes the same steps as the engine. After a change, every stored bit whose clock has risen
//! or whose load is enabled takes its value, all at once. That is one *round*, and rounds go on
//! until nothing more would change.

use super::aig::{Aig, Copier, Literal};
use super::gates::Gates;

pub struct Unrolling<'a> {
    gates: &'a Gates,
    /// What stands for an `x`.
    unknown: Literal,
    /// The present value of each port's bits. Those of outputs are not kept up.
    pub inputs: Vec<Vec<Literal>>,
    /// The present value of each stored bit.
    pub state: Vec<Literal>,
}

impl<'a> Unrolling<'a> {
    /// The design before anything has settled, with every input low.
    pub fn new(gates: &'a Gates, unknown: Literal) -> Self {
        let inputs = gates.bits.iter().map(|bits| vec![Literal::FALSE; bits.len()]).collect();
        let state = gates.storage.iter().map(|bit| Literal::constant(bit.initial)).collect();
        Self { gates, unknown, inputs, state }
    }

    fn copier(&self) -> Copier<'a> {
        let Gates { aig, ports, bits, storage, unknown, .. } = self.gates;
        let mut copier = Copier::new(aig);
        copier.set(*unknown, self.unknown);
        for port in (0..ports.len()).filter(|&port| ports[port].is_input) {
            bits[port].iter().zip(&self.inputs[port]).for_each(|(&leaf, &it)| copier.set(leaf, it));
        }
        storage.iter().zip(&self.state).for_each(|(bit, &value)| copier.set(bit.now, value));
        copier
    }

    /// The present value of each port's bits.
    pub fn ports(&self, aig: &mut Aig) -> Vec<Vec<Literal>> {
        let mut copier = self.copier();
        let port = |bits: &Vec<Literal>| bits.iter().map(|&bit| copier.copy(bit, aig)).collect();
        self.gates.bits.iter().map(port).collect()
    }

    /// The present level of the clock of each write, in order.
    fn clocks(&self, copier: &mut Copier, aig: &mut Aig) -> Vec<Literal> {
        let writes = self.gates.storage.iter().flat_map(|bit| &bit.writes);
        writes.map(|write| copier.copy(write.clock, aig)).collect()
    }

    /// Makes a `change` to the inputs, and then takes up to `rounds` rounds.
    /// Returns the condition under which those were too few.
    pub fn settle(
        &mut self,
        aig: &mut Aig,
        rounds: usize,
        change: impl FnOnce(&mut [Vec<Literal>]),
    ) -> Literal {
        let mut before = self.clocks(&mut self.copier(), aig);
        change(&mut self.inputs);
        for round in 0.. {
            let mut copier = self.copier();
            let clocks = self.clocks(&mut copier, aig);
            let rises =
                Vec::from_iter(before.iter().zip(&clocks).map(|(&was, &is)| aig.and(!was, is)));
            let is_pending = self.is_pending(&rises, &mut copier, aig);
            if is_pending == Literal::FALSE || round == rounds {
                return is_pending;
            }
            self.take_round(&rises, &mut copier, aig);
            before = clocks;
        }
        unreachable!("the last round returns")
    }

    fn is_pending(&self, rises: &[Literal], copier: &mut Copier, aig: &mut Aig) -> Literal {
        let mut causes = rises.to_vec();
        causes.dedup();
        for (bit, &now) in self.gates.storage.iter().zip(&self.state) {
            let Some(load) = bit.load else { continue };
            let (enable, value) = (copier.copy(load.enable, aig), copier.copy(load.value, aig));
            let differs = aig.xor(value, now);
            causes.push(aig.and(enable, differs));
        }
        aig.any(&causes)
    }

    fn take_round(&mut self, rises: &[Literal], copier: &mut Copier, aig: &mut Aig) {
        let mut rises = rises.iter();
        for (bit, now) in self.gates.storage.iter().zip(&mut self.state) {
            for (write, &rise) in bit.writes.iter().zip(&mut rises) {
                if rise != Literal::FALSE {
                    let (enable, value) =
                        (copier.copy(write.enable, aig), copier.copy(write.value, aig));
                    let takes = aig.and(rise, enable);
                    *now = aig.select(takes, value, *now);
                }
            }
            if let Some(load) = bit.load {
                let (enable, value) = (copier.copy(load.enable, aig), copier.copy(load.value, aig));
                *now = aig.select(enable, value, *now);
            }
        }
    }
}
