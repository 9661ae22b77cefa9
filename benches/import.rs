//! Times the upload of a 7 MB package and of one ten times that, each to a new server that is
//! playing turns meanwhile: `cargo bench --bench import`.

mod support;

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use loremesh_packages_engine::{Document, write_package};
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::catalog::v1::{ImportFileRequest, UploadFileRequest};
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::{BeginTurnRequest, CommitTurnRequest, CreateGameRequest};
use serde_json::{Map, Value, json};
use tonic::transport::Channel;

use self::support::{Server, percentile};

/// A ruleset may have twelve, and the sample has three of its own.
const CATALOGS: usize = 9;
const ENTRIES: usize = if cfg!(debug_assertions) { 50 } else { 1220 };
/// Each about 1.6 MB, as the packs of a ruleset of this size are.
const TRANSLATIONS: usize = 30;
const PAIRS: usize = ENTRIES * 2;
const PROSE: &str =
    "Its maker swore that it would outlast the road, and so far the road is losing. ";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    for translations in [0, TRANSLATIONS] {
        measure(package(translations)?, translations).await?;
    }
    Ok(())
}

/// The sample ruleset, with large catalogs of items.
fn package(translations: usize) -> Result<Vec<u8>> {
    let mut ruleset: Value =
        serde_json::from_str(include_str!("../services/catalog/samples/ruleset.json"))?;
    let headers = ruleset.get_mut("catalogs").and_then(Value::as_array_mut).context("catalogs")?;
    let mut files = Vec::new();
    for id in (0..CATALOGS).map(|number| format!("shelf_{number}")) {
        let entry = |number| {
            let cost = json!({ "amount": 1 + number % 90, "unit": "penny" });
            json!({
                "id": format!("thing-{number}"), "label": format!("Thing {number} of {id}"),
                "summary": format!("{}Number {number}.", PROSE.repeat(3)),
                "filters": { "use": "for the long road and the short one alike" },
                "item": { "category": "gear", "rarity": "common", "cost": cost },
            })
        };
        let (asset, entries) = (format!("catalogs/{id}.json"), (0..ENTRIES).map(entry));
        let filters = json!([{ "id": "use", "label": "Use", "type": "text" }]);
        headers.push(
            json!({ "id": id, "label": id, "holds": "items", "filters": filters, "asset": asset }),
        );
        let entries: Value = entries.collect();
        files.push((asset, json!({ "schemaVersion": 1, "catalog": id, "entries": entries })));
    }
    files.insert(0, ("ruleset.json".to_owned(), ruleset));
    for code in (0..translations).map(|number| format!("de-{number:03}")) {
        let pair = |number| (format!("{}{number}", PROSE.repeat(4)), PROSE.repeat(4).into());
        let pairs: Map<_, _> = (0..PAIRS).map(pair).collect();
        let file = json!({ "_meta": { "locale": code }, "ruleset": pairs });
        files.push((format!("locales/{code}.json"), file));
    }
    let documents =
        files.into_iter().map(|(name, file)| Document { name, bytes: file.to_string().into() });
    Ok(write_package(Map::new(), documents.collect()))
}

async fn measure(package: Vec<u8>, translations: usize) -> Result<()> {
    let server = Server::start(&[])?;
    // A connection each, as the player and the uploader are different clients.
    let (player, uploader) = (server.connect().await?, server.connect().await?);

    let quiet = play_until(player.clone(), |played| played == 100).await?;
    let idle = server.memory("VmRSS");
    let file = ImportFileRequest { language: "de-000".into(), ..Default::default() };
    let total_bytes = package.len() as u64;
    let mut parts = vec![UploadFileRequest { file: Some(file), total_bytes, chunk: Vec::new() }];
    let part = |chunk: &[u8]| UploadFileRequest { chunk: chunk.into(), ..Default::default() };
    parts.extend(package.chunks(256 << 10).map(part));

    let done = Cell::new(false);
    let upload = async {
        let (started, parts) = (Instant::now(), futures_util::stream::iter(parts));
        let answer = CatalogServiceClient::new(uploader).upload_file(parts).await;
        done.set(true);
        anyhow::Ok((answer?.into_inner().imported.context("no answer")?, started.elapsed()))
    };
    let ((imported, time), busy) = tokio::try_join!(upload, play_until(player, |_| done.get()))?;
    ensure!(imported.offered_languages.len() == translations, "a translation went unread");

    let megabytes = total_bytes as f64 / 1e6;
    let rate = megabytes / time.as_secs_f64();
    println!("{megabytes:.1} MB, {translations} translations: {time:.2?}, {rate:.0} MB a second");
    let peak = server.memory("VmHWM");
    let (whole, added) = (peak / megabytes, (peak - idle) / megabytes);
    println!("  peak memory {peak:.0} MB: {whole:.1} times the file, {added:.1} above idle");
    for (when, mut times) in [("before", quiet), ("meanwhile", busy)] {
        let (median, slowest) = (percentile(&mut times, 50), percentile(&mut times, 100));
        println!("  {} turns {when}: median {median:.2} ms, slowest {slowest:.2} ms", times.len());
    }
    Ok(())
}

/// The time of each turn of a new game.
async fn play_until(channel: Channel, enough: impl Fn(usize) -> bool) -> Result<Vec<Duration>> {
    let mut games = GameServiceClient::new(channel);
    let create =
        CreateGameRequest { ruleset_id: "sample/lantern-road".into(), ..Default::default() };
    let game_id = games.create_game(create).await?.into_inner().game.context("no game")?.id;
    let mut times = Vec::new();
    while times.is_empty() || !enough(times.len()) {
        let (started, game_id) = (Instant::now(), game_id.clone());
        let begin = BeginTurnRequest { game_id: game_id.clone(), ..Default::default() };
        let turn_token = games.begin_turn(begin).await?.into_inner().turn_token;
        let reply = PROSE.to_owned();
        games
            .commit_turn(CommitTurnRequest { game_id, turn_token, reply, ..Default::default() })
            .await?;
        times.push(started.elapsed());
    }
    Ok(times)
}
