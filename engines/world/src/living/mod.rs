//! The world as play has changed it. Each question is asked of the changes, and then of the file.

mod deeds;
mod groups;
mod holds;
mod news;
mod places;
mod roll;
mod seasons;
mod week;

pub use self::deeds::Doing;
pub use self::groups::{Groups, standing_word};
pub use self::holds::{Light, MOST_HOLDS};
pub use self::places::Known;
pub use self::roll::Roll;

/// Adds to the end of a list that keeps only its latest `most`.
fn remember<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}
