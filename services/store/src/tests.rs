use std::time::Duration;

use crate::{Db, Location, Schema, StoreError, Transaction, on_both_databases, sql};

const CREATE: &str = "CREATE TABLE notes (id BIGINT PRIMARY KEY, body TEXT NOT NULL)";
const WIDEN: &str = "ALTER TABLE notes ADD COLUMN blob BYTEA";
const RENAME: &str = "-- breaking\nALTER TABLE notes RENAME COLUMN body TO words";
const FIRST: Schema = Schema { service: "notes", migrations: &[CREATE] };
const SECOND: Schema = Schema { service: "notes", migrations: &[CREATE, WIDEN] };
const THIRD: Schema = Schema { service: "notes", migrations: &[CREATE, WIDEN, RENAME] };

on_both_databases!(
    an_older_binary_starts_until_a_migration_breaks_it,
    a_migration_keeps_the_rows,
    values_come_back_as_they_went_in,
    a_transaction_whose_requirement_is_unmet_changes_nothing,
    of_many_writers_at_once_each_gets_its_own_answer,
    a_call_dropped_at_any_moment_leaves_later_writes_durable,
);

async fn count(db: &Db) -> u32 {
    db.row(sql("SELECT count(*) AS n FROM notes")).await.unwrap().unwrap().int("n").unwrap()
}

async fn a_migration_keeps_the_rows(location: &Location) {
    let old = Db::open(location, &FIRST).await.unwrap();
    old.write(sql("INSERT INTO notes VALUES (1, 'kept')")).await.unwrap();
    let new = Db::open(location, &SECOND).await.unwrap();
    let row = new.row(sql("SELECT body, blob FROM notes")).await.unwrap().unwrap();
    assert_eq!((row.text("body").unwrap(), row.bytes("blob").unwrap()), ("kept".into(), vec![]));
}

async fn an_older_binary_starts_until_a_migration_breaks_it(location: &Location) {
    assert_eq!(Db::migrate(location, &SECOND).await.unwrap(), 2);
    assert_eq!(count(&Db::open(location, &FIRST).await.unwrap()).await, 0);
    assert_eq!(Db::migrate(location, &THIRD).await.unwrap(), 1);
    assert!(matches!(Db::open(location, &SECOND).await, Err(StoreError::Newer(3))));
    assert_eq!(Db::migrate(location, &THIRD).await.unwrap(), 0);
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL"]
async fn a_server_that_may_not_migrate_starts_only_after_the_migration() {
    let url = crate::testing::empty_postgres_url().await;
    let location = Location::Postgres { url, max_connections: 1, migrate: false };
    for schema in [&FIRST, &SECOND] {
        assert!(matches!(Db::open(&location, schema).await, Err(StoreError::Unmigrated)));
        assert_eq!(Db::migrate(&location, schema).await.unwrap(), 1);
        assert_eq!(count(&Db::open(&location, schema).await.unwrap()).await, 0);
    }
    assert!(Db::open(&location, &FIRST).await.is_ok());
}

async fn values_come_back_as_they_went_in(location: &Location) {
    let db = Db::open(location, &SECOND).await.unwrap();
    let insert = sql("INSERT INTO notes VALUES ($1, $2, $3)");
    db.write(insert.int(i64::MAX).text("'); 葵\0").bytes(b"12\0\xff")).await.unwrap();
    let row = db.row(sql("SELECT * FROM notes")).await.unwrap().unwrap();
    assert_eq!(row.int::<i64>("id").unwrap(), i64::MAX);
    assert!(row.int::<u32>("id").is_err());
    assert_eq!(row.text("body").unwrap(), "'); 葵\u{fffd}");
    assert_eq!(row.bytes("blob").unwrap(), b"12\0\xff");
}

/// Writes the note `id`, and must then be the first to write the note `claim`.
fn claiming(id: u32, claim: u32) -> Transaction<&'static str> {
    let insert = |id| sql("INSERT INTO notes VALUES ($1, '') ON CONFLICT DO NOTHING").int(id);
    let mut transaction = Transaction::default();
    transaction.require(insert(id), "id");
    transaction.require(insert(claim), "claim");
    transaction
}

async fn a_transaction_whose_requirement_is_unmet_changes_nothing(location: &Location) {
    let db = Db::open(location, &FIRST).await.unwrap();
    assert_eq!(db.commit(claiming(1, 2)).await.unwrap(), Ok(2));
    assert_eq!(db.commit(claiming(1, 3)).await.unwrap(), Err("id"));
    assert_eq!(db.commit(claiming(3, 2)).await.unwrap(), Err("claim"));
    assert_eq!(count(&db).await, 2);
}

async fn of_many_writers_at_once_each_gets_its_own_answer(location: &Location) {
    let db = Db::open(location, &FIRST).await.unwrap();
    let writers = (0..200).map(|id| {
        let db = db.clone();
        tokio::spawn(async move { (id, db.commit(claiming(id, 1000 + id / 4)).await.unwrap()) })
    });
    for writer in writers.collect::<Vec<_>>() {
        let (id, outcome) = writer.await.unwrap();
        let found = db.look_up(sql("SELECT id FROM notes WHERE id = $1").int(id)).await.unwrap();
        assert_eq!(found.len(), usize::from(outcome.is_ok()));
    }
    assert_eq!(count(&db).await, 100);
}

async fn a_call_dropped_at_any_moment_leaves_later_writes_durable(location: &Location) {
    let db = Db::open(location, &FIRST).await.unwrap();
    for id in 1..=50u32 {
        let _ = tokio::time::timeout(Duration::ZERO, db.commit(claiming(0, 0))).await;
        db.write(sql("INSERT INTO notes VALUES ($1, '')").int(id)).await.unwrap();
    }
    assert_eq!(count(&Db::open(location, &FIRST).await.unwrap()).await, 50);
}
