//! A played game, as a playtest and the documents that it names.

use anyhow::{Context, Result};
use loremesh_diagnostics::Source;
use loremesh_game::{Line, LineEntry};
use loremesh_proto::game::v1::played::Kind;
use loremesh_proto::game::v1::{Game, Part, Played, PlayedStart, StoredTurn, part};
use loremesh_proto::rules::v1::NewMember;
use loremesh_proto::turn::v1::{Cell, Command};
use loremesh_proto::world::v1::{destination, goal};
use loremesh_rules_engine::{Ruleset, check_overlay};
use serde_json::{Map, Value, json};

use super::observe::flag;
use crate::views::object;

pub struct Recording {
    pub test: Value,
    /// By path, from the playtest's folder.
    pub files: Vec<(String, Vec<u8>)>,
    /// How many of the game's changes no verb stands for.
    pub left_out: usize,
}

/// `game` is how it stands at the end of `line`.
pub fn record(line: &Line, game: Game) -> Result<Recording> {
    let setup = line.game.setup.clone().unwrap_or_default();
    let start = line.entries.first().and_then(|entry| entry.played.kind.as_ref());
    let Some(Kind::Start(PlayedStart { party, scene_map_json })) = start else {
        anyhow::bail!("the game does not record what it was created with");
    };
    let mut files = Files { line, files: Vec::new() };
    let ruleset = setup.ruleset.unwrap_or_default();
    let mut layers: Vec<_> = ruleset.layers.iter().map(|id| json!(id)).collect();
    for (digest, n) in ruleset.layer_files.iter().zip(1..) {
        layers.push(files.add(&format!("layer-{n}.json"), digest)?);
    }
    let (outset, play) = line.entries.split_at(outset_length(&line.entries));
    let intro = outset.iter().find_map(|entry| entry.turn.as_ref());
    let edited = outset.last().filter(|entry| entry.party_edits > 0);
    let party = match edited {
        Some(entry) => loremesh_rules_engine::as_new_members(line.rules_state(entry)?)?,
        None => party.clone(),
    };
    let (mut steps, left_out) = steps(play, edited.map_or(0, |entry| entry.party_edits));
    let (ending, place) = (game.story.and_then(|it| it.ending), game.world.and_then(|it| it.place));
    steps.push(json!({ "expect": {
        "turn": game.turn_count,
        "flags": object(game.flags, flag),
        "ending": ending.map(|ending| ending.id),
        "place": place.map(|place| place.id).filter(|id| !id.is_empty()),
    }}));

    let keys = [
        ("name", json!(game.name)),
        ("ruleset", files.add_ruleset(&ruleset.digest)?),
        ("layers", layers.into()),
        ("world", files.add("world.json", &line.game.world_digest)?),
        ("story", files.add("story.json", &line.game.story_digest)?),
        ("people", files.add("people.json", &setup.people_digest)?),
        ("overlay", files.add_overlay(&setup.overlay_digest, &ruleset.digest)?),
        ("sceneMap", parsed(scene_map_json)?),
        ("seed", setup.seed.into()),
        (
            "intro",
            intro.map_or(
                json!({ "mode": "none" }),
                |it| json!({ "mode": "defined", "text": written(&it.reply) }),
            ),
        ),
        ("party", members(&party, game.party.first())?),
        ("steps", steps.into()),
    ];
    Ok(Recording { test: tidy(json!({ "playtest": 1 }), keys), files: files.files, left_out })
}

/// How many entries come before any play: the creation, a written intro, and edits of the party.
fn outset_length(entries: &[LineEntry]) -> usize {
    let is_set_up = |(before, entry): &(&LineEntry, &LineEntry)| match &entry.turn {
        Some(turn) => turn.intro,
        None => entry.played.kind.is_none() && entry.party_edits > before.party_edits,
    };
    entries.len().min(1) + entries.iter().zip(entries.iter().skip(1)).take_while(is_set_up).count()
}

/// The steps, and how many changes they leave out. The party has had `edits` before `entries`.
fn steps(entries: &[LineEntry], mut edits: u32) -> (Vec<Value>, usize) {
    let (mut steps, mut left_out) = (Vec::new(), 0);
    for LineEntry { played, turn, party_edits, .. } in entries {
        // A turn that is told again takes in the edits since, with no entry of their own.
        let new_edits = party_edits.saturating_sub(std::mem::replace(&mut edits, *party_edits));
        left_out += new_edits as usize;
        let step = match turn {
            Some(turn) => Some(told(turn, left_out == 0)),
            None => done(played),
        };
        left_out += usize::from(step.is_none() && new_edits == 0);
        steps.extend(step.map(|step| tidy(step, [("dice", json!(played.dice))])));
    }
    (steps, left_out)
}

struct Files<'l> {
    line: &'l Line,
    files: Vec<(String, Vec<u8>)>,
}

