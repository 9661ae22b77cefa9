//! A data folder that is full, read-only, damaged, in use or too new: each is named, and nothing is lost.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Client, Game, Holder, Process, Server, Workshop, add, loremesh, serve};

const PAGE: usize = 2048;
/// Runs the rest of the command with a disk of `$SIZE` at `$DATA`, which no other process sees.
const ON_A_SMALL_DISK: [&str; 6] = [
    "unshare",
    "-rm",
    "sh",
    "-c",
    r#"mount -t tmpfs -o "size=$SIZE" tmpfs "$DATA" && exec "$@""#,
    "sh",
];

/// A server that was killed after two turns, the second of which is only in SQLite's log.
struct Stopped {
    server: Server,
    game: Game,
    shown: Value,
}

impl Stopped {
    async fn new() -> Self {
        let mut server = Server::start();
        let game = server.counting_game().await;
        game.play(&add(1)).await;
        empty_the_log(&server.data.path().join("game.db"));
        let shown = game.play(&add(2)).await["game"].take();
        server.process.kill();
        Self { server, game, shown }
    }

    fn folder(&self) -> &Path {
        self.server.data.path()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// The games' database and its log.
    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = ["game.db", "game.db-wal"].map(|name| self.file(name));
        let read = files.into_iter().filter_map(|file| Some((file.clone(), fs::read(file).ok()?)));
        read.filter(|(_, content)| !content.is_empty()).collect()
    }

    fn change(&self, sql: &str) {
        Connection::open(self.file("game.db")).unwrap().execute_batch(sql).unwrap();
    }

    /// A server does not start, says why, and leaves the games' files alone.
    fn is_refused(&self, wrapper: &[&str], cause: &str) {
        let before = self.contents();
        assert_refused(&mut serve(wrapper, self.folder()), self.folder(), cause);
        assert!(self.contents() == before, "the files were changed: {cause}");
    }

    async fn plays_on(mut self) {
        self.server.revive();
        let game = self.game.through(&self.server);
        assert_eq!(game.get().await, self.shown);
        assert_eq!(game.play(&add(4)).await["game"]["flags"]["count"], 7);
    }
}

fn empty_the_log(file: &Path) {
    Connection::open(file).unwrap().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
}

fn assert_refused(serve: &mut Command, folder: &Path, cause: &str) {
    let mut child = serve.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    if BufReader::new(child.stdout.take().unwrap()).lines().next().is_some() {
        child.kill().unwrap();
    }
    let ended = child.wait_with_output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert_eq!(ended.status.code(), Some(1), "no refusal for {cause:?}: {said}");
    let folder = format!("the folder {}", folder.display());
    assert!(said.contains(cause) && said.contains(&folder), "{cause:?} is not in: {said}");
}

/// A server whose log `last_words` can read.
fn logging(serve: &mut Command) -> (Client, Process) {
    let process = Process::spawn(serve.stderr(Stdio::piped()));
    (Client::new(&process.url), process)
}

fn last_words(mut process: Process) -> String {
    process.kill();
    io::read_to_string(process.child.stderr.take().unwrap()).unwrap()
}

#[tokio::test]
async fn a_second_server_is_refused_and_commands_work_beside_the_first() {
    let server = Server::start();
    let (game, folder) = (server.counting_game().await, server.data.path());
    let first =
        format!("another Loremesh server, process {}, is using it", server.process.child.id());
    assert_refused(&mut serve(&[], folder), folder, &first);
    let mut one_service = loremesh();
    one_service.args(["serve", "game", "--listen", "127.0.0.1:0", "--data"]).arg(folder);
    assert_refused(&mut one_service, folder, &first);
    game.play(&add(1)).await;

    let beside = |command| Workshop::new().run(&format!("{command} --data {}", folder.display()));
    assert!(beside("games list").out.contains(&game.id));
    assert!(beside("migrate").out.contains("game: up to date"));
    let key = beside("keys create --tenant default --role gm").out;
    let server = server.crash_and_restart();
    let game = game.through(&Holder::new(&server.url, key.trim(), ""));
    assert_eq!(game.play(&add(1)).await["game"]["flags"]["count"], 2);
}

#[test]
fn a_file_where_the_folder_should_be_is_named() {
    let workshop = Workshop::new();
    let file = workshop.write("notes", "Keep me.").0.path().join("notes");
    for folder in [file.clone(), file.join("data")] {
        assert_refused(&mut serve(&[], &folder), &folder, "notes is a file, not a folder");
    }
    assert_eq!(fs::read_to_string(file).unwrap(), "Keep me.");
}

