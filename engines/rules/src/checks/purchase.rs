//! What a check calls on: rows with `apply=`, points with `spend=`, a catalog entry with `use=`.

use loremesh_dice::{Dice, Roller};
use loremesh_text::fold;

use super::Kind;
use super::ask::Ask;
use super::standing::Standing;
use super::subject::{Subject, plain};
use crate::format::{Boon, Contextual, Either, List, RollKind, RowCost, Scalar, Training};
use crate::sheet::{Live, Reading, Row};

const MOST_APPLIED: usize = 4;

/// Adds to `standing` whatever can be paid for out of `purse`. With none, only what is free.
pub(super) fn buy<'a>(
    reading: &Reading<'a>,
    subject: Subject<'a>,
    ask: &Ask,
    mut purse: Option<&mut Live>,
    standing: &mut Standing<'a>,
    roller: &mut Roller,
) {
    let mut names: Vec<_> =
        ask.text("apply").into_iter().flat_map(|names| names.split(';')).map(fold).collect();
    names.truncate(MOST_APPLIED);
    for (nth, name) in names.iter().enumerate() {
        let is_first = !name.is_empty() && !names.iter().take(nth).any(|earlier| earlier == name);
        let row = is_first.then(|| find_row(reading, subject, &standing.abilities, name)).flatten();
        if let Some((list, rule, row)) =
            row.filter(|(_, rule, _)| pay_row(reading, rule, purse.as_deref_mut()))
        {
            apply_row(list, rule, row, standing, roller);
        }
    }
    match (purse, ask.text("use"), ask.text("spend")) {
        (Some(live), Some(name), _) => _ = use_entry(reading, name, live, standing),
        (Some(live), None, Some(spend)) => _ = spend_points(reading, spend, live, standing),
        _ => {}
    }
    if standing.boon.best {
        let numbers = reading
            .layout
            .skills
            .iter()
            .map(|skill| reading.skill_number(Training::Skill, skill, None));
        standing.sheet_number =
            numbers.map(|number| number.floor() as i32).fold(standing.sheet_number, i32::max);
    }
}

fn find_row<'a>(
    reading: &Reading<'a>,
    subject: Subject<'a>,
    abilities: &[&str],
    name: &str,
) -> Option<(&'a List, &'a Contextual, &'a Row)> {
    let kind = if subject.is_save() { RollKind::Saves } else { RollKind::Checks };
    let lists =
        reading.layout.lists.iter().filter_map(|list| Some((list, list.contextual.as_ref()?)));
    lists.filter(|(_, rule)| rule.to.is_none_or(|to| to == kind)).find_map(|(list, rule)| {
        let fits = |row: &&Row| {
            let limit = rule.skill.as_ref().map_or("", |column| list.text(row, column));
            let names_ability = || {
                super::subject::find_ability(reading.layout, limit)
                    .is_some_and(|ability| abilities.contains(&ability.id.as_str()))
            };
            fold(list.text(row, &rule.name)) == name
                && (limit.is_empty()
                    || subject.is_called(&plain(limit))
                    || (rule.abilities && names_ability()))
        };
        reading.rows(list).iter().find(fits).map(|row| (list, rule, row))
    })
}

/// Pays all of a row's cost or none of it.
fn pay_row(reading: &Reading, rule: &Contextual, purse: Option<&mut Live>) -> bool {
    let Some(costs) = &rule.cost else { return true };
    let Some(live) = purse else { return false };
    let mut after = live.clone();
    let paid = costs.iter().all(|cost| match cost {
        RowCost::Pool { pool, amount } => {
            reading.pool(pool).is_some_and(|slot| slot.spend(&mut after, *amount))
        }
        RowCost::Track { track, by } => reading.track(track).is_some_and(|slot| {
            let wanted = slot.value(&after).saturating_add(*by);
            slot.set(&mut after, wanted);
            slot.value(&after) == wanted
        }),
    });
    if paid {
        *live = after;
    }
    paid
}

