//! The `sheet` tag. Each op edits a copy of the character's state, so a refusal changes nothing.

mod advance;
mod attributes;
mod dying;
mod edit;
mod entry;
mod op;
mod pass;
mod pool;
mod pool_names;
mod rest;
mod rest_dice;
mod status;
mod track;
mod wound;

use loremesh_proto::turn::v1::{
    self, Answer, Command, Record, SheetChange, Signal, segment, signal,
};
use loremesh_tags::Tag;
use loremesh_text::{cut, length};

use self::edit::{Done, Edit, Occasion};
use self::op::Op;
pub(crate) use self::status::is_on;
use crate::Rulebook;
use crate::party::{Party, SharedSheet, is_everyone};
use crate::refusal::{LONGEST_VALUE, Refusal};
use crate::turn::Turn;

const MOST_COMMANDS: usize = 40;
const LONGEST_NOW: usize = 600;

/// A tag that has been understood.
struct Order<'c> {
    command: &'c Command,
    op: Op<'c>,
    whom: Result<Whom, Refusal>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Whom {
    /// By place in the party.
    Member(usize),
    Everyone,
    Shared,
}

/// What the commands of one reply know of each other.
struct Reply<'r> {
    book: &'r Rulebook,
    orders: &'r [Result<Order<'r>, Refusal>],
    /// Each member and pool that a rest's dice have healed, until a `restore` repeats it.
    healed: Vec<(usize, String)>,
}

pub(crate) fn answer(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    records(turn, commands).into_iter().map(Answer::from).collect()
}

/// Carries out changes that the rules themselves have decided on.
pub(crate) fn carry_out(turn: &mut Turn, commands: &[Command]) -> Vec<Record> {
    records(turn, &Vec::from_iter(commands))
}

fn records(turn: &mut Turn, commands: &[&Command]) -> Vec<Record> {
    let Some(book) = turn.book else {
        return commands
            .iter()
            .map(|command| Refusal::unsupported("The sheet tag").quoting(command))
            .collect();
    };
    let mut written = 0;
    let orders = commands.iter().map(|command| {
        written += usize::from(!command.origin().is_story());
        let whom = if written > MOST_COMMANDS && !command.origin().is_story() {
            Err(Refusal::new(
                "too-many",
                format!("A reply takes at most {MOST_COMMANDS} sheet tags."),
            ))
        } else {
            whom(book, &turn.party, command)
        };
        if command.text("sheet").is_some() && command.text("who").is_some() {
            return Err(attributes::malformed("Give sheet= or who=, and not both."));
        }
        Ok(Order { command, op: Op::read(book, command)?, whom })
    });
    let orders: Vec<_> = orders.collect();
    let mut reply = Reply { book, orders: &orders, healed: Vec::new() };
    let answers = orders.iter().zip(commands).map(|(order, command)| match order {
        Ok(order) => reply.answer(turn, order),
        Err(refusal) => refusal.quoting(command),
    });
    answers.collect()
}

fn whom(book: &Rulebook, party: &Party, command: &Command) -> Result<Whom, Refusal> {
    match (command.text("sheet"), command.text("who")) {
        (Some(name), _) if name.eq_ignore_ascii_case("party") && book.rules.party.is_some() => {
            Ok(Whom::Shared)
        }
        (Some(name), _) => Err(Refusal::unknown(
            "unknown-sheet",
            "shared sheet",
            name,
            "; name a character with who=.",
        )),
        (None, Some(who)) if is_everyone(who) => Ok(Whom::Everyone),
        (None, who) => party.find(who).map(Whom::Member),
    }
}

