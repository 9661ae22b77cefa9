//! Trees, hills, peaks and planets. They are grown, not drawn, so that no two need be alike.
//!
//! Light comes from the top left.

use super::Art;
use super::shape::{CLEAR, SHADOW, Shape, tone};
use crate::chance::{below, swell};

const LEAVES: &[u8] = b"efgh";
const STONE: &[u8] = b"3456";

pub(super) fn grow(art: &mut Art) {
    let mut add = |id, count, shape: &dyn Fn(i32) -> Shape| {
        art.insert(id, (0..count).map(shape).collect());
    };
    add("oak", 4, &|n| broadleaf(10 + n % 2 * 2, n));
    add("round_tree", 3, &|n| broadleaf(13, n));
    add("tall_tree", 4, &|n| broadleaf(20 + n * 2, n));
    add("pine", 3, &|n| conifer(9, 12 + n));
    add("tall_pine", 2, &|n| conifer(17, 26 + n * 4));
    add("hill", 4, &|n| hill(15 + n * 3, 8 + n, n));
    add("peak", 4, &|n| peak(16 + n * 3, 13 + n * 2, 0, 1.0, n));
    add("high_peak", 5, &|n| peak(28 + n * 2, 22 + n * 2, 8 + n, 1.0, n));
    add("spire", 4, &|n| peak(13 + n * 2, 16 + n * 2, 0, 2.2, n).recoloured("6>h"));
    add("high_spire", 4, &|n| peak(20 + n * 2, 28 + n * 3, 6, 2.0, n).recoloured("2V>hf"));
    add("boulder", 5, &|n| boulder(4 + n, n));
    add("crater", 3, &|n| crater(14 + n * 4));
    add("planet0", 2, &|n| planet(9, n));
    add("planet1", 2, &|n| planet(12, n + 2));
    add("planet2", 2, &|n| planet(16, n + 4));
    add("planet3", 2, &|n| ringed(&planet(20, n + 6)));
}

/// Where a pixel lies in the ellipse that fills a box, from -1 to 1 each way.
fn in_ellipse(x: i32, y: i32, width: i32, height: i32) -> (f32, f32) {
    let along = |at: i32, size: i32| (2 * at + 1 - size) as f32 / size as f32;
    (along(x, width), along(y, height))
}

fn squared((across, down): (f32, f32)) -> f32 {
    across * across + down * down
}

fn broadleaf(width: i32, seed: i32) -> Shape {
    let (crown, salt) = (width * 9 / 10, seed as u32);
    let (height, clump) = (crown + 2 + width / 8, 2 + width / 12);
    Shape::from_fn(width, height, |x, y| {
        let (across, down) = in_ellipse(x, y, width, crown);
        let reach = squared((across, down)) + 0.16 * swell(x, y, clump, salt);
        let from_trunk = 2 * x + 1 - width;
        if reach < 0.95 {
            let rim = reach > 0.68 && across + 2.0 * down > 0.0;
            let light = 2.3 - 0.6 * across - 1.1 * down + 0.8 * swell(x, y, clump, salt + 9);
            tone(LEAVES, if rim { 0 } else { (light as i32).max(1) })
        } else if y > crown / 2 && y < height - 1 && from_trunk.abs() <= 1 + width / 10 {
            if from_trunk < 0 { b'8' } else { b'7' }
        } else if squared(in_ellipse(x - 2, y - crown + 2, width - 2, height - crown + 2)) < 1.0 {
            SHADOW
        } else {
            CLEAR
        }
    })
}

fn conifer(width: i32, height: i32) -> Shape {
    let (middle, foot, tier) = (width / 2, height - 2, 3 + width / 8);
    Shape::from_fn(width, height, |x, y| {
        let (aside, in_tier) = (x - middle, y % tier);
        let spread =
            ((y - in_tier) * middle * 3 / (4 * foot) + in_tier * 2 / 3 + y.min(1) / 2).min(middle);
        match () {
            () if y < foot && aside.abs() <= spread => {
                let lit = i32::from(aside <= 0) + i32::from(aside < 0 && in_tier > 0);
                tone(
                    LEAVES,
                    lit + i32::from(in_tier > 0 && aside < spread) - i32::from(aside == 0 && y > 2),
                )
            }
            () if y >= foot && aside == 0 => b'7',
            () if y >= foot && (-2..middle).contains(&aside) => SHADOW,
            () => CLEAR,
        }
    })
}

