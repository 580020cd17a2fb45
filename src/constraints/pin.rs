//! What constraints and board files both say of a pin.

/// What holds an input while its contact is open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Pull {
    #[default]
    None,
    Up,
    Down,
    /// The top module drains the pin in pulses, on an FPGA that has no pull-downs.
    EmulatedDown,
}

/// A pin's name in capitals and without `PIN_`, if `written` has the form of one: `PIN_p7`, `P7` or `35`.
pub(crate) fn location(written: &str) -> Option<String> {
    let upper = written.to_ascii_uppercase();
    let location = upper.strip_prefix("PIN_").unwrap_or(&upper);
    let number = location.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_pin = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    is_pin.then(|| location.to_owned())
}
