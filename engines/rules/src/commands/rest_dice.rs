//! Dice that are spent to heal during a rest.

use super::attributes::bad_amount;
use super::edit::Edit;
use super::pool_names;
use crate::format::{Ref, Rest, RestDice, Scalar};
use crate::refusal::Refusal;
use crate::sheet::{Reading, die_sides};

const MOST_DICE: i32 = 1000;

/// Spends up to `count` dice, one at a time, until the pool that they heal is full. Returns the
/// start of the answer's `now`, which is empty if none was spent.
pub(super) fn spend(
    edit: &mut Edit,
    rest: &Rest,
    count: i32,
    only: Option<&str>,
) -> Result<String, Refusal> {
    let reading = edit.reading;
    match (count, rest.dice()) {
        (0, _) => return Ok(String::new()),
        (_, []) => {
            return Err(bad_amount(format!("{} spends no dice. Leave out dice=.", rest.label)));
        }
        (1..=MOST_DICE, _) => {}
        _ => return Err(bad_amount(format!("dice= must be from 0 to {MOST_DICE}."))),
    }
    let mut healed = rest.dice().iter().filter_map(|dice| reading.pool(&dice.heals));
    if healed.all(|slot| slot.value(&edit.live) >= slot.max) {
        return Ok(String::new());
    }
    let mut sources: Vec<_> = rest
        .dice()
        .iter()
        .filter_map(|dice| Some((dice, reading.pool(&dice.pool)?, reading.pool(&dice.heals)?)))
        .collect();
    if let Some(name) = only {
        let listed: Vec<_> = sources.iter().map(|(dice, ..)| dice.pool.as_str()).collect();
        let named =
            pool_names::find(reading, name).ok().filter(|slot| listed.contains(&&*slot.key));
        let named = named.ok_or_else(|| {
            Refusal::new("bad-pool", format!("The dice come from: {}.", listed.join(", ")))
        })?;
        sources.retain(|(dice, ..)| dice.pool == named.key);
    }
    let held =
        sources.iter().map(|(_, pool, _)| pool.value(&edit.live)).fold(0, i32::saturating_add);
    if held < count {
        return Err(Refusal::new(
            "insufficient",
            format!("Only {held} dice are left, so the rest was not taken."),
        ));
    }

    let (mut faces, mut last) = (Vec::new(), None);
    for (dice, pool, heals) in &sources {
        while faces.len() < count as usize
            && heals.value(&edit.live) < heals.max
            && pool.spend(&mut edit.live, 1)
        {
            let face = edit.roller.die(sides(reading, &dice.die));
            heals.add(&mut edit.live, worth(reading, dice, face));
            faces.push(face.to_string());
            last = Some(heals);
        }
    }
    let Some(heals) = last else { return Ok(String::new()) };
    let mut rolled = format!("{} spent ({})", faces.len(), faces.join(", "));
    if let Some((sides, add)) = best_extra(edit, rest) {
        let extra = (edit.roller.die(sides) as i32).saturating_add(add).max(0);
        heals.add(&mut edit.live, extra);
        rolled += &format!(" +{extra}");
    }
    edit.healed.push(heals.key.to_string());
    Ok(format!("{rolled}: {}/{}; ", heals.value(&edit.live), heals.max))
}

fn worth(reading: &Reading, dice: &RestDice, face: u32) -> i32 {
    let add = dice.add.as_ref().map_or(0.0, |add| reading.value(add));
    let times = dice.times.as_ref().map_or(1.0, |times| reading.value(times));
    ((f64::from(face) + add).max(0.0) * times.max(0.0)) as i32
}

/// A number of sides, or a field that holds a die such as `d8`.
fn sides(reading: &Reading, die: &Ref) -> u32 {
    let written =
        if let Ref::Field(id) = die { reading.field(id).and_then(Scalar::text) } else { None };
    written
        .map_or_else(|| reading.value(die) as u32, |text| die_sides(text).unwrap_or_default())
        .min(1000)
}

/// The sides and the addition of the best extra die that a living member offers.
fn best_extra(edit: &Edit, rest: &Rest) -> Option<(u32, i32)> {
    let extras = rest.dice().iter().filter_map(|dice| dice.extra.as_ref());
    extras.clone().next()?;
    let readings = edit.occasion.party.members.iter().map(|member| member.read(edit.reading.book));
    let offers = readings.filter(|reading| !reading.is_dead()).flat_map(|reading| {
        extras.clone().map(move |extra| {
            (sides(&reading, &extra.die), extra.add.as_ref().map_or(0, |add| reading.whole(add)))
        })
    });
    offers.filter(|(sides, _)| *sides > 0).max()
}
