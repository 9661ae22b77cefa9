//! The `skill_check` tag.
//!
//! A tag is read into an `Ask`, the roller's sheet gives a `Standing`, one of the five kinds makes
//! a `Throw` of them, the ruleset's bands grade it, and it is written back.

mod ask;
mod bands;
mod exposure;
mod kinds;
mod purchase;
mod record;
mod standing;
mod subject;
mod throw;

use loremesh_proto::turn::v1::{Answer, Command, Record};

use self::ask::Ask;
pub(crate) use self::exposure::answer_saves;
pub use self::kinds::*;
use self::standing::Standing;
pub(crate) use self::standing::on_death_save;
use self::subject::Subject;
use self::throw::{Attempt, Throw};
use crate::Rulebook;
use crate::format::{Method, Training};
use crate::party::is_everyone;
use crate::refusal::Refusal;
use crate::sheet::Reading;
use crate::turn::Turn;

#[derive(Clone, Copy)]
enum Actor {
    /// By place in the party.
    Member(usize),
    /// One of a group, who buys nothing.
    InGroup(usize),
    /// Someone with no sheet, who rolls with 0.
    Outsider,
}

pub(crate) fn answer(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    commands.iter().map(|command| answer_one(turn, command)).collect()
}

fn answer_one(turn: &mut Turn, command: &Command) -> Answer {
    let Some(book) = turn.book else {
        return Refusal::unsupported("A check").quoting(command).into();
    };
    let ask = Ask::new(command);
    let actor = match ask.text("who") {
        Some(who) if is_everyone(who) => return group(turn, book, &ask),
        who => match turn.party.find(who) {
            Ok(place) => Actor::Member(place),
            Err(_) if !who.is_some_and(|who| turn.party.shares_a_word(who)) => Actor::Outsider,
            Err(refusal) => {
                return record::unrolled(&ask, who, &refusal.recoded("unknown-roller")).into();
            }
        },
    };
    let rolled = roll(turn, book, &ask, actor);
    rolled
        .map_or_else(
            |refusal| record::unrolled(&ask, ask.text("who"), &refusal),
            |(record, _)| record,
        )
        .into()
}

/// Each living member rolls, and the group passes if at least half do.
fn group(turn: &mut Turn, book: &Rulebook, ask: &Ask) -> Answer {
    let living = turn.party.members.iter().enumerate().filter(|(_, member)| !member.is_dead(book));
    let living: Vec<_> = living.map(|(place, member)| (place, member.name().to_owned())).collect();
    let (mut records, mut passed) = (Vec::new(), 0);
    for (place, name) in &living {
        match roll(turn, book, ask, Actor::InGroup(*place)) {
            Ok((record, success)) => {
                passed += usize::from(success);
                records.push(record);
            }
            Err(refusal) if refusal.code == "untrained" => {
                records.push(record::unrolled(ask, Some(name), &refusal))
            }
            // Any other fault is the tag's, and the same for everyone.
            Err(refusal) => return record::unrolled(ask, Some("party"), &refusal).into(),
        }
    }
    let verdict = if passed * 2 >= living.len() { "succeeds" } else { "fails" };
    let Some(last) = records.last_mut() else {
        let refusal = Refusal::new("dead", "Nobody in the party is alive to roll.");
        return record::unrolled(ask, Some("party"), &refusal).into();
    };
    last.note += &format!(" The group {verdict}: {passed} of {} passed.", living.len());
    records.into_iter().collect()
}

/// The answered tag, and whether the check succeeded.
fn roll(
    turn: &mut Turn,
    book: &Rulebook,
    ask: &Ask,
    actor: Actor,
) -> Result<(Record, bool), Refusal> {
    let place = match actor {
        Actor::Member(place) | Actor::InGroup(place) => Some(place),
        Actor::Outsider => None,
    };
    // An outsider's check is named and chosen as the player's would be.
    let member = turn.party.member(place.unwrap_or_default())?;
    let reading = member.read(book);
    let own = place.map(|_| &reading);
    let subject = Subject::find(&reading, ask.skill()?, ask.text("with"));
    let method = method_for(book, subject, own);
    let (dc, step) =
        ask.difficulty(&book.rules.resolution.common.difficulty_ladder, &method.mechanic)?;
    method.mechanic.resolver().admit(ask)?;

    let mut live = reading.live.clone();
    let mut standing = match own {
        Some(reading) => Standing::of(reading, subject, ask, &method.mechanic, &mut turn.roller)?,
        None => Standing::default(),
    };
    let mut throw = if standing.fails {
        Throw::automatic_failure(&method.mechanic, dc)
    } else {
        if let Some(reading) = own {
            let purse = matches!(actor, Actor::Member(_)).then_some(&mut live);
            purchase::buy(reading, subject, ask, purse, &mut standing, &mut turn.roller);
        }
        let attempt = Attempt { ask, book, reading: own, subject, standing: &standing, dc, step };
        method.mechanic.resolver().throw(&attempt, &mut turn.roller)
    };
    let band = method
        .outcomes
        .as_ref()
        .filter(|_| !standing.fails)
        .and_then(|outcomes| outcomes.grade(&mut throw));

    let who = if place.is_some() { member.name() } else { ask.text("who").unwrap_or_default() };
    let record = record::rolled(ask, who, &standing, &throw, band);
    let has_paid = live != *reading.live;
    if let Some(place) = place {
        turn.failed_checks.extend((!throw.success).then_some(place));
        if has_paid {
            turn.party.member_mut(place)?.set_live(live);
        }
    }
    Ok((record, throw.success))
}

/// The first override that names the check and is on, else the ruleset's own dice.
fn method_for<'b>(book: &'b Rulebook, subject: Subject, reading: Option<&Reading>) -> &'b Method {
    let resolution = &book.rules.resolution;
    let mut overrides = resolution.common.overrides().iter().zip(&resolution.overridden);
    let found = overrides.find(|(entry, _)| {
        let names_it = match subject {
            Subject::Trained(Training::Skill, skill) => entry.skills.contains(&skill.id),
            Subject::Trained(Training::Save, save) => entry.saves.contains(&save.id),
            Subject::Ability(ability) => entry.abilities.contains(&ability.id),
            Subject::Row(..) | Subject::Unknown => false,
        };
        names_it
            && entry
                .when
                .as_ref()
                .is_none_or(|when| reading.is_some_and(|reading| reading.value(when) != 0.0))
    });
    found.and_then(|(_, method)| method.as_ref()).unwrap_or(&resolution.method)
}
