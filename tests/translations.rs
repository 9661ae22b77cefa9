//! Translating a ruleset, and reading it in another language.

use serde_json::{Value, json};

use crate::support::{Game, PACKAGE, Server, Workshop, write_road};

/// A server, and a folder that holds the package `road.json` in German and Arabic.
struct Desk {
    workshop: Workshop,
    server: Server,
}

impl Desk {
    fn new() -> Self {
        let desk = Self { workshop: Workshop::new(), server: Server::start() };
        write_road(&desk.workshop, 1);
        desk.pack();
        desk
    }

    fn pack(&self) {
        assert_eq!(self.workshop.run("rules pack road --out road.json").exit, 0);
    }

    fn catalog(&self, command: &str) -> String {
        let ran = self.workshop.run(&format!("catalog {command} --server {}", self.server.url));
        assert_eq!(ran.exit, 0, "{ran:?}");
        ran.out.trim_end().to_owned()
    }

    async fn new_game(&self) -> Game {
        let party = json!([{ "name": "Health", "bag": { "pennies": 20 } }]);
        self.server.create(json!({ "rulesetId": PACKAGE, "party": party, "seed": 7 })).await
    }

    async fn kept(&self) -> Value {
        self.server.call("catalog/GetDocument", json!({ "id": PACKAGE })).await["languages"].take()
    }

    async fn strings(&self, language: &str) -> Value {
        let request = json!({ "rulesetId": PACKAGE, "language": language });
        self.server.call("catalog/GetStrings", request).await
    }
}

fn translation(code: &str, pairs: Value) -> Value {
    json!({ "_meta": { "locale": code }, "ruleset": pairs })
}

#[tokio::test]
async fn an_import_keeps_only_the_librarys_language_and_replaces_what_was_kept() {
    let desk = Desk::new();
    desk.catalog("language de");
    let said = "local/lantern-road version 1 (offers ar, de; keeps de)";
    assert_eq!(desk.catalog("import road.json --dry-run"), format!("would import {said}"));
    assert!(!desk.catalog("list").contains("local/"));
    assert_eq!(desk.catalog("import road.json"), format!("imported {said}"));
    assert!(desk.catalog("list --kind ruleset").contains("Laternenweg"));

    desk.catalog("language ar");
    assert_eq!(desk.kept().await, json!(["de"]), "a change of language leaves an import alone");
    assert!(desk.catalog("import road.json").starts_with("unchanged"));
    assert_eq!(desk.kept().await, json!(["ar"]));
    desk.catalog("import road.json --language fr");
    desk.catalog("import road/ruleset.json");
    assert_eq!(desk.kept().await, json!(["ar"]), "a file with nothing to offer takes nothing away");

    let none = json!({ "locale": { "language": "", "direction": "ltr" }, "strings": {} });
    assert_eq!(desk.strings("de").await, none);
    let malformed =
        desk.server.try_call("catalog/SetLanguages", json!({ "language": "pt_BR" })).await;
    assert_eq!(malformed.unwrap_err().code, "invalid-argument");
    assert_eq!(desk.catalog("language"), "ar");
}

#[tokio::test]
async fn with_several_languages_kept_a_string_falls_back_to_the_base_language() {
    let desk = Desk::new();
    let portuguese = translation("pt", json!({ "Health": "Saúde", "Chill": "Frio" }));
    desk.workshop.write("road/locales/pt.json", portuguese);
    desk.workshop
        .write("lantern-road-1.0.0.pt-BR.json", translation("pt-BR", json!({ "Health": "Vida" })));
    desk.pack();
    desk.catalog("language pt-BR pt");
    desk.catalog("import road.json --pack lantern-road-1.0.0.pt-BR.json");
    assert_eq!(desk.strings("").await["strings"], json!({ "Chill": "Frio", "Health": "Vida" }));
    assert_eq!(desk.strings("pt-PT").await["strings"]["Health"], "Saúde");

    desk.catalog("import road/locales/ar.json --ruleset lantern-road");
    assert_eq!(desk.kept().await, json!(["ar", "pt", "pt-BR"]));
    assert_eq!(desk.catalog("export lantern-road"), "lantern-road-1.0.0.ruleset.json");
    desk.catalog("remove lantern-road");
    let again = desk.catalog("import lantern-road-1.0.0.ruleset.json");
    assert!(again.ends_with("(offers ar, pt, pt-BR; keeps pt, pt-BR)"), "{again}");
}

