//! Games that earlier builds stored still read as they did, and play on.
//!
//! Each folder of `tests/formats` is one recording by `record.py`. None is ever changed or removed.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use loremesh_proto::game::v1::ArchiveRecord;
use loremesh_proto::game::v1::archive_record::Kind;
use loremesh_runtime::digest;
use loremesh_store::testing::empty_postgres_url;
use loremesh_store::{Db, Location, Schema};
use prost::Message;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Client, Game, Holder, Server, Workshop, add, difference};

/// What the recorded story's counter stands at.
const COUNT: u32 = 113;
/// An export's magic and its version.
const HEADER_BYTES: usize = 16;

struct Recording(PathBuf);

/// Oldest first.
fn recordings() -> Vec<Recording> {
    let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    let folders = (1..).map(|number| formats.join(number.to_string()));
    let found: Vec<_> = folders.take_while(|folder| folder.is_dir()).map(Recording).collect();
    assert!(!found.is_empty());
    found
}

impl Recording {
    fn read(&self, name: &str) -> Vec<u8> {
        let (file, mut content) =
            (std::fs::File::open(self.0.join(format!("{name}.gz"))), Vec::new());
        GzDecoder::new(file.unwrap()).read_to_end(&mut content).unwrap();
        content
    }

    /// The calls that were made on this database, and their answers.
    fn notes(&self, database: &str) -> Value {
        serde_json::from_slice(&self.read(&format!("{database}.json"))).unwrap()
    }

    fn data_folder(&self) -> TempDir {
        let data = TempDir::new().unwrap();
        for name in ["catalog.db", "game.db"] {
            std::fs::write(data.path().join(name), self.read(name)).unwrap();
        }
        data
    }
}

fn recorded_game(client: &Client, notes: &Value) -> Game {
    Game { client: client.clone(), id: notes["gameId"].as_str().unwrap().into() }
}

/// An answer may have gained fields since.
async fn answers_as_recorded(client: &Client, calls: &Value) {
    for kept in calls.as_array().unwrap() {
        let call = kept["call"].as_str().unwrap();
        let answer = client.call(call, kept["request"].clone()).await;
        assert_eq!(difference(&kept["response"], &answer), None, "{call}");
    }
}

async fn the_server_goes_on(server: &Server, notes: &Value) {
    assert_eq!(server.try_call("game/ListGames", json!({})).await.unwrap_err().http, 401);
    let client = Holder::new(&server.url, notes["key"].as_str().unwrap(), "");
    answers_as_recorded(&client, &notes["ofTheServer"]).await;
    answers_as_recorded(&client, &notes["ofTheGame"]).await;
    let game = recorded_game(&client, notes);
    let turn = game.commit(&notes["draft"], &add(16)).await.unwrap()["turn"].take();
    assert_eq!(turn["messages"][0], json!({ "speaker": "Oda", "text": "Hold the lamp!" }));
    the_game_goes_on(&game, notes).await;
}

/// After a fourth turn that added 16.
async fn the_game_goes_on(game: &Game, notes: &Value) {
    assert_eq!(game.get().await["flags"]["count"], COUNT + 16);
    assert_eq!(game.regenerate(&add(32)).await["game"]["flags"]["count"], COUNT + 32);
    let blow = json!({ "damage": { "target": "North Wind", "amount": "3" } });
    assert_eq!(game.call("StepFight", blow).await["fight"]["fighters"][2]["health"], 22);

    let goes_back = async |method: &str, request: Value, earlier: &str| {
        let (now, then) =
            (game.call(method, request).await["game"].take(), &notes["earlier"][earlier]);
        for part in ["turnCount", "flags", "clock", "fight"] {
            assert_eq!(difference(&then[part], &now[part]), None, "{part} at {earlier}");
        }
        assert_eq!(now["party"], json!(["Ira", "Oda"]), "the edits hold at {earlier}");
    };
    goes_back("RestoreCheckpoint", json!({ "name": "the cave" }), "checkpoint").await;
    let way_out = game.call("GetMap", json!({})).await["map"]["wayOut"].take();
    game.call("Walk", json!({ "to": { "cell": way_out } })).await;
    game.call("LeaveMap", json!({})).await;
    assert_eq!(game.regenerate(&add(64)).await["game"]["flags"]["count"], COUNT - 8 + 64);
    game.call("Rewind", json!({ "turn": 2 })).await;
    goes_back("SelectSwipe", json!({ "swipe": 0 }), "swipe").await;
    goes_back("Rewind", json!({ "turn": 1 }), "first").await;
    assert_eq!(game.play(&add(1)).await["game"]["flags"]["count"], 2);
}

