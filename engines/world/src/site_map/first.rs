//! The first generator of maps. Stored games are laid out by it again on every read, so what it
//! makes must never change: better maps are a new [`Generator`](super::Generator).
//!
//! It works in whole numbers only, and takes nothing from another crate but the dice.

mod canvas;
mod caves;
mod furnish;
mod plan;
mod rooms;
mod themes;

use loremesh_dice::Roller;

use self::canvas::Canvas;
use self::plan::Plan;
use super::{Look, SiteMap, Size};
use crate::world::name_key;

pub fn lay_out(game_seed: u64, name: &str, look: Look, size: Size) -> SiteMap {
    let mut roller = Roller::new(game_seed, &format!("map {}", name_key(name)));
    let plan = Plan::new(size, look, &mut roller);
    let mut canvas = Canvas::new(plan.width, plan.height);
    if look.is_cave() {
        caves::dig(&mut canvas, &plan, &mut roller);
    } else {
        rooms::build(&mut canvas, &plan, look, &mut roller);
    }
    furnish::finish(canvas, &plan, name, look, &mut roller)
}
