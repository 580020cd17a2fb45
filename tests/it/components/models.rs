//! The rules of the games, in ordinary Rust. Digits count from 1, the leftmost.

/// The segments of the hex digits, by their letters.
const GLYPHS: [&str; 16] = [
    "abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg",
    "abcefg", "cdefg", "adef", "bcdeg", "adefg", "aefg",
];

pub fn glyph(digit: u16) -> u8 {
    GLYPHS[usize::from(digit)].bytes().map(|segment| 1 << (segment - b'a')).sum()
}

pub fn digits(number: u16) -> [u16; 4] {
    [number / 4096, number / 256 % 16, number / 16 % 16, number % 16]
}

pub fn rotate_digit(number: u16, k: usize) -> u16 {
    let mut digits = digits(number);
    digits[k - 1] = digits[k - 1] * 2 % 16 + digits[k - 1] / 8;
    digits.into_iter().fold(0, |number, digit| number * 16 + digit)
}

pub fn clues(code: u16, guess: u16) -> u8 {
    let (code, guess) = (digits(code), digits(guess));
    let lamp = |k: usize| match guess[k - 1] {
        digit if digit == code[k - 1] => 1 << (8 - k),
        digit if code.contains(&digit) => 1 << (4 - k),
        _ => 0,
    };
    (1..=4).map(lamp).sum()
}

/// The 256 codes, in rising order.
pub fn codes() -> Vec<u16> {
    (0..=u16::MAX).filter(|&code| digits(code).iter().all(|d| d.is_power_of_two())).collect()
}

#[test]
fn the_clue_model_gives_the_examples_of_the_rules() {
    let games = [(0x1248, 0x1248), (0x1248, 0x8421), (0x1248, 0x1111), (0x1122, 0x4812)];
    assert_eq!(games.map(|(code, guess)| clues(code, guess)), [0xF0, 0x0F, 0x87, 0x12]);
    assert_eq!(clues(0x4444, 0x1281), 0);
}