#[tokio::test]
async fn a_folder_or_a_file_that_is_read_only_is_named() {
    let stopped = Stopped::new().await;
    let set_mode =
        |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    let (file, lock) = (stopped.file("game.db"), stopped.file("server.lock"));
    set_mode(&file, 0o444);
    let is_root = File::options().write(true).open(&file).is_ok();
    let as_anyone: &[_] = if is_root { &["setpriv", "--bounding-set=-dac_override"] } else { &[] };
    stopped.is_refused(as_anyone, "game.db is read-only");
    set_mode(&file, 0o644);

    fs::remove_file(lock).unwrap();
    set_mode(stopped.folder(), 0o555);
    stopped.is_refused(as_anyone, "cannot be written to: Permission denied");
    set_mode(stopped.folder(), 0o755);
    stopped.plays_on().await;
}

#[tokio::test]
async fn a_file_that_is_garbage_cut_short_or_gone_is_named_and_its_log_is_kept() {
    let stopped = Stopped::new().await;
    let file = stopped.file("game.db");
    let whole = fs::read(&file).unwrap();
    assert_eq!(stopped.contents().len(), 2, "there is a log to keep");
    let damaged = "game.db: the database is damaged";
    for (content, cause) in [
        (&[][..], "game.db is empty"),
        (&whole[..1], "game.db is empty"),
        (&whole[..PAGE], damaged),
        (&b"garbage ".repeat(whole.len() / 8)[..], damaged),
    ] {
        fs::write(&file, content).unwrap();
        stopped.is_refused(&[], cause);
    }
    fs::remove_file(&file).unwrap();
    stopped.is_refused(&[], "game.db is missing");

    fs::write(&file, whole).unwrap();
    empty_the_log(&file);
    let whole = fs::read(&file).unwrap();
    for (length, cause) in [(0, "game.db is empty"), (whole.len() / 2, damaged)] {
        fs::write(&file, &whole[..length]).unwrap();
        stopped.is_refused(&[], cause);
    }
    fs::write(&file, whole).unwrap();
    stopped.plays_on().await;
}

/// A new catalog would have neither the games' documents nor the keys that guard them.
#[tokio::test]
async fn games_are_not_served_without_their_catalog() {
    let stopped = Stopped::new().await;
    let (file, aside) = (stopped.file("catalog.db"), stopped.file("aside"));
    empty_the_log(&file);
    fs::rename(&file, &aside).unwrap();
    stopped.is_refused(&[], "catalog.db is missing");
    fs::rename(&aside, &file).unwrap();
    stopped.plays_on().await;
}

#[tokio::test]
async fn a_damaged_page_fails_only_the_calls_that_need_it() {
    let stopped = Stopped::new().await;
    let file = stopped.file("game.db");
    stopped.change("INSERT INTO checkpoints SELECT tenant, id, 'here', head FROM games");
    let find = "SELECT rootpage FROM sqlite_master WHERE name = 'checkpoints'";
    let page: u32 = Connection::open(&file).unwrap().query_row(find, [], |row| row.get(0)).unwrap();
    let start = u64::from(page - 1) * PAGE as u64;
    File::options().write(true).open(&file).unwrap().write_all_at(&[0xa5; PAGE], start).unwrap();

    let (client, process) = logging(&mut serve(&[], stopped.folder()));
    let refusal = stopped.game.through(&client).refused("ListCheckpoints", json!({})).await;
    assert_eq!(refusal.kind(), ("data_loss", "damaged-data"));
    let log = last_words(process);
    assert!(log.contains(&format!("{}: the database is damaged", file.display())), "{log}");
    stopped.plays_on().await;
}

#[tokio::test]
async fn tables_that_a_newer_version_has_changed_too_much_are_refused() {
    let stopped = Stopped::new().await;
    stopped.change("INSERT INTO game_migrations VALUES (900, 'game'), (901, 'breaking')");
    stopped.is_refused(&[], "written by a newer Loremesh (schema version 901)");
    stopped.change("DELETE FROM game_migrations WHERE version = 901");
    stopped.plays_on().await;
}

