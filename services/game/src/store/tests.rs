use loremesh_proto::game::v1::{
    Carry, Checkpoint, Draft, Lineage, States, StoredSetup, StoredTurn,
};
use loremesh_runtime::Call;
use loremesh_store::{Location, on_both_databases};

use super::*;

on_both_databases!(
    only_one_of_many_racing_changes_wins,
    a_state_is_stored_whole_only_when_it_has_changed_much_and_then_once,
    the_tree_is_walked_along_one_line,
    a_branch_outlives_its_source,
    another_tenant_sees_nothing,
    a_retry_is_answered_from_its_receipt,
    an_exclusive_draft_holds_the_game_until_it_ends,
    the_sweep_takes_only_what_has_expired,
    replicas_sweep_a_backlog_together,
    an_unfinished_import_is_unseen_and_then_swept,
);

const HOUR: Duration = Duration::from_secs(3600);

async fn fresh_key(tenant: &str) -> GameKey {
    Call::for_tenant(tenant).scope(async { GameKey::fresh().unwrap() }).await
}

fn no_receipt(key: &GameKey) -> Once {
    Once::new(key, "test", "", &()).unwrap()
}

async fn new_game(location: &Location) -> (Store, GameKey) {
    let store = Store::new(Db::open(location, &SCHEMA).await.unwrap());
    let key = fresh_key("ours").await;
    let game = GameRow {
        key: key.clone(),
        name: "A game".into(),
        revision: ROOT_ENTRY,
        head: ROOT_ENTRY,
        setup: StoredSetup::default(),
        world_digest: String::new(),
        story_digest: String::new(),
    };
    let states = States { story: vec![], world: b"day 1".into(), rules: b"party".into() };
    let root =
        Entry { id: ROOT_ENTRY, lineage: Lineage::default(), states, carry: Carry::default() };
    store.create(&game, &root, None, &no_receipt(&key), &()).await.unwrap();
    (store, key)
}

/// Adds a turn after `parent`, with `text` as its action and as the world's state.
async fn add_turn(
    store: &Store,
    parent: &Position,
    text: &str,
    token: Option<&str>,
    once: &Once,
) -> Result<String> {
    let game = parent.game.clone().with_new_head();
    let lineage = parent.child_lineage();
    let entry = Entry {
        id: game.head,
        lineage: Lineage { turn_count: lineage.turn_count + 1, latest_turn: game.head, ..lineage },
        states: States { world: text.into(), ..parent.entry.states.clone() },
        carry: parent.child_carry(),
    };
    let turn = StoredTurn { action: text.into(), ..StoredTurn::default() };
    let entry = Some(NewEntry { entry: &entry, turn: Some(&turn), bases: &parent.bases });
    store.apply(Change { game: &game, entry, token }, once, &text.to_owned()).await?;
    Ok(text.to_owned())
}

async fn play(store: &Store, key: &GameKey, after: u64, text: &str) -> Result<u64> {
    add_turn(store, &store.position(key, after).await?, text, None, &no_receipt(key)).await?;
    Ok(store.head(key).await?.entry.id)
}

async fn begin(
    store: &Store,
    key: &GameKey,
    token: &str,
    expires_at: Duration,
    exclusive: bool,
) -> Result<()> {
    let draft = Draft { revision: store.head(key).await?.game.revision, ..Draft::default() };
    store
        .save_draft(
            key,
            NewDraft { token, draft: &draft, expires_at, exclusive },
            &no_receipt(key),
            &(),
        )
        .await
}

async fn count(store: &Store, query: &'static str) -> u32 {
    store.db.row(sql(query)).await.unwrap().unwrap().int("n").unwrap()
}

fn plain(game: &GameRow) -> Change<'_> {
    Change { game, entry: None, token: None }
}

fn code<T>(outcome: Result<T>) -> Option<Code> {
    outcome.err().and_then(|error| error.code())
}

async fn only_one_of_many_racing_changes_wins(location: &Location) {
    let (store, key) = new_game(location).await;
    let mut racers = tokio::task::JoinSet::new();
    let mut positions = Vec::new();
    for _ in 0..8 {
        positions.push(store.head(&key).await.unwrap());
    }
    for head in positions {
        let (store, once) = (store.clone(), no_receipt(&key));
        racers.spawn(async move { code(add_turn(&store, &head, "raced", None, &once).await) });
    }
    let refusals: Vec<_> = racers.join_all().await.into_iter().flatten().collect();
    assert_eq!(refusals, [Code::GameChanged; 7]);
    assert_eq!(count(&store, "SELECT count(*) AS n FROM entries").await, 2);
}

