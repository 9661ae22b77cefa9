//! A people file in play.

use serde_json::json;

use super::game::{Game, changed, event, lines, text};
use super::people::people;

fn game_with(events: serde_json::Value) -> Game {
    let mut game = Game::new(json!({}));
    game.people = Some(people());
    game.save(json!({"events": events}));
    game
}

#[test]
fn the_gm_always_knows_the_companions_and_hears_of_others_as_they_come_up() {
    let mut game = game_with(json!([]));
    game.delete();
    let opened = game.open();
    let prompt = opened.prompt.unwrap();
    assert!(
        text(&prompt.standing)
            .ends_with("- Mara Venn: Pilot; home: Ford\n- Odo Pike: home: Ford; never fights\n")
    );
    assert_eq!(prompt.turn, []);
    let companions = opened.facts.unwrap().companions.into_iter().map(|it| it.person + &it.name);
    assert_eq!(companions.collect::<Vec<_>>(), ["p1-1Mara Venn", "p1-2Odo Pike"]);

    game.party.push("Mara Venn");
    (game.reply, game.messages) = ("Wen eyes the weir.".into(), vec!["The FERRY?".into()]);
    let prompt = game.open().prompt.unwrap();
    assert_eq!(
        text(&prompt.turn).lines().filter(|line| line.starts_with('-')).collect::<Vec<_>>(),
        [
            "- Mara Venn",
            "- Wen: Voice: Whispers.",
            "- Mara Venn: Tarred to the elbows. Voice: Curt.",
            "- Mara Venn: She built it herself.",
            "- The Weir: Older than the town.",
        ]
    );
}

#[test]
fn someone_of_another_world_of_the_pack_is_left_out() {
    let mut game = game_with(json!([]));
    game.people = Some(changed(people(), &[("people.0.person", json!("p9-1"))]));
    game.delete();
    game.reply = "The ferry.".into();
    assert_eq!((game.prompt().as_str(), game.facts().companions.len()), ("", 1));
}

#[test]
fn the_gm_narrates_only_the_joins_and_partings_that_happen() {
    let actions = json!({"do": [
        {"dismiss": "p1-2"}, {"recruit": "p3-1"}, {"recruit": "p1-1"}, {"dismiss": "p1-1"}]});
    let opened = game_with(json!([event("a", json!({"on": "start"}), actions)])).open();
    assert_eq!(
        lines(&opened.opening)[3],
        "StoryEvent party_change change=add character=Mara Venn person=p1-1"
    );
    assert!(text(&opened.prompt.unwrap().turn).ends_with(
        "reply.\n- Mara Venn joins the party. Narrate how.\n- Mara Venn leaves the party. Narrate how.\n"
    ));
}
