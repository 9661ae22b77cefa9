//! `rest`: dice, then each step, then what the rest clears and puts on.

use indexmap::IndexMap;
use loremesh_proto::turn::v1::{Clock, Command};

use super::attributes::{Attributes, attribute, integer, text};
use super::edit::{Done, Edit};
use super::entry::UseEntry;
use super::op::Action;
use super::{dying, rest_dice};
use crate::format::{Change, PoolChoice, Rest, RestAction};
use crate::refusal::Refusal;
use crate::sheet::{Live, Points, PoolSlot, Reading, Rested, TrackSlot};

pub(super) struct TakeRest<'c> {
    pub rest: &'c str,
    dice: Option<i32>,
    pool: Option<&'c str>,
    then_use: Option<UseEntry<'c>>,
}

/// The game's time in minutes.
pub(super) fn minute(clock: Clock) -> i64 {
    (i64::from(clock.day) * 24 + i64::from(clock.hour)) * 60 + i64::from(clock.minute)
}

impl<'c> TakeRest<'c> {
    pub fn read(command: &'c Command) -> Result<Self, Refusal> {
        let then_use =
            command.text("use").map(|name| UseEntry::at_rest(name, command.text("recover")));
        Ok(Self {
            rest: text(command, "rest")?,
            dice: integer(command, "dice")?,
            pool: command.text("pool"),
            then_use,
        })
    }
}

impl Action for TakeRest<'_> {
    fn name(&self) -> &'static str {
        "rest"
    }

    fn attributes(&self) -> Attributes {
        let used = self.then_use.as_ref();
        vec![
            attribute("rest", Some(self.rest)),
            attribute("dice", self.dice),
            attribute("pool", self.pool),
            attribute("use", used.map(|used| used.name)),
            attribute("recover", used.and_then(|used| used.recover)),
        ]
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        dying::refuse_the_dead(edit)?;
        let (reading, rests) = (edit.reading, &edit.reading.book.rules.rests);
        let rest = rests.find(self.rest).ok_or_else(|| {
            Refusal::unknown("unknown-rest", "rest", self.rest, &rests.hint(self.rest))
        })?;
        refuse_a_repeat(edit, rest)?;
        if reading
            .effects()
            .iter()
            .flat_map(|(_, effect)| &effect.blocks_rests)
            .any(|blocked| blocked.includes(&rest.id))
        {
            return Ok(Done::new(&rest.label, &rest.label));
        }

        let pools = reading.pools();
        for slot in &pools {
            change_points(slot, &mut edit.live, |points| {
                points.sealed = points.sealed.min(points.lasting)
            });
        }
        let mut now = rest_dice::spend(edit, rest, self.dice.unwrap_or_default(), self.pool)?;
        let mut steps =
            Steps { reading, pools: &pools, live: &mut edit.live, changed: IndexMap::new() };
        rest.restore
            .iter()
            .filter(|step| reading.holds(step.when.as_ref()))
            .for_each(|step| steps.take(&step.action));
        let changes: Vec<_> = steps.changed.into_values().collect();
        now += &rest.label;
        if !changes.is_empty() {
            now += &format!(": {}", changes.join(", "));
        }
        clear_and_put(edit, rest, &pools);
        if let Some(entry) = &self.then_use {
            now += &format!("; {}", entry.apply(edit)?.now);
        }
        edit.live.rested.insert(rest.id.clone(), Rested { at: edit.occasion.minute, fresh: true });
        Ok(Done::new(&rest.label, now))
    }
}

fn refuse_a_repeat(edit: &Edit, rest: &Rest) -> Result<(), Refusal> {
    let last = edit.live.rested.get(&rest.id).copied().unwrap_or_default();
    // A clock that was set back says nothing of how long ago the rest was.
    let since = edit
        .occasion
        .minute
        .zip(last.at)
        .map(|(now, then)| now.saturating_sub(then))
        .filter(|since| *since >= 0);
    let label = &rest.label;
    let note = match rest.every {
        Some(hours) if since.is_some_and(|since| (since as f64) < hours * 60.0) => {
            format!("{label} can be taken once in {} hours.", loremesh_text::number(hours))
        }
        _ if last.fresh || since == Some(0) || edit.occasion.recent_rests.contains(&rest.id) => {
            format!("{label} was just taken, and has had its effect. Write its tag once.")
        }
        _ => return Ok(()),
    };
    Err(Refusal::new("rested-already", note))
}

