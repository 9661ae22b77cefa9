//! Which evaluator answers which tag, and the answers that the game gives itself.

use loremesh_diagnostics::did_you_mean;
use loremesh_proto::turn::v1::Record;
use loremesh_tags::{Flaw, MAX_BODY_LENGTH, MAX_TAGS, Tag};

/// A call on the route that takes commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Story,
    World,
    Rules,
    /// The world again, once the rules have said whether the party rested.
    Advance,
}

const ROUTES: [(&str, Step); 17] = [
    ("story", Step::Story),
    ("place", Step::World),
    ("world", Step::World),
    ("map", Step::World),
    ("map_update", Step::World),
    ("history", Step::World),
    ("environment", Step::World),
    ("danger", Step::World),
    ("party_change", Step::Rules),
    ("skill_check", Step::Rules),
    ("sheet", Step::Rules),
    ("inventory", Step::Rules),
    ("loot", Step::Rules),
    ("fight", Step::Rules),
    ("time", Step::Advance),
    ("weather", Step::Advance),
    ("morale", Step::Advance),
];

/// Commands that only the story writes. To a GM they are unknown tags.
const STORY_ONLY: [(&str, Step); 2] = [("save", Step::Rules), ("release", Step::Rules)];

pub(super) fn step_of(name: &str) -> Option<Step> {
    ROUTES.iter().chain(&STORY_ONLY).find(|(routed, _)| *routed == name).map(|(_, step)| *step)
}

/// Whether some evaluator answers the tag `name`.
pub(crate) fn is_routed(name: &str) -> bool {
    ROUTES.iter().any(|(routed, _)| *routed == name)
}

pub(super) fn refuse(name: &str, flaw: Flaw) -> Record {
    let record = Tag::new(name).refused(flaw.code());
    record.noting(match flaw {
        Flaw::Unknown => {
            format!("There is no such tag{}", did_you_mean(name, ROUTES.map(|(name, _)| name)))
        }
        Flaw::Truncated => "The tag was never closed. Write it again, whole".to_owned(),
        Flaw::TooLong => format!("A tag holds {MAX_BODY_LENGTH} characters at most"),
        Flaw::TooMany => format!("Only a reply's first {MAX_TAGS} tags count"),
    })
}