#[tokio::test]
async fn a_game_with_a_state_from_a_newer_version_is_refused_and_kept() {
    let mut stopped = Stopped::new().await;
    stopped.change(
        "CREATE TABLE kept AS SELECT * FROM entries;
         INSERT INTO states SELECT tenant, id, zeroblob(16), x'7f' FROM games",
    );
    for state in ["story_state", "world_state", "rules_state"] {
        stopped.change(&format!("UPDATE entries SET {state} = zeroblob(16)"));
        stopped.server.revive();
        let refusal = stopped.game.through(&stopped.server).refused("BeginTurn", json!({})).await;
        assert_eq!(refusal.kind(), ("failed_precondition", "newer-format"), "{state}");
        assert!(refusal.message.contains("format 127"), "{refusal:?}");
        stopped.server.process.kill();
        stopped.change("REPLACE INTO entries SELECT * FROM kept");
    }
    stopped.plays_on().await;
}

/// Commits a turn after `fill` and again after `free`. Returns the game and the first refusal's code.
async fn commit_with_no_room(
    client: &Client,
    fill: impl FnOnce(),
    free: impl FnOnce(),
) -> (Game, String) {
    let game = client.counting_game().await;
    let before = game.play(&add(1)).await["game"].take();
    let (token, reply) = (game.begin(json!({})).await, "The road goes on. ".repeat(5000) + &add(2));
    fill();
    let refusal = game.commit(&token, &reply).await.unwrap_err();
    assert!(refusal.http == 503 && refusal.message.contains("disk is full"), "{refusal:?}");
    assert_eq!(game.get().await, before);
    free();
    assert_eq!(game.commit(&token, &reply).await.unwrap()["game"]["flags"]["count"], 3);
    (game, refusal.code)
}

#[tokio::test]
async fn a_write_past_a_quota_is_refused_and_works_once_that_is_lifted() {
    let data = TempDir::new().unwrap();
    let unkilled = ["sh", "-c", r#"trap '' XFSZ && exec "$@""#, "sh"];
    let (client, process) = logging(&mut serve(&unkilled, data.path()));
    let limit = |bytes| {
        let limit = [format!("--pid={}", process.child.id()), format!("--fsize={bytes}:")];
        assert!(Command::new("prlimit").args(limit).status().unwrap().success());
    };
    let (game, code) = commit_with_no_room(&client, || limit("0"), || limit("unlimited")).await;
    assert_eq!(code, "unavailable");
    let log = last_words(process);
    assert!(
        log.contains(&format!("{}/game.db: the database's disk", data.path().display())),
        "{log}"
    );
    assert_eq!(game.through(&Server::on(data, &[])).get().await["flags"]["count"], 3);
}

#[tokio::test]
#[ignore = "needs the right to mount a disk, by unshare -rm"]
async fn a_full_disk_is_named_and_play_goes_on_once_it_has_room() {
    let data = TempDir::new().unwrap();
    let on_a_disk_of = |size| {
        let mut command = serve(&ON_A_SMALL_DISK, data.path());
        command.env("SIZE", size).env("DATA", data.path());
        command
    };
    for size in ["4k", "16k", "64k"] {
        assert_refused(&mut on_a_disk_of(size), data.path(), "disk is full");
    }

    let (client, process) = logging(&mut on_a_disk_of("8m"));
    let disk = PathBuf::from(format!("/proc/{}/root{}", process.child.id(), data.path().display()));
    let fill = || {
        let filled = io::copy(&mut io::repeat(0), &mut File::create(disk.join("ballast")).unwrap());
        assert_eq!(filled.unwrap_err().kind(), io::ErrorKind::StorageFull);
    };
    let free = || fs::remove_file(disk.join("ballast")).unwrap();
    let (game, code) = commit_with_no_room(&client, fill, free).await;
    assert_eq!(code, "disk-full");

    for file in fs::read_dir(&disk).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), data.path().join(file.file_name())).unwrap();
    }
    let log = last_words(process);
    assert!(
        log.contains(&format!("{}/game.db: the database's disk", data.path().display())),
        "{log}"
    );
    assert_eq!(game.through(&Server::on(data, &[])).get().await["flags"]["count"], 3);
}

#[tokio::test]
async fn a_clean_stop_leaves_everything_in_the_databases_themselves() {
    let mut server = Server::start();
    server.counting_game().await.play(&add(1)).await;
    server.process.stop();
    for log in ["game.db-wal", "catalog.db-wal"] {
        assert!(!server.data.path().join(log).exists(), "{log}");
    }
    let games = Connection::open(server.data.path().join("game.db")).unwrap();
    assert_eq!(games.query_row("SELECT count(*) FROM entries", [], |row| row.get(0)), Ok(2));
}
