//! Samples of the values that a step's nets have while a design runs.

use crate::netlist::Net;

/// A net that is seen with more values than this is data, and not control.
const MOST_VALUES: usize = 32;

/// The index of one sample of a step.
pub type Sample = usize;

pub struct Profile {
    /// By the index of each net, unless it is data or no part of the step.
    columns: Vec<Option<Column>>,
    pub samples: usize,
}

#[derive(Clone, Default)]
struct Column {
    values: Vec<u64>,
    /// For each sample, an index into `values`.
    taken: Vec<u8>,
}

impl Profile {
    /// For `nets`, which are in order.
    pub fn new(nets: &[Net]) -> Self {
        let mut columns = vec![None; nets.last().map_or(0, |last| last.index() + 1)];
        nets.iter().for_each(|net| columns[net.index()] = Some(Column::default()));
        Self { columns, samples: 0 }
    }

    /// Adds a sample, from the value of each net.
    pub fn record(&mut self, values: &[u64]) {
        self.samples += 1;
        for (place, &value) in self.columns.iter_mut().zip(values) {
            let Some(column) = place else { continue };
            let index = column.values.iter().position(|&it| it == value).unwrap_or_else(|| {
                column.values.push(value);
                column.values.len() - 1
            });
            column.taken.push(index as u8);
            if index == MOST_VALUES {
                *place = None;
            }
        }
    }

    pub fn is_control(&self, net: Net) -> bool {
        self.columns.get(net.index()).is_some_and(Option::is_some)
    }

    /// Each value that `net` has among `samples`, with those in which it has it, most frequent first.
    pub fn split(&self, net: Net, samples: &[Sample]) -> Vec<(u64, Vec<Sample>)> {
        let Some(column) = &self.columns[net.index()] else { return Vec::new() };
        let mut groups = Vec::from_iter(column.values.iter().map(|&value| (value, Vec::new())));
        samples.iter().for_each(|&sample| groups[usize::from(column.taken[sample])].1.push(sample));
        groups.retain(|group| !group.1.is_empty());
        groups.sort_by_key(|group| std::cmp::Reverse(group.1.len()));
        groups
    }
}
