//! What the model writes besides turns: a world's brief, and a scene map.

use loremesh_diagnostics::Code;
use loremesh_narrator::{Written, write_brief, write_document};
use loremesh_proto::catalog::v1::{GenerateWorldRequest, GetBriefPromptRequest};
use loremesh_proto::game::v1::*;
use loremesh_proto::world::v1::act_request::Act;
use loremesh_proto::world::v1::{SceneMapOrder, Subject};
use loremesh_runtime::{Error, Result};
use loremesh_text::{cut, one_line};
use serde_json::{Map, Value};

use crate::Games;
use crate::calls::within_limit;
use crate::store::{GameKey, Once, Position};
use crate::turn::tell;

const WISH_BYTES: usize = 4000;
const LONGEST_NARRATION: usize = 3000;

const GRID_FORM: &str = r#"{"type": "grid", "name", "description", "width": 6, "height": 6, "partyPosition": {"x", "y"},
 "cells": [{"x", "y", "emoji", "label", "terrain", "discovered"}]}
x and y count from 0. Write one cell for each. A terrain is one of grass, forest, water, mountain, desert, snow, town, road, cave and dungeon.
Only the party's cell and those round it are discovered."#;
const NODE_FORM: &str = r#"{"type": "node", "name", "description", "partyPosition": "a node's id",
 "nodes": [{"id", "x", "y", "emoji", "label", "discovered"}], "edges": [{"from": id, "to": id}]}
Write 5 to 10 nodes, with x and y from 0 to 100. Edges must lead from the party's node to every other.
Only the party's node is discovered."#;

impl Games {
    pub(crate) async fn write_brief(
        &self,
        request: WriteBriefRequest,
    ) -> Result<WriteBriefResponse> {
        let WriteBriefRequest { kit, premise, ruleset_id, ruleset_version, layers } = request;
        let asked = GetBriefPromptRequest {
            kit: kit.clone(),
            premise: premise.clone(),
            ruleset_id,
            ruleset_version,
            layers,
        };
        let prompt = self.library.clone().get_brief_prompt(asked).await?.into_inner().prompt;
        let check = |brief_json: String| {
            let trial = GenerateWorldRequest {
                kit: kit.clone(),
                brief_json: brief_json.clone(),
                dry_run: true,
                ..GenerateWorldRequest::default()
            };
            let mut library = self.library.clone();
            async move {
                verdict(
                    library.generate_world(trial).await.map(|_| brief_json).map_err(Error::from),
                )
            }
        };
        write_brief(self.narrator.model.as_ref(), prompt, &premise, check).await
    }

    pub(crate) async fn write_scene_map(
        &self,
        request: WriteSceneMapRequest,
    ) -> Result<WriteSceneMapResponse> {
        let key = GameKey::named(&request.game_id)?;
        within_limit("the wish", &request.wish, WISH_BYTES)?;
        let once = Once::new(&key, "write scene map", &request.request_id, &request)?;
        // All that would refuse the map is looked at before the model is paid for one.
        if let Some(first_answer) = self.store.recall(&once).await? {
            return Ok(first_answer);
        }
        if self.store.pulse(&key).await?.holder.is_some() {
            return Err(self.store.why_refused(&key, None).await);
        }
        let (head, order) = (self.store.head(&key).await?, request.order.unwrap_or_default());
        self.try_act(&head, Act::GenerateSceneMap(order.clone())).await?;

        let maps = self.show(&key.id, Subject::SceneMaps, false, None).await?.scene_maps;
        let replaced = maps.first().filter(|_| !order.keep_current);
        let id =
            replaced.map_or_else(|| format!("map-{}", head.game.revision), |map| map.id.clone());
        let kinds = [order.r#type.as_str(), maps.first().map_or("", |map| &map.r#type)];
        let kind = kinds.into_iter().find(|kind| !kind.is_empty()).unwrap_or("grid");
        let prompt = self.scene_map_prompt(&head, kind, &request.wish).await?;
        let check = |json: String| {
            let (head, act) = (&head, as_ordered(&json, &id, kind, &order));
            async move {
                match act {
                    Ok(act) => verdict(self.try_act(head, act.clone()).await.map(|_| act)),
                    Err(wrong) => Ok(Err(wrong.to_string())),
                }
            }
        };
        let Written { document, usage } =
            write_document(self.narrator.model.as_ref(), prompt, check).await?;
        let (act, note) = match document {
            Ok(act) => (act, String::new()),
            Err(why) => {
                (Act::GenerateSceneMap(order), format!("The map was generated, since {why}"))
            }
        };
        let attempt = async {
            let respond = |game, _| WriteSceneMapResponse { game, note, usage };
            self.act_on(self.store.head(&key).await?, act, &once, respond).await
        };
        self.store.once(&once, attempt).await
    }

    /// The players will see the map, so the model is told only what they know.
    async fn scene_map_prompt(&self, head: &Position, kind: &str, wish: &str) -> Result<String> {
        let narration = match head.entry.lineage.latest_reply {
            0 => String::new(),
            id => tell(&self.store.turn(&head.game.key, id).await?.1).narration,
        };
        let place = head.entry.carry.venue.as_ref().map_or("", |venue| &venue.place_name);
        let mut prompt =
            "Draw a small map of the present scene in a role-playing game.\n\n".to_owned();
        for (heading, text) in [
            ("The party is at", place),
            ("Last narrated", cut(&narration, LONGEST_NARRATION)),
            ("The map should show", wish),
        ] {
            if !text.trim().is_empty() {
                prompt += &format!("{heading}: {}\n", one_line(text));
            }
        }
        let form = if kind == "grid" { GRID_FORM } else { NODE_FORM };
        Ok(format!("{prompt}\nAnswer with one JSON object and nothing else.\n{form}"))
    }
}

/// Saves the model's map under the id, the type and any name that were ordered.
fn as_ordered(json: &str, id: &str, kind: &str, order: &SceneMapOrder) -> serde_json::Result<Act> {
    let mut map: Map<String, Value> = serde_json::from_str(json)?;
    let ordered = [("id", id), ("type", kind), ("name", &order.name)];
    let ordered = ordered.into_iter().filter(|(_, value)| !value.is_empty());
    map.extend(ordered.map(|(field, value)| (field.to_owned(), value.into())));
    Ok(Act::SaveSceneMapJson(Value::from(map).to_string()))
}

/// Tells a refusal of the model's document, which it may mend, from a failure to check it.
fn verdict<T>(checked: Result<T>) -> Result<Result<T, String>> {
    use Code::{InvalidArgument, InvalidFile, Limit, Unsupported};
    match checked {
        Err(error)
            if matches!(
                error.code(),
                Some(InvalidArgument | InvalidFile | Limit | Unsupported)
            ) =>
        {
            Ok(Err(error.to_string()))
        }
        checked => checked.map(Ok),
    }
}
