//! Compares the part that a bitstream is for with the chips on the JTAG chain, by their IDCODEs.

use regex::Regex;

/// The top four bits of an IDCODE are the revision of the die, and any will do.
const PART: u32 = 0x0FFF_FFFF;

/// The IDCODE that follows the first `marker` in `bitstream`.
pub(super) fn in_bitstream(bitstream: &[u8], marker: [u8; 4]) -> Option<u32> {
    let packet = bitstream.windows(8).find(|bytes| bytes.starts_with(&marker))?;
    Some(u32::from_be_bytes(*packet.last_chunk()?) & PART)
}

/// The IDCODEs that `openFPGALoader --detect` has printed, in the order of the chain.
pub(super) fn detected(output: &str) -> Vec<u32> {
    let pattern = Regex::new(r"(?m)^\s*idcode\s+0x([[:xdigit:]]{1,8})\b").expect("a valid pattern");
    let codes = pattern.captures_iter(output).flat_map(|it| u32::from_str_radix(&it[1], 16));
    codes.map(|code| code & PART).collect()
}
