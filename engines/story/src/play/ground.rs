//! Held Ground: which is on record, and when it lets go.

use loremesh_proto::turn::v1::{Command, Origin, Owing, Release, Section, Signal, signal};
use loremesh_tags::Tag;

use super::story::Story;
use super::telling::Telling;
use crate::script::{Bonus, Ground, Position};

/// Records a change of ground, and orders the release of one whose `if` has stopped holding.
pub(super) fn survey<'s>(
    story: &mut Story<'s>,
    here: &Position<'_>,
    signals: &[Signal],
    telling: &mut Telling<'s>,
) {
    hear_of_release(story, signals);
    let recorded = story.ground();
    let found = story.script.grounds.iter().find(|ground| {
        ground.place.as_ref().is_none_or(|it| here.is_in(it)) && story.holds(&ground.conditions)
    });
    if id(found) == id(recorded) {
        // A broken prop's event fires once its fight is over, and is seen here a turn later.
        // If the ground still holds then, its release in that fight is history.
        let ended = |signal: &Signal| matches!(signal.kind, Some(signal::Kind::FightEnded(_)));
        story.state.released &= story.party.fight.is_some() || signals.iter().any(ended);
        return;
    }
    telling.record(Tag::new("story").with("held", id(found)));
    if let Some(ground) = recorded {
        let news =
            if story.holds(&ground.conditions) { "is behind the party" } else { "has let go" };
        telling.request(format!("{} {news}.", title(ground)), None);
        if let Some(release) = release(story, ground) {
            let command = Command::new("release", Origin::Unspecified);
            telling.roll(Command { release: Some(Box::new(release)), ..command });
        }
    }
    if let Some(ground) = found {
        telling.request(format!("{} now holds the party.", title(ground)), ground.tell.as_deref());
    }
    (story.state.held_ground, story.state.released) = (id(found).to_owned(), false);
}

/// Notes that the ground on record has let go inside a fight, if it has.
pub(super) fn hear_of_release(story: &mut Story<'_>, signals: &[Signal]) {
    story.state.released |= signals.iter().any(|signal| {
        matches!(&signal.kind, Some(signal::Kind::Released(it)) if it.held_ground == story.state.held_ground)
    });
}

/// What is owed, if the ground has let go and that has not been settled already.
pub(super) fn release(story: &Story<'_>, ground: &Ground) -> Option<Release> {
    let is_settled = story.state.released && story.state.held_ground == ground.held.id;
    let terms = ground.release.as_ref().filter(|_| !is_settled)?;
    let owing = terms.owing.as_ref().map(|(track, bonus)| Owing {
        track: track.clone(),
        bonus: match bonus {
            Bonus::Fixed(bonus) => *bonus,
            // The cast cuts the fraction, and stops at both ends of the range.
            Bonus::Flag(flag) => i32::from(story.value(flag).number() as i16),
        },
    });
    (!story.holds(&ground.conditions)).then(|| Release {
        held_ground: ground.held.id.clone(),
        label: ground.held.label.clone(),
        felled_die: terms.felled_die,
        owing,
    })
}

/// The GM's reminder of what the ground means.
pub(super) fn section(story: &Story<'_>) -> Option<Section> {
    let ground = story.ground_in_force()?;
    let mut body = format!(
        "{} holds the party. In a fight here, whoever loses all health is felled and does not \
         die, unless what fells them takes life: they are out of the fight, and rise after it.",
        title(ground)
    );
    if !ground.held.condition.is_empty() {
        body += &format!("\nThe felled have the condition {}.", ground.held.condition);
    }
    let marks = ground.held.marks.iter().map(|mark| format!("{} {:+}", mark.track, mark.by));
    let marks = marks.collect::<Vec<_>>().join(", ");
    if !marks.is_empty() {
        body += &format!("\nA felled member of the party is marked: {marks}.");
    }
    Some(Section::new("Held Ground", body))
}

fn id(ground: Option<&Ground>) -> &str {
    ground.map_or("", |ground| &ground.held.id)
}

fn title(ground: &Ground) -> String {
    match ground.held.label.as_str() {
        "" => "Held Ground".to_owned(),
        label => format!("{label} (Held Ground)"),
    }
}