impl Files<'_> {
    fn content(&self, digest: &str) -> Result<Vec<u8>> {
        self.line.documents.get(digest).cloned().context("the export lacks one of its documents")
    }

    /// Gives the path, or null if the game has no such document.
    fn add(&mut self, path: &str, digest: &str) -> Result<Value> {
        if digest.is_empty() {
            return Ok(Value::Null);
        }
        self.files.push((path.to_owned(), self.content(digest)?));
        Ok(path.into())
    }

    /// A game keeps its map pack's overlay with any ruleset, but uses it only with the one it is for.
    fn add_overlay(&mut self, digest: &str, ruleset_digest: &str) -> Result<Value> {
        if digest.is_empty() || ruleset_digest.is_empty() {
            return Ok(Value::Null);
        }
        let ruleset = Ruleset::load(&self.content(ruleset_digest)?)?;
        let overlay = Source::parse(&self.content(digest)?);
        let fits = overlay.is_ok_and(|it| check_overlay(&it, Some(&ruleset)).value.is_some());
        self.add("overlay.json", if fits { digest } else { "" })
    }

    fn add_ruleset(&mut self, digest: &str) -> Result<Value> {
        const PATH: &str = "ruleset.json";
        if digest.is_empty() {
            return Ok(Value::Null);
        }
        let files = loremesh_rules_engine::files_of(&self.content(digest)?, PATH)?;
        self.files.extend(files);
        Ok(PATH.into())
    }
}

/// `object`, with those of `keys` that say something.
fn tidy<const N: usize>(mut object: Value, keys: [(&str, Value); N]) -> Value {
    let is_blank = |value: &Value| {
        [json!(null), json!(""), json!([]), json!({}), json!(false)].contains(value)
    };
    let keys = keys
        .into_iter()
        .filter(|(_, value)| !is_blank(value))
        .map(|(key, it)| (key.to_owned(), it));
    if let Some(object) = object.as_object_mut() {
        object.extend(keys);
    }
    object
}

fn parsed(json: &str) -> Result<Value> {
    Ok(if json.is_empty() { Value::Null } else { serde_json::from_str(json)? })
}

/// A game that was created with nobody has named its `player` itself.
fn members(party: &[NewMember], player: Option<&String>) -> Result<Value> {
    let member = |NewMember { name, sheet_json, live_json, bag, worn }: &NewMember| {
        let keys = [
            ("sheet", parsed(sheet_json)?),
            ("live", parsed(live_json)?),
            ("bag", json!(bag)),
            ("worn", json!(worn)),
        ];
        Ok(tidy(json!({ "name": name }), keys))
    };
    if party.is_empty() {
        Ok(json!([{ "name": player }]))
    } else {
        party.iter().map(member).collect()
    }
}

/// The reply as the GM wrote it, but for reasoning and for tags that could not be read.
fn written(reply: &[Part]) -> String {
    let texts = reply.iter().filter_map(|part| match part.kind.as_ref()? {
        part::Kind::Prose(text) | part::Kind::Emphasis(text) | part::Kind::Written(text) => {
            Some(text.as_str())
        }
        _ => None,
    });
    texts.collect()
}

/// While the game `is_exact`, with nothing left out, its checks are to come out as they did.
fn told(turn: &StoredTurn, is_exact: bool) -> Value {
    let said: Vec<_> = turn.messages.iter().map(|message| message.text.as_str()).collect();
    let destination =
        turn.destination.as_ref().and_then(|it| it.kind.as_ref()).map(|kind| match kind {
            destination::Kind::Cell(Cell { x, y }) => json!({ "x": x, "y": y }),
            destination::Kind::Node(id) => json!({ "node": id }),
        });
    let checks = turn.reply.iter().filter_map(|part| match part.kind.as_ref()? {
        part::Kind::Record(it)
            if is_exact && it.text.starts_with("[skill_check:") && it.refusal.is_empty() =>
        {
            Some(&it.text)
        }
        _ => None,
    });
    let expected =
        [("marked", json!(turn.marked)), ("replyHas", json!(checks.collect::<Vec<_>>()))];
    let keys = [
        ("say", said.join("\n").into()),
        ("action", json!(turn.action)),
        ("destination", destination.into()),
        ("expect", tidy(json!({ "fired": turn.fired }), expected)),
    ];
    tidy(json!({ "reply": written(&turn.reply) }), keys)
}

fn done(played: &Played) -> Option<Value> {
    Some(match played.kind.as_ref()? {
        Kind::Start(_) => return None,
        Kind::Walk(goal) => json!({ "walk": walk(goal.kind.as_ref()?) }),
        Kind::EnterMap(enters) => json!({ "map": if *enters { "enter" } else { "leave" } }),
        Kind::SetClock(it) => {
            json!({ "setClock": tidy(json!({}), [("day", it.day.into()), ("time", json!(it.time_of_day))]) })
        }
        Kind::FightStep(command) => json!({ "fight": fight(command) }),
        Kind::NextSession(_) => json!({ "nextSession": true }),
        Kind::SwitchItem(it) => {
            json!({ "switch": { "who": it.who, "item": it.item, "on": it.on } })
        }
    })
}

fn walk(goal: &goal::Kind) -> Value {
    match goal {
        goal::Kind::PlaceId(id) => json!(id),
        goal::Kind::BuildingId(id) => json!({ "building": id }),
        goal::Kind::Cell(Cell { x, y }) => json!({ "x": x, "y": y }),
    }
}

fn fight(command: &Command) -> Map<String, Value> {
    let keys = command.attributes.iter().filter_map(|(key, value)| {
        Some(match (key.as_str(), value.as_str()) {
            ("start" | "join", _) => (key.clone(), json!(command.words)),
            ("takes_life" | "critical", "false") | (_, "") => return None,
            ("takes_life", _) => ("takesLife".into(), json!(true)),
            ("critical", _) => (key.clone(), json!(true)),
            ("state", on) => (key.clone(), json!(if on == "true" { "on" } else { "off" })),
            _ => (key.clone(), json!(value)),
        })
    });
    keys.collect()
}
