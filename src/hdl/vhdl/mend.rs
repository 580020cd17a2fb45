//! Mends the Verilog that GHDL 2.0 writes. Where a later version is right, nothing changes.

use std::collections::HashMap;

use regex::Captures;

use crate::hdl::text::{pattern, words};

/// Each wrong form of an operation, and the right one.
const OPERATIONS: [(&str, &str); 9] = [
    (r"= (\S+) / (\S+); // sdiv", "= $$signed($1) / $$signed($2);"),
    (r"= (\S+) % (\S+); // srem", "= $$signed($1) % $$signed($2);"),
    // `mod` takes the sign of its divisor, and `%` that of its dividend.
    (
        r"= (\S+) % (\S+); // smod",
        "= $$signed($1) < 0 == $$signed($2) < 0 || $$signed($1) % $$signed($2) == 0 ? $$signed($1) % $$signed($2) : $$signed($1) % $$signed($2) + $$signed($2);",
    ),
    (r"= (\$signed\(\S+\)) >> ", "= $1 >>> "),
    (r"(\w+) <= std_logic_vector\(abs (\S+)\);", "assign $1 = $2 < 0 ? -$2 : $2;"),
    (r"(\w+) <= (\S+) when (\S+ [<>] \S+) else (\S+);", "assign $1 = $3 ? $2 : $4;"),
    (
        r"(\w+) <= std_logic_vector \(rotate_left \(\$unsigned\((\S+)\), to_integer \((\S+)\)\)\);",
        "assign $1 = ($2 << $3 % $$bits($1)) | ($2 >> ($$bits($1) - $3 % $$bits($1)));",
    ),
    // A signal's first value belongs to its flip-flop, which has it too.
    (r"(// \(isignal\))\n\s*initial\n.*", "$1\n\n"),
    (r"always @\*\n\s*if \(.*\)\n\s*\$fatal.*", "\n\n"),
];

/// `verilog` as it should be. `vhdl` is the same netlist as GHDL writes it in VHDL.
pub fn mend(verilog: &str, vhdl: &str) -> String {
    // The Verilog lacks the `others` arm of every `case`. The VHDL has it, under the same name.
    let selections = pattern!(r"with \S+ select (\w+) <=[^;]*?\n\s*(\S.*) when others;");
    let others: HashMap<&str, &str> = selections
        .captures_iter(vhdl)
        .map(|it| it.extract().1)
        .map(|[net, value]| (net, value))
        .collect();
    let cases = pattern!(r"(?m)^( +\S+: (\w+) <= .*;\n)( +endcase)");
    let text = cases.replace_all(verilog, |case: &Captures| {
        match others.get(&case[2]).filter(|_| !case[1].contains("default:")) {
            Some(value) => format!(
                "{}      default: {} <= {};\n{}",
                &case[1],
                &case[2],
                in_verilog(value, verilog),
                &case[3]
            ),
            None => case[0].to_owned(),
        }
    });
    let sized = |bits: &Captures| format!("{}'b{}", bits[1].len(), &bits[1]);
    let mut text = pattern!(r#"(?:\d+'b)?"([01XZ]+)""#).replace_all(&text, sized).into_owned();
    for (wrong, right) in OPERATIONS {
        text = regex::Regex::new(wrong)
            .expect("a valid pattern")
            .replace_all(&text, right)
            .into_owned();
    }
    text.split_inclusive("\nendmodule").map(with_places).collect()
}

/// A value of the VHDL netlist, whose top entity reaches its ports through signals named `wrap_`.
fn in_verilog(value: &str, verilog: &str) -> String {
    if let Some(all) = pattern!(r"^\((\d+) downto 0 => '(.)'\)$").captures(value) {
        return format!("{{({} + 1){{1'b{}}}}}", &all[1], &all[2]);
    }
    if let Some(bit) = pattern!(r"^'(.)'$").captures(value) {
        return format!("1'b{}", &bit[1]);
    }
    let port =
        value.strip_prefix("wrap_").filter(|_| words(verilog).all(|word| word.as_str() != value));
    port.unwrap_or(value).to_owned()
}

/// Each signal of the VHDL: the place of its declaration, its name, and the net that it copies.
fn signals(verilog: &str) -> impl Iterator<Item = [&str; 3]> {
    let signals =
        pattern!(r"/\* (\S+) +\*/\n\s*(?:assign|always @\*)\s+(\w+) = (.*); // \(i?signal\)");
    signals.captures_iter(verilog).map(|signal| signal.extract().1)
}

/// Gives each signal of `module` the place of its declaration, as an attribute that yosys keeps.
fn with_places(module: &str) -> String {
    let places: HashMap<&str, &str> =
        signals(module).map(|[place, name, _]| (name, place)).collect();
    let declared = |found: &Captures| match places.get(&found[1]) {
        Some(place) => format!("  (* vhdl = \"{place}\" *){}", &found[0]),
        None => found[0].to_owned(),
    };
    pattern!(r"(?m)^  (?:wire|reg) (?:\[\d+:0\] )?(\w+);")
        .replace_all(module, declared)
        .into_owned()
}

/// The file, line and column of each signal that may be a latch which GHDL has lost, in order.
///
/// It leaves an X in the latch's place, which the Verilog does not even show in a `case`. So every
/// signal but a flip-flop's is listed, at the cost of one more run of GHDL.
pub fn lost_latches(verilog: &str) -> Vec<(String, usize, usize)> {
    let place = |[place, ..]: [&str; 3]| {
        let (_, [file, line, column]) = pattern!(r"^(.+):(\d+):(\d+)$").captures(place)?.extract();
        Some((file.to_owned(), line.parse().ok()?, column.parse().ok()?))
    };
    let suspects = signals(verilog).filter(|[.., net]| !pattern!(r"^n\d+_q$").is_match(net));
    let mut places: Vec<_> = suspects.filter_map(place).collect();
    places.sort();
    places.dedup();
    places
}

/// The place of a clock edge that is used as a value, which GHDL writes as a constant zero.
pub fn stray_edge(verilog: &str) -> Option<String> {
    let edges = pattern!(r"/\* (\S+) +\*/\n\s*assign (\w+) = 1'b0; // (?:pos|neg)edge");
    // One mention declares it, and one assigns it.
    let is_used =
        |edge: &Captures| words(verilog).filter(|word| word.as_str() == &edge[2]).count() > 2;
    edges.captures_iter(verilog).find(is_used).map(|edge| edge[1].to_owned())
}
