//! Held Ground, and its release in a fight and out of one.

use loremesh_proto::turn::v1::{Origin, Owing, Release};
use serde_json::{Value, json};

use super::game::{FORD, Game, INN, TOR, VALE, changed, commands, event, is, lines};

const LET_GO: &str = r#"[story: held="" by="engine" result="ok"]"#;

/// The vale holds while there are cogs. Breaking the bell cracks it, which takes them all.
fn story() -> Value {
    let number =
        |id, initial: f64| json!({"id": id, "kind": "number", "initial": initial, "gm": true});
    json!({
        "flags": [number("cogs", 2.0), number("hymn", -2.9), number("cracks", 0.0)],
        "events": [
            event("stop", json!({"on": "flags"}), json!({"if": is("cracks", 1), "do": [{"set": "cogs", "value": 0}]})),
            event("bell", json!({"on": "broke", "prop": "Bell"}), json!({"repeat": true, "do": [{"add": "cracks", "amount": 1}]})),
        ],
        "heldGround": [
            {"id": "inn", "place": INN},
            {"id": "vale", "place": VALE, "label": "The Dusk", "tell": "Nothing ends here.",
             "condition": "felled", "marks": [{"track": "owing", "by": 1}],
             "if": [{"flag": "cogs", "is": ">", "value": 0}],
             "release": {"owing": {"bonus": {"flag": "hymn"}}}},
        ],
    })
}

fn in_a_fight() -> Game {
    let mut game = Game::new(story());
    game.open();
    game.start_fight("");
    game
}

fn release() -> Release {
    let owing = Some(Owing { track: "owing".into(), bonus: -2 });
    Release { held_ground: "vale".into(), label: "The Dusk".into(), felled_die: true, owing }
}

#[test]
fn the_first_ground_that_holds_is_recorded_when_it_changes_and_leaving_is_free() {
    let mut game = Game::new(story());
    assert_eq!(game.open().happenings, ["Nothing ends here."]);
    let prompt = game.prompt();
    assert!(prompt.contains("The Dusk") && prompt.contains("owing +1"), "{prompt}");
    assert!(!prompt.contains("Nothing ends here."));
    for (place, id) in [(INN, "inn"), (FORD, "vale"), (TOR, "")] {
        game.go(Origin::Gm, place);
        let record = format!(r#"[story: held="{id}" by="engine" result="ok"]"#);
        assert_eq!(lines(&game.open().opening), [record]);
        assert_eq!(game.facts().held_ground.unwrap_or_default().id, id);
        assert_eq!(game.progress().held_ground.unwrap_or_default().id, id);
    }
}

#[test]
fn a_ground_whose_if_fails_is_released_once_on_its_own_terms() {
    let other_terms = json!({"felled": "down", "owing": {"track": "debt", "bonus": 3}});
    let owing = Some(Owing { track: "debt".into(), bonus: 3 });
    let mut no_terms = story();
    no_terms["heldGround"][1].as_object_mut().unwrap().remove("release");
    for (story, expected) in [
        (story(), Some(release())),
        (
            changed(story(), &[("heldGround.1.release", other_terms)]),
            Some(Release { felled_die: false, owing, ..release() }),
        ),
        (no_terms, None),
    ] {
        let mut game = Game::new(story);
        game.open();
        game.mark(&["flag=cogs value=0"]);
        let opening = game.open().opening;
        assert_eq!(lines(&opening)[0], LET_GO);
        assert_eq!(
            commands(&opening).first().and_then(|it| it.release.as_deref()),
            expected.as_ref()
        );
        assert_eq!(game.open().opening, []);
    }
}

#[test]
fn the_spend_that_empties_the_ground_releases_it_in_the_fight_and_not_again() {
    let mut game = in_a_fight();
    game.spend("cogs", -1.0);
    assert_eq!(game.preview(), None);
    game.spend("cogs", -1.0);
    assert_eq!([game.preview(), game.preview()], [Some(release()), None]);
    assert_eq!(game.facts().held_ground, None);
    let opening = game.open().opening;
    assert_eq!((lines(&opening)[2].as_str(), commands(&opening).len()), (LET_GO, 0));
}

#[test]
fn a_broken_prop_releases_it_at_once_and_the_record_follows_the_props_event() {
    let mut game = in_a_fight();
    game.fight.as_mut().unwrap().broken = vec!["Jar".into(), "bell".into()];
    assert_eq!(game.preview(), Some(release()));
    assert_eq!(game.open().opening, [], "the preview recorded nothing");
    game.end_fight("victory", 0);
    assert_eq!(game.fired(), "bell stop");
    assert_eq!(game.facts().held_ground, None);
    assert_eq!(lines(&game.open().opening), [LET_GO]);
}

#[test]
fn a_ground_that_is_made_good_after_a_release_in_a_fight_holds_and_can_let_go_again() {
    let mut game = in_a_fight();
    game.spend("cogs", -2.0);
    assert!(game.preview().is_some());
    game.spend("cogs", 2.0);
    game.end_fight("flee", 0);
    game.open();
    game.open();
    assert_eq!(game.facts().held_ground.unwrap().id, "vale");
    game.mark(&["flag=cogs value=0"]);
    assert_eq!(commands(&game.open().opening).len(), 1);
}

#[test]
fn a_ground_that_an_edit_removes_is_gone_without_a_release() {
    let mut game = in_a_fight();
    game.save(changed(story(), &[("heldGround", json!([]))]));
    assert_eq!((game.preview(), game.facts().held_ground), (None, None));
    assert_eq!(game.open().opening, []);
}
