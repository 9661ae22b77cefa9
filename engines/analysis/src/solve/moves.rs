//! What a GM and the players might do next, to bring events nearer.

use std::collections::BTreeMap;

use loremesh_proto::turn::v1::{Command, Origin};
use loremesh_proto::world::v1::Goal;
use loremesh_story_engine::format::FlagKind;
use loremesh_tags::Tag;
use loremesh_text::{fold, number};

use super::estimate::values;
use super::game::Game;
use crate::event_set::EventSet;
use crate::facts::Facts;
use crate::model::{Model, Rule, Subject, Test};

/// The world takes about as long over this many days as a turn takes.
const DAYS_A_TURN: usize = 60;

/// A reply, and the walks that follow it.
#[derive(Clone, PartialEq)]
pub(crate) struct Move {
    pub prose: String,
    pub tags: Vec<Command>,
    pub walks: Vec<Goal>,
    /// How many turns in a row it is made.
    pub times: u32,
}

impl Move {
    pub fn saying(prose: impl Into<String>, tags: impl IntoIterator<Item = Command>) -> Self {
        Self { prose: prose.into(), tags: tags.into_iter().collect(), walks: Vec::new(), times: 1 }
    }

    pub fn of(tags: impl IntoIterator<Item = Command>) -> Self {
        Self::saying("", tags)
    }

    pub fn wait(times: u32) -> Self {
        Self { times, ..Self::saying("Time passes.", []) }
    }

    /// In turns.
    pub fn cost(&self) -> usize {
        let days = self.tags.iter().filter_map(|tag| tag.get("days")?.parse::<usize>().ok());
        self.times as usize * (1 + days.sum::<usize>() / DAYS_A_TURN)
    }

    /// As the GM writes it.
    pub fn text(&self) -> String {
        let tags = self.tags.iter().map(|command| {
            let with = |tag: Tag, (key, value): (&String, &String)| tag.with(key, value);
            command.attributes.iter().fold(Tag::new(&command.name), with).record().text
        });
        let prose = Some(self.prose.clone()).filter(|prose| !prose.is_empty());
        prose.into_iter().chain(tags).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn tag(name: &str, key: &str, value: impl ToString) -> Command {
    Command::new(name, Origin::Gm).with(key, value)
}

/// Takes `steps` in the running fight, or else in one that starts for them.
pub(super) fn fighting(game: &Game, steps: impl IntoIterator<Item = Command>) -> Move {
    let start = game.fight().is_none().then(|| tag("fight", "start", "Bandit"));
    Move::of(start.into_iter().chain(steps))
}

pub(crate) struct Moves<'m> {
    pub(super) model: &'m Model<'m>,
    /// By a town's id and a cell of it, walks that cross that cell.
    pub(super) crossings: BTreeMap<(&'m str, u32, u32), Option<Vec<Goal>>>,
    /// In turns, the work of finding those.
    pub(super) spent: usize,
}

impl<'m> Moves<'m> {
    pub fn new(model: &'m Model<'m>) -> Self {
        Self { model, crossings: BTreeMap::new(), spent: 0 }
    }

    pub fn take_spent(&mut self) -> usize {
        std::mem::take(&mut self.spent)
    }

    /// The moves that trigger `events` or meet their conditions. A `detour` may undo one too.
    pub fn toward(&mut self, game: &Game, events: EventSet, detour: bool) -> Vec<Move> {
        let model = self.model;
        let (now, mut moves) = (values(model, game), Vec::new());
        let facts = Facts::new(&now);
        for (_, rule) in model.rules.iter().enumerate().filter(|(index, _)| events.has(*index)) {
            if game.has_fired(&rule.event.id) && !rule.repeats() {
                continue;
            }
            let mut own = Vec::new();
            if facts.ensure(&rule.conditions) {
                own.extend(self.triggering(game, rule, detour));
                own.extend(
                    rule.event.gm.then(|| Move::of([tag("story", "event", &rule.event.id)])),
                );
            }
            // One that repeats may have to fail a condition before it fires again.
            let undoes = detour || game.has_fired(&rule.event.id);
            for test in rule.tests() {
                let value = facts.get(test.var).least();
                if undoes || !test.accepts.has(value) {
                    own.extend(self.turning(game, rule, test, value));
                }
            }
            add_new(&mut moves, own);
        }
        let ends_fight = ["victory", "flee"].map(|it| Move::of([tag("fight", "outcome", it)]));
        add_new(&mut moves, ends_fight.into_iter().filter(|_| detour && game.fight().is_some()));
        add_new(&mut moves, [Move::wait(1)]);
        moves
    }

    /// Moves that may turn a test the other way, where that is not left to events.
    fn turning(&self, game: &Game, rule: &Rule, test: &Test, value: f64) -> Vec<Move> {
        let (model, campaign) = (self.model, self.model.campaign);
        let Some(variable) = model.variables.get(test.var) else { return Vec::new() };
        let is_met = test.accepts.has(value);
        let wanted = if is_met { test.accepts.complement() } else { test.accepts.clone() }
            .and(&variable.range);
        let is_more = wanted.nearest(value) > value;
        let change = |name: &str| {
            let change = if is_more { "add" } else { "remove" };
            Move::of([tag("party_change", "character", name).with("change", change)])
        };
        match &variable.subject {
            Subject::Flag(id) if variable.gm && wanted.meets(&variable.range) => {
                let is_bool =
                    campaign.story.flags.get(test.var).is_some_and(|it| it.kind == FlagKind::Bool);
                let own = rule.conditions.iter().filter_map(|clause| match clause.as_slice() {
                    [only] if only.var == test.var && !is_met => Some(&only.accepts),
                    _ => None,
                });
                let all = own.fold(wanted.clone(), |all, accepts| all.and(accepts));
                let value = if all.meets(&wanted) { all } else { wanted }.plain_near(value);
                let text = if is_bool { (value == 1.0).to_string() } else { number(value) };
                vec![Move::of([tag("story", "flag", id).with("value", text)])]
            }
            Subject::Flag(id) => {
                let items = campaign.spends(id).filter(|(_, add)| (*add > 0.0) == is_more);
                let moves = items.flat_map(|(item, _)| {
                    let gift = tag("inventory", "action", "add").with("item", item);
                    let used = fighting(game, [tag("fight", "use", item)]);
                    [used.clone(), Move::of([gift].into_iter().chain(used.tags))]
                });
                moves.collect()
            }
            Subject::Member(name) => {
                let person = campaign.gazetteer.people.iter().find(|it| fold(&it.name) == *name);
                person.map(|person| change(&person.name)).into_iter().collect()
            }
            Subject::PartySize if is_more => {
                let party = &game.party().names;
                let absent = game.companions().filter(|name| !party.iter().any(|it| it == name));
                absent.chain([format!("Porter {}", party.len()).as_str()]).map(change).collect()
            }
            Subject::PartySize => game.party().names.iter().skip(1).map(|it| change(it)).collect(),
            _ => Vec::new(),
        }
    }
}

fn add_new(moves: &mut Vec<Move>, more: impl IntoIterator<Item = Move>) {
    for next in more {
        if !moves.contains(&next) {
            moves.push(next);
        }
    }
}