/// What one seeded game shows in the library's language: its prompts, turns and state; its party.
async fn play_in(language: &str) -> (Value, Value) {
    let desk = Desk::new();
    desk.catalog(&format!("language {language}"));
    desk.catalog("import road.json");
    let game = desk.new_game().await;
    let mut record = Vec::new();
    for reply in [
        "[place: name=\"Sedge\" size=\"village\"] [skill_check: skill=\"Wayfind\" dc=\"12\"]",
        "[inventory: action=\"buy\" item=\"Honey Cake\"] [sheet: op=\"damage\" pool=\"Health\" amount=\"2\"]",
        "[inventory: action=\"buy\" item=\"Honigkuchen\"]",
        "Night falls.",
    ] {
        let begun = game.call("BeginTurn", json!({ "message": "We go on." })).await;
        let played = game.commit(&begun["turnToken"], reply).await.unwrap();
        let refusals = played["turn"]["refusals"].as_array().unwrap();
        assert_eq!(refusals.len(), usize::from(reply.contains("Honigkuchen")), "{refusals:?}");
        record.push(json!([begun["prompt"], played["turn"]["reply"], played["game"]["world"]]));
    }
    record.push(game.call("GetParty", json!({ "language": "en" })).await);
    (record.into(), game.call("GetParty", json!({})).await)
}

#[tokio::test]
async fn one_seeded_game_in_two_languages_has_the_same_state_and_the_same_prompts() {
    let ((english_record, english), (german_record, german)) =
        (play_in("en").await, play_in("de").await);
    assert_eq!(english_record, german_record);
    assert_eq!(english["members"][0]["sheet"], german["members"][0]["sheet"]);
    let shown = |party: &Value| {
        let bag = party["members"][0]["bag"].as_array().unwrap();
        let cake = bag.iter().find(|stack| stack["ref"] == "goods/honey-cake").unwrap();
        json!([party["labels"]["pools.hp"], cake["label"]])
    };
    assert_eq!(shown(&english), json!(["Health", "Honey Cake"]));
    assert_eq!(shown(&german), json!(["Gesundheit", "Honigkuchen"]));
}

#[tokio::test]
async fn each_player_reads_the_market_the_sheet_and_the_layers_in_their_own_language() {
    let desk = Desk::new();
    desk.catalog("language en de ar");
    desk.catalog("import road.json");
    let game = desk.new_game().await;
    game.play("[place: name=\"Sedge\" size=\"village\"]").await;

    let seller = &game.call("GetMarket", json!({ "language": "de" })).await["market"]["sellers"][0];
    let cake = &seller["wares"][0];
    assert_eq!(
        [&seller["id"], &seller["label"], &cake["label"]],
        ["chandler", "Krämer", "Honigkuchen"]
    );
    assert_eq!(cake["price"]["coins"], json!([{ "count": "2", "label": "Pfennige" }]));

    let listed = game.call("ListCatalogEntries", json!({ "language": "de" })).await;
    assert!(
        listed["entries"].as_array().unwrap().iter().any(|entry| entry["label"] == "Honigkuchen")
    );

    let party = game.call("GetParty", json!({ "language": "ar" })).await;
    assert_eq!([&party["labels"]["pools.hp"], &party["locale"]["direction"]], ["الصحة", "rtl"]);
    assert_eq!(party["members"][0]["name"], "Health", "a person's name is not the ruleset's");
    assert_eq!(
        game.refused("GetParty", json!({ "language": "AR" })).await.code,
        "invalid-argument"
    );

    let request = json!({ "rulesetId": PACKAGE, "language": "de-AT" });
    let layer = &desk.server.call("rules/ListLayers", request).await["layers"][0];
    assert_eq!([&layer["id"], &layer["label"]], ["hard_winter", "Harter Winter"]);
}

#[test]
fn an_author_gets_a_file_to_fill_in_and_hears_what_is_missing_or_stale() {
    let workshop = Workshop::new();
    write_road(&workshop, 1);
    let blank = workshop.run("rules strings road/ruleset.json --language he").json();
    assert_eq!(blank["_meta"], json!({ "locale": "he", "direction": "rtl" }));
    assert_eq!(blank["ruleset"]["Honey Cake"], "");

    let measured =
        workshop.run("rules strings road/ruleset.json road/locales/de.json --json").json();
    assert_eq!(measured["strings"], blank["ruleset"].as_object().unwrap().len());
    assert_eq!((&measured["translated"], &measured["stale"]), (&json!(6), &json!(["health"])));
    let shown = workshop.run("rules translate road/locales/de.json Health Pluck");
    assert_eq!(shown.out, "Gesundheit\nPluck\n");

    workshop.write("road/locales/fr.json", translation("de", json!({})));
    let packed = workshop.run("rules pack road");
    assert!(packed.exit == 1 && packed.err.contains("the file's name says fr"), "{packed:?}");
}
