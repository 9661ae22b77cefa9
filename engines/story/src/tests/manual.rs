//! The examples in the author's reference.

use loremesh_diagnostics::Report;
use serde_json::{Value, json};

use super::game::{Game, commands, world};

fn example(page: &str) -> Value {
    let block = page.split("```").find_map(|block| block.strip_prefix("json")).unwrap();
    serde_json::from_str(block).unwrap()
}

#[test]
fn the_first_story_plays_to_its_ending() {
    let mut game = Game::new(example(include_str!("../../../../docs/stories.md")));
    assert_eq!(game.fired(), "fog");
    game.mark(&["flag=trust add=2"]);
    assert_eq!(game.fired(), "crossing");
    assert_eq!(game.progress().ending.unwrap().id, "across");
}

#[test]
fn the_cellar_is_held_until_the_bell_is_broken() {
    let mut game = Game::new(example(include_str!("../../../../docs/stories/fights.md")));
    assert_eq!(game.fired(), "rats");
    game.start_fight("cellar");
    assert_eq!(game.preview(), None);
    game.fight.as_mut().unwrap().broken.push("Bell".into());
    assert_eq!(game.preview().unwrap().owing.unwrap().bonus, 2);
    game.end_fight("victory", 0);
    assert_eq!(game.fired(), "crack won");
}

#[test]
fn the_sun_bites_until_the_storm() {
    let mut game = Game::new(example(include_str!("../../../../docs/stories/places.md")));
    game.open();
    game.hour += 2;
    assert_eq!(commands(&game.open().opening)[0].name, "save");
    assert_eq!(game.mark(&["event=storm"]).signals.len(), 1);
    game.hour += 2;
    assert_eq!(commands(&game.open().opening).len(), 0);
}

#[test]
fn the_people_file_is_accepted_and_told() {
    let (people, report) =
        (example(include_str!("../../../../docs/stories/people.md")), Report::default());
    crate::check_people(&report.root(), &people).unwrap().check_in(&report.root(), &[&world()]);
    assert_eq!(report.errors(), []);
    let mut game = Game::new(json!({}));
    game.people = Some(people);
    game.save(json!({}));
    game.reply = "Mara Venn shuts the sluice.".into();
    let prompt = game.prompt();
    assert!(prompt.contains("Curt, and always right.") && prompt.contains("The Weir: It is older"));
}