fn apply_row<'a>(
    list: &'a List,
    rule: &Contextual,
    row: &'a Row,
    standing: &mut Standing<'a>,
    roller: &mut Roller,
) {
    let bonus = rule.bonus.as_ref().map_or(0.0, |column| list.number(row, column));
    let rolled = match rule.dice.as_ref().and_then(|column| list.cell(row, column)) {
        Some(Scalar::Number(count)) => *count,
        Some(Scalar::Text(text)) => {
            let text = text.to_lowercase().replace(' ', "");
            let dice = text.parse::<Dice>().or_else(|_| format!("1{text}").parse());
            dice.map_or(0.0, |dice| dice.roll(roller) as f64)
        }
        Some(Scalar::Flag(_)) | None => 0.0,
    };
    standing.effects = standing.effects.saturating_add((bonus + rolled).floor() as i32);
    standing.boon.join(rule.check.unwrap_or_default());
    standing.sources.push(list.text(row, &rule.name));
}

fn use_entry(
    reading: &Reading,
    name: &str,
    live: &mut Live,
    standing: &mut Standing,
) -> Option<()> {
    let held = reading.held_entry(name).ok()?;
    let boon = held.entry.mechanics.as_ref()?.check?;
    let is_of_use = match reading.book.rules.resolution.common.kind {
        Kind::DicePool => true,
        Kind::DiceHighest | Kind::SymbolPool => boon.best || boon.dice != 0,
        Kind::DiceSum | Kind::RollAgainst => boon.best,
    };
    let paid = is_of_use.then(|| reading.pay_for(&held, None, live).ok())??;
    standing.boon.join(boon);
    standing
        .details
        .maybe("spend", paid.first().map(|(slot, amount)| format!("{}:{amount}", slot.key)));
    standing.details.set("use", &held.entry.label);
    Some(())
}

fn spend_points(
    reading: &Reading,
    written: &str,
    live: &mut Live,
    standing: &mut Standing,
) -> Option<()> {
    let (name, points) = written.rsplit_once(':')?;
    let points: i32 = points.trim().parse().ok()?;
    let pool = reading.layout.live.pools.find(name.trim())?;
    let rule =
        reading.book.rules.resolution.common.spend.iter().find(|rule| rule.pool == pool.id)?;
    let most = match &rule.per_check {
        _ if rule.successes.is_none() && rule.dice.is_none() => 1,
        Either::Short(Scalar::Number(times)) => *times as i32,
        Either::Short(_) => standing.sheet_number,
        Either::Long(reference) => reading.whole(reference),
    };
    let times =
        points.checked_div(rule.amount).filter(|times| times * rule.amount == points)?.min(most);
    let cost = times.saturating_mul(rule.amount);
    (times > 0 && reading.pool(&pool.id)?.spend(live, cost)).then_some(())?;
    standing.boon.join(Boon {
        dice: rule.dice.unwrap_or_default().saturating_mul(times),
        successes: rule.successes.unwrap_or_default().saturating_mul(times),
        reroll: rule.reroll,
        ..Boon::default()
    });
    standing.details.set("spend", format!("{}:{cost}", pool.id));
    Some(())
}

impl Boon {
    /// Counts add up, and of two faces or re-throws the kinder holds.
    fn join(&mut self, other: Self) {
        let lower = |one: Option<i32>, other: Option<i32>| one.into_iter().chain(other).min();
        *self = Self {
            dice: self.dice.saturating_add(other.dice),
            successes: self.successes.saturating_add(other.successes),
            double: lower(self.double, other.double),
            explode: lower(self.explode, other.explode),
            threshold: lower(self.threshold, other.threshold),
            cancel: self.cancel.filter(|cancels| !cancels).or(other.cancel),
            best: self.best || other.best,
            reroll: self.reroll.max(other.reroll),
        };
    }
}
