//! Makes plain, legal and distinct Verilog names of Rust's.

use std::collections::BTreeSet;

/// Verilog's and SystemVerilog's reserved words, since tools differ on which they apply.
const RESERVED: &str = include_str!("keywords.txt");

pub fn is_reserved(name: &str) -> bool {
    RESERVED.split_whitespace().any(|word| word == name)
}

/// Whether Verilator keeps `name` from a top module's ports, as a word of C++ or of its libraries.
pub fn is_reserved_in_cpp(name: &str) -> bool {
    include_str!("cpp_words.txt").split_whitespace().any(|word| word == name)
}

/// A path such as `lanes[3].data`, or rust-hdl's `lanes$3$data`, as `lanes_3_data`.
pub fn plain(path: &str) -> String {
    let words =
        path.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|it| !it.is_empty());
    match words.collect::<Vec<_>>().join("_") {
        name if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') => name,
        name => format!("n{name}"),
    }
}

/// `TurnCounter` as `turn_counter`, and `SPIMaster` as `spi_master`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = plain(name).chars().collect();
    let starts_word = |at: usize| {
        let (before, after) = (letters[at - 1], letters.get(at + 1));
        letters[at].is_uppercase()
            && (before.is_lowercase()
                || (before != '_' && after.is_some_and(|it| it.is_lowercase())))
    };
    let letter = |at: usize| {
        let gap = if at > 0 && starts_word(at) { "_" } else { "" };
        format!("{gap}{}", letters[at].to_ascii_lowercase())
    };
    (0..letters.len()).map(letter).collect()
}

/// The names that are taken in one module, or among the modules of one file.
#[derive(Default)]
pub struct Namespace(BTreeSet<String>);

impl Namespace {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Takes `wanted`, or that with the first number after it that makes it new and legal.
    pub fn take(&mut self, wanted: &str) -> String {
        let mut name = if is_reserved(wanted) { format!("{wanted}_") } else { wanted.to_owned() };
        for number in 2.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name = format!("{wanted}_{number}");
        }
        name
    }
}
