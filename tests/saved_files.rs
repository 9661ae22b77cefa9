//! Every reader against every way of saving a file: the clean file's result, or the cause and its line.

mod campaign;
mod ways;

use std::ffi::OsString;

use loremesh_catalog::testing::Reply;
use serde_json::{Value, json};

use crate::support::{
    Client, Publisher, Ran, SAMPLE_WORLD, Server, Workshop, counting_story, sample,
};

/// A command that reads `file`, and what it leaves in the file `made`.
struct Reader<'a> {
    folder: &'a Workshop,
    file: &'a str,
    command: &'a str,
}

impl Reader<'_> {
    /// With the file under this name, and the result, in which neither that nor key order shows.
    fn run(&self, name: &OsString) -> (Ran, Value) {
        let words = self.command.split(' ');
        let ran = self
            .folder
            .run_words(words.map(|it| if it == "FILE" { name.clone() } else { it.into() }));
        let out = ran.out.replace(&*name.to_string_lossy(), "FILE");
        let made = self.folder.0.path().join("made");
        let result = match std::fs::read(&made) {
            // A package holds its documents as they were written.
            Ok(_) if self.command.starts_with("rules pack") => {
                self.folder.run("rules resolve made").json()
            }
            Ok(bytes) => json!(loremesh_runtime::digest(&bytes)),
            Err(_) => serde_json::from_str(&out).unwrap_or(Value::String(out)),
        };
        let _ = std::fs::remove_file(made);
        (ran, result)
    }

    fn failures(&self) -> Vec<String> {
        let (name, clean) = (OsString::from(self.file), self.folder.read(self.file));
        let (ran, wanted) = self.run(&name);
        assert_eq!(ran.exit, 0, "{}: {ran:?}", self.command);
        let mut failures = Vec::new();
        let mut judge = |way: &str, name: &OsString, slip| {
            let (ran, result) = self.run(name);
            let is_same = ran.exit == 0 && result == wanted;
            let is_fine = match slip {
                None => is_same,
                Some(slip) => {
                    let is_named = ways::names(&format!("{}{}", ran.out, ran.err), slip);
                    // A value that goes unread is never passed over in silence.
                    (is_named && ran.exit <= 1) || (is_same && slip.0 != "repeated")
                }
            };
            if !is_fine {
                let [out, err] = [&ran.out, &ran.err].map(|it| loremesh_text::cut(it, 500));
                failures.push(format!("{}, {}, {way}:\n{out}{err}", self.command, self.file));
            }
        };
        for saved in ways::all(&serde_json::from_slice(&clean).unwrap()) {
            self.folder.write_bytes(&name, &saved.bytes);
            judge(saved.way, &name, saved.slip);
        }
        self.folder.write_bytes(&name, &clean);
        for name in odd_names().iter().filter(|_| self.command.contains("FILE")) {
            self.folder.write_bytes(name, &clean);
            judge(&name.to_string_lossy(), name, None);
        }
        failures
    }
}

fn odd_names() -> Vec<OsString> {
    let mut names = vec!["plain_word".into(), "./-a copy (2)".into(), "new.json".into()];
    #[cfg(target_os = "linux")]
    names.push(std::os::unix::ffi::OsStringExt::from_vec(b"caf\xe9".to_vec()));
    names
}

