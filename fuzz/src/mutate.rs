//! Changes one or two values of a case, mostly to others that could stand there.

use std::mem::discriminant;

use loremesh_dice::Roller;
use serde_json::{Value, json};

const NUMBERS: [i64; 16] = [
    0,
    1,
    -1,
    2,
    7,
    100,
    999,
    -999,
    65_536,
    1_000_000,
    999_999_999,
    i32::MAX as i64,
    i32::MIN as i64,
    u32::MAX as i64,
    i64::MAX,
    i64::MIN,
];
const TEXTS: [&str; 12] =
    ["", " ", "é", "İ", "葵", "👩‍👧", "\u{301}", "a/b", "a:1", "{{a}}", "999d9999+9999", "a x999"];

/// A mutation of the case in `bytes`, or now and then of a sample.
pub fn case(bytes: &[u8], samples: &[Value], seed: u32) -> Value {
    let roller = &mut Roller::new(seed.into(), "mutation");
    let donor = pick(roller, samples);
    let given = serde_json::from_slice(bytes).ok().filter(Value::is_object);
    let mut case = given.filter(|_| roller.die(4) > 1).unwrap_or_else(|| donor.clone());
    for _ in 0..roller.die(2) {
        let mut spots = Vec::new();
        collect(&case, "", &mut Vec::new(), &mut spots);
        let own = spots.len();
        collect(donor, "", &mut Vec::new(), &mut spots);
        let spot = pick(roller, &spots[..own]);
        let (new, path) = (changed(spot, &spots, roller), spot.path.clone());
        *path.into_iter().fold(&mut case, nth) = new;
    }
    case
}

/// Puts `new` in the fuzzer's buffer if it has room, and returns the size of what that then holds.
pub fn replace(buffer: &mut [u8], size: usize, room: usize, new: &[u8]) -> usize {
    if new.len() > room {
        return size.min(room);
    }
    buffer[..new.len()].copy_from_slice(new);
    new.len()
}

pub(crate) fn pick<'a, T>(roller: &mut Roller, choices: &'a [T]) -> &'a T {
    &choices[index(roller, choices.len())]
}

pub(crate) fn index(roller: &mut Roller, length: usize) -> usize {
    roller.die(length as u32) as usize - 1
}

/// A value somewhere in a case.
struct Spot<'v> {
    /// The nearest key above it.
    key: &'v str,
    path: Vec<usize>,
    value: &'v Value,
}

fn collect<'v>(value: &'v Value, key: &'v str, path: &mut Vec<usize>, spots: &mut Vec<Spot<'v>>) {
    spots.push(Spot { key, path: path.clone(), value });
    let items = value.as_array().into_iter().flatten().map(|item| (key, item));
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (key.as_str(), it));
    for (index, (key, below)) in items.chain(members).enumerate() {
        path.push(index);
        collect(below, key, path, spots);
        path.pop();
    }
}

fn nth(holder: &mut Value, index: usize) -> &mut Value {
    match holder {
        Value::Object(members) => members.values_mut().nth(index).expect("a spot's path"),
        list => &mut list[index],
    }
}

fn changed(spot: &Spot, spots: &[Spot], roller: &mut Roller) -> Value {
    let same_type = |it: &&Spot| discriminant(it.value) == discriminant(spot.value);
    let cousins: Vec<_> = spots.iter().filter(same_type).collect();
    let siblings: Vec<_> = cousins.iter().filter(|it| it.key == spot.key).collect();
    let (cousin, sibling) = (pick(roller, &cousins).value, pick(roller, &siblings).value);
    let number = *pick(roller, &NUMBERS);
    match (spot.value.clone(), roller.die(12)) {
        (_, 1) => pick(roller, spots).value.clone(),
        (_, 2..=4) => sibling.clone(),
        (Value::Null, _) => number.into(),
        (Value::Bool(truth), _) => (!truth).into(),
        (Value::Number(old), 5) => json!(old.as_f64().unwrap_or_default() + 0.5),
        (Value::Number(_), 6) => json!(*pick(roller, &[1e308, -1e308, 1e-308])),
        (Value::Number(old), 7) => old.as_i64().unwrap_or(0).saturating_sub(1).into(),
        (Value::Number(old), 8) => old.as_i64().unwrap_or(0).saturating_mul(2).into(),
        (Value::Number(_), _) => number.into(),
        (Value::String(old), 5..) if old.parse::<i64>().is_ok() => number.to_string().into(),
        (Value::String(_), 5 | 6) => (*pick(roller, &TEXTS)).into(),
        (Value::String(mut old), 7 | 8) => {
            let at = old.floor_char_boundary(index(roller, old.len() + 1));
            let end = old.ceil_char_boundary(at + index(roller, 2));
            let text: &&str = pick(roller, &TEXTS);
            old.replace_range(at..end, text);
            old.into()
        }
        (Value::String(_), _) => cousin.clone(),
        (Value::Array(mut items), roll) => {
            let (at, other) = (index(roller, items.len()), index(roller, items.len()));
            match roll {
                5 => items.clear(),
                6 | 7 if !items.is_empty() => drop(items.remove(at)),
                8 | 9 if !items.is_empty() => items.swap(at, other),
                _ => {
                    let theirs = sibling.as_array().expect("of the same type");
                    items.splice(at..at, theirs.get(index(roller, theirs.len())).cloned());
                }
            }
            items.into()
        }
        (Value::Object(mut members), roll) => {
            let theirs = if roll == 12 { cousin } else { sibling };
            let theirs = theirs.as_object().expect("of the same type");
            if roll <= 7 {
                let key = members.keys().nth(index(roller, members.len())).cloned();
                members.shift_remove(&key.unwrap_or_default());
            } else if let Some((key, value)) = theirs.iter().nth(index(roller, theirs.len())) {
                members.insert(key.clone(), value.clone());
            }
            members.into()
        }
    }
}