impl Reply<'_> {
    fn answer(&mut self, turn: &mut Turn, order: &Order) -> Record {
        let Order { command, op, whom } = order;
        let who = match whom {
            Ok(Whom::Member(place)) => {
                turn.party.member(*place).ok().map(|member| member.name().to_owned())
            }
            Ok(Whom::Everyone) => Some("party".to_owned()),
            Ok(Whom::Shared) | Err(_) => command.text("who").map(str::to_owned),
        };
        let sheet =
            if matches!(whom, Ok(Whom::Shared)) { Some("party") } else { command.text("sheet") };
        let head = [
            ("sheet", sheet.map(str::to_owned)),
            ("who", who.clone()),
            ("op", Some(op.action().name().to_owned())),
        ];
        let values = head.into_iter().chain(op.action().attributes());
        let tag = values.fold(Tag::new("sheet"), |tag, (key, value)| {
            tag.maybe(key, value.as_deref().map(|value| cut(value, LONGEST_VALUE)))
        });

        let done = whom.clone().and_then(|whom| match whom {
            Whom::Member(place) => self.on_member(turn, order, place).map(Done::shortened),
            Whom::Everyone => self.on_everyone(turn, order),
            Whom::Shared => self.on_shared(turn, order).map(Done::shortened),
        });
        let Done { target, now } = match done {
            Ok(done) => done,
            Err(refusal) => return refusal.on(tag),
        };
        if let Some(rest) = op.rest(self.book) {
            let rested = v1::Rested { id: rest.id.clone(), label: rest.label.clone() };
            let signal = Signal::new(command.origin(), signal::Kind::Rested(rested));
            turn.signals.extend((!turn.signals.contains(&signal)).then_some(signal));
        }
        let who =
            who.or_else(|| Some(self.book.rules.party.as_ref()?.label.clone())).unwrap_or_default();
        let record = tag.with("result", "ok").with("now", &now).record();
        record.shown_as(segment::Kind::Sheet(SheetChange {
            who,
            op: op.action().name().to_owned(),
            target,
            now,
        }))
    }

    fn on_member(&mut self, turn: &mut Turn, order: &Order, place: usize) -> Result<Done, Refusal> {
        let minute = turn.venue().and_then(|venue| venue.clock).map(rest::minute);
        let member = turn.party.member(place)?;
        let is_theirs = |other: &&Order| matches!(other.whom, Ok(whom) if whom == Whom::Member(place) || whom == Whom::Everyone);
        let occasion = Occasion {
            party: &turn.party,
            peers: self.orders.iter().flatten().filter(is_theirs).map(|other| &other.op).collect(),
            recent_rests: member.recent_rests(),
            minute,
            from_story: order.command.origin().is_story(),
            is_felled: turn.party.is_felled(member.name()),
        };
        let reading = member.read(self.book);
        let mut edit = Edit::new(&reading, member.sheet(), occasion, &mut turn.roller);
        edit.healed = self
            .healed
            .iter()
            .filter(|(own, _)| *own == place)
            .map(|(_, pool)| pool.clone())
            .collect();
        let done = order.op.action().apply(&mut edit)?;
        dying::settle(&mut edit);

        let Edit { live, edited, healed, .. } = edit;
        self.healed.retain(|(own, _)| *own != place);
        self.healed.extend(healed.into_iter().map(|pool| (place, pool)));
        let has_changed = live != *reading.live;
        let member = turn.party.member_mut(place)?;
        if has_changed {
            member.set_live(live);
        }
        if let Some(sheet) = edited {
            member.set_sheet(sheet);
        }
        Ok(done)
    }

    /// Accepted if it is for anyone. The dead are left out, and so is anyone whom no name picks out.
    fn on_everyone(&mut self, turn: &mut Turn, order: &Order) -> Result<Done, Refusal> {
        let party = &turn.party;
        let present = party.members.iter().enumerate().filter(|(place, member)| {
            !member.is_dead(self.book)
                && party.find(Some(member.name())).is_ok_and(|found| found == *place)
        });
        let present: Vec<_> =
            present.map(|(place, member)| (place, member.name().to_owned())).collect();
        let (mut target, mut accepted, mut refused, mut first_refusal) =
            (None, Vec::new(), Vec::new(), None);
        for (place, name) in &present {
            match self.on_member(turn, order, *place) {
                Ok(done) if present.len() == 1 => return Ok(done.shortened()),
                Ok(done) => {
                    accepted.push(format!("{name} {}", done.now));
                    target.get_or_insert(done.target);
                }
                Err(refusal) => {
                    refused.push(format!("{name} refused ({})", refusal.code));
                    first_refusal.get_or_insert(refusal);
                }
            }
        }
        match target {
            Some(target) => Ok(Done { target, now: listed(&accepted, &refused) }),
            None => Err(first_refusal
                .unwrap_or_else(|| Refusal::new("dead", "Nobody in the party is alive."))),
        }
    }

    fn on_shared(&self, turn: &mut Turn, order: &Order) -> Result<Done, Refusal> {
        let shared = SharedSheet::of(self.book, &turn.party);
        let shared = shared
            .ok_or_else(|| Refusal::new("unknown-sheet", "The party has no shared sheet."))?;
        if !order.op.suits_a_shared_sheet() {
            return Err(Refusal::new(
                "not-allowed",
                "The party's sheet takes only spend, restore, and advance of a field.",
            ));
        }
        let reading = shared.read(self.book);
        let occasion = Occasion {
            party: &turn.party,
            peers: Vec::new(),
            recent_rests: &[],
            minute: None,
            from_story: false,
            is_felled: false,
        };
        let mut edit = Edit::new(&reading, &shared.sheet, occasion, &mut turn.roller);
        let done = order.op.action().apply(&mut edit)?;
        let Edit { live, edited, .. } = edit;
        SharedSheet::store(&mut turn.party, edited.as_ref().unwrap_or(&shared.sheet), &live);
        Ok(done)
    }
}

/// Successes and then refusals. If that is too long, the last successes become a count.
fn listed(accepted: &[String], refused: &[String]) -> String {
    let longest = (accepted.len() * LONGEST_VALUE).min(LONGEST_NOW);
    let showing = |shown: usize| {
        let more = (shown < accepted.len()).then(|| format!("and {} more", accepted.len() - shown));
        let parts: Vec<_> =
            accepted.iter().take(shown).chain(&more).chain(refused).map(String::as_str).collect();
        parts.join("; ")
    };
    let fitting = (1..=accepted.len()).rev().map(showing).find(|now| length(now) <= longest);
    fitting.unwrap_or_else(|| cut(&showing(1), longest).to_owned())
}
