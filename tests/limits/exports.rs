//! Moving a game that is as large as its limits let it be.

use futures_util::{TryStreamExt, stream};
use loremesh_proto::catalog::v1::BundlePiece;
use loremesh_proto::game::v1::archive_record::Kind as Record;
use loremesh_proto::game::v1::{ArchiveRecord, ExportGameRequest, ImportGameRequest};
use prost::Message;
use serde_json::json;

use super::{KIB, MIB, default_client, fenlight, filled};
use crate::support::{Game, Server, Workshop};

/// The file's magic and its version.
const HEADER_BYTES: usize = 16;

async fn exported(game: &Game) -> Vec<u8> {
    let export = ExportGameRequest { game_id: game.id.clone() };
    let parts = default_client(&game.client).export_game(export).await.unwrap().into_inner();
    parts.map_ok(|part| part.chunk).try_concat().await.unwrap()
}

fn part(chunk: &[u8]) -> ImportGameRequest {
    ImportGameRequest { chunk: chunk.into(), ..Default::default() }
}

async fn moved(game: &Game, target: &Server) -> Game {
    let (file, there) = (exported(game).await, game.through(target));
    let parts: Vec<_> = file.chunks(MIB).map(part).collect();
    default_client(target).import_game(stream::iter(parts)).await.unwrap();
    assert!(exported(&there).await == file);
    there
}

#[tokio::test]
async fn the_largest_fight_goes_on_alike_after_a_move() {
    let (source, target) = (Server::start(), Server::start());
    let party: Vec<_> = (0..32).map(|n| json!({ "name": format!("Member {n}") })).collect();
    let ruleset = source.import(&fenlight()).await;
    let here = source.create(json!({ "rulesetId": ruleset, "party": party })).await;
    here.call("StartFight", json!({ "creatures": vec!["Ghoul"; 256] })).await;
    here.play("It strikes. [fight: target=\"Member 3\" damage=\"20\"]").await;
    let blow = json!({ "damage": { "target": "Ghoul 256", "amount": "1d6" } });
    here.call("StepFight", blow.clone()).await;

    let there = moved(&here, &target).await;
    for (method, request) in [
        ("GetFight", json!({})),
        ("StepFight", blow),
        ("StepFight", json!({ "nextRound": true })),
        ("StepFight", json!({ "outcome": "victory" })),
        ("GetParty", json!({})),
        ("Rewind", json!({ "turn": 1 })),
        ("GetFight", json!({})),
    ] {
        let answer = there.call(method, request.clone()).await;
        assert!(answer == here.call(method, request).await, "{method}");
    }
    let fight = there.call("GetFight", json!({})).await["fight"].take();
    assert_eq!(fight["fighters"].as_array().unwrap().len(), 32 + 256);
}

#[tokio::test]
async fn the_largest_turn_and_a_ruleset_past_a_default_message_are_moved_whole() {
    let (workshop, source, target) = (Workshop::new(), Server::start(), Server::start());
    let mut ruleset = fenlight();
    for catalog in &mut ruleset["catalogs"].as_array_mut().unwrap()[1..] {
        let entries = catalog.as_object_mut().unwrap().remove("entries");
        let file = json!({ "schemaVersion": 1, "catalog": catalog["id"], "entries": entries });
        let path = format!("catalogs/{}.json", catalog["id"].as_str().unwrap());
        workshop.write(&path, filled(file, "unread", 2 * MIB));
        catalog["asset"] = path.into();
    }
    workshop.write("ruleset.json", filled(ruleset, "unread", 512 * KIB));
    let ran = workshop.run(&format!("catalog import ruleset.json --server {}", source.url));
    assert_eq!(ran.exit, 0, "{ran:?}");

    let here = source.create(json!({ "rulesetId": "local/fenlight" })).await;
    let message = json!({ "text": "a".repeat(64 * KIB) });
    for _ in 0..32 {
        here.call("Say", message.clone()).await;
    }
    let token = here.begin(json!({ "messages": vec![message; 32] })).await;
    here.commit(&token, &format!("{:a<121}[a:b=c]", "").repeat(MIB / 128)).await.unwrap();
    assert!(exported(&here).await.len() > 8 * MIB);
    moved(&here, &target).await.play("And on.").await;
}

/// The file never ends, so at the limit it is refused only for being cut short.
#[tokio::test]
async fn a_games_documents_may_take_320_mib() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    let file = exported(&game).await;
    game.call("DeleteGame", json!({})).await;
    let first_record = u32::from_be_bytes(file[HEADER_BYTES..][..4].try_into().unwrap()) as usize;
    let piece = |weight: usize| {
        let chunk = vec![0; weight - BundlePiece::default().weight()];
        let piece = Record::Document(BundlePiece { chunk, ..Default::default() });
        let record = ArchiveRecord { kind: Some(piece) }.encode_to_vec();
        part(&[&(record.len() as u32).to_be_bytes()[..], &record].concat())
    };
    for (last, cause) in [(MIB, "cut short"), (MIB + 1, "320 MiB")] {
        let start = [part(&file[..HEADER_BYTES + 4 + first_record]), piece(last)];
        let parts = start.into_iter().chain(std::iter::repeat_n(piece(MIB), 319));
        let refusal = default_client(&server).import_game(stream::iter(parts)).await.unwrap_err();
        assert!(refusal.message().contains(cause), "{refusal:?}");
    }
}
