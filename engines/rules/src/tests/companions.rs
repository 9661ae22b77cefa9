//! Members who come from a people file.

use loremesh_proto::turn::v1::Companion;
use serde_json::{Value, json};

use super::table::{FENLIGHT, Table, solo};
use crate::People;

/// Ilsa, with builds at levels 2 and 5, and Nessa, who never fights and has no Fenlight sheet.
pub fn people() -> People {
    let career = |levels: &[u32]| {
        let build = |at| json!({ "at": at, "build": { "fields": { "level": at } } });
        json!({ "level": ["level"], "builds": levels.iter().map(build).collect::<Vec<_>>() })
    };
    let file = json!({ "peopleVersion": 1, "people": [
        { "person": "p1-1", "companion": { "sheets": { "local/fenlight": career(&[2, 5]) } } },
        { "person": "p2-1", "companion": { "noncombatant": true, "sheets": { "barrow": career(&[1]) } } },
    ] });
    People::load(file.to_string().as_bytes()).unwrap()
}

fn inn() -> Table {
    let advancement = json!({ "/sheet/advancement": { "fields": ["level"] } });
    let mut table = solo(FENLIGHT, advancement, json!({}), json!({}));
    table.people = Some(people());
    let companion =
        |(person, name): (&str, &str)| Companion { person: person.into(), name: name.into() };
    table.story.companions = [("p1-1", "Ilsa Crane"), ("p2-1", "Nessa Roe")].map(companion).into();
    table
}

fn level(table: &Table, place: usize) -> Value {
    let mut sheet: Value = serde_json::from_str(&table.sheet(place).sheet_json).unwrap();
    sheet["build"]["fields"]["level"].take()
}

#[test]
fn only_companions_join_and_a_noncombatant_adds_nothing_to_the_size() {
    let mut table = inn();
    let tags = ["ilsa", "Nessa Roe", "Odo"]
        .map(|name| format!("party_change: character={name}, change=add"));
    assert_eq!(
        table.outcomes(&tags.each_ref().map(String::as_str), &[]),
        ["ok", "ok", "not-a-companion"]
    );
    let facts = table.latest.party.clone().unwrap();
    assert_eq!((facts.names.join(", ").as_str(), facts.size), ("Ira, Ilsa Crane, Nessa Roe", 2));
    assert_eq!([level(&table, 1), level(&table, 2)], [2, 1], "her lowest build, and a blank sheet");
    assert_eq!(
        table.outcomes(&["fight: start=Wisp", "fight: target=Nessa, damage=1"], &[])[1],
        "unknown-target"
    );
}

#[test]
fn a_companion_levels_with_the_others_and_is_never_lowered() {
    let mut table = inn();
    table.play(&["party_change: character=Ilsa, change=add"], &[]);
    for (players, hers) in [(4, 2), (6, 5), (1, 5)] {
        table.expect(
            &format!("sheet: op=advance, field=level, to={players}"),
            &[],
            "result=\"ok\"",
        );
        assert_eq!(level(&table, 1), hers);
    }
    table.play(&["party_change: character=Ilsa, change=remove"], &[]);
    table.play(&["party_change: character=Ilsa, change=add"], &[]);
    assert_eq!(level(&table, 1), 5);
}

#[test]
fn a_companion_who_has_been_advanced_past_a_build_keeps_her_sheet() {
    let mut table = inn();
    table.play(
        &[
            "party_change: character=Ilsa, change=add",
            "sheet: who=Ilsa, op=advance, field=level, to=7",
        ],
        &[],
    );
    table.play(&["sheet: op=advance, field=level, to=5"], &[]);
    assert_eq!(level(&table, 1), 7);
}
