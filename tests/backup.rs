//! Exporting and importing a game, and migrating.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use loremesh_proto::game::v1::archive_record::Kind as Record;
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::{ArchiveRecord, ImportGameRequest};
use loremesh_runtime::{Peer, digest};
use loremesh_store::testing::empty_postgres_url;
use prost::Message;
use serde_json::{Value, json};

use crate::support::{
    Client, Game, PACK_WORLD, PACKAGE, PORTRAIT, Ran, Server, Workshop, add, sample, write_moths,
    write_road,
};

const FILE: &str = "saved";
/// The file's magic and its version.
const HEADER_BYTES: usize = 16;

fn games(workshop: &Workshop, server: &Client, command: &str) -> Ran {
    workshop.run(&format!("games {command} --server {}", server.url))
}

fn saved(workshop: &Workshop) -> Vec<u8> {
    std::fs::read(workshop.0.path().join(FILE)).unwrap()
}

/// A game with a map pack, a layer, a translation, swipes, a checkpoint and edits, exported.
async fn exported_game(workshop: &Workshop, server: &Server, later_turns: u32) -> Game {
    let (mut manifest, _) = write_moths(workshop);
    manifest.as_object_mut().unwrap().remove("ruleset");
    workshop.write("moths/mappack.json", manifest);
    write_road(workshop, 1);
    workshop.run("rules pack road --out road.json");
    let import = format!("catalog import moths road.json --language de --server {}", server.url);
    assert_eq!(workshop.run(&import).exit, 0);
    let layer = json!({ "id": "grim", "label": "Grim" });
    let layer =
        json!({ "format": "loremesh-layer", "version": 1, "ruleset": PACKAGE, "layer": layer });
    let setup = json!({
        "name": "Moths", "rulesetId": PACKAGE, "layers": [server.import(&layer).await],
        "worldId": PACK_WORLD, "party": [{ "name": "Ira" }],
    });
    let game = server.create(setup).await;
    game.play(&add(1)).await;
    game.regenerate(&add(2)).await;
    game.call("SaveCheckpoint", json!({ "name": "the inn" })).await;
    game.call("AddMember", json!({ "member": { "name": "Oda" } })).await;
    let renamed = json!({ "names": { "p1": "Birkhaven" } });
    game.call("SaveWorldEdits", json!({ "editsJson": renamed.to_string() })).await;
    for _ in 0..later_turns {
        game.play(&add(1)).await;
    }
    let ran = games(workshop, server, &format!("export {} --out {FILE}", game.id));
    assert_eq!(ran.exit, 0, "{ran:?}");
    game
}

/// All that a game shows, and then what it does with unscripted dice and on its older lines.
async fn plays_on(game: &Game) -> Vec<Value> {
    let mut seen = vec![game.get().await];
    for read in ["ListTurns", "ListCheckpoints", "GetStory", "GetMedia"] {
        seen.push(game.call(read, json!({})).await);
    }
    seen.push(game.call("GetParty", json!({ "language": "de" })).await);
    seen.push(game.call("GetMediaFile", json!({ "digest": digest(PORTRAIT.as_bytes()) })).await);
    let mut begun = game.call("BeginTurn", json!({ "message": "What of the lamps?" })).await;
    let reply =
        "[skill_check: skill=\"Notice\" dc=\"10\"] [time: action=\"travel\"] [world: days=\"9\"]";
    seen.push(game.commit(&begun["turnToken"], reply).await.unwrap());
    seen.push(begun["prompt"].take());
    seen.push(game.call("RestoreCheckpoint", json!({ "name": "the inn" })).await);
    seen.push(game.call("SelectSwipe", json!({ "swipe": 0 })).await);
    seen.push(game.play(reply).await);
    seen
}

async fn moves_to(target: Server) {
    let (workshop, source) = (Workshop::new(), Server::start());
    // More entries than one page of the export.
    let game = exported_game(&workshop, &source, 33).await;
    let imported = games(&workshop, &target, &format!("import {FILE}"));
    assert_eq!(imported.out, format!("imported {}\n", game.id), "{imported:?}");
    games(&workshop, &target, &format!("export {} --out again", game.id));
    assert!(std::fs::read(workshop.0.path().join("again")).unwrap() == saved(&workshop));

    let (here, there) = (plays_on(&game).await, plays_on(&game.through(&target)).await);
    assert!(there[5].to_string().contains("Gesundheit"));
    assert!(there[7]["turn"]["reply"].as_str().unwrap().contains("total="), "{}", there[7]);
    assert_eq!(there.last().unwrap()["game"]["party"], json!(["Ira", "Oda"]));
    for (here, there) in here.iter().zip(&there) {
        assert_eq!(here, there);
    }
}

