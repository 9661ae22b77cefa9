//! What the GM is told of the people and subjects in the scene.

use serde_json::json;

use super::game::{Game, is, text};

fn told(game: &mut Game, reply: &str, message: &str) -> String {
    game.reply = reply.into();
    game.messages = vec![message.into()];
    game.open().knowledge.join(" ")
}

#[test]
fn an_entry_needs_its_person_a_key_and_its_conditions() {
    let mut game = Game::new(json!({
        "flags": [{"id": "late", "kind": "bool", "initial": false}],
        "knowledge": [
            {"id": "weir", "keys": [" weir ", "sluice gate"], "text": "It is old."},
            {"id": "tide", "person": "p3-1", "keys": ["tide"], "text": "It turns at noon."},
            {"id": "fear", "person": "p3-1", "if": is("late", true), "text": "Night comes."},
        ],
    }));
    assert_eq!(told(&mut game, "The tide is at the sluice", "gate"), "");
    assert_eq!(told(&mut game, "Wen mends the WEIR.", "And the tide?"), "weir tide");
    game.party.push("Wen");
    game.messages = vec!["Hello.".into(), "The tide!".into()];
    assert!(text(&game.open().prompt.unwrap().turn).contains("- Wen: It turns at noon."));
}

#[test]
fn twelve_are_dealt_round_the_named_then_subjects_then_travellers_who_keep_two() {
    let people = [("m", "p1-1"), ("o", "p1-2"), ("w", "p3-1")];
    let entries = people.iter().flat_map(|(letter, person)| {
        (0..7).map(move |n| json!({"id": format!("{letter}{n}"), "person": person, "text": "So."}))
    });
    let weir = json!({"id": "weir", "keys": ["weir"], "text": "So."});
    let mut game = Game::new(json!({"knowledge": entries.chain([weir]).collect::<Vec<_>>()}));
    game.party.extend(["Mara Venn", "Odo Pike"]);
    assert_eq!(told(&mut game, "Wen, Odo Pike", "weir"), "m0 m1 o0 o1 o2 o3 o4 w0 w1 w2 w3 w4");
    assert_eq!(told(&mut game, "Wen", "weir"), "m0 m1 o0 o1 w0 w1 w2 w3 w4 w5 w6 weir");
    game.party.push("Wen");
    assert_eq!(told(&mut game, "", ""), "m0 m1 m2 m3 m4 o0 o1 o2 o3 w0 w1 w2");
}
