//! The rules of Pong, and its picture. Both are plain functions, which a test can simply call.

use gatecade::prelude::*;

use crate::beam::{HEIGHT, WIDTH};

pub const BALL: usize = 8;
pub const PADDLE_WIDTH: usize = 8;
pub const PADDLE_HEIGHT: usize = 64;
/// The left edges of the player's paddle and of the computer's.
pub const PADDLE_X: [usize; 2] = [24, WIDTH - 24 - PADDLE_WIDTH];
/// In pixels a frame. The computer is slower than the ball, or it would never miss.
pub const SPEED: usize = 4;
const COMPUTER_SPEED: usize = 2;

/// Four bits each of red, green and blue.
pub const WHITE: u16 = 0xFFF;
pub const PADDLE_COLOURS: [u16; 2] = [0x0CF, 0xF80];
pub const GREY: u16 = 0x555;
pub const BLACK: u16 = 0;

/// The digits 0 to 9, an octal digit for each row of three dots, from the top.
const FONT: [u16; 10] =
    [0o75557, 0o22222, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const DOT: usize = 16;
const SCORE_X: [usize; 2] = [240, 352];
const SCORE_Y: usize = 32;

/// All that there is to a game between two frames. Places are those of top left corners.
#[derive(LogicStruct, Clone, Copy, Debug, PartialEq)]
pub struct Court {
    pub ball_x: Bits<10>,
    pub ball_y: Bits<9>,
    pub goes_right: Bit,
    pub goes_down: Bit,
    pub player_y: Bits<9>,
    pub computer_y: Bits<9>,
    pub player_score: Bits<4>,
    pub computer_score: Bits<4>,
}

const CENTRE_X: usize = (WIDTH - BALL) / 2;

/// A register starts at its type's default.
impl Default for Court {
    fn default() -> Self {
        let paddle_y = ((HEIGHT - PADDLE_HEIGHT) / 2).to_bits();
        Self {
            ball_x: CENTRE_X.to_bits(),
            ball_y: ((HEIGHT - BALL) / 2).to_bits(),
            goes_right: false,
            goes_down: true,
            player_y: paddle_y,
            computer_y: paddle_y,
            player_score: 0.into(),
            computer_score: 0.into(),
        }
    }
}

/// Whether `at` is among the `size` places from `start` on.
#[hdl_gen]
fn is_within(at: usize, start: usize, size: usize) -> bool {
    at >= start && at < start + size
}

/// A paddle after one frame, which stops at the walls.
#[hdl_gen]
fn steered(y: Bits<9>, up: bool, down: bool, speed: usize) -> Bits<9> {
    match (up, down) {
        (true, false) => y.index().saturating_sub(speed).to_bits(),
        (false, true) => (y.index() + speed).min(HEIGHT - PADDLE_HEIGHT).to_bits(),
        _ => y,
    }
}

/// A score after a point. The tenth starts it again.
#[hdl_gen]
fn scored(score: Bits<4>) -> Bits<4> {
    if score == 9 { 0.into() } else { score + 1 }
}

/// The court one frame later.
#[hdl_gen]
pub fn played(court: Court, up: bool, down: bool) -> Court {
    let (x, y) = (court.ball_x.index(), court.ball_y.index());
    let meets = [court.player_y, court.computer_y];
    let mut next = court;

    next.player_y = steered(court.player_y, up, down, SPEED);
    let aim = court.computer_y.index() + PADDLE_HEIGHT / 2;
    next.computer_y = steered(court.computer_y, y + BALL < aim, y > aim, COMPUTER_SPEED);

    for side in 0..2 {
        let is_level = is_within(y + BALL, meets[side].index() + 1, PADDLE_HEIGHT + BALL - 1);
        if is_level && is_within(x + BALL, PADDLE_X[side], PADDLE_WIDTH + BALL + 1) {
            next.goes_right = side == 0;
        }
    }
    if y < SPEED || y + BALL + SPEED > HEIGHT {
        next.goes_down = y < SPEED;
    }
    next.ball_x = (if next.goes_right { x + SPEED } else { x.saturating_sub(SPEED) }).to_bits();
    next.ball_y = (if next.goes_down { y + SPEED } else { y.saturating_sub(SPEED) }).to_bits();

    if x == 0 {
        next.computer_score = scored(court.computer_score);
    } else if x + BALL >= WIDTH {
        next.player_score = scored(court.player_score);
    } else {
        return next;
    }
    next.ball_x = CENTRE_X.to_bits();
    next
}

/// Whether the digit `score` has a dot at this pixel, when its left edge is at `left`.
#[hdl_gen]
fn has_dot(score: Bits<4>, left: usize, x: usize, y: usize) -> bool {
    if !is_within(x, left, 3 * DOT) || !is_within(y, SCORE_Y, 5 * DOT) {
        return false;
    }
    let (column, row) = ((x - left) / DOT, (y - SCORE_Y) / DOT);
    FONT[score.index()] << (3 * row + column) & 0o40000 != 0
}

/// The colour of one pixel.
#[hdl_gen]
pub fn colour_at(court: Court, x: usize, y: usize) -> u16 {
    if x >= WIDTH || y >= HEIGHT {
        return BLACK;
    }
    if is_within(x, court.ball_x.index(), BALL) && is_within(y, court.ball_y.index(), BALL) {
        return WHITE;
    }
    let sides = [(court.player_y, court.player_score), (court.computer_y, court.computer_score)];
    for side in 0..2 {
        let (paddle_y, score) = sides[side];
        let is_paddle = is_within(x, PADDLE_X[side], PADDLE_WIDTH)
            && is_within(y, paddle_y.index(), PADDLE_HEIGHT);
        if is_paddle || has_dot(score, SCORE_X[side], x, y) {
            return PADDLE_COLOURS[side];
        }
    }
    let is_net = is_within(x, WIDTH / 2 - 2, 4) && y % 32 < 16;
    if is_net { GREY } else { BLACK }
}
