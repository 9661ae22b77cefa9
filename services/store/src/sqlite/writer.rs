//! The one thread that writes.
//!
//! Transactions that arrive while it is busy share the next commit, and so one wait for the disk.
//! It never waits for more to arrive, and it answers none before their commit has ended.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use rusqlite::Connection;
use tokio::sync::oneshot;
use tracing::Span;

use super::bound;
use crate::StoreError;
use crate::transaction::{Done, Step};

/// Bounds how long the first of a group waits for the others.
const LARGEST_GROUP: usize = 64;

/// Dropping the last clone closes the connection, which moves the log into the file.
#[derive(Clone)]
pub(crate) struct Writer {
    jobs: mpsc::Sender<Job>,
    file: Arc<Path>,
    /// After `jobs`, whose end is what ends the thread.
    _thread: Arc<Joined>,
}

/// Waits for a thread as it is dropped, so that the process does not exit in the middle of it.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

struct Job {
    steps: Vec<Step>,
    span: Span,
    answer: oneshot::Sender<rusqlite::Result<Done>>,
}

impl Writer {
    pub fn start(connection: Connection, file: &Path) -> std::io::Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let thread = std::thread::Builder::new().name("sqlite-writer".into()).spawn(move || {
            while let Ok(first) = queue.recv() {
                let group = [first].into_iter().chain(queue.try_iter()).take(LARGEST_GROUP);
                serve(&connection, group.filter(|job: &Job| !job.answer.is_closed()).collect());
            }
        })?;
        Ok(Self { jobs, file: file.into(), _thread: Arc::new(Joined(Some(thread))) })
    }

    pub async fn commit(&self, steps: Vec<Step>) -> Result<Done, StoreError> {
        let (answer, answered) = oneshot::channel();
        let job = Job { steps, span: Span::current(), answer };
        self.jobs.send(job).map_err(|_| StoreError::Interrupted)?;
        let outcome = answered.await.map_err(|_| StoreError::Interrupted)?;
        outcome.map_err(|cause| StoreError::sqlite(&self.file, cause))
    }
}

fn serve(connection: &Connection, group: Vec<Job>) {
    let together = (group.len() > 1).then(|| commit_together(connection, &group).ok());
    // After a failure each is tried alone, so that only those that cause one get it.
    let mut outcomes = together.flatten().into_iter().flatten();
    for job in group {
        let outcome = outcomes.next().map_or_else(|| commit_alone(connection, &job), Ok);
        let _ = job.answer.send(outcome);
    }
}

fn commit_alone(connection: &Connection, job: &Job) -> rusqlite::Result<Done> {
    in_transaction(connection, || {
        let done = execute(connection, job)?;
        run(connection, if done.is_unmet() { "ROLLBACK" } else { "COMMIT" })?;
        Ok(done)
    })
}

fn commit_together(connection: &Connection, group: &[Job]) -> rusqlite::Result<Vec<Done>> {
    let execute_or_undo = |job| {
        run(connection, "SAVEPOINT one")?;
        let done = execute(connection, job)?;
        if done.is_unmet() {
            run(connection, "ROLLBACK TO one")?;
        }
        run(connection, "RELEASE one")?;
        Ok(done)
    };
    in_transaction(connection, || {
        let outcomes = group.iter().map(execute_or_undo).collect::<rusqlite::Result<_>>()?;
        run(connection, "COMMIT")?;
        Ok(outcomes)
    })
}

/// Begins a transaction for `work` to end, and rolls it back if `work` does not.
fn in_transaction<T>(
    connection: &Connection,
    work: impl FnOnce() -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    let outcome = run(connection, "BEGIN IMMEDIATE").and_then(|()| work());
    // After some failures, such as a full disk, SQLite has rolled back by itself.
    if !connection.is_autocommit() {
        run(connection, "ROLLBACK")?;
    }
    outcome
}

fn execute(connection: &Connection, job: &Job) -> rusqlite::Result<Done> {
    let mut done = Done::Changed(0);
    for step in &job.steps {
        let _span = step.span(&job.span).entered();
        done = done.after(step, bound(connection, &step.statement)?.raw_execute()? as u64);
        if done.is_unmet() {
            break;
        }
    }
    Ok(done)
}

fn run(connection: &Connection, text: &str) -> rusqlite::Result<()> {
    connection.prepare_cached(text)?.raw_execute().map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Transaction, sql};

    /// Serves one group. Each transaction writes its own number, and must then claim an id.
    fn serve_claims(claims: &[(&'static str, i64)]) -> (Vec<&'static str>, Vec<i64>) {
        let connection = Connection::open_in_memory().unwrap();
        let tables = "CREATE TABLE claims (id BIGINT PRIMARY KEY); CREATE TABLE wrote (n BIGINT)";
        connection.execute_batch(tables).unwrap();
        let jobs = claims.iter().enumerate().map(|(number, (claim, id))| {
            let mut transaction = Transaction::default();
            transaction.write(sql("INSERT INTO wrote VALUES ($1)").int(number));
            transaction.require(sql(claim).int(*id), ());
            let (answer, answered) = oneshot::channel();
            (Job { steps: transaction.steps, span: Span::none(), answer }, answered)
        });
        let (group, answers): (_, Vec<_>) = jobs.unzip();
        serve(&connection, group);
        assert!(connection.is_autocommit());
        let outcomes = answers.into_iter().map(|mut answer| match answer.try_recv().unwrap() {
            Ok(Done::Changed(_)) => "done",
            Ok(Done::Unmet(_)) => "unmet",
            Err(_) => "failed",
        });
        let mut wrote = connection.prepare("SELECT n FROM wrote ORDER BY n").unwrap();
        let wrote = wrote.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
        (outcomes.collect(), wrote)
    }

    #[test]
    fn one_that_is_refused_or_fails_leaves_nothing_and_spoils_no_other_of_its_group() {
        let polite = "INSERT INTO claims VALUES ($1) ON CONFLICT DO NOTHING";
        assert_eq!(
            serve_claims(&[(polite, 1), (polite, 1), (polite, 2)]),
            (vec!["done", "unmet", "done"], vec![0, 2])
        );
        for failing in
            ["INSERT INTO claims VALUES ($1)", "INSERT OR ROLLBACK INTO claims VALUES ($1)"]
        {
            assert_eq!(
                serve_claims(&[(polite, 1), (failing, 1), (polite, 1), (polite, 2)]),
                (vec!["done", "failed", "unmet", "done"], vec![0, 3])
            );
        }
    }
}
