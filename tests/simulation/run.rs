//! One seed, round by round. In a round several games get calls at once, and the server may restart
//! under them. Then each lost answer is asked for again, and the games are read and judged.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::judge::Judge;
use super::mesh::Mesh;
use super::model::{Action, Tree};
use super::plan::{Delivery, Planner, Restart};
use super::wire::{self, Answer, Request};
use crate::support::{Client, Game};

const FEWEST_GAMES: usize = 3;
const MOST_GAMES_IN_PLAY: usize = 4;
const MOST_RETRIES: usize = 50;
const STEPS_SHOWN: usize = 30;

pub struct Run {
    seed: u64,
    planner: Planner,
    mesh: Mesh,
    story_id: String,
    tables: Vec<Table>,
    usual_time: Duration,
    steps: Vec<String>,
}

/// One game, as its clients know it.
#[derive(Default)]
struct Table {
    id: String,
    /// Each that fits all that has been seen.
    trees: Vec<Tree>,
    tokens: BTreeMap<u32, Value>,
    /// The calls that have applied, and can be sent again.
    applied: Vec<Call>,
}

#[derive(Clone)]
struct Call {
    table: usize,
    action: Action,
    request: Request,
    delivery: Delivery,
    /// What it was answered in an earlier round, if it is a late retry.
    first_answer: Option<Value>,
}

impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { table, action, delivery, first_answer, .. } = self;
        let again = if first_answer.is_some() { " again" } else { "" };
        write!(formatter, "  game {table}: {action:?}{again}, {delivery:?}")
    }
}

impl Run {
    pub fn new(seed: u64, mesh: Mesh) -> Self {
        Self {
            seed,
            planner: Planner::new(seed),
            mesh,
            story_id: String::new(),
            tables: Vec::new(),
            usual_time: Duration::from_millis(20),
            steps: Vec::new(),
        }
    }

    /// Returns what was done, step by step.
    pub async fn play(mut self, rounds: u32) -> Vec<String> {
        self.story_id = self.mesh.doors()[0].import(&wire::story(0)).await;
        for round in 1..=rounds {
            // At the end, all must come from the disk and nothing from a cache.
            let last = (round == rounds).then_some(Restart { after: 50, graceful: false });
            let restart = last.or(self.planner.restart());
            self.steps.push(
                restart.map_or(format!("round {round}"), |it| format!("round {round}: {it:?}")),
            );
            let calls = self.plan(restart.is_none());
            let first_step = self.steps.len();
            self.steps.extend(calls.iter().map(Call::to_string));
            let answers = self.deliver(&calls, restart).await;
            for (step, answers) in self.steps[first_step..].iter_mut().zip(&answers) {
                *step += &format!(
                    ": {}",
                    outcome(answers).as_ref().map_or_else(String::as_str, |_| "ok")
                );
            }
            self.judge(calls, answers, restart.is_some()).await;
        }
        std::mem::take(&mut self.steps)
    }

    fn plan(&mut self, is_calm: bool) -> Vec<Call> {
        let mut live: Vec<_> =
            (0..self.tables.len()).filter(|it| self.tables[*it].trees[0].exists).collect();
        let mut calls = Vec::new();
        if live.len() < FEWEST_GAMES {
            self.tables.push(Table { trees: vec![Tree::default()], ..Table::default() });
            calls.push(self.call(self.tables.len() - 1, Action::Create, is_calm));
        }
        self.planner.random.shuffle(&mut live);
        for table in live.into_iter().take(MOST_GAMES_IN_PLAY) {
            let Table { trees, applied, .. } = &self.tables[table];
            if self.planner.chance(10)
                && let Some(old) = self.planner.random.choice(applied)
            {
                calls.push(Call { delivery: self.planner.delivery(false), ..old.clone() });
                continue;
            }
            for action in self.planner.rivals(&trees[0]) {
                calls.push(self.call(table, action, is_calm));
            }
        }
        calls
    }

    fn call(&mut self, table: usize, action: Action, is_calm: bool) -> Call {
        let Table { id, tokens, .. } = &self.tables[table];
        let mut request = Request::new(action, &self.story_id, tokens);
        if action != Action::Create {
            request.body["gameId"] = id.as_str().into();
        }
        let delivery = self.planner.delivery(is_calm);
        let token_suffices = matches!(action, Action::Commit { .. }) && self.planner.chance(70);
        if delivery != Delivery::Bare && !token_suffices {
            request.body["requestId"] = format!("request {}", self.planner.number()).into();
        }
        Call { table, action, request, delivery, first_answer: None }
    }

    fn doors(&mut self) -> [Client; 2] {
        let mut doors = self.mesh.doors();
        self.planner.random.shuffle(&mut doors);
        doors
    }

