//! Publishing a ruleset, and installing it from an index.

use loremesh_catalog::testing::Reply;
use loremesh_store::testing::empty_postgres_url;
use serde_json::{Value, json};

use crate::support::{Game, PACKAGE, Publisher, Ran, Server, Workshop, write_road};

const INDEX: &str = "catalog.json";

/// A server that has added a publisher's index.
struct Shop {
    publisher: Publisher,
    server: Server,
}

impl Shop {
    async fn open() -> Self {
        let publisher = Publisher::start().await;
        let shop = Self { server: Server::with(&publisher.trust()), publisher };
        assert_eq!(shop.fetched(), [""; 0], "nothing is fetched until an index is added");
        shop.succeed(&format!("index add {}", shop.publisher.index_url()));
        assert_eq!(shop.fetched(), [INDEX]);
        shop
    }

    fn run(&self, command: &str) -> Ran {
        self.publisher.workshop.run(&format!("catalog {command} --server {}", self.server.url))
    }

    fn succeed(&self, command: &str) -> String {
        let ran = self.run(command);
        assert_eq!(ran.exit, 0, "{ran:?}");
        ran.out
    }

    fn fetched(&self) -> Vec<String> {
        self.publisher.host.take_log()
    }

    /// The same, without the index.
    fn downloaded(&self) -> Vec<String> {
        self.fetched().into_iter().filter(|name| name != INDEX).collect()
    }

    /// The installed version, and the languages of its packs.
    async fn installed(&self) -> Value {
        let listed = self.server.call("package/ListInstalled", json!({})).await;
        json!([listed["packages"][0]["version"], listed["packages"][0]["languages"]])
    }

    async fn health_in(&self, language: &str) -> Value {
        let request = json!({ "rulesetId": PACKAGE, "language": language, "texts": ["Health 2"] });
        let shown = self.server.call("catalog/TranslateTexts", request).await;
        json!([shown["texts"][0], shown["locale"]["direction"]])
    }

    async fn new_game(&self) -> Game {
        self.server.create(json!({ "rulesetId": PACKAGE })).await
    }

    fn edit_index(&self, edit: impl FnOnce(&mut Value)) {
        let mut index: Value = serde_json::from_slice(&self.publisher.file(INDEX)).unwrap();
        edit(&mut index["packages"][0]);
        self.publisher.host.serve(INDEX, [Reply::File(index.to_string().into())]);
    }
}

async fn plays_by(game: &Game, printing: u32) -> bool {
    let begun = game.call("BeginTurn", json!({})).await;
    begun["prompt"]["standing"].as_str().unwrap().contains(&format!("printing {printing}."))
}

async fn install_request(server: &Server) -> Value {
    let found = &server.call("package/SearchPackages", json!({})).await["packages"][0];
    json!({ "id": found["id"], "version": found["version"], "sha256": found["sha256"] })
}

