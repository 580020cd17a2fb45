//! Reads and writes the part of a value that an index names, as logic.

use super::dump::{Cell, Module, Net};
use super::logic::{Bit, Bits, Logic, ZERO, number, resize, value};
use super::operators;

/// One index of an access. `I` is its net, or its bits.
#[derive(Clone)]
pub struct Dimension<I> {
    /// It counts from the array's right end, which has the lowest bits.
    pub index: I,
    /// The bits between one element and the next.
    pub step: usize,
    /// The largest index that is in range.
    pub last: usize,
}

/// The bits from `offset` plus each index times its step.
#[derive(Clone)]
pub struct Access<I> {
    pub offset: usize,
    pub width: usize,
    /// The largest step first.
    pub dimensions: Vec<Dimension<I>>,
}

impl Access<Net> {
    /// What `cell` reads or writes of its first input, if it is of a kind that takes a part.
    pub fn of(module: &Module, cell: &Cell) -> Option<Self> {
        let (width, mut waiting) = match cell.kind {
            "$extract" => (cell.width(), Vec::new()),
            "$dyn_extract" => (cell.width(), vec![cell.input(1)?]),
            "$dyn_insert" | "$dyn_insert_en" => (cell.input(1)?.width, vec![cell.input(2)?]),
            _ => return None,
        };
        let mut dimensions = Vec::new();
        while let Some(part) = waiting.pop().map(|net| module.cell(net)) {
            match part.kind {
                "$addidx" if waiting.len() < 64 => waiting.extend([part.input(0)?, part.input(1)?]),
                "$memidx" => {
                    let [step, last] = [0, 1].map(|at| part.parameter(at) as usize);
                    dimensions.push(Dimension { index: part.input(0)?, step, last });
                }
                _ => return None,
            }
        }
        dimensions.sort_by_key(|dimension| std::cmp::Reverse(dimension.step));
        let access = Self { offset: cell.parameter(0) as usize, width, dimensions };
        let all = cell.input(0)?.width;
        let is_sound = |it: &Dimension<Net>| it.step > 0 && it.last * it.step <= 2 * all;
        (access.offset + width <= all && access.dimensions.iter().all(is_sound)).then_some(access)
    }
}

/// How far above its offset an access of `width` bits can reach.
pub fn reach<I>(dimensions: &[Dimension<I>], width: usize) -> usize {
    width + dimensions.iter().map(|it| it.last * it.step).sum::<usize>()
}

impl Access<Bits> {
    /// Its part of `whole`.
    pub fn read(&self, logic: &mut Logic, whole: &[Bit]) -> Bits {
        let mut window = resize(&whole[self.offset..], reach(&self.dimensions, self.width), false);
        for (at, Dimension { index, step, last }) in self.dimensions.iter().enumerate() {
            let width = reach(&self.dimensions[at + 1..], self.width);
            window = if step.is_power_of_two() && window.len() <= 64 && value(index).is_none() {
                let amount = [&vec![ZERO; step.ilog2() as usize][..], index].concat();
                resize(&logic.cell("$shr", false, &window, &amount), width, false)
            } else {
                let parts =
                    Vec::from_iter((0..=*last).map(|it| window[it * step..][..width].to_vec()));
                operators::tree(logic, index, &parts).unwrap_or_default()
            };
        }
        window
    }

    /// Puts `data` in its part of `whole`, where `enable` holds.
    pub fn write(&self, logic: &mut Logic, whole: &mut [Bit], enable: Bit, data: &[Bit]) {
        let Some((Dimension { index, step, last }, inner)) = self.dimensions.split_first() else {
            if let Some(part) = whole.get_mut(self.offset..self.offset + self.width) {
                part.copy_from_slice(&logic.choose(enable, data, part));
            }
            return;
        };
        let mut element = Self { dimensions: inner.to_vec(), ..*self };
        for at in (0..=*last).take_while(|at| at.unbounded_shr(index.len() as u32) == 0) {
            if logic.is_too_large() {
                return;
            }
            let is_named = logic.equal(index, &number(at as i64, index.len()));
            let enable = logic.and(enable, is_named);
            element.offset = self.offset + at * step;
            element.write(logic, whole, enable, data);
        }
    }
}
