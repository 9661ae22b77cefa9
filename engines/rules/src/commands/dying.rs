//! Dying, as far as sheet commands take part in it.

use super::edit::Edit;
use super::op::Op;
use super::pool::Verb;
use super::pool_names;
use crate::format::Dying;
use crate::refusal::Refusal;
use crate::sheet::{PoolSlot, TrackSlot};

/// The rules for dying and the pool that is health, if the character has both.
fn rules<'a>(edit: &Edit<'_, 'a>) -> Option<(&'a Dying, PoolSlot<'a>)> {
    let reading = edit.reading;
    Some((reading.book.rules.combat.dying.as_ref()?, reading.pool(reading.health_pool()?)?))
}

/// The dead are past help, unless the reply both mends their failures and restores their health.
pub(super) fn refuse_the_dead(edit: &Edit) -> Result<(), Refusal> {
    let Some(dying) = edit.reading.book.rules.combat.dying.as_ref() else { return Ok(()) };
    if edit.occasion.from_story || !edit.reading.is_dead() {
        return Ok(());
    }
    let tracks = &edit.reading.layout.live.tracks;
    let mends = |op: &&Op| matches!(op, Op::Track(op) if tracks.find(op.track).is_some_and(|track| track.id == dying.failures));
    let heals = |op: &&Op| match op {
        Op::Pool(op) => {
            op.verb == Verb::Restore
                && pool_names::find(edit.reading, op.pool).is_ok_and(|slot| edit.is_health(&slot))
        }
        Op::Wound(op) => op.amount < 0,
        _ => false,
    };
    if edit.occasion.peers.iter().any(mends) && edit.occasion.peers.iter().any(heals) {
        return Ok(());
    }
    let note = format!(
        "This character is dead. To bring them back, set the track {} to 0 and restore their health in one reply.",
        dying.failures
    );
    Err(Refusal::new("dead", note))
}

/// Death saves are the engine's to fail.
pub(super) fn guard_track(edit: &Edit, slot: &TrackSlot, to: i32) -> Result<(), Refusal> {
    if edit
        .reading
        .book
        .rules
        .combat
        .dying
        .as_ref()
        .is_none_or(|dying| dying.failures != slot.track.id)
    {
        return Ok(());
    }
    refuse_the_dead(edit)?;
    if to > slot.value(&edit.live) && rules(edit).is_some() && !edit.occasion.from_story {
        return Err(Refusal::new(
            "dying-saves-rolled",
            "The engine counts failed death saves. Write the damage, and nothing more.",
        ));
    }
    Ok(())
}

/// Makes a character at 0 stable if `slot` is their successes, now full. Returns whether it did.
pub(super) fn stabilise(edit: &mut Edit, slot: &TrackSlot) -> bool {
    let Some((dying, health)) = rules(edit) else { return false };
    let is_saved = dying.successes == slot.track.id
        && slot.value(&edit.live) == slot.max
        && health.value(&edit.live) == 0;
    if is_saved && !edit.reading.is_dead() {
        for slot in
            [&dying.successes, &dying.failures].into_iter().filter_map(|id| edit.reading.track(id))
        {
            slot.set(&mut edit.live, slot.track.min);
        }
        edit.live.stable = true;
        return true;
    }
    false
}

pub(super) fn hurt_while_down(edit: &mut Edit) {
    let Some((dying, _)) = rules(edit) else { return };
    edit.live.stable = false;
    if let Some(failures) = edit.reading.track(&dying.failures) {
        let count = failures.value(&edit.live).saturating_add(dying.damage_while_down as i32);
        failures.set(&mut edit.live, count);
    }
}

/// Nobody who has health is stable.
pub(super) fn settle(edit: &mut Edit) {
    if edit.live.stable && rules(edit).is_some_and(|(_, health)| health.value(&edit.live) > 0) {
        edit.live.stable = false;
    }
}
