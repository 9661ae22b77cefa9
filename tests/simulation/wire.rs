//! The calls as JSON over HTTP, and the ways in which one can go astray.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::model::{Action, PLAYER, effects};
use super::plan::Delivery;
use crate::support::{Client, Game, SAMPLE_RULESET, SAMPLE_WORLD};

/// The response, or the code of the refusal.
pub type Answer = Result<Value, String>;

#[derive(Debug, Clone)]
pub struct Request {
    method: String,
    pub body: Value,
}

/// Each edition has a flag of its own, by which a game shows which one it plays.
pub fn story(edition: u32) -> Value {
    json!({
        "storyVersion": 1,
        "flags": [
            { "id": "count", "kind": "number", "initial": 0, "gm": true },
            { "id": format!("edition_{edition}"), "kind": "bool", "initial": false },
        ],
    })
}

impl Request {
    /// `tokens` are those of the game's drafts. The caller adds the ids of the game and the request.
    pub fn new(action: Action, story_id: &str, tokens: &BTreeMap<u32, Value>) -> Self {
        let (method, body) = match action {
            Action::Create => (
                "CreateGame",
                json!({
                    "rulesetId": SAMPLE_RULESET, "worldId": SAMPLE_WORLD, "storyId": story_id,
                    "party": [{ "name": PLAYER }], "seed": 1,
                }),
            ),
            Action::Say(text) => ("Say", json!({ "text": format!("Message {text}.") })),
            Action::Begin { regenerate: true, exclusive, .. } => {
                ("BeginTurn", json!({ "regenerate": true, "exclusive": exclusive }))
            }
            Action::Begin { draft, exclusive, .. } => (
                "BeginTurn",
                json!({ "message": format!("Message {draft}."), "action": "none", "exclusive": exclusive }),
            ),
            Action::Commit { draft, reply } => {
                let (added, days) = effects(reply);
                let days = "[world: days=\"1\"]".repeat(days as usize);
                let reply = format!("Reply {reply}.[story: flag=\"count\" add=\"{added}\"]{days}");
                ("CommitTurn", json!({ "turnToken": tokens[&draft], "reply": reply }))
            }
            Action::Cancel { draft } => ("CancelTurn", json!({ "turnToken": tokens[&draft] })),
            Action::Select { swipe } => ("SelectSwipe", json!({ "swipe": swipe })),
            Action::Rewind { turn } => ("Rewind", json!({ "turn": turn })),
            Action::SaveCheckpoint(name) => ("SaveCheckpoint", json!({ "name": name })),
            Action::RestoreCheckpoint(name) => ("RestoreCheckpoint", json!({ "name": name })),
            Action::DeleteCheckpoint(name) => ("DeleteCheckpoint", json!({ "name": name })),
            Action::SetClock { day } => ("SetClock", json!({ "day": day })),
            Action::AddMember(member) => {
                ("AddMember", json!({ "member": { "name": format!("Member {member}") } }))
            }
            Action::RemoveMember(member) => {
                ("RemoveMember", json!({ "who": format!("Member {member}") }))
            }
            Action::SaveStory { edition } => {
                ("SaveStory", json!({ "storyJson": story(edition).to_string() }))
            }
            Action::StartFight => ("StartFight", json!({ "creatures": ["North Wind"] })),
            Action::Strike => {
                ("StepFight", json!({ "damage": { "target": "North Wind", "amount": "1" } }))
            }
            Action::Flee => ("StepFight", json!({ "outcome": "flee" })),
            Action::Branch { entry } => ("BranchGame", json!({ "entryId": entry })),
            Action::Delete => ("DeleteGame", json!({})),
        };
        Self { method: format!("game/{method}"), body }
    }

    /// What each copy heard, if anything. A second copy goes through the second door.
    pub async fn deliver(
        self,
        delivery: Delivery,
        [door, other_door]: [Client; 2],
        usual_time: Duration,
    ) -> Vec<Option<Answer>> {
        let (unsent, patience) = match delivery {
            Delivery::Bare | Delivery::Once => return vec![self.send(&door).await],
            Delivery::Twice => {
                let (one, other) = tokio::join!(self.send(&door), self.send(&other_door));
                return vec![one, other];
            }
            Delivery::CutShort => (1, Duration::ZERO),
            Delivery::HangUp(percent) => (0, usual_time * percent / 100),
        };
        // It fails only where a restart has hung up first.
        let _ = self.hang_up(&door, unsent, patience).await;
        vec![None]
    }

    /// `None` if the caller cannot tell whether the call applied.
    pub async fn send(&self, door: &Client) -> Option<Answer> {
        let response =
            door.http.post(door.address(&self.method)).json(&self.body).send().await.ok()?;
        let is_answered = response.status().is_success();
        let body: Value = response.json().await.ok()?;
        match body["details"][0]["debug"]["reason"].as_str() {
            _ if is_answered => Some(Ok(body)),
            Some("unavailable" | "deadline") => None,
            code => Some(Err(code.map_or_else(|| body.to_string(), Into::into))),
        }
    }

    /// Returns once the server has hung up too, so that the call cannot turn up in a later round.
    async fn hang_up(
        &self,
        door: &Client,
        unsent: usize,
        patience: Duration,
    ) -> std::io::Result<()> {
        let (host, body) = (door.url.trim_start_matches("http://"), self.body.to_string());
        let text = format!(
            "POST {} HTTP/1.1\r\nhost: {host}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            door.address(&self.method).trim_start_matches(&door.url),
            body.len(),
        );
        let mut connection = TcpStream::connect(host).await?;
        connection.write_all(&text.as_bytes()[..text.len() - unsent]).await?;
        tokio::time::sleep(patience).await;
        connection.shutdown().await?;
        connection.read_to_end(&mut Vec::new()).await.map(drop)
    }
}

/// How a game stands, or null if there is no such game.
pub async fn read(game: Game) -> Value {
    let shown = match game.try_call("GetGame", json!({})).await {
        Err(refusal) if refusal.code == "unknown-game" => return Value::Null,
        answer => answer.unwrap()["game"].take(),
    };
    let mut foe_health = Value::Null;
    if shown["fight"].is_object() {
        let fight = game.call("GetFight", json!({})).await;
        let mut fighters = fight["fight"]["fighters"].as_array().unwrap().iter();
        foe_health = fighters.find(|it| it["foe"] == true).unwrap()["health"].clone();
    }
    json!({
        "game": shown,
        "turns": game.call("ListTurns", json!({ "pageSize": 200 })).await["turns"].take(),
        "checkpoints": game.call("ListCheckpoints", json!({})).await["checkpoints"].take(),
        "foeHealth": foe_health,
    })
}
