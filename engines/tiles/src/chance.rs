//! Variety that depends only on position, so that a map is drawn the same every time.

/// A well-mixed number for a position. Each use has a `salt` of its own.
pub(crate) fn roll(x: i32, y: i32, salt: u32) -> u32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1)
        ^ (y as u32).wrapping_mul(0x85eb_ca77).rotate_left(13)
        ^ salt.wrapping_add(1).wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// A number from 0 to just under `bound`.
pub(crate) fn below(bound: i32, x: i32, y: i32, salt: u32) -> i32 {
    (roll(x, y, salt) % bound.max(1) as u32) as i32
}

/// Rolling hills from -1 to 1, about `span` apart.
pub(crate) fn swell(x: i32, y: i32, span: i32, salt: u32) -> f32 {
    let corner = |dx, dy| {
        below(2001, x.div_euclid(span) + dx, y.div_euclid(span) + dy, salt) as f32 / 1000.0 - 1.0
    };
    let blend = |from: f32, to: f32, position: i32| {
        from + (to - from) * ease(position.rem_euclid(span) as f32 / span as f32)
    };
    blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), y)
}

/// From 0 to 1, slowly at both ends.
pub(crate) fn ease(part: f32) -> f32 {
    part * part * (3.0 - 2.0 * part)
}

/// The entry of `list` that a roll lands on.
pub(crate) fn pick<T>(list: &[T], roll: u32) -> Option<&T> {
    list.get((roll as usize).checked_rem(list.len())?)
}
