//! From the name in a tag to one of a character's pools.

use loremesh_diagnostics::did_you_mean;
use loremesh_text::fold;

use crate::refusal::Refusal;
use crate::sheet::{PoolSlot, Reading};

/// Tries exact names first, and then the looser ways in which a GM writes a declared pool.
pub(super) fn find<'a>(reading: &Reading<'a>, name: &str) -> Result<PoolSlot<'a>, Refusal> {
    if let Some(slot) = reading.pool(name) {
        return Ok(slot);
    }
    let (pools, wanted, parts) = (reading.pools(), fold(name), pieces(name));
    let is_named = |slot: &PoolSlot| slot.key == wanted || fold(slot.label) == wanted;
    // The name of a pool that this character lacks must not drift to another.
    let is_loose =
        |slot: &PoolSlot| slot.declared.is_some() && reading.layout.live.pools.find(name).is_none();
    let tests: [&dyn Fn(&PoolSlot) -> bool; 6] = [
        &|slot| slot.key == name,
        &|slot| slot.declared.is_some() && is_named(slot),
        &is_named,
        &|slot| is_loose(slot) && (pieces(&slot.key) == parts || pieces(slot.label) == parts),
        &|slot| is_loose(slot) && initials(slot.label).is_some_and(|initials| initials == wanted),
        &|slot| {
            is_loose(slot)
                && shares_number_and_word(&[pieces(&slot.key), pieces(slot.label)].concat(), &parts)
        },
    ];
    for test in tests {
        let found: Vec<_> = pools.iter().filter(|slot| test(slot)).collect();
        match found.as_slice() {
            [] => {}
            [only] => return Ok((*only).clone()),
            several => {
                let keys: Vec<_> = several.iter().map(|slot| &*slot.key).collect();
                return Err(Refusal::new(
                    "ambiguous-pool",
                    format!("That fits several pools. Use one of: {}.", keys.join(", ")),
                ));
            }
        }
    }
    let hint = did_you_mean(name, pools.iter().flat_map(|slot| [&*slot.key, slot.label]));
    Err(Refusal::unknown("unknown-pool", "pool on this sheet called", name, &hint))
}

/// The runs of letters and the runs of digits, in lower case.
fn pieces(name: &str) -> Vec<String> {
    let characters: Vec<_> = fold(name).chars().collect();
    let runs = characters.chunk_by(|one, next| {
        (one.is_numeric(), one.is_alphanumeric()) == (next.is_numeric(), next.is_alphanumeric())
    });
    runs.filter(|run| run.iter().all(|character| character.is_alphanumeric()))
        .map(String::from_iter)
        .collect()
}

fn initials(label: &str) -> Option<String> {
    let words = pieces(label);
    (words.len() > 1).then(|| words.iter().filter_map(|word| word.chars().next()).collect())
}

fn shares_number_and_word(own: &[String], wanted: &[String]) -> bool {
    let is_number = |piece: &&String| piece.starts_with(char::is_numeric);
    let mut numbers = wanted.iter().filter(is_number).peekable();
    let mut words = wanted.iter().filter(|piece| !is_number(piece) && piece.chars().count() > 2);
    numbers.peek().is_some()
        && numbers.all(|number| own.contains(number))
        && words.any(|word| {
            own.iter().any(|piece| piece.trim_end_matches('s') == word.trim_end_matches('s'))
        })
}