/// Each reader is a file of the campaign, and a command in which `FILE` stands for it.
fn all_take_every_way(readers: &[(&str, &str)]) {
    let folder = &campaign::write();
    let server = readers.iter().any(|(_, command)| command.contains("SERVER")).then(Server::start);
    let url = server.as_ref().map_or("", |server| &server.url);
    let failures = readers.iter().flat_map(|(file, command)| {
        Reader { folder, file, command: &command.replace("SERVER", url) }.failures()
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_readers_of_rules() {
    all_take_every_way(&[
        ("ruleset.json", "rules resolve FILE"),
        ("catalogs/keepsakes.json", "rules resolve ruleset.json"),
        ("layer.json", "rules resolve ruleset.json --layer FILE"),
        ("sheet.json", "rules sheet ruleset.json FILE"),
        ("live.json", "rules sheet ruleset.json sheet.json --live FILE"),
        ("overlay.json", "check FILE --ruleset ruleset.json"),
    ]);
}

#[test]
fn the_readers_of_packages() {
    all_take_every_way(&[
        ("package.json", "rules resolve FILE"),
        ("locales/de.json", "rules translate FILE Health"),
        ("ruleset.json", "rules pack . --out made"),
        ("catalogs/keepsakes.json", "rules pack . --out made"),
        ("locales/de.json", "rules pack . --out made"),
        ("manifest.json", "rules pack . --out made"),
    ]);
}

#[test]
fn the_readers_of_worlds() {
    all_take_every_way(&[
        ("world.json", "world show FILE"),
        ("kit.json", "world new --kit FILE --seed 1 --scale site"),
        ("brief.json", "world new --kit modern_day --seed 1 --scale site --brief FILE"),
        ("edits.json", "world apply world.json FILE"),
        ("tiles.json", "world draw world.json --place p3 --tiles FILE --out made"),
    ]);
}

#[test]
fn the_readers_of_stories_and_map_packs() {
    all_take_every_way(&[
        ("story.json", "story graph FILE"),
        ("people.json", "story analyze story.json --world world.json --people FILE"),
        ("mappack.json", "catalog import . --dry-run --server SERVER"),
        ("story.json", "catalog import . --dry-run --server SERVER"),
    ]);
}

#[test]
fn the_readers_of_a_playtest() {
    all_take_every_way(&[
        ("playtest.json", "playtest FILE --server SERVER"),
        ("story.json", "playtest playtest.json --server SERVER"),
        ("sheet.json", "playtest playtest.json --server SERVER"),
        ("ruleset.json", "catalog import FILE --dry-run --server SERVER"),
    ]);
}

#[test]
fn a_document_inside_a_playtest_is_blamed_at_the_playtests_line() {
    let test = "{\"playtest\": 1, \"steps\": [{}],\n\"story\": {\n\"storyVersion\": \"1\"}}";
    let ran = Workshop::new().write("test", test).run("playtest test");
    assert!(ran.exit == 1 && ways::names(&ran.out, ("quotes", 3)), "{ran:?}");
}

#[test]
fn a_companions_score_in_quotes_is_not_passed_over() {
    let people = sample("people").to_string().replacen("\"brawn\":2", "\"brawn\":\"2\"", 1);
    let ran = Workshop::new().write("people", people).run("check people");
    assert!(ran.err.contains("abilities.brawn") && ran.err.contains("quotes"), "{ran:?}");
}

#[test]
fn colour_codes_in_a_worlds_name_do_not_reach_the_terminal() {
    let mut world = sample("world");
    world["name"] = json!("\u{1b}[32mGreen");
    let shown = Workshop::new().write("world", world).run("world show world").out;
    assert!(shown.contains("Green") && !shown.contains('\u{1b}'), "{shown}");
}

#[tokio::test]
async fn a_body_is_read_as_a_file_is() {
    let server = Server::start();
    let put = async |body: Vec<u8>| {
        let url = format!("{}/api/game-worlds/{SAMPLE_WORLD}/story", server.url);
        let request = server.http.put(url).header("content-type", "application/json");
        Client::read(request.body(body).send().await.unwrap()).await
    };
    let story = json!({ "story": counting_story() });
    // The routes give a script's own problems by their paths.
    for saved in ways::all(&story).into_iter().filter(|saved| saved.way != "quotes") {
        match (put(saved.bytes).await, saved.slip) {
            (Ok(answer), None) => assert_eq!(answer, story),
            (Err(refusal), Some(slip)) if ways::names(&refusal.message, slip) => {}
            (answer, _) => panic!("{}: {answer:?}", saved.way),
        }
    }

    let create = async |body: Vec<u8>| {
        let request = server.http.post(server.address("game/CreateGame")).body(body);
        Client::read(request.header("content-type", "application/json").send().await.unwrap()).await
    };
    assert_eq!(create(ways::utf16("{\"name\": \"Zoë\"}")).await.unwrap()["game"]["name"], "Zoë");
    let refusal = create("{\n\"name\": “Zoë”}".into()).await.unwrap_err();
    assert!(ways::names(&refusal.message, ("curly quote", 2)), "{refusal:?}");
}

#[tokio::test]
async fn an_index_and_the_certificate_that_it_is_trusted_by_are_read_as_files_are() {
    let publisher = Publisher::start().await;
    let ca_file = publisher.host.ca_file();
    std::fs::write(ca_file, ways::utf16(&std::fs::read_to_string(ca_file).unwrap())).unwrap();
    let server = Server::with(&publisher.trust());
    let index = serde_json::from_slice(&publisher.file("catalog.json")).unwrap();
    for (number, saved) in ways::all(&index).into_iter().enumerate() {
        let name = format!("{number}.json");
        publisher.host.serve(&name, [Reply::File(saved.bytes)]);
        let url = format!("{}/{name}", publisher.host.url);
        let said =
            format!("{:?}", server.try_call("package/AddIndex", json!({ "url": url })).await);
        let is_fine = saved.slip.map_or(said.starts_with("Ok"), |slip| ways::names(&said, slip));
        assert!(is_fine, "{}: {said}", saved.way);
    }
}

#[test]
fn settings_are_read_as_files_are_and_no_secret_is_quoted() {
    let settings = "# Ours\ndata = 'Zoë'\n[keys]\nadmin = \"open-sesame-open-sesame-open-sesame\"";
    let migrate = |bytes: &[u8]| {
        let folder = Workshop::new();
        let ran = folder.write_bytes("settings", bytes).run("migrate --config settings");
        (folder.0.path().join("Zoë").is_dir(), ran.err)
    };
    for bytes in [ways::notepad(settings).into_bytes(), ways::utf16(settings)] {
        assert_eq!(migrate(&bytes), (true, String::new()));
    }
    for (bytes, slip) in [
        (ways::latin1(settings), ("not UTF-8", 2)),
        (settings.replace('"', "”").into(), ("curly quote", 4)),
        (format!("{settings},").into(), ("trailing comma", 4)),
        (settings.replace('#', "//").into(), ("comment", 1)),
        (format!("```toml\n{settings}\n```").into(), ("code fence", 1)),
        (format!("{settings}\nadmin = 'x'").into(), ("duplicate key", 5)),
        (settings.replace("'Zoë'", "\"C:\\Users\"").into(), ("backslash", 2)),
    ] {
        let (is_made, said) = migrate(&bytes);
        assert!(!is_made && ways::names(&said, slip) && !said.contains("sesame"), "{said}");
    }
}

#[test]
fn a_key_file_may_come_from_powershell() {
    let (folder, key) = (Workshop::new(), "the-first-admin-key-of-a-test");
    let path = folder.write_bytes("key", &ways::utf16(key)).0.path().join("key");
    let server = Server::with(&[("LOREMESH_KEYS__ADMIN_FILE", path.to_str().unwrap())]);
    let list = |key| folder.run(&format!("games list --server {} --key {key}", server.url)).exit;
    assert_eq!([list(key), list("another")], [0, 1]);
}

#[test]
fn an_id_beats_a_file_of_the_same_name() {
    let folder = campaign::write();
    folder.write("bedtime", "").write("modern_day", "");
    let resolved = folder.run("rules resolve ruleset.json --layer bedtime");
    assert_eq!(resolved.json()["applied"], json!(["bedtime"]));
    assert_eq!(folder.run("world new --kit modern_day --seed 1 --scale site").exit, 0);

    folder.write_bytes("lean", &folder.read("layer.json"));
    let step = json!({ "reply": "Dusk.", "expect": { "promptHas": ["Little is for sale."] } });
    let test = json!({ "playtest": 1, "ruleset": "ruleset.json", "layers": ["bedtime", "lean"], "steps": [step] });
    let played = folder.write("test", test).run("playtest test");
    assert_eq!(played.exit, 0, "{played:?}");
}
