//! Makes a core of Quartus's MegaWizard again from its `_bb.v`, whose comments hold all its settings.

use std::collections::BTreeMap;

/// The module that the black box `text` stands for.
pub fn to_verilog(text: &str) -> Option<String> {
    let core = text.lines().find_map(|it| it.strip_prefix("// MODULE:"))?.trim();
    let notes = |kind: &'static str| {
        let notes = text.lines().filter_map(|it| it.strip_prefix("// Retrieval info: "));
        notes.filter_map(move |it| it.strip_prefix(kind)).map(str::trim)
    };
    let mut parameters = Vec::new();
    for constant in notes("CONSTANT:") {
        let [name, kind, value] = constant.splitn(3, ' ').collect::<Vec<_>>()[..] else { continue };
        let value = if kind == "NUMERIC" { value.trim_matches('"') } else { value };
        parameters.push(format!("    .{}({value})", name.to_lowercase()));
    }
    // Each end of a connection is a name, two numbers for a second dimension, a width and the lowest
    // bit. The core's own ports begin with `@`.
    let (mut widths, mut assignments) = (BTreeMap::<&str, u32>::new(), String::new());
    for connection in notes("CONNECT:") {
        let mut ends = Vec::new();
        for end in Vec::from_iter(connection.split_whitespace()).chunks(5) {
            let &[name, "0", "0", width, low] = end else { return None };
            let (width, low): (u16, u16) = (width.parse().ok()?, low.parse().ok()?);
            if let Some(port) = name.strip_prefix('@') {
                let known = widths.entry(port).or_default();
                *known = (u32::from(low) + u32::from(width.max(1))).max(*known);
            }
            ends.push(match (name, width) {
                ("GND", _) => "0".to_owned(),
                ("VCC", _) => "-1".to_owned(),
                (_, 0) => name.replace('@', "core_"),
                _ => format!("{}[{low} +: {width}]", name.replace('@', "core_")),
            });
        }
        assignments += &format!("assign {};\n", ends.join(" = "));
    }
    let wires = widths.iter().map(|(port, width)| format!("wire [{}:0] core_{port};\n", width - 1));
    let ports = Vec::from_iter(widths.keys().map(|port| format!("    .{port}(core_{port})")));
    let header = text.split_once("\nendmodule").filter(|_| !ports.is_empty())?.0;
    Some(format!(
        "{header}\n{}{assignments}{core} #(\n{}\n) core (\n{}\n);\nendmodule\n",
        String::from_iter(wires),
        parameters.join(",\n"),
        ports.join(",\n")
    ))
}
