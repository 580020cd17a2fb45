//! What a game calls its switches, buttons and LEDs, from lines of its rules such as `button 1: Add`.

use regex::Regex;

use super::panel::{BUTTONS, LEDS, PanelPort, SWITCHES};

/// The work of one contact or LED, or of several side by side.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub port: PanelPort,
    pub bits: u8,
    pub text: String,
}

/// `labels`, and then those among the lines of `rules`. A later one takes its bits from an earlier one.
pub fn labels_in(mut labels: Vec<Label>, rules: &str) -> Vec<Label> {
    let pattern =
        r"(?i)^\W*(switch|button|led)(?:e?s)?\s*([0-9])(?:\s*\p{Dash}\s*([0-9]))?\s*:\s*(.+)";
    let pattern = Regex::new(pattern).expect("a valid pattern");
    let label = |line: &str| {
        let found = pattern.captures(line.trim())?;
        let (port, lowest) = match found[1].to_lowercase().as_str() {
            "switch" => (SWITCHES, 0),
            "button" => (BUTTONS, 1),
            _ => (LEDS, 0),
        };
        let bit = |number: &str| {
            number.parse::<usize>().ok()?.checked_sub(lowest).filter(|&bit| bit < port.width)
        };
        let first = bit(&found[2])?;
        let last = found.get(3).map_or(Some(first), |number| bit(number.as_str()))?;
        let bits = (first.min(last)..=first.max(last)).map(|bit| 1_u8 << bit).sum();
        Some(Label { port, bits, text: found[4].to_owned() })
    };
    for new in rules.lines().filter_map(label) {
        labels.iter_mut().filter(|old| old.port == new.port).for_each(|old| old.bits &= !new.bits);
        labels.push(new);
    }
    labels.retain(|label| label.bits != 0);
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(rules: &str) -> Vec<String> {
        let spell = |it: Label| format!("{} {:02X} {}", it.port.name, it.bits, it.text);
        labels_in(Vec::new(), rules).into_iter().map(spell).collect()
    }

    #[test]
    fn a_label_is_read_however_it_is_typed() {
        assert_eq!(
            read(
                "\\ Button 1: Go on\r\n  switches 7 \u{2013} 4 :High: half \nLEDs\u{A0}0-2:\tLives"
            ),
            ["buttons 01 Go on", "switches F0 High: half", "leds 07 Lives"]
        );
    }

    #[test]
    fn other_lines_are_no_labels() {
        let lines = "button 0: a\nbutton 5: b\nled 8: c\nled 3-9: d\nled 10: e\nPress button 1: f";
        assert!(read(lines).is_empty());
    }

    #[test]
    fn a_later_label_wins() {
        assert_eq!(read("led 0: a\nleds 3-0: b\nled 3: c"), ["leds 07 b", "leds 08 c"]);
    }
}
