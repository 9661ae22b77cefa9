//! Quests, clocks and music.

use serde_json::json;

use super::game::{Game, event};

#[test]
fn a_quest_caps_its_progress_hides_until_shown_and_can_be_undone() {
    let mut game = Game::new(json!({
        "flags": [
            {"id": "eels", "kind": "number", "initial": 1, "gm": true,
             "quest": {"title": "Eels", "text": "Fish.", "goal": 3}},
            {"id": "key", "kind": "bool", "initial": true,
             "quest": {"title": "Key", "text": "Seek.", "hidden": true}},
        ],
        "events": [event("hint", json!({"on": "gm"}), json!({"gm": true, "do": [{"show": "key"}]}))],
    }));
    let quests = |game: &Game| -> Vec<_> {
        game.progress().quests.iter().map(|quest| (quest.done, quest.progress)).collect()
    };
    assert_eq!(quests(&game), [(false, Some(1.0))]);
    game.mark(&["flag=eels value=7", "event=hint"]);
    assert_eq!(quests(&game), [(true, Some(3.0)), (true, None)]);
    game.mark(&["flag=eels value=2.5"]);
    assert_eq!(quests(&game), [(false, Some(2.5)), (true, None)]);
}

#[test]
fn a_clock_is_announced_once_each_time_that_it_fills() {
    let rain = json!({"do": [{"add": "tide", "amount": 9}]});
    let mut game = Game::new(json!({
        "flags": [
            {"id": "tide", "kind": "number", "initial": 2.9, "gm": true,
             "clock": {"title": "Tide", "segments": 4, "full": "It floods."}},
            {"id": "plot", "kind": "number", "initial": 2,
             "clock": {"title": "Plot", "segments": 2, "full": "Knives.", "hidden": true}},
        ],
        "events": [event("rain", json!({"on": "turn", "turn": 2}), rain)],
    }));
    let filled =
        |game: &Game| -> Vec<_> { game.progress().clocks.iter().map(|c| c.filled).collect() };
    let first = game.prompt();
    assert!(first.contains("- Tide: 2 of 4\n- Plot: 2 of 2") && !first.contains("Knives."));
    assert_eq!(filled(&game), [2]);
    assert!(game.prompt().contains("It floods."));
    assert_eq!(filled(&game), [4]);
    for (values, announced) in [(&[0, 5][..], false), (&[-1], false), (&[4], true), (&[], false)] {
        game.mark(&values.iter().map(|n| format!("flag=tide value={n}")).collect::<Vec<_>>());
        assert_eq!(game.prompt().contains("It floods."), announced, "{values:?}");
    }
}

#[test]
fn a_clock_that_a_marked_event_fills_is_announced_on_the_next_turn() {
    let clock = json!({"title": "Tide", "segments": 2, "full": "It floods."});
    let rain = json!({"gm": true, "do": [{"add": "tide", "amount": 2}]});
    let mut game = Game::new(json!({
        "flags": [{"id": "tide", "kind": "number", "initial": 0, "gm": true, "clock": clock}],
        "events": [event("rain", json!({"on": "gm"}), rain)],
    }));
    game.open();
    game.mark(&["event=rain", "flag=tide add=1"]);
    assert_eq!(game.open().happenings, ["It floods."]);
    assert_eq!(game.open().happenings, [""; 0]);
}

#[test]
fn a_music_cue_lasts_until_it_is_ended() {
    let mut game = Game::new(json!({"events": [
        event("cue", json!({"on": "start"}), json!({"do": [{"music": "reeds"}]})),
        event("hush", json!({"on": "turn", "turn": 3}), json!({"do": [{"music": null}]})),
    ]}));
    let music = [(); 3].map(|()| game.open().view.unwrap().progress.unwrap().music);
    assert_eq!(music, ["reeds", "reeds", ""]);
}

#[test]
fn only_a_quests_first_completion_is_signalled() {
    let quest = json!({"title": "Eels", "text": "Catch two.", "goal": 2});
    let mut game = Game::new(json!({
        "flags": [{"id": "eels", "kind": "number", "initial": 0, "gm": true, "quest": quest}],
    }));
    let signalled = [1, 2, 0, 3].map(|eels| {
        game.open();
        game.mark(&[format!("flag=eels value={eels}")]).signals.len()
    });
    assert_eq!(signalled, [0, 1, 0, 0]);
}