async fn a_state_is_stored_whole_only_when_it_has_changed_much_and_then_once(location: &Location) {
    let (store, key) = new_game(location).await;
    let long = || (0..40).map(|_| uuid::Uuid::new_v4().to_string()).collect::<String>();
    let (one, other) = (long(), long());
    let texts = ["day 2".into(), one.clone(), format!("{one}!"), other, one];
    let mut entries = Vec::new();
    for (text, whole) in texts.iter().zip([3, 4, 4, 5, 5]) {
        entries.push(play(&store, &key, 0, text).await.unwrap());
        assert_eq!(count(&store, "SELECT count(*) AS n FROM states").await, whole);
    }
    for (id, text) in entries.into_iter().zip(texts) {
        let states = States { story: vec![], world: text.into(), rules: b"party".into() };
        assert_eq!(store.position(&key, id).await.unwrap().entry.states, states);
    }
}

async fn the_tree_is_walked_along_one_line(location: &Location) {
    let (store, key) = new_game(location).await;
    let first = play(&store, &key, 0, "1").await.unwrap();
    let abandoned = play(&store, &key, 0, "2a").await.unwrap();
    let second = play(&store, &key, first, "2b").await.unwrap();
    let third = play(&store, &key, 0, "3").await.unwrap();

    let turns = store.turns(&key, third, 10).await.unwrap();
    let seen: Vec<_> =
        turns.iter().map(|t| (t.turn.action.as_str(), t.number, t.swipe, t.swipe_count)).collect();
    assert_eq!(seen, [("3", 3, 0, 1), ("2b", 2, 1, 2), ("1", 1, 0, 1)]);
    assert_eq!(store.turns(&key, third, 2).await.unwrap().len(), 2);
    assert_eq!(store.turn_before(&key, third, 2).await.unwrap(), first);
    assert_eq!(store.swipe(&key, second, 0).await.unwrap(), abandoned);
    assert_eq!(code(store.swipe(&key, second, 2).await), Some(Code::UnknownEntry));
    assert_eq!(code(store.position(&key, u64::MAX).await), Some(Code::UnknownEntry));
}

async fn a_branch_outlives_its_source(location: &Location) {
    let (store, key) = new_game(location).await;
    let first = play(&store, &key, 0, "1").await.unwrap();
    play(&store, &key, 0, "2").await.unwrap();
    let checkpoint = Checkpoint { name: "here".into(), entry_id: first, turn_count: 1 };
    store.save_checkpoint(&key, &checkpoint, &no_receipt(&key), &()).await.unwrap();
    assert_eq!(store.checkpoints(&key, "", 10).await.unwrap(), [checkpoint]);

    let source = store.head(&key).await.unwrap().game;
    let branch = GameRow { key: fresh_key("ours").await, revision: first, head: first, ..source };
    store.branch(&key, plain(&branch), &no_receipt(&key), &()).await.unwrap();
    store.delete(&key, &no_receipt(&key), &()).await.unwrap();

    assert_eq!(store.head(&branch.key).await.unwrap().entry.states.world, b"1");
    assert_eq!(count(&store, "SELECT count(*) AS n FROM entries").await, 2);
    assert_eq!(count(&store, "SELECT count(*) AS n FROM states").await, 3);
    assert_eq!(count(&store, "SELECT count(*) AS n FROM checkpoints").await, 0);
    let orphan = GameRow { key: fresh_key("ours").await, ..branch };
    assert_eq!(
        code(store.branch(&key, plain(&orphan), &no_receipt(&key), &()).await),
        Some(Code::UnknownGame)
    );
}

async fn another_tenant_sees_nothing(location: &Location) {
    let (store, key) = new_game(location).await;
    let theirs = GameKey { tenant: "theirs".into(), ..key.clone() };
    assert_eq!(code(store.head(&theirs).await), Some(Code::UnknownGame));
    assert_eq!(code(store.cancel_draft(&theirs, "a").await), Some(Code::UnknownGame));
    assert_eq!(
        code(store.delete(&theirs, &no_receipt(&theirs), &()).await),
        Some(Code::UnknownGame)
    );
    for (key, games) in [(theirs, 0), (key, 1)] {
        assert_eq!(
            store.list(&GameKey { id: String::new(), ..key }, 10).await.unwrap().len(),
            games
        );
    }
}

