//! The kits that come with Loremesh.

use serde_json::Value;

macro_rules! starters {
    ($($id:literal),*) => {
        /// The ids that a world file may give in place of a whole kit.
        pub const STARTER_KITS: [&str; 8] = [$($id),*];

        /// The starter kit with this id, as a file holds it.
        pub fn starter_kit(id: &str) -> Option<Value> {
            let json = match id {
                $($id => include_str!(concat!("kits/", $id, ".json")),)*
                _ => return None,
            };
            serde_json::from_str(json).ok()
        }

        /// The word lists that go with a starter kit.
        pub(super) fn word_lists(id: &str) -> Option<&'static str> {
            match id {
                $($id => Some(include_str!(concat!("words/", $id, ".txt"))),)*
                _ => None,
            }
        }
    };
}

starters!(
    "high_fantasy",
    "wuxia_xianxia",
    "modern_day",
    "modern_supernatural",
    "the_1920s",
    "cyberpunk",
    "space_opera",
    "post_apocalyptic"
);
