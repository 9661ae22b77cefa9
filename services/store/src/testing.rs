//! Empty databases for tests.

#![expect(clippy::expect_used, reason = "only tests call this, and should fail here")]

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

use crate::Location;

/// An empty place to keep data.
pub struct Scratch {
    pub location: Location,
    _folder: Option<TempDir>,
}

impl Scratch {
    /// A temporary folder.
    pub fn sqlite() -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        Self { location: Location::Folder(folder.path().into()), _folder: Some(folder) }
    }

    /// A new schema in the throw-away database that `TEST_POSTGRES_URL` names.
    pub async fn postgres() -> Self {
        let location = Location::Postgres {
            url: empty_postgres_url().await,
            max_connections: 4,
            migrate: true,
        };
        Self { location, _folder: None }
    }
}

/// The URL of a new schema in the throw-away database that `TEST_POSTGRES_URL` names.
pub async fn empty_postgres_url() -> String {
    let url = std::env::var("TEST_POSTGRES_URL").expect("TEST_POSTGRES_URL names a database");
    let schema = format!("test_{}", uuid::Uuid::new_v4().simple());
    let mut connection = PgConnection::connect(&url).await.expect("PostgreSQL is running");
    let create = sqlx::query(AssertSqlSafe(format!("CREATE SCHEMA {schema}")));
    create.execute(&mut connection).await.expect("a schema can be created");
    format!("{url}{}options[search_path]={schema}", if url.contains('?') { '&' } else { '?' })
}

/// Makes two tests of each `async fn(&Location)`: one on SQLite, and an ignored one on PostgreSQL.
#[macro_export]
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use $crate::testing::Scratch;

            #[tokio::test(flavor = "multi_thread")]
            async fn on_sqlite() {
                super::$test(&Scratch::sqlite().location).await;
            }

            #[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs PostgreSQL at TEST_POSTGRES_URL"]
            async fn on_postgres() {
                super::$test(&Scratch::postgres().await.location).await;
            }
        }
    )*};
}