#[tokio::test]
async fn each_recorded_data_folder_opens_and_plays_on() {
    for recording in recordings() {
        let server = Server::on(recording.data_folder(), &[]);
        the_server_goes_on(&server, &recording.notes("sqlite")).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL"]
async fn each_recorded_postgres_dump_opens_and_plays_on() {
    for recording in recordings() {
        let url = empty_postgres_url().await;
        let location = Location::Postgres { url: url.clone(), max_connections: 1, migrate: true };
        let dump: &str = String::from_utf8(recording.read("postgres.sql")).unwrap().leak();
        Db::migrate(&location, &Schema { service: "dump", migrations: vec![dump].leak() })
            .await
            .unwrap();
        let server = Server::with(&[("LOREMESH_DATABASE__URL", &url)]);
        the_server_goes_on(&server, &recording.notes("postgres")).await;
    }
}

#[tokio::test]
async fn each_recorded_export_is_imported_and_plays_on() {
    for recording in recordings() {
        let (server, workshop, notes) =
            (Server::start(), Workshop::new(), recording.notes("sqlite"));
        std::fs::write(workshop.0.path().join("export"), recording.read("export")).unwrap();
        let ran = workshop.run(&format!("games import export --server {}", server.url));
        assert_eq!(ran.exit, 0, "{ran:?}");
        answers_as_recorded(&server, &notes["ofTheGame"]).await;
        let game = recorded_game(&server, &notes);
        game.play(&add(16)).await;
        the_game_goes_on(&game, &notes).await;
    }
}

/// An export's header, and the first bytes of its last entry's three states and of its edits.
fn formats_in(export: &[u8]) -> (Vec<u8>, Vec<u8>, BTreeSet<u8>) {
    let (header, mut rest) = export.split_at(HEADER_BYTES);
    let (mut states, mut at_the_end, mut edits) = (Vec::new(), Vec::new(), BTreeSet::new());
    while let length @ 1.. = u32::from_be_bytes(rest[..4].try_into().unwrap()) as usize {
        match ArchiveRecord::decode(&rest[4..4 + length]).unwrap().kind.unwrap() {
            Kind::State(state) => states.push(state),
            Kind::Entry(entry) => at_the_end = entry.state_hashes,
            Kind::PartyEdit(edit) => edits.extend([edit[0]]),
            _ => {}
        }
        rest = &rest[4 + length..];
    }
    let format_of = |hash: &Vec<u8>| {
        let digits: Vec<_> = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        states.iter().find(|state| digest(state).starts_with(&digits.concat())).unwrap()[0]
    };
    (header.into(), at_the_end.iter().map(format_of).collect(), edits)
}

#[tokio::test]
async fn the_formats_of_this_build_have_a_recording() {
    const ADVICE: &str = "a stored format has changed: record it, as docs/backup.md says";
    let (newest, workshop) = (recordings().pop().unwrap(), Workshop::new());
    let recorded = newest.data_folder();
    let migrated = workshop.run(&format!("migrate --data {}", recorded.path().display()));
    assert_eq!(migrated.out, "catalog: up to date\ngame: up to date\n", "{ADVICE}");

    let server = Server::start();
    let game = server.counting_game().await;
    game.call("AddMember", json!({ "member": { "name": "Oda" } })).await;
    game.play(&add(1)).await;
    workshop.run(&format!("games export {} --out export --server {}", game.id, server.url));
    let export = std::fs::read(workshop.0.path().join("export")).unwrap();
    assert_eq!(formats_in(&export), formats_in(&newest.read("export")), "{ADVICE}");
}
