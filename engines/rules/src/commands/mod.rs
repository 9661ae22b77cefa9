//! The `sheet` tag.

use loremesh_proto::turn::v1::{
    self, Answer, Command, Record, SheetChange, Signal, segment, signal,
};
use loremesh_tags::Tag;

use crate::format::{PoolChoice, RestAction};
use crate::refusal::Refusal;
use crate::sheet::{PoolSlot, Rested};
use crate::turn::Turn;

pub(crate) fn answer(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    let answer = |command: &&Command| {
        run(turn, command).unwrap_or_else(|refusal| refusal.quoting(command)).into()
    };
    commands.iter().map(answer).collect()
}

fn run(turn: &mut Turn, command: &Command) -> Result<Record, Refusal> {
    let book = turn.book.ok_or_else(|| Refusal::unsupported("The sheet tag"))?;
    let clock = turn.venue().and_then(|venue| venue.clock);
    let place = turn.party.find(command.text("who"))?;
    let member = turn.party.member_mut(place)?;
    let reading = member.read(book);
    let (mut live, pools) = (reading.live.clone(), reading.pools());
    let op = command.text("op").unwrap_or_default().to_lowercase();
    let tag = Tag::new("sheet").with("who", member.name()).with("op", &op);
    let (tag, target, now) = if op == "rest" {
        let name = command.text("rest").unwrap_or_default();
        let rests = &book.rules.rests;
        let rest = rests
            .find(name)
            .ok_or_else(|| Refusal::unknown("unknown-rest", "rest", name, &rests.hint(name)))?;
        if member.recent_rests().contains(&rest.id)
            || live.rested.get(&rest.id).is_some_and(|rested| rested.fresh)
        {
            return Err(Refusal::new("rested-already", "That rest was only just taken."));
        }
        let is_blocked = reading
            .effects()
            .iter()
            .flat_map(|(_, effect)| &effect.blocks_rests)
            .any(|rests| rests.includes(&rest.id));
        for step in
            rest.restore.iter().filter(|step| !is_blocked && reading.holds(step.when.as_ref()))
        {
            match &step.action {
                RestAction::Pools(choice, change) => {
                    let is_chosen = |slot: &&PoolSlot| match choice {
                        PoolChoice::One(id) => slot.key == *id,
                        PoolChoice::Group { group, .. } => slot.group() == Some(group),
                        PoolChoice::Rows { list, recharge, .. } => {
                            slot.row.is_some_and(|(own, _)| own.id == *list)
                                && recharge.as_ref().is_none_or(|all| {
                                    all.iter().any(|one| slot.recharge() == Some(one))
                                })
                        }
                    };
                    for slot in pools.iter().filter(is_chosen) {
                        let value = change.from(slot.value(&live), 0, slot.max);
                        slot.set(&mut live, value);
                    }
                }
                RestAction::Track { id, change, .. } => {
                    if let Some(slot) = reading.track(id) {
                        let value = change.from(slot.value(&live), slot.track.min, slot.max);
                        slot.set(&mut live, value);
                    }
                }
                RestAction::State { .. } => return Err(Refusal::unsupported("This rest")),
            }
        }
        let at = clock.map(|clock| {
            (i64::from(clock.day) * 24 + i64::from(clock.hour)) * 60 + i64::from(clock.minute)
        });
        live.rested.insert(rest.id.clone(), Rested { at, fresh: true });
        let rested = v1::Rested { id: rest.id.clone(), label: rest.label.clone() };
        turn.signals.push(Signal::new(command.origin(), signal::Kind::Rested(rested)));
        (tag.with("rest", name), rest.label.clone(), rest.label.clone())
    } else {
        let name = command.text("pool").or(book.rules.health_pool()).unwrap_or_default();
        let slot = pools.iter().find(|slot| {
            slot.key.eq_ignore_ascii_case(name) || slot.label.eq_ignore_ascii_case(name)
        });
        let slot = slot.ok_or_else(|| Refusal::unknown("unknown-pool", "pool", name, ""))?;
        let amount = command
            .text("amount")
            .and_then(|amount| amount.parse::<i32>().ok())
            .filter(|amount| *amount > 0);
        let amount =
            amount.ok_or_else(|| Refusal::new("bad-amount", "Give amount as a whole number."))?;
        let mut points = slot.points(&live);
        match op.as_str() {
            "spend" if amount > points.value => {
                return Err(Refusal::new("insufficient", "The pool has too little."));
            }
            "spend" | "damage" => slot.add(&mut live, -amount),
            "restore" => slot.add(&mut live, amount),
            "temp" if slot.allows_temp() => {
                points.temp = amount;
                slot.store(&mut live, points);
            }
            _ => return Err(Refusal::unsupported("This op")),
        }
        (tag.with("pool", name).with("amount", amount), slot.label.to_owned(), slot.show(&live))
    };
    member.set_live(live);
    let record = tag.with("result", "ok").with("now", &now).record();
    Ok(record.shown_as(segment::Kind::Sheet(SheetChange {
        who: member.name().to_owned(),
        op,
        target,
        now,
    })))
}
