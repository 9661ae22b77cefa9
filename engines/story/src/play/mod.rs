//! The story's part in a turn.

mod actions;
mod cast;
pub(crate) mod deeds;
mod explain;
mod exposures;
mod fights;
mod ground;
mod knowledge;
mod ledger;
mod mark;
mod open;
mod prompt;
mod route;
mod session;
mod story;
mod telling;
mod triggers;
mod view;

pub use explain::explain;
pub use fights::preview;
pub use mark::mark;
pub use open::open;
pub use session::{next_session, start};
pub use triggers::LONGEST_CASCADE;
pub use view::describe;
