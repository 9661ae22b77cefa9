//! The saves that an exposure asks for.

use loremesh_proto::rules::v1::NewMember;
use loremesh_proto::turn::v1::{Command, ExposureSave, Origin, TrackMove};
use serde_json::{Value, json};

use super::table::{FENLIGHT, Table, book, member, patched, solo};

fn glare(bites: u32) -> ExposureSave {
    ExposureSave {
        label: "Glare".into(),
        save: "endure".into(),
        difficulty: 12,
        bites,
        tracks: vec![TrackMove { track: "fatigue".into(), by: 2, up_to: Some(5) }],
        applies: vec!["dazed".into()],
        ..ExposureSave::default()
    }
}

/// Returns what the GM is told, and the tags that stand in the reply.
fn expose(table: &mut Table, save: ExposureSave, dice: &[u32]) -> (String, String) {
    let command = Command { save: Some(save.into()), ..Command::new("save", Origin::StoryEvent) };
    let records = table.open(vec![command], dice);
    assert!(table.latest.dice.is_empty());
    records.iter().map(|record| (record.note.as_str(), record.text.as_str())).collect()
}

fn ira(patches: Value, live: Value) -> Table {
    solo(FENLIGHT, patches, json!({}), live)
}

#[test]
fn each_failure_costs_and_the_dead_do_not_roll() {
    let dead = json!({ "tracks": { "death_bad": 3 } });
    let party = vec![member("Ira", json!({}), json!({})), member("Bo", json!({}), dead)];
    let mut table = Table::new(book(&patched(FENLIGHT, json!({})), &[]), party);
    let (told, tags) = expose(&mut table, glare(3), &[11, 12, 2]);
    assert_eq!(told, "Glare: Ira rolled 11, 12, 2 against 12, and failed 2 of 3.");
    assert!(
        tags.starts_with(r#"[sheet: who="Ira" op="track" track="fatigue" by="4" upto="5""#),
        "{tags}"
    );
    assert_eq!(table.live(0), json!({ "tracks": { "fatigue": 4 }, "conditions": ["dazed"] }));
    assert_eq!(expose(&mut table, glare(1), &[19]).1, "");
}

#[test]
fn a_modifier_against_something_counts_only_against_that() {
    let hat = || NewMember {
        bag: [("Straw Hat".to_owned(), 1)].into(),
        worn: vec!["Straw Hat".into()],
        ..member("Ira", json!({}), json!({}))
    };
    let mut table = Table::new(book(&patched(FENLIGHT, json!({})), &[]), vec![hat()]);
    let against = |name: &str| ExposureSave { against_conditions: vec![name.into()], ..glare(1) };
    assert!(expose(&mut table, against("Sunstruck"), &[3, 15]).0.contains("rolled 15"));
    assert!(expose(&mut table, against("dazed"), &[3]).0.contains("rolled 3"));

    for (narrowed, total) in
        [(json!({ "damage": ["Cold"] }), 8), (json!({ "damage": ["cold"], "casts": true }), 3)]
    {
        let modifiers = json!([{ "to": "saves", "flat": 5, "against": narrowed }]);
        let mut table = ira(
            json!({ "/combat/conditions/0/modifiers": modifiers }),
            json!({ "conditions": ["unconscious"] }),
        );
        let (told, _) = expose(
            &mut table,
            ExposureSave { against_damage: vec!["COLD".into()], ..glare(1) },
            &[3],
        );
        assert!(told.contains(&format!("rolled {total} ")), "{told}");
    }
}

#[test]
fn a_save_that_cannot_be_rolled_fails_with_no_die() {
    let failing = json!({ "/combat/conditions/0/failsSaves": ["endure"] });
    for (mut table, save) in [
        (ira(json!({}), json!({})), "climb"),
        (ira(failing, json!({ "conditions": ["unconscious"] })), "endure"),
    ] {
        let (told, _) =
            expose(&mut table, ExposureSave { save: save.into(), difficulty: 0, ..glare(1) }, &[]);
        assert_eq!(told, "Glare: Ira rolled 0 against 0, and failed.");
    }
}

#[test]
fn years_of_bites_are_answered_in_a_line() {
    let mut table = ira(json!({}), json!({}));
    let (told, _) = expose(&mut table, ExposureSave { difficulty: 1000, ..glare(u32::MAX) }, &[]);
    assert!(told.len() < 200 && told.ends_with("failed 4294967295 of 4294967295."), "{told}");
    assert_eq!(table.sheet(0).tracks["fatigue"], 5);
}
