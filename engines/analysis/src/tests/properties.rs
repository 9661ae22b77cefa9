//! What holds of any script, however it is played.

use std::collections::BTreeSet;

use loremesh_dice::Roller;
use loremesh_proto::turn::v1::{Command, Origin};
use loremesh_proto::world::v1::{Goal, goal};

use super::*;
use crate::Kind;
use crate::model::Model;
use crate::reach::Reach;
use crate::reasons::Reasons;
use crate::solve::game::Game;
use crate::solve::moves::Move;

const SCRIPTS: u64 = 200;
const GAMES: u64 = 4;
const TURNS: u32 = 10;

fn pick<'o>(dice: &mut Roller, options: &[&'o str]) -> &'o str {
    options[dice.die(options.len() as u32) as usize - 1]
}

/// It knows nothing of the script, so much of what it writes is refused.
fn random_reply(dice: &mut Roller) -> Move {
    let tag = |name, key, value: &str| Command::new(name, Origin::Client).with(key, value);
    let tags = (0..dice.die(6)).map(|_| match dice.die(12) {
        1..=3 => tag("story", "event", &format!("e{}", dice.die(10) - 1)),
        4 => tag("story", "flag", pick(dice, &["lit", "open", "told"]))
            .with("value", pick(dice, &["true", "false"])),
        5 => tag("story", "flag", pick(dice, &["coins", "dread"]))
            .with("add", pick(dice, &["-2", "0.5", "1", "3"])),
        6 => Command {
            origin: Origin::Gm.into(),
            ..tag(
                "place",
                "name",
                pick(dice, &["Oakmere", "Dunlow", "Dunlow Caves", "The Heron Inn", "Afar"]),
            )
        },
        7 => tag("world", "days", "2"),
        8 => tag("world", "deed", pick(dice, &["help", "damage"]))
            .with("group", "Salt Guild")
            .with("place", "Dunlow"),
        9 => tag("party_change", "character", pick(dice, &["Ilsa Crane", "Nessa Roe"]))
            .with("change", pick(dice, &["add", "remove"])),
        10 => Command {
            words: vec!["Rat".into()],
            ..tag("fight", "start", "Rat").with("battlefield", "b1")
        },
        11 => tag("fight", "break", "Old bell"),
        _ => tag("fight", "outcome", pick(dice, &["victory", "flee"])),
    });
    let tags: Vec<_> = tags.collect();
    Move::saying(pick(dice, &["Rain.", "Rain.", "Ilsa Crane nods.", "Nessa Roe nods."]), tags)
}

/// All that one game reaches.
fn play(campaign: &Campaign, dice: &mut Roller) -> BTreeSet<String> {
    let (mut game, mut reached) = (Game::start(campaign).unwrap(), BTreeSet::new());
    let mut note = |game: &Game| {
        let events = game.fired.iter().chain(game.marked.iter().flatten());
        reached.extend(events.map(|id| format!("event {id}")));
        reached.extend(game.ending().map(|id| format!("ending {id}")));
        reached.extend(game.fight().map(|id| format!("fight {id}")));
        let scenes =
            ["one", "two"].into_iter().filter(|id| game.text().contains(&format!("Scene {id}.")));
        reached.extend(scenes.map(|id| format!("cutscene {id}")));
        let done = campaign.story.flags.iter().filter(|flag| game.flag(&flag.id) >= 1.0);
        reached.extend(done.map(|flag| format!("quest {}", flag.id)));
    };
    for _ in 0..TURNS {
        if dice.die(4) == 1 {
            let to = goal::Kind::PlaceId(pick(dice, &["p1", "p2", "p5"]).into());
            _ = game.walk(campaign, &Goal { kind: Some(to) });
        }
        game.open(campaign).unwrap();
        note(&game);
        game.reply(campaign, &random_reply(dice)).unwrap();
        note(&game);
    }
    reached
}

#[test]
fn random_play_never_reaches_what_is_called_unreachable() {
    let (mut dead_events, mut reached_in_all) = (0, 0);
    for seed in 0..SCRIPTS {
        let script = testing::random_script(seed);
        let campaign = campaign(&script, Files::default());
        let model = Model::of(&campaign);
        let unreachable = Reasons { model: &model, reach: &Reach::of(&model) }.unreachable();
        dead_events += unreachable.iter().filter(|it| it.kind == Kind::Event).count();
        for game in 0..GAMES {
            let reached = play(&campaign, &mut Roller::new(seed, &format!("game {game}")));
            let wrong =
                unreachable.iter().find(|it| reached.contains(&format!("{} {}", it.kind, it.id)));
            assert!(wrong.is_none(), "seed {seed}, game {game} reached {wrong:?} in {script}");
            reached_in_all += reached.len();
        }
    }
    // Neither side may pass by having nothing to say.
    assert!(
        dead_events as u64 > SCRIPTS && reached_in_all as u64 > 3 * SCRIPTS * GAMES,
        "{dead_events}, {reached_in_all}"
    );
}