#[tokio::test(flavor = "multi_thread")]
async fn a_package_is_installed_translated_updated_and_rolled_back_with_only_the_needed_files() {
    let shop = Shop::open().await;
    assert_eq!(
        shop.succeed("search weg --language de-AT"),
        "lantern-road  1.0.0  en,ar,de  Laternenweg\n"
    );
    assert_eq!(shop.succeed("search weg"), "");
    assert_eq!(shop.downloaded(), [""; 0]);

    shop.succeed("install lantern-road --language de");
    assert_eq!(
        shop.downloaded(),
        ["lantern-road-1.0.0.ruleset.json", "lantern-road-1.0.0.de.json"]
    );
    assert_eq!(shop.health_in("").await, json!(["Gesundheit 2", "ltr"]));
    let early_game = shop.new_game().await;

    shop.succeed("language ar");
    assert_eq!(shop.fetched(), [INDEX, "lantern-road-1.0.0.ar.json"]);
    assert_eq!(shop.health_in("").await, json!(["الصحة 2", "rtl"]));
    assert_eq!(shop.health_in("de").await, json!(["Health 2", "ltr"]));
    assert!(shop.succeed("language ar").contains("kept the ar pack"));
    assert_eq!(shop.fetched(), [INDEX]);

    shop.publisher.publish(2);
    assert_eq!(shop.succeed("update"), "lantern-road 1.0.0: 2.0.0 is on offer\n");
    shop.succeed("update lantern-road");
    assert_eq!(
        shop.downloaded(),
        ["lantern-road-2.0.0.ruleset.json", "lantern-road-2.0.0.ar.json"]
    );
    assert_eq!(shop.installed().await, json!(["2.0.0", ["ar"]]));
    let late_game = shop.new_game().await;
    assert_eq!(early_game.call("GetParty", json!({})).await["locale"]["language"], "ar");

    shop.succeed("rollback lantern-road");
    assert_eq!(shop.installed().await, json!(["1.0.0", []]));
    assert!(plays_by(&shop.new_game().await, 1).await);
    assert!(shop.run("rollback lantern-road").err.contains("no-rollback"));
    shop.succeed("language en");
    shop.succeed("uninstall lantern-road");
    assert_eq!(shop.fetched(), [""; 0]);
    assert!(!shop.succeed("list").contains("\nlantern-road"));
    assert_eq!(shop.installed().await, json!([null, null]));
    assert!(plays_by(&early_game, 1).await && plays_by(&late_game, 2).await);
    assert_eq!(
        late_game.call("GetParty", json!({ "language": "ar" })).await["locale"]["language"],
        ""
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_update_names_its_cause_and_leaves_what_was_installed() {
    let shop = Shop::open().await;
    shop.succeed("install lantern-road --language de");
    shop.publisher.publish(2);
    let (name, host) = ("lantern-road-2.0.0.ruleset.json", &shop.publisher.host);
    let file = shop.publisher.file(name);
    let request = install_request(&shop.server).await;
    let refused = async |code: &str, cause: &str| {
        let refusal =
            shop.server.try_call("package/InstallPackage", request.clone()).await.unwrap_err();
        assert!(refusal.code == code && refusal.message.contains(cause), "{refusal:?}");
        assert_eq!(shop.installed().await, json!(["1.0.0", ["de"]]));
    };

    host.serve(name, [Reply::Cut(file.clone())]);
    refused("fetch-failed", "cut off").await;
    host.serve(name, [Reply::File(file.to_ascii_uppercase())]);
    refused("bad-download", "SHA-256").await;
    shop.publisher.restore(name);
    shop.edit_index(|entry| entry["manifest"]["name"] = "Another Road".into());
    refused("bad-download", "manifest").await;

    shop.fetched();
    shop.edit_index(|entry| entry["artifact"]["sha256"] = "0".repeat(64).into());
    refused("listing-changed", "now lists").await;
    shop.edit_index(|entry| entry["manifest"]["capabilityApi"]["major"] = 2.into());
    refused("not-installable", "Capability API 2.").await;
    shop.edit_index(|entry| entry["stars"] = 5.into());
    refused("unknown-package", "no index lists").await;
    assert!(shop.run("search").err.contains("lantern-road is left out: stars"));
    host.serve(INDEX, [Reply::Page]);
    refused("bad-download", "text/html").await;
    host.serve(INDEX, [Reply::File(b"<!doctype html>".into())]);
    refused("bad-download", "looks like HTML").await;
    assert_eq!(["update --all", "search"].map(|command| shop.run(command).exit), [1, 1]);
    assert_eq!(shop.downloaded(), [""; 0], "these are refused before any download");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slip_in_a_command_or_a_manifest_is_named() {
    let shop = Shop::open().await;
    let stranger = format!("install lantern-road --index {}/other.json", shop.publisher.host.url);
    assert!(shop.run(&stranger).err.contains("has not been added"));
    assert!(
        shop.run("import road/ruleset.json --pack road/locales/de.json")
            .err
            .contains("goes with a package")
    );
    let workshop =
        shop.publisher.workshop.write("road/manifest.json", json!({ "capabilityApi": "1.900" }));
    let packed = workshop.run("rules pack road --out road.json");
    assert!(packed.exit == 1 && packed.err.contains("capabilityApi"), "{packed:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_pack_fails_no_install_and_is_tried_again() {
    let shop = Shop::open().await;
    let pack = "lantern-road-1.0.0.de.json";
    shop.publisher.host.serve(pack, [Reply::Unsized(vec![b' '; 9000])]);
    shop.succeed("language de-CH ar");
    let installed = shop.run("install lantern-road");
    assert!(installed.exit == 0 && installed.err.contains("larger than"), "{installed:?}");
    assert_eq!(shop.installed().await, json!(["1.0.0", ["ar"]]));

    shop.publisher.restore(pack);
    let outcomes = async || {
        let set = shop.server.call("catalog/SetLanguages", json!({})).await;
        json!([set["packs"][0]["outcome"], set["packs"][1]["outcome"]])
    };
    assert_eq!(outcomes().await, json!(["PACK_OUTCOME_STORED", "PACK_OUTCOME_KEPT"]));
    shop.publisher.host.serve(INDEX, [Reply::Status(404)]);
    assert_eq!(outcomes().await, json!(["PACK_OUTCOME_KEPT", "PACK_OUTCOME_KEPT"]));
    assert_eq!(shop.installed().await, json!(["1.0.0", ["ar", "de"]]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_declined_version_is_not_offered_and_an_older_one_is_not_installed() {
    let shop = Shop::open().await;
    shop.succeed("install lantern-road");
    shop.publisher.publish(2);
    shop.succeed("update lantern-road --decline");
    assert!(shop.succeed("update --all").contains("no update"));
    shop.publisher.publish(3);
    assert!(shop.succeed("update --all").contains("installed lantern-road 3.0.0"));

    shop.succeed("install lantern-road");
    assert!(shop.run("rollback lantern-road").err.contains("no-rollback"), "a reinstall forgets");
    shop.publisher.publish(2);
    assert!(shop.run("install lantern-road").err.contains("the newer 3.0.0 is installed"));
    shop.succeed(&format!("index remove {}", shop.publisher.index_url()));
    assert_eq!(shop.succeed("index list"), "");
    let orphaned = shop.run("update --all");
    assert!(orphaned.exit == 1 && orphaned.err.contains("index was removed"), "{orphaned:?}");
    assert_eq!(shop.installed().await, json!(["3.0.0", []]));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_index_on_loopback_is_refused_unless_the_operator_trusts_its_host() {
    let (publisher, server) = (Publisher::start().await, Server::start());
    let added = server.try_call("package/AddIndex", json!({ "url": publisher.index_url() })).await;
    assert_eq!(added.unwrap_err().code, "address-refused");
    assert_eq!(publisher.host.take_log(), [""; 0]);
    assert_eq!(server.call("package/ListIndexes", json!({})).await["urls"], json!([]));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL"]
async fn two_replicas_that_install_at_once_end_with_one_good_copy() {
    let (publisher, database) = (Publisher::start().await, empty_postgres_url().await);
    let settings = [&publisher.trust()[..], &[("LOREMESH_DATABASE__URL", &database)]].concat();
    let (one, other) = (Server::with(&settings), Server::with(&settings));
    one.call("package/AddIndex", json!({ "url": publisher.index_url() })).await;
    one.call("catalog/SetLanguages", json!({ "language": "de" })).await;

    let (call, request) = ("package/InstallPackage", install_request(&other).await);
    tokio::join!(one.call(call, request.clone()), other.call(call, request.clone()));
    let installed = one.call("package/ListInstalled", json!({})).await["packages"].take();
    assert_eq!(installed.as_array().unwrap().len(), 1);
    assert_eq!(installed[0]["languages"], json!(["de"]));
    assert!(plays_by(&other.create(json!({ "rulesetId": PACKAGE })).await, 1).await);
}

#[test]
fn an_author_is_told_of_a_translation_that_the_index_leaves_out() {
    let workshop = Workshop::new();
    write_road(&workshop, 1);
    let blank = json!({ "_meta": { "locale": "fr" }, "ruleset": { "Health": "" } });
    workshop.write("road/locales/fr.json", blank);
    let ran = workshop.run("rules index road --out site --base-url https://example.org");
    assert!(ran.exit == 0 && ran.err.contains("fr.json translates nothing"), "{ran:?}");
    assert!(ran.out.contains(".de.json") && !ran.out.contains(".fr.json"), "{ran:?}");
}