fn clear_and_put(edit: &mut Edit, rest: &Rest, pools: &[PoolSlot]) {
    let live = &mut edit.live;
    live.text.retain(|id, _| !rest.clear.text.contains(id));
    for id in &edit.reading.live.conditions {
        if rest.clear.conditions.as_ref().is_some_and(|cleared| cleared.includes(id)) {
            live.set_condition(id, false);
        }
    }
    for slot in pools.iter().filter(|_| rest.clear.temp) {
        change_points(slot, live, |points| points.temp = 0);
    }
    for put in rest.puts.iter().filter(|put| edit.reading.holds(put.when.as_ref())) {
        live.set_condition(&put.condition, true);
    }
}

fn change_points(slot: &PoolSlot, live: &mut Live, change: impl FnOnce(&mut Points)) {
    let mut points = slot.points(live);
    change(&mut points);
    if points != slot.points(live) {
        slot.store(live, points);
    }
}

struct Steps<'s, 'a> {
    reading: &'s Reading<'a>,
    pools: &'s [PoolSlot<'a>],
    live: &'s mut Live,
    /// How each thing that has changed now stands, by its key.
    changed: IndexMap<String, String>,
}

impl Steps<'_, '_> {
    fn take(&mut self, action: &RestAction) {
        match action {
            RestAction::Pools(choice, change) => self.restore_pools(choice, *change),
            RestAction::Track { id, kind, change } => {
                self.reading
                    .track(id)
                    .into_iter()
                    .for_each(|slot| self.restore_track(&slot, kind.as_deref(), *change));
            }
            RestAction::State { id, value } => {
                let Some(state) = self.reading.layout.live.states.by_id(id) else { return };
                let (before, value) =
                    (self.live.states.get(id).cloned(), value.as_deref().unwrap_or(state.start()));
                if self.reading.shows(&state.hide_when) {
                    self.live.set_state(state, value);
                }
                if before.as_ref() != self.live.states.get(id) {
                    self.changed.insert(
                        format!("state {id}"),
                        format!("{} {}", state.label, state.label_of(value)),
                    );
                }
            }
        }
    }

    fn restore_pools(&mut self, choice: &PoolChoice, change: Change) {
        let chosen = self.pools.iter().filter(|slot| slot.is_among(choice));
        let whole = chosen.clone().map(|slot| slot.max).fold(0, i32::saturating_add);
        let mut shared = matches!(choice, PoolChoice::Group { shared: true, .. })
            .then(|| change.from(0, 0, whole));
        for slot in chosen {
            let Points { value: before, above, .. } = slot.points(self.live);
            let wanted = match (shared, change) {
                (Some(left), _) => before.saturating_add(left),
                (None, Change::ToMax) => slot.max + above,
                (None, _) => change.from(before, 0, slot.max),
            };
            slot.set(self.live, wanted);
            let after = slot.value(self.live);
            shared = shared.map(|left| left - (after - before));
            if after != before {
                self.changed
                    .insert(slot.key.to_string(), format!("{} {after}/{}", slot.label, slot.max));
            }
        }
    }

    fn restore_track(&mut self, slot: &TrackSlot, kind: Option<&str>, change: Change) {
        let value = slot.value(self.live);
        let wanted = change.from(value, slot.track.min, slot.max);
        let has_changed = if let Some(wounds) = &slot.wounds {
            let before = wounds.read(self.live);
            let is_by = matches!(change, Change::By(_) | Change::ByFraction { .. });
            let points = value.saturating_sub(wanted).saturating_add(if is_by {
                0
            } else {
                before.overflow
            });
            wounds.heal(self.live, kind, points);
            before != wounds.read(self.live)
        } else {
            slot.set(self.live, wanted);
            value != slot.value(self.live)
        };
        if has_changed {
            self.changed.insert(slot.track.id.clone(), slot.show(self.live));
        }
    }
}
