//! A turn: its route through the evaluators, its prompt, and how it is told.

mod intro;
mod prompt;
mod route;
mod slots;
mod tags;
mod telling;

pub(crate) use self::intro::{defined_reply, introduce};
pub(crate) use self::route::{Closed, Opening, Route, Stepped};
pub(crate) use self::tags::is_routed;
pub(crate) use self::telling::{is_blank, records, spoken_text, tell, told_turn};
