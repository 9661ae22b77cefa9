//! Roofs of three cells by three, whose middle row and column can repeat or be left out.

use super::Art;
use super::shape::{CLEAR, INK, Shape, tone};
use crate::chance::below;
use crate::tile::CELL;

const LAST: i32 = 3 * CELL - 1;
const RIDGE: i32 = 9;
const TILES: &[u8] = b"pqr";

/// Gives the character at each dot of a roof.
type Roofing = fn(i32, i32) -> u8;

pub(super) fn build(art: &mut Art) {
    let styles: [(_, Roofing); 5] = [
        ("roof_hipped", hipped),
        ("roof_gabled", gabled),
        ("roof_swept", swept),
        ("roof_flat", flat),
        ("roof_tin", tin),
    ];
    for (id, style) in styles {
        art.insert(id, vec![Shape::from_fn(LAST + 1, LAST + 1, style)]);
    }
}

/// How far it is to the nearer of two opposite edges.
fn inset(along: i32) -> i32 {
    along.min(LAST - along)
}

/// Courses of shingles on a slope whose tone is `light`.
fn shingles(along: i32, down: i32, light: i32) -> u8 {
    let joint = (along + down / 4 % 2 * 2) % 4 == 0 && down % 4 == 2;
    let worn = down % 4 == 0 && below(4, along % CELL / 2, down % CELL, 11) == 0;
    tone(TILES, light - i32::from(down % 4 == 3 || joint) + i32::from(worn))
}

fn hipped(x: i32, y: i32) -> u8 {
    let hip = inset(y).min(RIDGE);
    match inset(x) {
        side if side == 0 || hip == 0 => INK,
        side if side == hip && (y <= RIDGE || hip < RIDGE || x > RIDGE) => {
            tone(TILES, if y <= RIDGE { 0 } else { 2 })
        }
        side if side <= hip => shingles(y, side, if x <= RIDGE { 2 } else { 0 }),
        _ => slopes(x, y),
    }
}

fn gabled(x: i32, y: i32) -> u8 {
    match inset(x) {
        side if side == 0 || inset(y) == 0 => INK,
        1 => b'9',
        2 => b'7',
        _ => slopes(x, y),
    }
}

fn slopes(x: i32, y: i32) -> u8 {
    match y - RIDGE {
        -1 | 2 => b'p',
        0 | 1 => b'r',
        ..0 => shingles(x, y, 2),
        _ => shingles(x, y, 1),
    }
}

/// Ribbed tiles, with eaves that turn up at the corners.
fn swept(x: i32, y: i32) -> u8 {
    let side = inset(x);
    let curl = (7 - side).max(0).pow(2) / 12;
    let (top, bottom) = (4 - curl, LAST - curl);
    match () {
        () if y < top => CLEAR,
        () if y > bottom => b'7',
        () if side == 0 || y == top || y == bottom => INK,
        () if side < 3 && (y < top + 3 || y > bottom - 3) => b'x',
        () if y == bottom - 1 => tone(b"p6", i32::from(x % 4 < 2)),
        () if side >= 6 && (RIDGE..RIDGE + 2).contains(&y) => {
            if side < 9 {
                b'x'
            } else {
                b'6'
            }
        }
        () if side >= 6 && y == RIDGE + 2 => INK,
        () if side == 6 => b'6',
        () if side < 6 => tone(TILES, i32::from(x < 6) + i32::from(y % 4 < 2)),
        () => tone(if y < RIDGE { b"rrqq" } else { b"rqqp" }, x % 4),
    }
}

fn flat(x: i32, y: i32) -> u8 {
    match inset(x).min(inset(y)) {
        0 => INK,
        1 | 2 => b'r',
        3 | 4 if x <= 4 || y <= 4 => b'p',
        _ if x % CELL == 8 && y % 2 == 0 || below(40, x % CELL, y % CELL, 12) == 0 => b'p',
        _ => b'q',
    }
}

/// Corrugated sheets, rusting along their lower edges.
fn tin(x: i32, y: i32) -> u8 {
    let (sheet, down) = (x / 8, (y + x / 8 % 2 * 6) % CELL);
    match () {
        () if inset(x).min(inset(y)) == 0 => INK,
        () if down == 0 => b'p',
        () if down == 2 && x % 8 == 3 => b'6',
        () if down > 15 - below(7, x, sheet, 13) * below(2, sheet, y / CELL, 14) => {
            tone(b"GH", x % 2)
        }
        () => tone(b"rqpq", x % 4),
    }
}
