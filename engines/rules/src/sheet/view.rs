//! A sheet as clients see it.

use loremesh_diagnostics::{Checked, Source};
use loremesh_proto::rules::v1::{PoolView, SheetView};

use super::{Live, Reading, Sheet};
use crate::Rulebook;
use crate::format::Training;
use crate::items::Gear;

/// Migrates and computes one sheet. The problems of `live` are listed under the file name "live".
pub fn view_sheet(book: &Rulebook, sheet: &Source, live: Option<&Source>) -> Checked<SheetView> {
    read_given(book, Some(sheet), live).map(|(sheet, live)| {
        let read =
            |live| Reading::new(book, &book.rules.sheet, &sheet.build, live, Gear::default());
        let live = read(&live).migrated_live();
        view(&sheet, &read(&live))
    })
}

/// Reads a sheet and a live state that come from outside. Without a sheet it is a blank one.
pub(crate) fn read_given(
    book: &Rulebook,
    sheet: Option<&Source>,
    live: Option<&Source>,
) -> Checked<(Sheet, Live)> {
    let layout = &book.rules.sheet;
    let mut sheet = match sheet {
        Some(source) => source.check(|report| {
            let mut sheet = Sheet::read(source.value(), &report.root())?;
            sheet.migrate(layout);
            sheet.note_misfits(layout, &report.root().key("build"));
            Some(sheet)
        }),
        None => Checked { value: Some(Sheet::blank(layout)), problems: Vec::new() },
    };
    let mut live = match live {
        Some(source) => source.check(|report| Live::read(source.value(), &report.root())),
        None => Checked { value: Some(Live::default()), problems: Vec::new() },
    };
    live.problems.iter_mut().for_each(|problem| problem.file = "live".into());
    sheet.problems.append(&mut live.problems);
    sheet
        .problems
        .sort_by_key(|problem| problem.severity() != loremesh_diagnostics::Severity::Error);
    Checked { value: sheet.value.zip(live.value), problems: sheet.problems }
}

pub(crate) fn view(sheet: &Sheet, reading: &Reading) -> SheetView {
    let Reading { layout, live, .. } = reading;
    let numbers = |training| {
        let skills = layout.trained(training).iter();
        skills
            .map(|skill| (skill.id.clone(), reading.skill_number(training, skill, None)))
            .collect()
    };
    let pools = reading.pools().into_iter().map(|slot| {
        let points = slot.points(live);
        (slot.key.into_owned(), PoolView { value: points.value, max: slot.max, temp: points.temp })
    });
    let states = layout
        .live
        .states
        .iter()
        .filter_map(|state| Some((state.id.clone(), reading.state(state)?.to_owned())));
    let conditions = live.conditions.iter().filter(|id| layout.live.conditions.by_id(id).is_some());
    SheetView {
        sheet_json: serde_json::to_string(sheet).unwrap_or_default(),
        live_json: serde_json::to_string(live).unwrap_or_default(),
        ability_mods: layout
            .abilities
            .ids()
            .map(|id| (id.to_owned(), reading.modifier(id)))
            .collect(),
        skills: numbers(Training::Skill),
        saves: numbers(Training::Save),
        derived: layout.derived.ids().map(|id| (id.to_owned(), reading.derived(id))).collect(),
        pools: pools.collect(),
        tracks: reading.tracks().map(|slot| (slot.track.id.clone(), slot.value(live))).collect(),
        conditions: conditions.cloned().collect(),
        states: states.collect(),
    }
}
