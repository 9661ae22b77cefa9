//! Looks for an order of a round's calls in which the model answers as the server did, and ends as the
//! game now reads. Rivals may fit in several orders, so all the trees that could be true are kept.

use serde_json::Value;

use super::model::{Action, Tree};
use super::wire::Answer;
use crate::support::difference;

pub struct Judge<'a> {
    /// The game's revision before the round.
    revision: u64,
    is_race: bool,
    view: &'a Value,
    possible: Vec<Tree>,
    objections: Vec<String>,
}

impl<'a> Judge<'a> {
    /// What one of `trees` can have become, or why each order of `calls` does not fit.
    pub fn explain(
        trees: &[Tree],
        calls: &[(Action, &Answer)],
        view: &'a Value,
    ) -> Result<Vec<Tree>, String> {
        let (revision, is_race) = (trees[0].revision, calls.len() > 1);
        let mut judge = Self { revision, is_race, view, possible: vec![], objections: vec![] };
        for tree in trees {
            judge.try_orders(tree.clone(), calls);
        }
        if judge.possible.is_empty() {
            return Err(judge.objections.join("\nor else "));
        }
        Ok(judge.possible)
    }

    fn try_orders(&mut self, tree: Tree, calls: &[(Action, &Answer)]) {
        if calls.is_empty() {
            match difference(&tree.view(), self.view) {
                Some(wrong) => self.object(format!("after the round, {wrong}")),
                None if self.possible.contains(&tree) => {}
                None => self.possible.push(tree),
            }
            return;
        }
        for first in 0..calls.len() {
            let mut rest = calls.to_vec();
            let (action, answer) = rest.remove(first);
            match self.step(&tree, action, answer) {
                Ok(next) => self.try_orders(next, &rest),
                Err(wrong) => self.object(format!("{action:?}: {wrong}")),
            }
            // A game's receipts are deleted with it, so a retry cannot tell that it had applied.
            let mut applied = tree.clone();
            if answer.is_err() && self.lost_to_deletion() && applied.apply(action).is_ok() {
                self.try_orders(applied, &rest);
            }
        }
    }

    fn step(&self, tree: &Tree, action: Action, answer: &Answer) -> Result<Tree, String> {
        let mut next = tree.clone();
        let (expected, is_held) = (next.apply(action), tree.is_held_against(action));
        // Such a draft may be read during a hold and stored after it. It is then merely stale.
        let may_slip_by = self.is_race && matches!(action, Action::Begin { exclusive: false, .. });
        match (expected, answer) {
            (Ok(_), Ok(_)) if is_held && !may_slip_by => {
                Err("it ignored an exclusive draft".into())
            }
            (Ok(expected), Ok(answer)) => difference(&expected, answer).map_or(Ok(next), Err),
            (Err(code), Ok(_)) => Err(format!("it was not refused as {code}")),
            (expected, Err(code)) => {
                let is_fair = expected.as_ref().err() == Some(&code.as_str())
                    || (code == "turn-in-progress" && is_held)
                    || (code == "game-changed" && tree.revision != self.revision)
                    || (self.lost_to_deletion() && !tree.exists);
                let due = expected.err().unwrap_or("an answer");
                is_fair.then(|| tree.clone()).ok_or(format!("{code} came where {due} was due"))
            }
        }
    }

    fn lost_to_deletion(&self) -> bool {
        self.is_race && self.view.is_null()
    }

    fn object(&mut self, objection: String) {
        if !self.objections.contains(&objection) {
            self.objections.push(objection);
        }
    }
}
