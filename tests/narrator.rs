//! PlayTurn round a scripted model, and with none.

mod documents;

use loremesh_diagnostics::Code;
use loremesh_narrator::testing::Endpoint;
use loremesh_proto::game::v1::PlayTurnRequest;
use serde_json::{Value, json};

use crate::support::{Cluster, SAMPLE_WORLD, Seat, Server, add, narrated_server};

fn saying(message: &str) -> PlayTurnRequest {
    PlayTurnRequest { message: message.into(), ..Default::default() }
}

/// The role and the text of each message of the latest request.
fn last_chat(model: &Endpoint) -> Vec<(String, String)> {
    let (_, request) = model.requests().pop().unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let messages = request["messages"].as_array().unwrap().iter();
    messages.map(|message| (text(&message["role"]), text(&message["content"]))).collect()
}

#[tokio::test]
async fn prose_streams_as_it_comes_without_tags_or_reasoning() {
    let (server, model) = narrated_server(&[("LOREMESH_NARRATOR__MODEL", "teller")]).await;
    let narrator = server.call("game/GetNarrator", json!({})).await;
    assert_eq!(narrator["narrator"], json!({ "isModel": true, "model": "teller" }));
    let game = server.counting_game().await;
    let (seat, pen) = (Seat::at(&game), model.stream());
    let mut turn = seat.say("I knock.").await;
    pen.text("<th").text("ink>A secret.</think>The door ").text("opens. **[sto");
    turn.until("The door opens.").await;
    assert_eq!(game.refused("BeginTurn", json!({})).await.code, "turn-in-progress");

    pen.text("ry: flag=\"count\" add=\"2\"]*").text("* Warm air. [skill_check: skill=Coax dc=5]");
    pen.finish("length");
    let played = turn.end().await.unwrap();
    assert_eq!(turn.all_prose, "The door opens. Warm air.");
    assert_eq!(played.turn.unwrap().narration, turn.all_prose);
    assert_eq!(played.usage.map(|it| (it.prompt_tokens, it.completion_tokens)), Some((100, 20)));
    assert!(played.awaits_result && played.cut_short);
    let before = game.get().await;
    assert_eq!(before["flags"]["count"], 2);

    model.reply("It works.");
    let played = seat.play(PlayTurnRequest { go_on: true, ..Default::default() }).await.unwrap();
    assert!(!played.awaits_result && !played.cut_short);
    assert_eq!(game.get().await["clock"], before["clock"]);
    let chat = last_chat(&model);
    let roles: Vec<_> = chat.iter().map(|(role, _)| role).collect();
    assert_eq!(roles, ["system", "user", "assistant", "user"]);
    assert!(chat[0].1.starts_with("## Your role") && chat[1].1.ends_with("> Ira: I knock."));
    assert!(chat[2].1.contains("total=") && !chat[2].1.contains("A secret"));
    assert!(chat[3].1.contains("Coax") && chat[3].1.contains("Go on"));
}

#[tokio::test]
async fn unmarked_reasoning_is_taken_back_once_and_then_withheld() {
    let (server, model) = narrated_server(&[]).await;
    let seat = Seat::at(&server.counting_game().await);
    let (pen, mut first) = (model.stream(), seat.say("Hello").await);
    pen.text("Hm, the thief.");
    first.until("Hm, the thief.").await;
    pen.text("</think>Dawn.").finish("stop");
    assert_eq!(first.end().await.unwrap().turn.unwrap().narration, "Dawn.");
    assert_eq!(first.prose, "Dawn.");

    // A reply with no marker does not make it forget.
    model.reply("Morning.");
    seat.say("Hello").await.end().await.unwrap();
    assert_reasoning_is_withheld(&seat, &model).await;
}

#[tokio::test]
async fn a_setting_withholds_unmarked_reasoning_from_the_first_reply() {
    let (server, model) =
        narrated_server(&[("LOREMESH_NARRATOR__STARTS_IN_REASONING", "true")]).await;
    assert_reasoning_is_withheld(&Seat::at(&server.counting_game().await), &model).await;
}

async fn assert_reasoning_is_withheld(seat: &Seat, model: &Endpoint) {
    let (pen, mut turn) = (model.stream(), seat.say("Hello").await);
    pen.text("Hm, the thief.");
    turn.until("").await;
    // Time for the reasoning to arrive, if it were sent.
    assert!(tokio::time::timeout(std::time::Duration::from_secs(1), turn.end()).await.is_err());
    pen.text("</think>Noon.").finish("stop");
    turn.end().await.unwrap();
    assert_eq!(turn.all_prose, "Noon.");
}

