//! The story's part in a turn.

mod actions;
pub(crate) mod deeds;
mod knowledge;
mod mark;
mod open;
mod prompt;
mod route;
mod story;
mod telling;
mod triggers;
mod view;

pub use mark::mark;
pub use open::open;
pub use view::describe;