    /// What the copies of each call were answered in the end.
    async fn deliver(&mut self, calls: &[Call], restart: Option<Restart>) -> Vec<Vec<Answer>> {
        let (began, mut sent) = (Instant::now(), Vec::new());
        for Call { request, delivery, .. } in calls {
            sent.push(tokio::spawn(request.clone().deliver(
                *delivery,
                self.doors(),
                self.usual_time,
            )));
        }
        if let Some(restart) = restart {
            tokio::time::sleep(self.usual_time * restart.after / 100).await;
            self.mesh.restart(restart).await;
        }
        let heard = join_all(sent).await;
        if calls.iter().all(|it| !matches!(it.delivery, Delivery::HangUp(_))) && restart.is_none() {
            self.usual_time = (self.usual_time + began.elapsed().min(self.usual_time * 2)) / 2;
        }
        let settled = calls.iter().zip(heard).map(|(call, heard)| {
            let [door, _] = self.doors();
            settle(call, heard.unwrap(), door, restart.is_none())
        });
        join_all(settled).await
    }

    async fn judge(&mut self, calls: Vec<Call>, answers: Vec<Vec<Answer>>, has_restarted: bool) {
        let mut new_calls = BTreeMap::<usize, Vec<(Action, &Answer)>>::new();
        for (call, answers) in calls.iter().zip(&answers) {
            let answer = outcome(answers);
            self.note(call, answer);
            let is_alone = calls.iter().filter(|it| it.table == call.table).count() == 1;
            for other in answers.iter().filter(|it| is_alone || it.is_ok()) {
                assert_eq!(
                    other, answer,
                    "two copies of {:?} were answered differently",
                    call.action
                );
            }
            let rivals = new_calls.entry(call.table).or_default();
            match &call.first_answer {
                Some(first) => {
                    assert_eq!(answer.as_ref(), Ok(first), "a late retry was answered differently")
                }
                None => rivals.push((call.action, answer)),
            }
        }
        for (table, calls) in &new_calls {
            self.check(*table, calls).await;
            self.adopt_branch(*table, calls).await;
        }
        if has_restarted {
            for table in 0..self.tables.len() {
                self.check(table, &[]).await;
            }
        }
        self.check_the_list().await;
    }

    fn note(&mut self, call: &Call, answer: &Answer) {
        let Call { action, first_answer, request, .. } = call;
        let (Ok(answer), None, table) = (answer, first_answer, &mut self.tables[call.table]) else {
            return;
        };
        match action {
            Action::Create => table.id = answer["game"]["id"].as_str().unwrap().into(),
            Action::Begin { draft, .. } => {
                table.tokens.extend([(*draft, answer["turnToken"].clone())])
            }
            _ => {}
        }
        if request.body.get("requestId").or(request.body.get("turnToken")).is_some() {
            table.applied.push(Call { first_answer: Some(answer.clone()), ..call.clone() });
        }
    }

    async fn check(&mut self, number: usize, calls: &[(Action, &Answer)]) {
        let [client, _] = self.doors();
        let table = &mut self.tables[number];
        let view = wire::read(Game { client, id: table.id.clone() }).await;
        table.trees = Judge::explain(&table.trees, calls, &view)
            .unwrap_or_else(|objections| panic!("game {number}: {objections}"));
    }

    /// Gives a table to the game that these calls branched off, if they did.
    async fn adopt_branch(&mut self, source: usize, calls: &[(Action, &Answer)]) {
        let Some((_, Ok(answer))) =
            calls.iter().find(|(it, _)| matches!(it, Action::Branch { .. }))
        else {
            return;
        };
        let trees =
            self.tables[source].trees.iter_mut().map(|tree| *tree.branch.take().unwrap()).collect();
        let id = answer["game"]["id"].as_str().unwrap().into();
        self.tables.push(Table { id, trees, ..Table::default() });
        self.check(self.tables.len() - 1, &[]).await;
    }

    async fn check_the_list(&mut self) {
        let listed = self.doors()[0].call("game/ListGames", json!({ "pageSize": 200 })).await;
        let listed =
            listed["games"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap());
        let live = self.tables.iter().filter(|it| it.trees[0].exists).map(|it| it.id.as_str());
        let (listed, live): (BTreeSet<_>, BTreeSet<_>) = (listed.collect(), live.collect());
        assert_eq!(listed, live, "a game was lost, or made twice");
    }
}

/// Of two copies, one may have been refused before a rival made way for the other.
fn outcome(answers: &[Answer]) -> &Answer {
    answers.iter().find(|it| it.is_ok()).unwrap_or(&answers[0])
}

/// Retries a call, as a careful client would, until it is known whether it applied.
async fn settle(
    call: &Call,
    mut heard: Vec<Option<Answer>>,
    door: Client,
    is_calm: bool,
) -> Vec<Answer> {
    let has_hung_up = matches!(call.delivery, Delivery::CutShort | Delivery::HangUp(_));
    for answer in heard.iter_mut().filter(|answer| answer.is_none()) {
        let Call { table, action, .. } = call;
        assert!(
            has_hung_up || !is_calm,
            "game {table}: {action:?} failed on a server that is well"
        );
        for _ in 0..MOST_RETRIES {
            *answer = call.request.send(&door).await;
            if answer.is_some() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
    heard
        .into_iter()
        .map(|it| it.unwrap_or_else(|| panic!("{:?} is never answered", call.action)))
        .collect()
}

impl Drop for Run {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let last = self.steps[self.steps.len().saturating_sub(STEPS_SHOWN)..].join("\n");
            eprintln!("The last steps:\n{last}\nTo replay them, set TEST_SEEDS={}.", self.seed);
        }
    }
}
