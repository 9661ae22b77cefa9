//! The turns that lead to a game, and the playtest that they make.

use std::rc::Rc;

use loremesh_proto::world::v1::goal;
use serde_json::{Value, json};

use super::game::Game;
use super::moves::Move;

/// Ways that begin alike share their beginning.
#[derive(Clone, Default)]
pub(crate) struct Way(Option<Rc<Turn>>);

struct Turn {
    before: Way,
    number: usize,
    fired: Vec<String>,
    reply: Move,
    marked: Vec<String>,
}

impl Way {
    pub fn turns(&self) -> usize {
        self.0.as_ref().map_or(0, |last| last.number)
    }

    /// One turn longer. `game` has just had the `reply`.
    pub fn then(self, game: &Game, reply: &Move) -> Self {
        let (fired, marked) = (game.fired.clone(), game.marked.clone().unwrap_or_default());
        let (number, reply) = (self.turns() + 1, reply.clone());
        Self(Some(Rc::new(Turn { before: self, number, fired, reply, marked })))
    }

    /// A turn that the engine opens with an ending still needs a reply, to be played at all.
    pub fn ending_in(self, game: &Game) -> Self {
        if game.marked.is_some() { self } else { self.then(game, &Move::saying("The end.", [])) }
    }

    pub fn steps(&self, ending: &str) -> Vec<Value> {
        let turns = std::iter::successors(self.0.as_deref(), |turn| turn.before.0.as_deref());
        let mut steps = Vec::new();
        for turn in turns.collect::<Vec<_>>().into_iter().rev() {
            let is_last = turn.number == self.turns();
            let expected = [
                Some(("fired", json!(turn.fired))),
                (!turn.marked.is_empty()).then(|| ("marked", json!(turn.marked))),
                is_last.then(|| ("ending", json!(ending))),
            ];
            let expect: Value = expected.into_iter().flatten().collect();
            steps.push(json!({ "reply": turn.reply.text(), "expect": expect }));
            let walks = turn.reply.walks.iter().filter_map(|walk| walk.kind.as_ref());
            steps.extend(walks.filter(|_| !is_last).map(|walk| match walk {
                goal::Kind::PlaceId(id) => json!({ "walk": id }),
                goal::Kind::BuildingId(id) => json!({ "walk": { "building": id } }),
                goal::Kind::Cell(cell) => json!({ "walk": { "x": cell.x, "y": cell.y } }),
            }));
        }
        steps
    }
}

/// Unlinks in a loop: dropping a long way turn by turn would recurse as deep as it is long.
impl Drop for Way {
    fn drop(&mut self) {
        while let Some(mut turn) = self.0.take().and_then(Rc::into_inner) {
            self.0 = turn.before.0.take();
        }
    }
}
