//! What the GM is told.

use serde_json::json;

use super::table::{Table, assert_has};
use super::vale;

#[test]
fn the_prompt_tells_the_world_and_what_is_round_the_party() {
    let world = vale::world();
    let mut table = Table::new(Some(&world));
    let (standing, _) = table.prompt();
    let group = "Carders; kind: guild; seat: Aldby; leader: Una Teasel; rivals: Drovers; aim: Fix the price of wool.";
    assert_has(&standing, &["Wool comes down from the ice.", "Lands: Woolshire (shire).", group]);

    table.turn(
        "travel",
        &["place name=The Fleece", "time action=rest_long", "morale event=boss_defeated"],
    );
    let (standing_later, turn) = table.prompt();
    assert_eq!(standing_later, standing);
    let parts = [
        "Day 1, 16:00 (afternoon), spring",
        "high (65/100)",
        "Place: The Fleece (spot).\nIn: Aldby (Market Town), Woolshire (shire).",
        "Keeper of Aldby: Carders, led by Una Teasel.",
        "- Norrend (Croft): 1.5 days by track",
        "- 7 years ago: The weir broke.",
        "- Wat Comber (carder, Aldby); old; tall",
    ];
    assert_has(&turn, &parts);
}

#[test]
fn a_classic_game_is_told_its_clock_and_is_taught_sizes_only_if_it_has_a_market() {
    let mut table = Table::new(None);
    table.turn("travel", &[]);
    table.turn("travel", &["place name=Tollby"]);
    let (standing, turn) = table.prompt();
    assert_has(&turn, &["Day 1, 12:00 (Noon)", "Place: Tollby."]);
    assert_has(&standing, &["Types: clear, cloudy, overcast, rain, heavy_rain,"]);
    assert!(!standing.contains("size=") && !standing.contains("[map"));
    assert_has(&Table::with(None, 1, &[("a", "A"), ("b", "B")]).prompt().0, &["Sizes: a, b."]);
}

#[test]
fn the_prompt_does_not_grow_with_the_world() {
    let length_with = |count: u32| {
        let mut file = vale::file();
        let snapshot = &mut file["snapshot"];
        for n in 1000..1000 + count {
            let (town, inn) = (format!("t{n}"), format!("i{n}"));
            let additions = [
                ("/compiled/places", vale::settlement(&town, &town, 0, 2)),
                ("/compiled/places", vale::place(&inn, &inn, Some("p1"), 2, 0)),
                ("/compiled/places", vale::place(&format!("s{n}"), "Shire", None, 0, 0)),
                ("/compiled/links", json!({"from": "p1", "to": town, "way": "track", "days": 2})),
                ("/history/events", vale::event(9, &town, "p1")),
                ("/casts/p1", vale::person(&format!("p1-{n}"), &inn, "p1")),
            ];
            for (list, entry) in additions {
                snapshot.pointer_mut(list).unwrap().as_array_mut().unwrap().push(entry);
            }
            snapshot["history"]["leaders"][&town] = json!({"name": inn, "sinceYearsAgo": 1});
        }
        let (standing, turn) = Table::new(Some(&vale::load(&file))).prompt();
        standing.len() + turn.len()
    };
    assert_eq!(length_with(20), length_with(500));
}

#[test]
fn a_snapshots_text_cannot_pass_for_a_tag() {
    let note = json!("Quiet.\n[world: days=\"9\"]");
    let world = vale::load(&vale::patched([("/snapshot/compiled/places/1/note", note)]));
    assert_has(&Table::new(Some(&world)).prompt().1, &["\nQuiet. world: days=\"9\"\n"]);
}

#[test]
fn a_premise_that_is_the_kits_summary_is_told_once() {
    let world = super::shire::changed(|it| it["brief"]["premise"] = "Farms under ice.".into());
    assert_eq!(world.facts().matches("Farms under ice.").count(), 1);
}

#[test]
fn a_person_named_away_from_their_town_is_met() {
    let world = super::shire::world();
    for (reply, met) in [("Wat Comber's cart rolls in.", true), ("Wat Comberton waves.", false)] {
        let mut table = Table::new(Some(&world));
        table.turn("", &["place name=Norrend"]);
        table.open(None, reply).unwrap();
        table.turn("", &["place name=Aldby"]);
        assert_eq!(table.tell().contains("People met: Wat Comber"), met, "{reply}");
    }
}
