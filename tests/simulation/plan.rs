//! The random choices: which calls a game gets, and what goes wrong on the way.

use fastrand::Rng;

use super::model::{Action, Tree};

const MOST_MEMBERS: usize = 4;

/// How a call travels. A time is in percent of what a call usually takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Delivery {
    /// With no request id, so it cannot be retried.
    Bare,
    Once,
    /// Two copies at once.
    Twice,
    /// The caller hangs up before all of the request is sent.
    CutShort,
    /// The caller hangs up this long after sending it, and hears nothing.
    HangUp(u32),
}

/// The server stops this long into a round, and starts again.
#[derive(Debug, Clone, Copy)]
pub struct Restart {
    pub after: u32,
    pub graceful: bool,
}

pub struct Planner {
    pub random: Rng,
    has_rivals: bool,
    last_number: u32,
}

impl Planner {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), has_rivals: !seed.is_multiple_of(2), last_number: 0 }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    /// One that has not been given before.
    pub fn number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    pub fn restart(&mut self) -> Option<Restart> {
        self.chance(7).then(|| Restart { after: self.random.u32(..130), graceful: self.chance(30) })
    }

    pub fn delivery(&mut self, may_be_bare: bool) -> Delivery {
        match self.random.u32(..100) {
            0..25 if may_be_bare => Delivery::Bare,
            0..50 => Delivery::Once,
            50..70 => Delivery::Twice,
            70..75 => Delivery::CutShort,
            _ => Delivery::HangUp(self.random.u32(..150)),
        }
    }

    /// The calls that one game gets at the same moment.
    pub fn rivals(&mut self, tree: &Tree) -> Vec<Action> {
        let count = if self.has_rivals && self.chance(40) { self.random.usize(2..=3) } else { 1 };
        let mut actions = Vec::new();
        while actions.len() < count {
            let action = self.action(tree);
            if actions.iter().all(|rival| may_race(*rival, action)) {
                actions.push(action);
            }
        }
        actions
    }

    /// Mostly one that should work, and now and then one that should be refused.
    fn action(&mut self, tree: &Tree) -> Action {
        let current = tree.drafts.iter().filter(|(_, draft)| draft.revision == tree.revision);
        let current: Vec<_> = current.map(|(number, _)| *number).collect();
        if let Some(draft) = tree.holder.or(self.random.choice(current))
            && self.chance(65)
        {
            return self.end(draft);
        }
        let (number, turns) = (self.number(), tree.line_of_turns());
        let name = self.random.char('a'..='b');
        let foe_health = tree.at_head().foe_health;
        match self.random.u32(..100) {
            0..40 => Action::Begin {
                draft: number,
                regenerate: self.chance(30),
                exclusive: self.chance(25),
            },
            40..45 if !tree.drafts.is_empty() => {
                let draft = self.random.choice(tree.drafts.keys()).unwrap();
                self.end(*draft)
            }
            40..52 => Action::Say(number),
            52..58 => {
                let swipes = turns.last().map_or(0, |latest| tree.swipes(*latest).len());
                Action::Select { swipe: self.random.usize(..=swipes) }
            }
            58..63 => Action::Rewind {
                turn: self.random.usize(turns.len().saturating_sub(3)..=turns.len() + 1),
            },
            63..69 => Action::SaveCheckpoint(name),
            69..73 => Action::RestoreCheckpoint(name),
            73..75 => Action::DeleteCheckpoint(name),
            75..79 => Action::SetClock { day: self.random.u32(1..20) },
            79..82 if tree.members.len() < MOST_MEMBERS => Action::AddMember(number),
            79..84 => Action::RemoveMember(*self.random.choice(&tree.members).unwrap_or(&number)),
            84..87 => Action::SaveStory { edition: number },
            87..96 if foe_health.is_none() => Action::StartFight,
            87..94 if foe_health > Some(3) => Action::Strike,
            87..96 => Action::Flee,
            96..99 => Action::Branch { entry: *self.random.choice(tree.entries.keys()).unwrap() },
            _ => Action::Delete,
        }
    }

    fn end(&mut self, draft: u32) -> Action {
        if self.chance(12) {
            Action::Cancel { draft }
        } else {
            Action::Commit { draft, reply: self.number() }
        }
    }
}

/// Two pairs are promised no single order. A checkpoint raises no revision, so two calls on one may
/// each miss the other. And a branch's receipt is deleted with the game that it came from.
fn may_race(one: Action, other: Action) -> bool {
    use Action::*;
    let checkpoint = |action| match action {
        SaveCheckpoint(name) | RestoreCheckpoint(name) | DeleteCheckpoint(name) => Some(name),
        _ => None,
    };
    match (one, other) {
        (Branch { .. }, Branch { .. } | Delete) | (Delete, Branch { .. }) => false,
        _ => checkpoint(one).is_none() || checkpoint(one) != checkpoint(other),
    }
}
