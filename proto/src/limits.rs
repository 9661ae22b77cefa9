//! Limits of the API that more than one engine or service must keep.

/// The most members of a party.
pub const MOST_MEMBERS: usize = 32;
/// The longest name of a member, in UTF-16 units.
pub const LONGEST_MEMBER_NAME: usize = 120;
/// The most foes in a fight: room for the largest roster of a story, twelve entries of twenty.
pub const MOST_FOES: usize = 256;
/// The most layers that a game may choose.
pub const MOST_LAYERS: usize = 64;

/// Whether a game can have this id: 32 hex digits in lower case.
pub fn is_game_id(id: &str) -> bool {
    id.len() == 32 && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
