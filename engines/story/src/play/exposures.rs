//! What time spent in a place does to the party.

use loremesh_proto::story::v1::Exposed;
use loremesh_proto::turn::v1::{Clock, Command, ExposureSave, Origin};
use loremesh_tags::Tag;

use super::story::Story;
use super::telling::Telling;
use crate::format::Switch;
use crate::script::{Exposure, Position, commands};

/// Starts, counts and ends each exposure.
pub(super) fn endure<'s>(
    story: &mut Story<'s>,
    here: &Position<'_>,
    clock: Clock,
    telling: &mut Telling<'s>,
) {
    let now = (u64::from(clock.day) * 24 + u64::from(clock.hour)) * 60 + u64::from(clock.minute);
    for exposure in &story.script.exposures {
        let is_spared = exposure.spared_by_shade && story.party.lit_shade;
        let active = here.is_in(&exposure.place) && !is_spared && story.holds(&exposure.conditions);
        let running = &mut story.state.exposures;
        let before = running.get(&exposure.id).copied();
        let after = active.then(|| match before {
            None => Exposed { since: now, bitten: 0 },
            Some(Exposed { since, bitten }) => {
                let periods = now.saturating_sub(since) / (u64::from(exposure.hours.max(1)) * 60);
                Exposed { since, bitten: bitten.max(periods) }
            }
        });
        if after == before {
            continue;
        }
        match after {
            Some(after) => running.insert(exposure.id.clone(), after),
            None => running.remove(&exposure.id),
        };
        let since = after.map(|it| it.since.to_string()).unwrap_or_default();
        let tag = Tag::new("story").with("exposure", &exposure.id).with("since", since);
        telling.record(tag.with("bitten", after.unwrap_or_default().bitten));
        if let Some((before, after)) = before.zip(after) {
            bite(exposure, (after.bitten - before.bitten).try_into().unwrap_or(u32::MAX), telling);
        }
    }
}

fn bite<'s>(exposure: &'s Exposure, bites: u32, telling: &mut Telling<'s>) {
    let Exposure { bite, hours, .. } = exposure;
    if bite.save.is_empty() {
        let tracks = bite.tracks.iter().map(|change| commands::track(change, bites));
        let conditions = bite.applies.iter().map(|name| commands::condition(name, Switch::On));
        tracks.chain(conditions).for_each(|change| telling.change_sheets(change));
    } else {
        let save = Some(Box::new(ExposureSave { bites, ..bite.clone() }));
        telling.roll(Command { save, ..Command::new("save", Origin::Unspecified) });
    }
    let times = if bites == 1 { "once".to_owned() } else { format!("{bites} times") };
    let period = if *hours == 1 { "hour".to_owned() } else { format!("{hours} hours") };
    let news = format!("{} has worn on the party {times}, as it does every {period}.", bite.label);
    telling.request(news, exposure.tell.as_deref());
}