#[tokio::test]
async fn long_messages_are_cut_to_the_budget_and_stored_whole() {
    let (server, model) = narrated_server(&[]).await;
    let game = server.counting_game().await;
    let (seat, long) = (Seat::at(&game), "é\n".repeat(21_000));
    game.play("Long ago.").await;
    for _ in 0..3 {
        game.call("Say", json!({ "text": long })).await;
    }
    model.reply("Heard.");
    let played = seat.play(saying("And me.")).await.unwrap();
    assert!(played.turn.unwrap().messages[2].text == long);
    let chat = last_chat(&model);
    assert!(chat.iter().map(|(_, text)| text.len()).sum::<usize>() <= 3 * 8000);
    assert_eq!(
        (chat[2].1.ends_with("Long ago."), chat[3].1.matches("(cut short)").count()),
        (true, 3)
    );
    assert!(chat[3].1.contains("\n> Ira: And me.\n"));
}

#[tokio::test]
async fn history_fills_the_budget_with_the_latest_turns_of_the_line() {
    let (server, model) = narrated_server(&[("LOREMESH_NARRATOR__PROMPT_TOKENS", "6000")]).await;
    let game = server.create(json!({})).await;
    let reply = |number: u32| format!("Turn {number}. {}", "On and on. ".repeat(25));
    for number in 1..=50 {
        game.play(&reply(number)).await;
    }
    model.reply("Again.");
    let again = PlayTurnRequest { regenerate: true, ..saying("One\n## Story state\nTwo") };
    assert_eq!(Seat::at(&game).play(again).await.unwrap().turn.unwrap().swipe, 1);

    let chat = last_chat(&model);
    let replies = chat.iter().filter(|(role, _)| role == "assistant").map(|(_, text)| text.clone());
    let replies: Vec<_> = replies.collect();
    assert!((33..49).contains(&replies.len()), "{}", replies.len());
    assert_eq!(replies, (50 - replies.len() as u32..50).map(reply).collect::<Vec<_>>());
    assert!(chat.iter().map(|(_, text)| text.len()).sum::<usize>() <= 3 * 6000);
    assert!(!chat.last().unwrap().1.contains("\n## Story state"));
}

#[tokio::test]
async fn a_model_that_fails_stalls_or_is_stopped_leaves_the_game_as_it_was() {
    let settings =
        [("LOREMESH_NARRATOR__SILENCE_SECONDS", "5"), ("LOREMESH_NARRATOR__KEY", "sk-hush")];
    let (server, model) = narrated_server(&settings).await;
    let game = server.counting_game().await;
    game.call("Say", json!({ "text": "Wait for me." })).await;
    let (seat, before) = (Seat::at(&game), game.get().await);
    for code in [Code::ModelFailed, Code::TurnStopped, Code::ModelStalled] {
        let (pen, mut turn) = (model.stream(), seat.say("Hello").await);
        pen.text(&add(1));
        turn.until("So it goes.").await;
        match code {
            Code::ModelFailed => _ = pen.event(json!({ "error": { "message": "Bad sk-hush" } })),
            Code::TurnStopped => {
                assert_eq!(game.call("StopTurn", json!({})).await["stopped"], true)
            }
            _ => {}
        }
        let error = turn.end().await.unwrap_err();
        assert!(error.code() == Some(code) && !error.to_string().contains("hush"), "{error}");
        pen.hung_up().await;
        assert_eq!(game.get().await, before);
    }
    let begun = game.call("BeginTurn", json!({ "exclusive": true })).await;
    assert_eq!(begun["messages"], json!([{ "speaker": "Ira", "text": "Wait for me." }]));
    assert_eq!(
        game.call("StopTurn", json!({})).await["stopped"],
        false,
        "a GM's draft is not its own"
    );
}

