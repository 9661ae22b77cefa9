//! What the GM is told from the people file.

use loremesh_proto::turn::v1::Section;

use super::prompt::list;
use super::story::Story;
use crate::words::Phrase;

const MOST_PEOPLE: usize = 12;
const MOST_LORE: usize = 8;

/// Describes those whom the scene names and then those who travel with the party, and gives the
/// lore whose keys have come up.
pub(super) fn sections(
    story: &Story<'_>,
    in_scene: impl Fn(Phrase) -> bool,
) -> [Option<Section>; 3] {
    let cast = &story.script.cast;
    let travelling = cast.profiles.iter().filter(|profile| story.travels(&profile.person));
    let named = cast.profiles.iter().filter(|profile| in_scene(profile.person.phrase));
    let unnamed = travelling.clone().filter(|profile| !in_scene(profile.person.phrase));
    let people = named.chain(unnamed).filter(|it| !it.text.is_empty()).take(MOST_PEOPLE);
    let people = people.map(|profile| format!("{}: {}", profile.person.name, profile.text));
    let lore = cast.lore.iter().filter(|entry| entry.keys.iter().copied().any(&in_scene));
    [
        list(
            "Travelling with the party",
            "They are not at home.",
            travelling.map(|it| &it.person.name),
        ),
        list("People in the scene", "Play them so.", people),
        list("Lore", "Background to what has come up.", lore.take(MOST_LORE).map(|it| &it.text)),
    ]
}
