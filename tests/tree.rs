//! A game as a tree: swipes, rewinding, checkpoints, branches and history.

use serde_json::{Value, json};

use crate::support::{Game, Server, add};

/// Everything that must go back together.
async fn standing(game: &Game) -> Value {
    let mut state = game.get().await;
    (state["id"], state["revision"]) = (Value::Null, Value::Null);
    json!([state, game.call("GetParty", json!({})).await])
}

fn eventful(amount: u32) -> String {
    let tags = format!(
        "[sheet: op=damage pool=hp amount={amount}] [inventory: item=Pebble] [world: days={amount}]"
    );
    format!("{} {tags} [place: name=Pennyford]", add(amount))
}

#[tokio::test]
async fn every_way_back_restores_everything() {
    let server = Server::start();
    let game = server.counting_game().await;
    let at_start = standing(&game).await;
    game.play(&add(1)).await;
    let after_one = standing(&game).await;
    game.play(&eventful(2)).await;
    let first_telling = standing(&game).await;
    game.call("SaveCheckpoint", json!({ "name": "ford" })).await;

    let again = game.regenerate(&eventful(3)).await;
    assert_eq!(
        (&again["game"]["flags"]["count"], &again["game"]["clock"]["day"]),
        (&json!(4), &json!(4))
    );
    assert_eq!(
        (&again["turn"]["swipe"], &again["turn"]["messages"][0]["text"]),
        (&json!(1), &json!("We go on."))
    );
    game.call("SelectSwipe", json!({ "swipe": 0 })).await;
    assert_eq!(standing(&game).await, first_telling);

    game.call("SetClock", json!({ "day": 40, "timeOfDay": "night" })).await;
    for (turn, then) in [(2, &first_telling), (1, &after_one), (0, &at_start)] {
        game.call("Rewind", json!({ "turn": turn })).await;
        assert_eq!(&standing(&game).await, then, "rewound to {turn}");
    }
    game.call("RestoreCheckpoint", json!({ "name": "ford" })).await;
    assert_eq!(standing(&game).await, first_telling);
    game.call("DeleteCheckpoint", json!({ "name": "ford" })).await;
    assert_eq!(game.call("ListCheckpoints", json!({})).await["checkpoints"], json!([]));
}

#[tokio::test]
async fn a_branch_goes_its_own_way() {
    let server = Server::start();
    let game = server.counting_game().await;
    let fork = game.play(&eventful(1)).await["turn"]["id"].take();
    let at_fork = standing(&game).await;
    game.play(&add(10)).await;

    let branched = game.call("BranchGame", json!({ "entryId": fork })).await;
    let branch = Game { id: branched["game"]["id"].as_str().unwrap().into(), ..game.clone() };
    assert_eq!(standing(&branch).await, at_fork);
    assert_eq!(branch.play(&add(100)).await["game"]["flags"]["count"], 101);
    assert_eq!(game.get().await["flags"]["count"], 11);

    game.call("DeleteGame", json!({})).await;
    assert_eq!(game.refused("GetGame", json!({})).await.kind(), ("not_found", "unknown-game"));
    assert_eq!(branch.call("Rewind", json!({ "turn": 0 })).await["game"]["flags"]["count"], 0);
}

async fn pages(game: &Game, size: u32) -> Vec<Vec<u64>> {
    let (mut pages, mut token) = (Vec::new(), json!(""));
    while pages.is_empty() || token != "" {
        let mut page =
            game.call("ListTurns", json!({ "pageSize": size, "pageToken": token })).await;
        pages.push(
            page["turns"]
                .as_array()
                .unwrap()
                .iter()
                .map(|turn| turn["number"].as_u64().unwrap())
                .collect(),
        );
        token = page["nextPageToken"].take();
    }
    pages
}

#[tokio::test]
async fn history_comes_in_pages_along_the_line_that_is_played() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    assert_eq!(pages(&game, 2).await, [[0u64; 0]]);
    for _ in 0..4 {
        game.play("Abandoned.").await;
        let kept = game.regenerate("Kept.").await;
        game.call("SetClock", json!({ "timeOfDay": "dawn" })).await;
        assert_eq!(game.call("ListTurns", json!({})).await["turns"][0], kept["turn"]);
    }
    assert_eq!(pages(&game, 3).await, [vec![4, 3, 2], vec![1]]);
    assert_eq!(pages(&game, 2).await, [[4, 3], [2, 1]]);

    for _ in 0..2 {
        game.play(&"a".repeat(700_000)).await;
    }
    assert_eq!(pages(&game, 200).await, [vec![6], vec![5, 4, 3, 2, 1]]);
}

#[tokio::test]
async fn games_are_listed_newest_first() {
    let server = Server::start();
    for name in ["one", "two", "three"] {
        server.create(json!({ "name": name })).await;
    }
    let first = server.call("game/ListGames", json!({ "pageSize": 2 })).await;
    let last = server.call("game/ListGames", json!({ "pageToken": first["nextPageToken"] })).await;
    let games = [&first, &last].into_iter().flat_map(|page| page["games"].as_array().unwrap());
    assert_eq!(games.map(|game| &game["name"]).collect::<Vec<_>>(), ["three", "two", "one"]);
    assert_eq!(last["nextPageToken"], "");
}