#[tokio::test]
async fn a_game_plays_on_identically_on_another_server() {
    moves_to(Server::start()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL"]
async fn a_game_from_sqlite_plays_on_identically_on_postgres_once_that_is_migrated() {
    let url = empty_postgres_url().await;
    let settings = [("LOREMESH_DATABASE__URL", &*url), ("LOREMESH_DATABASE__MIGRATE", "false")];
    let workshop = Workshop::new();
    let early = workshop.run_with("serve --listen 127.0.0.1:0", &settings);
    assert!(early.exit == 1 && early.err.contains("run `loremesh migrate`"), "{early:?}");
    assert_eq!(workshop.run_with("migrate", &settings).exit, 0);
    moves_to(Server::with(&settings)).await;
}

/// The file with its records changed, and a checksum to match.
fn forged(file: &[u8], mut change: impl FnMut(&mut Record)) -> Vec<u8> {
    let (mut forged, mut rest) = (file[..HEADER_BYTES].to_vec(), &file[HEADER_BYTES..]);
    while let length @ 1.. = u32::from_be_bytes(rest[..4].try_into().unwrap()) as usize {
        let mut record = ArchiveRecord::decode(&rest[4..4 + length]).unwrap();
        change(record.kind.as_mut().unwrap());
        forged.extend(u32::try_from(record.encoded_len()).unwrap().to_be_bytes());
        forged.extend(record.encode_to_vec());
        rest = &rest[4 + length..];
    }
    forged.extend([0; 4]);
    let sum = digest(&forged);
    let byte = |digits| u8::from_str_radix(str::from_utf8(digits).unwrap(), 16).unwrap();
    forged.extend(sum.as_bytes().chunks(2).map(byte));
    forged
}

#[tokio::test]
async fn a_damaged_file_is_refused_whole() {
    let (workshop, source, target) = (Workshop::new(), Server::start(), Server::start());
    let game = exported_game(&workshop, &source, 1).await;
    let file = saved(&workshop);
    let mut flipped = file.clone();
    flipped[file.len() / 2] ^= 1;
    let misfit = br#"{"storyVersion":1,"seasons":[{"season":"winter","place":"p999"}]}"#;
    let bad_story = forged(&file, |record| match record {
        Record::Game(game) => game.story_digest = digest(misfit),
        Record::Document(piece) if piece.chunk.starts_with(b"{\"storyVersion\"") => {
            (piece.digest, piece.chunk) = (digest(misfit), misfit.into());
        }
        _ => {}
    });
    let headless = forged(&file, |record| {
        if let Record::Game(game) = record {
            game.head += 1;
        }
    });
    let library = || target.call("catalog/ListDocuments", json!({}));
    let before = library().await;
    for (bytes, cause) in [
        (&file[..file.len() - 1], "cut short"),
        (&file[..file.len() / 2], "cut short"),
        (&flipped, "checksum"),
        (&bad_story, "the world has no place \"p999\""),
        (&headless, "lacks the game's head"),
        (b"{}", "not an exported game"),
        (b"", "not an exported game"),
    ] {
        std::fs::write(workshop.0.path().join("damaged"), bytes).unwrap();
        let ran = games(&workshop, &target, "import damaged");
        assert!(ran.exit == 1 && ran.err.contains(cause), "{cause}: {ran:?}");
        assert_eq!(games(&workshop, &target, "list").out, "");
        assert_eq!(library().await, before);
    }
    assert_eq!(games(&workshop, &target, &format!("import {FILE}")).exit, 0);
    assert_eq!(game.through(&target).get().await, game.get().await);
}

#[tokio::test]
async fn an_import_is_unseen_until_it_ends_and_may_be_dropped_or_retried() {
    let (workshop, source, target) = (Workshop::new(), Server::start(), Server::start());
    let game = source.counting_game().await;
    games(&workshop, &source, &format!("export {} --out {FILE}", game.id));
    let file = saved(&workshop);
    let client =
        GameServiceClient::new(Peer::remote("gateway", &target.url.parse().unwrap()).unwrap());
    let part = |chunk: &[u8]| ImportGameRequest {
        chunk: chunk.into(),
        request_id: "move".into(),
        ..Default::default()
    };
    // Tries the file's first records, which are refused for the id if that is taken.
    let await_refusal = async |cause: &str| {
        for _ in 0..300 {
            let tried = client.clone().import_game(stream::iter([part(&file[..2000])])).await;
            if tried.unwrap_err().message().contains(cause) {
                return;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("never refused as {cause}");
    };

    let (stalling, half) = (client.clone(), part(&file[..file.len() / 2]));
    let stalled = tokio::spawn(async move {
        // It is refused too, if a try has the id at that moment.
        loop {
            let _ = stalling
                .clone()
                .import_game(stream::iter([half.clone()]).chain(stream::pending()))
                .await;
        }
    });
    await_refusal("game-exists").await;
    assert_eq!(game.through(&target).refused("GetGame", json!({})).await.code, "unknown-game");
    target.counting_game().await.play("Play goes on.").await;
    stalled.abort();
    await_refusal("cut short").await;

    let whole = async || {
        client.clone().import_game(stream::iter([part(&file)])).await.unwrap().into_inner()
    };
    assert_eq!(whole().await, whole().await);
}

#[tokio::test]
async fn an_imported_game_keeps_its_own_ruleset_where_the_library_has_another() {
    let (workshop, source, target) = (Workshop::new(), Server::start(), Server::start());
    let game = exported_game(&workshop, &source, 1).await;
    let mut rival = sample("ruleset");
    rival["name"] = "Another".into();
    let rival = json!({ "id": target.import(&rival).await });
    assert_eq!(games(&workshop, &target, &format!("import {FILE}")).exit, 0);
    assert_eq!(target.call("catalog/GetDocument", rival).await["document"]["name"], "Another");
    let moved = game.through(&target);
    assert!(moved.call("BeginTurn", json!({})).await.to_string().contains("rules of printing 1"));
    assert!(
        moved
            .call("GetParty", json!({ "language": "de" }))
            .await
            .to_string()
            .contains("Gesundheit")
    );
}

#[tokio::test]
async fn games_are_managed_in_a_data_folder_for_each_tenant_apart() {
    let (workshop, server) = (Workshop::new(), Server::start());
    let id = exported_game(&workshop, &server, 1).await.id;
    let again = games(&workshop, &server, &format!("import {FILE}"));
    assert!(again.exit == 1 && again.err.contains("game-exists"), "{again:?}");
    assert_eq!(games(&workshop, &server, &format!("import {FILE} --new-id --name Copy")).exit, 0);
    let listed = games(&workshop, &server, "list").out;
    let names: Vec<_> = listed.lines().map(|line| line.rsplit(' ').next().unwrap()).collect();
    assert_eq!(names, ["Copy", "Moths"]);

    assert!(workshop.run("games list --data typo").err.contains("not a Loremesh data folder"));
    let guild =
        |command: &str| workshop.run(&format!("games {command} --data kept --tenant guild"));
    assert_eq!(guild(&format!("import {FILE}")).exit, 0);
    assert_eq!(workshop.run("games list --data kept").out, "");
    assert_eq!(
        guild(&format!("show {id}")).out,
        games(&workshop, &server, &format!("show {id}")).out
    );
    assert!(guild(&format!("show {id}")).out.contains("Ira, Oda"));
    assert_eq!(guild(&format!("export {id}")).out, format!("{id}.loremesh-game\n"));
    assert_eq!(guild(&format!("export {id}")).exit, 1, "only a file that was named is replaced");
    assert_eq!(guild(&format!("delete {id}")).out, format!("deleted {id}\n"));

    let before = saved(&workshop);
    assert!(guild(&format!("export {id} --out {FILE}")).err.contains("unknown-game"));
    assert!(saved(&workshop) == before);
}

#[test]
fn migrate_can_be_run_again() {
    let workshop = Workshop::new();
    assert!(workshop.run("migrate --data kept").out.starts_with("catalog: applied "));
    assert_eq!(workshop.run("migrate --data kept").out, "catalog: up to date\ngame: up to date\n");
}
