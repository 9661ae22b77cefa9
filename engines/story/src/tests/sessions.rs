//! Intros, and the next game session.

use loremesh_diagnostics::{Code, Fault};
use loremesh_proto::story::v1::StartRequest;
use loremesh_proto::turn::v1::{Intro, Rested, signal};
use serde_json::json;

use super::game::{Game, event, is};

fn intro(mode: &str, text: &str, locked: bool) -> Option<Intro> {
    Some(Intro { mode: mode.into(), text: text.into(), locked })
}

/// Starts the game, and gives its defined intro.
fn start(game: &mut Game, choice: Option<Intro>, pack: Option<Intro>) -> Result<String, Fault> {
    let request = StartRequest { story: None, choice, pack_default: pack };
    let started = crate::start(&game.script, request)?;
    (game.state, game.turn) = (started.state, u32::from(!started.defined_intro.is_empty()));
    Ok(started.defined_intro)
}

#[test]
fn a_packs_intro_stands_before_the_scripts_and_the_players_before_any_that_is_not_locked() {
    let (player, none) = (intro("defined", "Player", true), intro("none", "", false));
    for (is_locked, pack, choice, expected) in [
        (false, None, None, " Script\n"),
        (false, None, player.clone(), "Player"),
        (false, None, none.clone(), ""),
        (true, None, none, " Script\n"),
        (true, intro("defined", "Pack", false), None, "Pack"),
        (true, intro("defined", "Pack", false), player.clone(), "Player"),
        (false, intro("defined", "Pack", true), player, "Pack"),
    ] {
        let own = json!({"mode": "defined", "text": " Script\n", "locked": is_locked});
        assert_eq!(start(&mut Game::new(json!({"intro": own})), choice, pack).unwrap(), expected);
    }
}

#[test]
fn start_fires_on_the_first_turn_that_the_gm_writes() {
    let events = [event("open", json!({"on": "start"}), json!({}))];
    let mut game = Game::new(json!({"events": events}));
    start(&mut game, intro("defined", "Fog.", false), None).unwrap();
    assert_eq!((game.fired().as_str(), game.turn), ("open", 2));
}

#[test]
fn a_guided_intro_guides_the_first_reply_alone_with_a_script_or_without() {
    let (with, mut without) = (Game::new(json!({})), Game::new(json!({})));
    without.delete();
    for mut game in [with, without] {
        assert_eq!(start(&mut game, intro("guided", "In a boat.", false), None).unwrap(), "");
        assert!(game.prompt().contains("In a boat."));
        assert!(!game.prompt().contains("In a boat."));
    }
}

#[test]
fn a_players_intro_is_held_to_the_rules_of_an_authors() {
    for (mode, text) in [("loud", "Fog."), ("defined", " "), ("guided", "[story: event=a]")] {
        let refusal = start(&mut Game::new(json!({})), intro(mode, text, false), None);
        assert_eq!(refusal.unwrap_err().code, Code::InvalidArgument);
    }
}

#[test]
fn the_next_session_delivers_the_last_marks_and_forgets_names_and_rests() {
    let mut game = Game::new(json!({
        "flags": [{"id": "sworn", "kind": "bool", "initial": false}],
        "events": [
            event("vow", json!({"on": "gm"}), json!({"gm": true, "do": [
                {"set": "sworn", "value": true}, {"tell": "It weighs."}]})),
            event("wen", json!({"on": "meet", "person": "p3-1"}), json!({"if": is("sworn", true)})),
            event("camp", json!({"on": "rest"}), json!({})),
        ],
    }));
    game.reply = "Wen waves.".into();
    game.open();
    game.mark(&["event=vow"]);
    game.reply = "Wen sleeps.".into();
    game.signal(signal::Kind::Rested(Rested::default()));
    assert_eq!(game.clone().fired(), "wen camp");
    game.next_session();
    let opened = game.open();
    assert_eq!((opened.fired.len(), opened.happenings), (0, vec!["It weighs.".to_owned()]));
    game.reply = "Wen wakes.".into();
    assert_eq!(game.fired(), "wen");
}