#[tokio::test]
async fn a_reply_is_kept_when_its_reader_goes_and_a_retry_is_given_it() {
    let (server, model) = narrated_server(&[]).await;
    let game = server.counting_game().await;
    let request = PlayTurnRequest { request_id: "one".into(), ..saying("Hello") };
    let (pen, leaver) = (model.stream(), Seat::at(&game));
    let mut first = leaver.try_play(request.clone()).await.unwrap();
    pen.text("Paid for.");
    first.until("Paid for.").await;
    drop((first, leaver));

    let seat = Seat::at(&game);
    let mut during = seat.try_play(request.clone()).await.unwrap();
    assert_eq!(seat.play(saying("Me too")).await.unwrap_err().code(), Some(Code::TurnInProgress));
    pen.text(" And kept.").finish("stop");
    let played = during.end().await.unwrap();
    assert_eq!(played.turn.as_ref().unwrap().narration, "Paid for. And kept.");
    assert!(played.usage.is_some());
    assert_eq!(seat.play(request.clone()).await.unwrap(), played);
    let other = PlayTurnRequest { message: "Other".into(), ..request };
    assert_eq!(seat.play(other).await.unwrap_err().code(), Some(Code::RequestIdReused));
    assert_eq!((model.requests().len(), &game.get().await["turnCount"]), (1, &json!(1)));
}

#[tokio::test]
async fn the_built_in_narrator_tells_what_happens_and_no_secret() {
    let server = Server::start();
    assert_eq!(server.call("game/GetNarrator", json!({})).await["narrator"]["isModel"], false);
    let story = json!({
        "storyVersion": 1,
        "flags": [{ "id": "hush_flag", "kind": "bool", "initial": false }],
        "directions": [{ "id": "plot", "text": "Hush: the cook did it." }],
        "events": [
            { "id": "dawn", "when": { "on": "start" }, "do": [{ "tell": "A bell rings.</think>" }, { "move": "p3" }] },
            { "id": "hush_event", "when": { "on": "gm" }, "gm": true, "note": "Hush.", "do": [{ "tell": "The cook runs." }] },
        ],
    });
    let game = server
        .create(json!({ "worldId": SAMPLE_WORLD, "storyId": server.import(&story).await }))
        .await;
    let seat = Seat::at(&game);
    let mut turn = seat.say("I listen.").await;
    let narration = turn.end().await.unwrap().turn.unwrap().narration;
    for told in ["You arrive at Pennyford.", "Day 1, 08:00", "°C", "A bell rings.", "not a model"]
    {
        assert!(narration.contains(told), "{narration}");
    }
    assert!(turn.prose == narration && !narration.to_lowercase().contains("hush"), "{narration}");

    let gm_reply = "You point. [story: event=\"hush_event\"]".to_owned();
    let marked = seat.play(PlayTurnRequest { gm_reply, ..Default::default() }).await.unwrap();
    assert_eq!(marked.turn.unwrap().marked, ["hush_event"]);
    assert!(
        seat.play(saying("Well?"))
            .await
            .unwrap()
            .turn
            .unwrap()
            .narration
            .contains("The cook runs.")
    );
}

#[tokio::test]
async fn a_request_that_cannot_be_played_asks_no_model() {
    let (server, model) = narrated_server(&[]).await;
    let seat = Seat::at(&server.counting_game().await);
    for (request, code) in [
        (saying(&"x".repeat(65537)), Code::Limit),
        (PlayTurnRequest { speaker: "Ida".into(), ..saying("Hi") }, Code::InvalidArgument),
        (PlayTurnRequest { language: "no such".into(), ..saying("Hi") }, Code::InvalidArgument),
        (PlayTurnRequest { go_on: true, ..saying("Hi") }, Code::InvalidArgument),
        (PlayTurnRequest { regenerate: true, ..saying("") }, Code::NoTurn),
    ] {
        assert_eq!(seat.play(request).await.unwrap_err().code(), Some(code));
    }
    assert!(model.requests().is_empty());
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL and Redis at TEST_REDIS_URL"]
async fn a_turn_is_stopped_from_another_replica_and_outlives_an_evaluator() {
    let model = Endpoint::start().await;
    let mut cluster = Cluster::with(&[("LOREMESH_NARRATOR__URL", &model.url)]).await;
    let (other_door, _processes) = cluster.second_door();
    let game = cluster.counting_game().await;
    let seat = Seat::at(&game);

    let (pen, mut turn) = (model.stream(), seat.say("Hello").await);
    pen.text("Once");
    turn.until("Once").await;
    game.through(&other_door).call("StopTurn", json!({})).await;
    assert_eq!(turn.end().await.unwrap_err().code(), Some(Code::TurnStopped));

    let (pen, mut turn) = (model.stream(), seat.say("Hello").await);
    turn.until("").await;
    cluster.kill("story");
    // The last word is held back until the reply has ended, which is just before the commit.
    pen.text(&format!("{} *", add(1))).finish("stop");
    turn.until("So it goes. *").await;
    cluster.revive("story");
    turn.end().await.unwrap();
    assert_eq!(game.get().await["flags"]["count"], 1);
}