fn hill(width: i32, height: i32, seed: i32) -> Shape {
    let top = |x: i32| {
        let across = in_ellipse(x, 0, width, 1).0;
        let dome = 1.0 - across * across;
        height - (dome * (0.35 + 0.65 * dome) * height as f32 + 0.5) as i32
    };
    Shape::from_fn(width, height, |x, y| {
        let depth = y - top(x);
        let aside = 2 * x - width + below(3, x, y, seed as u32) - depth;
        match depth {
            ..0 => CLEAR,
            0 => b'g',
            _ if y == height - 1 && (x + y) % 2 == 0 => CLEAR,
            _ if aside > 1 => b'a',
            1..=3 => b'c',
            _ => b'b',
        }
    })
}

/// `snow` is how far down the cap reaches. A `bulge` above 1 rounds the summit.
fn peak(width: i32, height: i32, snow: i32, bulge: f32, seed: i32) -> Shape {
    let (summit, salt) = (width / 2 + below(3, seed, 0, 5) - 1, seed as u32);
    let top = |x: i32| {
        let side = if x < summit { summit } else { width - 1 - summit };
        let out = (x - summit).abs() as f32 / side as f32;
        let fall = out + (bulge - 1.0) * 0.6 * (out * out * out - out);
        (fall * (height - 3) as f32 + 3.0 * out * swell(x, 0, 3, salt)) as i32
    };
    Shape::from_fn(width, height, |x, y| {
        let foot = height - (x - summit).abs() * 4 / width - below(2, x, 1, salt);
        let ridge = summit + (swell(0, y, 4, salt) * y.min(8) as f32 * 0.4) as i32 + y / 6;
        let lit = x <= ridge;
        let gully = swell(2 * x + if lit { y } else { -y }, y / 3, 4, salt + 3);
        match () {
            () if y < top(x) || y >= foot => CLEAR,
            () if y == top(x) || y < top(x - 1) || y < top(x + 1) => b'3',
            () if snow > 0 && y < snow + (gully * 4.0) as i32 => {
                if lit {
                    b'2'
                } else {
                    b'V'
                }
            }
            () if lit => tone(STONE, 2 + i32::from(gully > 0.25) - i32::from(gully < -0.5)),
            () => tone(STONE, i32::from(gully > -0.25)),
        }
    })
}

fn boulder(size: i32, seed: i32) -> Shape {
    Shape::from_fn(size + 1, size, |x, y| {
        let (across, down) = in_ellipse(x, y, size + 1, size);
        let rough = swell(x, y, 2, seed as u32);
        let inside = squared((across, down)) + 0.3 * rough < 0.9;
        if inside { tone(STONE, (1.9 - across - down + 0.6 * rough) as i32) } else { CLEAR }
    })
}

fn crater(width: i32) -> Shape {
    let height = width * 2 / 3;
    Shape::from_fn(width, height, |x, y| {
        let (across, down) = in_ellipse(x, y, width, height);
        let facing_light = across + down < 0.0;
        match squared((across, down)) + 0.08 * swell(x, y, 2, 7) {
            1.0.. => CLEAR,
            0.6.. => {
                if facing_light {
                    b'F'
                } else {
                    b'E'
                }
            }
            0.25.. => {
                if facing_light {
                    b'0'
                } else {
                    b'3'
                }
            }
            0.08.. => b'J',
            _ => b'K',
        }
    })
}

fn planet(size: i32, seed: i32) -> Shape {
    Shape::from_fn(size, size, |x, y| {
        let (across, down) = in_ellipse(x, y, size, size);
        let from_sun = squared((across + 0.35, down + 0.35));
        let land = swell(x, 2 * y, 5, seed as u32) > 0.1;
        match () {
            () if squared((across, down)) > 1.0 => CLEAR,
            () if from_sun > 1.45 => b'M',
            () if from_sun > 0.95 => b'l',
            () => tone(if land { b"bc" } else { b"mn" }, i32::from(from_sun < 0.35)),
        }
    })
}

fn ringed(planet: &Shape) -> Shape {
    let (size, margin) = (planet.width(), 7);
    Shape::from_fn(size + 2 * margin, size, |x, y| {
        let tilted = y - (size - 10) / 2 + (x - margin - size / 2).div_euclid(5);
        let (across, down) = in_ellipse(x, tilted, size + 2 * margin, 10);
        let behind = planet.get(x - margin, y).unwrap_or(CLEAR);
        match squared((across, down)) {
            _ if behind != CLEAR && down < 0.0 => behind,
            0.55..0.75 => b'6',
            0.75..1.0 => b'z',
            _ => behind,
        }
    })
}
