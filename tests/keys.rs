//! Keys, tenants and roles.

use std::time::{Duration, Instant};

use loremesh_proto::access::v1::Role;
use loremesh_runtime::api;
use loremesh_store::testing::empty_postgres_url;
use serde_json::{Value, json};

use crate::support::{
    Client, Holder, Process, SAMPLE_RULESET, Server, Workshop, counting_story, framed,
    keyed_server, loremesh,
};

const GAME: &str = "0123456789abcdef0123456789abcdef";

/// The stable code that refuses this client a list of games, or "" if none does.
async fn refusal(client: &Client) -> String {
    client.try_call("game/ListGames", json!({})).await.err().map(|it| it.code).unwrap_or_default()
}

/// A call that is sent more than five seconds after the change must be refused, however slow it is.
async fn until_refused(client: &Client) {
    let changed = Instant::now();
    loop {
        let sent = changed.elapsed();
        if refusal(client).await == "unauthenticated" {
            return;
        }
        assert!(sent <= Duration::from_secs(5), "a key was still taken after {sent:?}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

#[tokio::test]
async fn the_command_makes_lists_and_revokes_keys_under_a_running_server() {
    let folder = Workshop::new();
    let serve = ["serve", "--listen", "127.0.0.1:0", "--data", "data"];
    let server = Process::spawn(loremesh().args(serve).current_dir(&folder.0));
    let anyone = Client::new(&server.url);
    assert_eq!(refusal(&anyone).await, "");

    let made = folder.run("keys create --tenant acme --role admin --data data");
    let admin = Holder::new(&server.url, made.out.strip_suffix('\n').unwrap(), "");
    until_refused(&anyone).await;
    let me = admin.call("key/GetCaller", json!({})).await;
    assert_eq!([&me["tenant"], &me["role"]], ["acme", "ROLE_ADMIN"]);
    for file in std::fs::read_dir(folder.0.path().join("data")).unwrap() {
        let stored = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&stored).contains(&admin.secret));
    }

    let remotely = |command: &str| {
        folder.run_with(
            &format!("keys {command} --server {}", server.url),
            &[("LOREMESH_KEY", &admin.secret)],
        )
    };
    assert_eq!(
        remotely(&format!("create --role player --game {GAME} --member Oda --name Guest")).exit,
        0
    );
    assert_eq!(remotely("create --role gm --tenant other").exit, 1);
    assert_eq!(remotely("create --role king").exit, 2);
    let listed = remotely("list").out;
    assert_eq!(listed, folder.run("keys list --data data").out);
    let guest: Vec<_> = listed.lines().nth(2).unwrap().split_whitespace().collect();
    assert_eq!(
        [&guest[1..3], &guest[4..]].concat(),
        ["acme", "player", "works", GAME, "Oda", "Guest"]
    );

    for id in [guest[0], me["keyId"].as_str().unwrap()] {
        assert_eq!(folder.run(&format!("keys revoke {id} --data data")).exit, 0);
    }
    until_refused(&admin).await;
    assert_eq!(refusal(&anyone).await, "unauthenticated", "revoking every key opens nothing");
}

#[tokio::test]
async fn every_public_call_demands_its_role_in_every_protocol() {
    let (server, admin) = keyed_server(&[]);
    let gm = admin.mint(json!({ "role": "ROLE_GM" })).await;
    let player = admin.mint(json!({ "role": "ROLE_PLAYER" })).await;
    let stranger = Holder::new(&server.url, "lm_no_such_key", "");
    let callers: [(&Client, _); 4] = [
        (&server, Role::Unspecified),
        (&stranger, Role::Unspecified),
        (&player, Role::Player),
        (&gm, Role::Gm),
    ];
    for (rpc, (client, role)) in api::all().flat_map(|rpc| callers.map(|caller| (rpc, caller))) {
        let (status, http, code) = match rpc.role {
            None => ("12", 501, "unknown-call"),
            Some(_) if role == Role::Unspecified => ("16", 401, "unauthenticated"),
            Some(least) if role < least => ("7", 403, "forbidden"),
            Some(_) => continue,
        };
        let post = || client.http.post(format!("{}{}", server.url, rpc.path));
        let refused =
            Client::read(post().json(&json!({})).send().await.unwrap()).await.unwrap_err();
        assert_eq!((refused.http, refused.code.as_str()), (http, code), "{}", rpc.path);
        let web = post().header("content-type", "application/grpc-web").body(framed(b""));
        assert_eq!(web.send().await.unwrap().headers()["grpc-status"], status, "{}", rpc.path);
    }
    for route in ["game/any", "game-worlds/sample-world"] {
        let url = format!("{}/api/{route}/story", server.url);
        assert_eq!(server.http.get(&url).send().await.unwrap().status(), 401);
        assert_eq!(player.http.get(&url).send().await.unwrap().status(), 403);
    }
    for open in ["/healthz", "/readyz"] {
        assert_eq!(
            server.http.get(format!("{}{open}", server.url)).send().await.unwrap().status(),
            200
        );
    }
}

#[tokio::test]
async fn tenants_are_kept_apart_on_sqlite() {
    tenants_are_kept_apart(&keyed_server(&[]).1).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL"]
async fn tenants_are_kept_apart_on_postgres() {
    let url = empty_postgres_url().await;
    tenants_are_kept_apart(&keyed_server(&[("LOREMESH_DATABASE__URL", &url)]).1).await;
}

async fn tenants_are_kept_apart(operator: &Client) {
    let ours = operator.mint(json!({ "role": "ROLE_ADMIN", "tenant": "ours" })).await;
    let theirs = operator.mint(json!({ "role": "ROLE_ADMIN", "tenant": "Ihre Runde" })).await;
    let (game, story) = (ours.counting_game().await, ours.import(&counting_story()).await);
    game.play("So it begins.").await;

    theirs.create(json!({ "rulesetId": SAMPLE_RULESET })).await;
    for other in [&theirs, operator] {
        assert_eq!(game.through(other).refused("GetGame", json!({})).await.http, 404);
        assert_eq!(game.through(other).refused("DeleteGame", json!({})).await.http, 404);
        let document = other.try_call("catalog/GetDocument", json!({ "id": story })).await;
        assert_eq!(document.unwrap_err().http, 404);
        assert!(!other.call("game/ListGames", json!({})).await.to_string().contains(&game.id));
    }

    let ids = |listed: Value| -> Vec<Value> {
        listed["keys"].as_array().unwrap().iter().map(|key| key["id"].clone()).collect()
    };
    assert_eq!(ids(theirs.call("key/ListKeys", json!({})).await), [theirs.id.as_str()]);
    assert_eq!(ids(operator.call("key/ListKeys", json!({ "allTenants": true })).await).len(), 3);
    for (call, request, http) in [
        ("RevokeKey", json!({ "id": ours.id }), 404),
        ("ListKeys", json!({ "tenant": "ours" }), 403),
        ("ListKeys", json!({ "allTenants": true }), 403),
        ("CreateKey", json!({ "role": "ROLE_PLAYER", "tenant": "ours" }), 403),
    ] {
        assert_eq!(theirs.try_call(&format!("key/{call}"), request).await.unwrap_err().http, http);
    }
    let revoked = operator.call("key/RevokeKey", json!({ "id": ours.id })).await;
    assert!(revoked["key"]["revokeTime"].is_string());
    until_refused(&ours).await;
}

#[tokio::test]
async fn a_gm_manages_only_players_keys() {
    let (_server, admin) = keyed_server(&[]);
    let gm = admin.mint(json!({ "role": "ROLE_GM" })).await;
    let guest = gm.mint(json!({ "role": "ROLE_PLAYER", "gameId": GAME, "member": "Ōda" })).await;
    assert_eq!(
        guest.call("key/GetCaller", json!({})).await,
        json!({ "tenant": "default", "role": "ROLE_PLAYER", "gameId": GAME, "member": "Ōda", "keyId": guest.id })
    );
    assert_eq!(gm.call("key/ListKeys", json!({})).await["keys"].as_array().unwrap().len(), 1);
    for (holder, request, code) in [
        (&gm, json!({ "role": "ROLE_GM" }), "forbidden"),
        (&gm, json!({ "role": "ROLE_PLAYER", "tenant": "other" }), "forbidden"),
        (&admin, json!({}), "invalid-argument"),
        (&admin, json!({ "role": "ROLE_GM", "gameId": GAME }), "invalid-argument"),
        (&admin, json!({ "role": "ROLE_PLAYER", "member": "Oda" }), "invalid-argument"),
        (&admin, json!({ "role": "ROLE_PLAYER", "gameId": "Our game" }), "invalid-argument"),
        (&admin, json!({ "role": "ROLE_PLAYER", "gameId": "0123abcd" }), "invalid-argument"),
        (
            &admin,
            json!({ "role": "ROLE_PLAYER", "gameId": GAME, "member": "?" }),
            "invalid-argument",
        ),
        (&admin, json!({ "role": "ROLE_GM", "tenant": "a\nb" }), "invalid-argument"),
        (&admin, json!({ "role": "ROLE_GM", "name": "n".repeat(201) }), "limit"),
    ] {
        assert_eq!(holder.try_call("key/CreateKey", request).await.unwrap_err().code, code);
    }
    let own = gm.try_call("key/RevokeKey", json!({ "id": gm.id })).await;
    assert_eq!(own.unwrap_err().code, "unknown-key");
    gm.call("key/RevokeKey", json!({ "id": guest.id })).await;
    assert_eq!(refusal(&guest).await, "unauthenticated");
}

#[tokio::test]
async fn a_key_past_its_rate_is_refused_and_no_other_is() {
    let limits = [("LOREMESH_LIMITS__PLAYER_CALLS_PER_SECOND", "1")];
    let (_server, admin) = keyed_server(&limits);
    let player = admin.mint(json!({ "role": "ROLE_PLAYER" })).await;
    let flood = futures_util::future::join_all((0..100).map(|_| refusal(&player))).await;
    assert!(flood.iter().filter(|code| code.is_empty()).count() >= 5);
    assert!(flood.iter().any(|code| code == "rate-limited"));
    assert_eq!(refusal(&admin).await, "");
}

#[test]
fn nothing_listens_beyond_loopback_unguarded() {
    let folder = Workshop::new();
    let whole = folder.run("serve --listen 0.0.0.0:0");
    assert!(whole.exit == 1 && whole.err.contains("loremesh keys create"), "{whole:?}");
    let inner = folder.run("serve story --listen 0.0.0.0:0");
    assert!(inner.exit == 1 && inner.err.contains("LOREMESH_MESH__SECRET"), "{inner:?}");
}

#[tokio::test]
async fn a_first_key_is_made_once_and_stays_revoked() {
    let folder = Workshop::new();
    let file = [("LOREMESH_KEYS__ADMIN_FILE", "secrets/admin.key")];
    let start = || {
        let serve = ["serve", "--listen", "127.0.0.1:0"];
        Process::spawn(loremesh().args(serve).envs(file).current_dir(&folder.0))
    };
    assert_eq!(folder.run_with("keys first", &file).exit, 1);
    drop(start());
    let (server, key) = (start(), folder.run_with("keys first", &file).out);
    let admin = Holder::new(&server.url, key.trim(), "");
    let keys = admin.call("key/ListKeys", json!({})).await["keys"].take();
    assert_eq!(keys.as_array().unwrap().len(), 1);
    admin.call("key/RevokeKey", json!({ "id": keys[0]["id"] })).await;
    drop(server);
    let server = start();
    assert_eq!(refusal(&Holder::new(&server.url, key.trim(), "")).await, "unauthenticated");
}

#[tokio::test]
async fn with_no_key_a_strangers_page_is_refused() {
    let server = Server::with(&[
        ("LOREMESH_GATEWAY__ALLOWED_HOSTS", "table.test"),
        ("LOREMESH_GATEWAY__ALLOWED_ORIGINS", "https://app.test/"),
    ]);
    let ask = async |client: &Client, host: &str, origin: &str| {
        let post = client.http.post(client.address("game/ListGames")).header("host", host);
        let post = if origin.is_empty() { post } else { post.header("origin", origin) };
        post.json(&json!({})).send().await.unwrap()
    };
    for (host, origin, status) in [
        ("localhost:80", "", 200),
        ("[::1]:7", "http://[::1]:7", 200),
        ("Table.test", "https://table.test", 200),
        ("127.0.0.1:7", "https://app.test", 200),
        ("other.test:7", "", 403),
        ("localhost.other.test:7", "http://localhost.other.test:7", 403),
        ("127.0.0.1:7", "http://other.test:7", 403),
        ("127.0.0.1:7", "http://127.0.0.1:8", 403),
        ("127.0.0.1:7", "http://app.test", 403),
        ("127.0.0.1:7", "null", 403),
    ] {
        let answer = ask(&server, host, origin).await;
        assert_eq!(answer.status(), status, "{host} {origin}");
        let is_shared = answer.headers().contains_key("access-control-allow-origin");
        assert_eq!(is_shared, origin == "https://app.test");
    }
    let preflight = server.http.request(reqwest::Method::OPTIONS, server.address("game/GetGame"));
    let preflight = preflight
        .header("origin", "https://app.test")
        .header("access-control-request-headers", "authorization");
    let allowed = preflight.send().await.unwrap();
    assert_eq!(allowed.headers()["access-control-allow-headers"], "authorization");

    let (_keyed, admin) = keyed_server(&[]);
    assert_eq!(ask(&admin, "other.test", "https://other.test").await.status(), 200);
}

#[test]
fn a_mistyped_data_folder_is_refused_and_not_made() {
    let folder = Workshop::new();
    for command in ["keys list --data typo", "keys revoke 1 --data typo"] {
        let ran = folder.run(command);
        assert!(ran.exit == 1 && ran.err.contains("not a Loremesh data folder"), "{ran:?}");
    }
    assert!(!folder.0.path().join("typo").exists());
}
