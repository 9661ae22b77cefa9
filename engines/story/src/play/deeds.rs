//! The deeds that the world has accepted, as `deed` triggers ask for them.

use loremesh_proto::turn::v1::{Signal, signal};

use super::story::Story;
use crate::format::DeedKind;
use crate::script::Place;

/// Stands for a deed of any kind.
const ANY: &str = "*";

/// What a trigger waits for: `help`, `help p2`, `* p2` or `*`.
pub(crate) fn key(deed: Option<DeedKind>, place: Option<&Place>) -> String {
    let deed = deed.map_or(ANY, DeedKind::id);
    place.map_or_else(|| deed.to_owned(), |place| format!("{deed} {}", place.id))
}

/// Every key that the latest reply's deeds meet. The story remembers them all, since an edit may
/// come to wait for any.
pub(super) fn witness(story: &mut Story<'_>, signals: &[Signal]) -> Vec<String> {
    let mut keys = Vec::new();
    for signal in signals {
        let Some(signal::Kind::DeedDone(done)) = &signal.kind else { continue };
        let place = story.script.atlas.places.get(&done.place_id);
        for deed in [done.deed.as_str(), ANY] {
            keys.push(deed.to_owned());
            keys.extend(place.map(|place| format!("{deed} {}", place.id)));
        }
    }
    for key in &keys {
        if let Err(gap) = story.state.deeds.binary_search(key) {
            story.state.deeds.insert(gap, key.clone());
        }
    }
    keys
}
