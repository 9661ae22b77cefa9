//! A bounded search for a way to an ending.
//!
//! Each step is a GM's reply, played on the real engines. An estimate of what the ending still
//! needs says which game to go on with, and which replies to try on it first.

mod estimate;
pub(crate) mod game;
pub(crate) mod moves;
mod triggers;
mod way;

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use loremesh_diagnostics::{Code, Fault, did_you_mean};
use loremesh_story_engine::format::{Trigger, Verb};
use serde_json::Value;

use self::estimate::estimate;
use self::game::Game;
use self::moves::{Move, Moves};
use self::way::Way;
use crate::Campaign;
use crate::event_set::EventSet;
use crate::model::Model;
use crate::reach::Reach;
use crate::reasons::Reasons;

/// How many turns played an estimated turn still to play counts for.
const GREED: usize = 3;
/// How much further off a game seems when only the moves that the estimate did not ask for are left.
const DETOUR: usize = 4 * GREED;

/// How a search came out.
#[derive(Debug)]
pub enum Solution {
    /// A playtest's `steps`.
    Found(Vec<Value>),
    /// Why no play reaches the ending.
    Impossible(String),
    /// It played this many turns. If `ran_out`, it had more to try.
    GaveUp { turns: usize, ran_out: bool },
}

/// Looks for a way to an ending, playing about `most_turns` at most over all that it tries.
pub fn solve(campaign: &Campaign, ending: &str, most_turns: usize) -> Result<Solution, Fault> {
    let endings = &campaign.story.endings;
    let wanted = endings.iter().find(|it| it.id == ending).ok_or_else(|| {
        let hint = did_you_mean(ending, endings.iter().map(|it| &it.id));
        Fault::new(Code::InvalidArgument, format!("the story has no ending {ending:?}{hint}"))
    })?;
    let model = Model::of(campaign);
    let reach = Reach::of(&model);
    if let Some(why) = (Reasons { model: &model, reach: &reach }).ending(wanted) {
        return Ok(Solution::Impossible(why));
    }
    let Search { way, turns, ran_out } = search(&model, &reach, ending, most_turns)?;
    Ok(match way {
        Some(way) => Solution::Found(way.steps(ending)),
        None => Solution::GaveUp { turns, ran_out },
    })
}

pub(crate) struct Search {
    pub way: Option<Way>,
    pub turns: usize,
    ran_out: bool,
}

struct Node {
    game: Game,
    way: Way,
    /// The events that the estimate counts on.
    helpful: EventSet,
}

pub(crate) fn search(
    model: &Model,
    reach: &Reach,
    ending: &str,
    most: usize,
) -> Result<Search, Fault> {
    let campaign = model.campaign;
    let (mut moves, movers) = (Moves::new(model), movers(model, reach));
    let (mut nodes, mut seen, mut queue) = (Vec::new(), BTreeSet::new(), BinaryHeap::new());
    let (mut game, mut turns, mut ran_out) = (Game::start(campaign)?, 1, false);
    game.open(campaign)?;
    let mut reached = vec![(game, Way::default())];
    loop {
        for (game, way) in reached.drain(..) {
            match game.ending() {
                Some(id) if id == ending => {
                    return Ok(Search { way: Some(way.ending_in(&game)), turns, ran_out });
                }
                None if seen.insert(likeness(model, &game, movers)) => {}
                _ => continue,
            }
            let plan = estimate(model, reach, &game, ending);
            let rank = plan.turns.saturating_mul(GREED).saturating_add(way.turns());
            queue.push(Reverse((rank, nodes.len(), false)));
            queue.push(Reverse((rank.saturating_add(DETOUR), nodes.len(), true)));
            nodes.push(Node { game, way, helpful: plan.events });
        }
        let next = queue.pop().filter(|_| turns < most);
        let next =
            next.and_then(|Reverse((_, node, is_detour))| Some((nodes.get(node)?, is_detour)));
        let Some((node, is_detour)) = next else {
            return Ok(Search { way: None, turns, ran_out: ran_out || turns >= most });
        };
        let mut tried = moves.toward(&node.game, node.helpful, false);
        if is_detour {
            let all = moves.toward(&node.game, movers, true);
            tried = all.into_iter().filter(|it| !tried.contains(it)).collect();
        }
        turns += moves.take_spent();
        for next in tried {
            if turns + next.cost() > most {
                ran_out = true;
                continue;
            }
            turns += next.cost();
            let played = play(campaign, node, &next);
            let has_won = played.as_ref().is_some_and(|(game, _)| game.ending() == Some(ending));
            reached.extend(played);
            if has_won {
                break;
            }
        }
    }
}

/// `None` if any of it is refused.
fn play(campaign: &Campaign, node: &Node, next: &Move) -> Option<(Game, Way)> {
    let (mut game, mut way) = (node.game.clone(), node.way.clone());
    for _ in 0..next.times {
        game.reply(campaign, next).ok()?;
        way = way.then(&game, next);
        if game.ending().is_none() {
            next.walks.iter().try_for_each(|goal| game.walk(campaign, goal).map(drop)).ok()?;
            game.open(campaign).ok()?;
        }
        if game.ending().is_some() {
            break;
        }
    }
    Some((game, way))
}

/// The events that may happen, and do more than tell.
fn movers(model: &Model, reach: &Reach) -> EventSet {
    let tells = |verb: &Verb| {
        matches!(verb, Verb::Tell(_) | Verb::Show(_) | Verb::Music(_) | Verb::Season(_))
    };
    let movers = model.rules.iter().enumerate().filter(|(index, rule)| {
        reach.bounds.possible.events.contains(index)
            && !rule.event.actions.iter().all(|it| tells(&it.verb))
    });
    movers.map(|(index, _)| index).fold(EventSet::default(), EventSet::with)
}

/// Games that are alike in all this are taken for one. That may lose a way, and never makes one up.
fn likeness(model: &Model, game: &Game, movers: EventSet) -> (Vec<u64>, EventSet, Vec<String>) {
    let (mut fired, mut turn, mut day) = (EventSet::default(), 0, 0);
    for (index, rule) in model.rules.iter().enumerate().filter(|(index, _)| movers.has(*index)) {
        match rule.event.when {
            _ if game.has_fired(&rule.event.id) => fired = fired.with(index),
            Trigger::Turn(due) => turn = turn.max(due.min(game.turn)),
            Trigger::Day(due) => day = day.max(due.min(game.day())),
            _ => {}
        }
    }
    let flags = model.campaign.story.flags.iter().map(|flag| game.flag(&flag.id).to_bits());
    let names = [game.place_id(), game.fight().unwrap_or("-")].map(str::to_owned);
    let names = names.into_iter().chain(game.parties().map(|party| party.names.join(",")));
    (flags.chain([turn.into(), day.into()]).collect(), fired, names.collect())
}
