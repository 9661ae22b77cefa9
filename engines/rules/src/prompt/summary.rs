//! The party as the GM sees it each turn.

use indexmap::IndexMap;
use loremesh_text::{cut, number, one_line};

use super::listed;
use crate::format::{List, ListSummary, Scalar, Summary, Training};
use crate::party::{Party, SharedSheet};
use crate::sheet::{PoolSlot, Reading, Row};
use crate::{Rulebook, items};

/// The most of a text that a player wrote which the summary quotes.
const LONGEST_TEXT: usize = 200;

pub(super) fn party(book: Option<&Rulebook>, party: &Party) -> String {
    let mut text = String::new();
    for (place, member) in party.members.iter().enumerate() {
        let mut lines = book.map(|book| character(&member.read(book))).unwrap_or_default();
        lines.extend(listed(
            "Bag",
            Some(items::bag_line(book, member)).filter(|line| !line.is_empty()),
        ));
        write(
            &mut text,
            &format!("{}{}", member.name(), if place == 0 { " (the player)" } else { "" }),
            &lines,
        );
    }
    if let Some((book, shared)) = book.and_then(|book| Some((book, SharedSheet::of(book, party)?)))
    {
        let reading = shared.read(book);
        let every_field = || Summary {
            fields: reading.layout.fields.ids().map(str::to_owned).collect(),
            ..Summary::default()
        };
        let mut lines = Vec::from_iter(listed("Now", live(&reading)));
        lines.extend(
            shared
                .rules
                .summary
                .as_ref()
                .map_or_else(|| build(&reading, &every_field()), |shown| build(&reading, shown)),
        );
        write(&mut text, &format!("{} (shared)", shared.rules.label), &lines);
    }
    text
}

fn write(text: &mut String, title: &str, lines: &[String]) {
    text.extend([if text.is_empty() { "" } else { "\n" }, title]);
    for line in lines {
        text.extend(["\n- ", &one_line(line)]);
    }
}

fn character(reading: &Reading) -> Vec<String> {
    let layout = reading.layout;
    let abilities = layout.abilities.iter().map(|ability| {
        format!(
            "{} {}",
            ability.short.as_ref().unwrap_or(&ability.label),
            signed(reading.modifier(&ability.id))
        )
    });
    let trained = [Training::Skill, Training::Save].into_iter().flat_map(|training| {
        let held = layout
            .trained(training)
            .iter()
            .filter(move |skill| reading.trained_tier(training, skill).is_some());
        held.map(move |skill| {
            format!("{} {}", skill.label, signed(reading.skill_number(training, skill, None)))
        })
    });
    let rated = layout.lists.iter().flat_map(|list| {
        let rows = list
            .checks
            .iter()
            .flatten()
            .flat_map(|check| reading.rows(list).iter().map(move |row| (check, row)));
        let named = rows.filter(|(check, row)| !list.text(row, &check.name).is_empty());
        named.map(|(check, row)| {
            format!("{} {}", check.title(list, row), signed(list.number(row, &check.rating)))
        })
    });
    let conditions =
        reading.live.conditions.iter().filter_map(|id| layout.live.conditions.by_id(id));
    let lines = [
        listed("Now", live(reading)),
        listed("Conditions", conditions.map(|condition| &condition.label)),
        listed("Abilities", abilities),
        listed("Trained", trained.chain(rated)),
    ];
    lines
        .into_iter()
        .flatten()
        .chain(build(reading, &reading.book.rules.gm.sheet_summary))
        .collect()
}

fn live(reading: &Reading) -> Vec<String> {
    let (layout, live) = (&reading.layout.live, reading.live);
    let fate = if reading.is_dead() { Some("dead") } else { live.stable.then_some("stable") };
    let mut parts = Vec::from_iter(fate.map(str::to_owned));
    parts.extend(reading.pools().iter().map(|slot| pool(reading, slot)));
    let tracks =
        reading.tracks().filter(|slot| slot.track.always_show || slot.value(live) != slot.start);
    parts.extend(tracks.map(|slot| slot.show(live)));
    parts.extend(layout.states.iter().filter_map(|state| {
        Some(format!("{} {}", state.label, state.label_of(reading.state(state)?)))
    }));
    parts.extend(layout.text.iter().filter_map(|note| {
        Some(format!("{} {:?}", note.label, cut(live.text.get(&note.id)?, note.max_length)))
    }));
    parts
}

fn pool(reading: &Reading, slot: &PoolSlot) -> String {
    let tally =
        slot.row.and_then(|(list, row)| row.get(list.pools.as_ref()?.tally_column.as_ref()?));
    let label = cut(slot.label, LONGEST_TEXT);
    if tally.is_some_and(Scalar::is_true) {
        format!("{label} {}", slot.max - slot.value(reading.live))
    } else {
        format!("{label} {}", slot.show(reading.live))
    }
}

/// The fields, derived values and lists that the ruleset asks to be shown.
fn build(reading: &Reading, shown: &Summary) -> Vec<String> {
    let layout = reading.layout;
    let fields = shown.fields.iter().filter_map(|id| {
        let field = layout.fields.by_id(id).filter(|field| reading.shows(&field.hide_when))?;
        let value = Some(field.show(field.held(reading.build.fields.get(id))))
            .filter(|value| !value.trim().is_empty())?;
        Some(format!("{} {}", field.label, cut(&value, LONGEST_TEXT)))
    });
    let derived = shown.derived.iter().filter_map(|id| {
        let derived =
            layout.derived.by_id(id).filter(|derived| reading.shows(&derived.hide_when))?;
        let value = reading.derived(id);
        Some(format!(
            "{} {}",
            derived.label,
            if derived.signed { signed(value) } else { number(value) }
        ))
    });
    let lists = shown
        .lists
        .iter()
        .filter_map(|shown| rows(reading, layout.lists.by_id(&shown.list)?, shown));
    listed("Sheet", fields.chain(derived)).into_iter().chain(lists).collect()
}

fn rows(reading: &Reading, list: &List, shown: &ListSummary) -> Option<String> {
    let cell = |row: &Row, id: &String| {
        let column = list.columns.by_id(id)?;
        let value = column.held(row.get(id));
        let text = match value {
            Scalar::Flag(ticked) => ticked.then(|| column.label.clone())?,
            Scalar::Number(_) => format!("{} {value}", column.label),
            Scalar::Text(_) => cut(column.show(value).trim(), LONGEST_TEXT).to_owned(),
        };
        Some(text).filter(|text| !text.is_empty())
    };
    let mut groups: IndexMap<Option<String>, Vec<String>> = IndexMap::new();
    for row in reading.rows(list) {
        let is_shown = shown
            .only_when
            .as_ref()
            .is_none_or(|id| list.cell(row, id).is_some_and(Scalar::is_true));
        let Some(name) = cell(row, &shown.name_column).filter(|_| is_shown) else { continue };
        let more: Vec<_> = shown.columns.iter().flatten().filter_map(|id| cell(row, id)).collect();
        let group = groups.entry(shown.group_by.as_ref().and_then(|id| cell(row, id))).or_default();
        group.push(if more.is_empty() { name } else { format!("{name} ({})", more.join(", ")) });
    }
    let groups = groups.iter().map(|(group, names)| match group {
        Some(group) => format!("({group}) {}", names.join(", ")),
        None => names.join(", "),
    });
    listed(&list.label, groups)
}

fn signed(value: f64) -> String {
    format!("{}{}", if value < 0.0 { "" } else { "+" }, number(value))
}