async fn a_retry_is_answered_from_its_receipt(location: &Location) {
    let (store, key) = new_game(location).await;
    let attempt = async |request: &str, text| {
        let once = Once::new(&key, "test", "id-1", &request.to_owned()).unwrap();
        let head = store.head(&key).await.unwrap();
        store.once(&once, add_turn(&store, &head, text, None, &once)).await
    };
    assert_eq!(attempt("same", "first").await.unwrap(), "first");
    assert_eq!(attempt("same", "second").await.unwrap(), "first");
    assert_eq!(code(attempt("other", "third").await), Some(Code::RequestIdReused));
    assert_eq!(store.head(&key).await.unwrap().entry.lineage.turn_count, 1);
}

async fn an_exclusive_draft_holds_the_game_until_it_ends(location: &Location) {
    let (store, key) = new_game(location).await;
    let held = Some(Code::TurnInProgress);
    begin(&store, &key, "a", now() + HOUR, true).await.unwrap();
    assert_eq!(code(play(&store, &key, 0, "x").await), held);
    assert_eq!(code(begin(&store, &key, "b", now() + HOUR, false).await), held);
    assert_eq!(code(begin(&store, &key, "b", now() + HOUR, true).await), held);
    store.cancel_draft(&key, "b").await.unwrap();
    assert_eq!(code(store.delete(&key, &no_receipt(&key), &()).await), held);

    store.cancel_draft(&key, "a").await.unwrap();
    let head = store.head(&key).await.unwrap();
    assert_eq!(
        code(add_turn(&store, &head, "x", Some("a"), &no_receipt(&key)).await),
        Some(Code::UnknownToken)
    );

    begin(&store, &key, "c", now() + HOUR, true).await.unwrap();
    add_turn(&store, &head, "x", Some("c"), &no_receipt(&key)).await.unwrap();

    begin(&store, &key, "d", now() - HOUR, true).await.unwrap();
    assert_eq!(code(store.draft(&key, "d").await), Some(Code::TurnExpired));
    play(&store, &key, 0, "y").await.unwrap();
}

async fn the_sweep_takes_only_what_has_expired(location: &Location) {
    let (store, key) = new_game(location).await;
    let once = no_receipt(&key).with_token("a", "reply");
    add_turn(&store, &store.head(&key).await.unwrap(), "x", None, &once).await.unwrap();
    begin(&store, &key, "b", now() + HOUR, false).await.unwrap();
    for (hours, drafts, receipts) in [(0, 1, 1), (3, 0, 1), (25, 0, 0)] {
        store.sweep(now() + HOUR * hours).await.unwrap();
        assert_eq!(count(&store, "SELECT count(*) AS n FROM drafts").await, drafts);
        assert_eq!(count(&store, "SELECT count(*) AS n FROM receipts").await, receipts);
    }
}

async fn replicas_sweep_a_backlog_together(location: &Location) {
    let (store, key) = new_game(location).await;
    let backlog = 0..sweep::ROWS_AT_ONCE * 3 + 1;
    let once = backlog.fold(no_receipt(&key), |once, n| once.with_token(&n.to_string(), ""));
    store.acknowledge(&once, &()).await.unwrap();
    let (other, later) =
        (Store::new(Db::open(location, &SCHEMA).await.unwrap()), now() + HOUR * 25);
    tokio::try_join!(store.sweep(later), other.sweep(later)).unwrap();
    assert_eq!(count(&store, "SELECT count(*) AS n FROM receipts").await, 0);
}

async fn an_unfinished_import_is_unseen_and_then_swept(location: &Location) {
    let (store, _) = new_game(location).await;
    let key = fresh_key("ours").await;
    let import = store.begin_import(&key).await.unwrap();
    assert_eq!(store.head(&key).await.err().unwrap().code(), Some(Code::UnknownGame));
    assert_eq!(
        store.list(&GameKey { id: String::new(), ..key.clone() }, 9).await.unwrap().len(),
        1
    );
    assert_eq!(store.begin_import(&key).await.err().unwrap().code(), Some(Code::GameExists));
    import.close().await;

    // As when its replica dies.
    std::mem::forget(store.begin_import(&key).await.unwrap());
    for (hours, games) in [(0, 2), (1, 1)] {
        store.sweep(now() + HOUR * hours).await.unwrap();
        assert_eq!(count(&store, "SELECT count(*) AS n FROM games").await, games);
    }
}
