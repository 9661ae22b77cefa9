//! The example in the author's reference.

use super::game::Game;

#[test]
fn the_manuals_story_plays_to_its_ending() {
    let manual = include_str!("../../../../docs/stories.md");
    let example = manual.split("```").find_map(|block| block.strip_prefix("json")).unwrap();
    let mut game = Game::new(serde_json::from_str(example).unwrap());
    assert_eq!(game.fired(), "fog");
    game.mark(&["flag=trust add=2"]);
    assert_eq!(game.fired(), "crossing");
    assert_eq!(game.progress().ending.unwrap().id, "across");
}
