//! Marinara Engine's two story routes, for tools written against them.

use axum::extract::{Path, Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Json, Router};
use http::{Method, StatusCode};
use loremesh_diagnostics::{Code, Problem, Severity, Source, describe};
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::catalog::v1::{GetWorldStoryRequest, SaveWorldStoryRequest};
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::{GetStoryRequest, SaveStoryRequest};
use loremesh_runtime::limits::MESSAGE_BYTES;
use loremesh_runtime::{Error, Peer, Result};
use serde_json::{Value, json};

use crate::{Peers, json};

pub(crate) const PREFIX: &str = "/api/";

/// What a story belongs to.
#[derive(Clone)]
enum Owner {
    Game(GameServiceClient<Peer>),
    World(CatalogServiceClient<Peer>),
}

/// A script to save, empty to delete, and the one that it should replace.
#[derive(Clone, Default)]
struct Edit {
    story_json: String,
    expected_json: Option<String>,
}

pub(crate) fn routes(peers: &Peers) -> Router {
    let game = GameServiceClient::new(peers.game.clone()).max_decoding_message_size(MESSAGE_BYTES);
    let catalog =
        CatalogServiceClient::new(peers.catalog.clone()).max_decoding_message_size(MESSAGE_BYTES);
    Router::new()
        .route("/api/game/{id}/story", any(serve).with_state(Owner::Game(game)))
        .route("/api/game-worlds/{id}/story", any(serve).with_state(Owner::World(catalog)))
}

async fn serve(
    State(mut owner): State<Owner>,
    Path(id): Path<String>,
    request: Request,
) -> Result<Response> {
    let edit = match *request.method() {
        Method::GET => None,
        Method::PUT => Some(Edit::read(&json::body(request).await?)?),
        Method::DELETE => Some(Edit::default()),
        _ => return Ok(StatusCode::METHOD_NOT_ALLOWED.into_response()),
    };
    if let Some(edit) = edit
        && let Err(error) = owner.save(&id, edit.clone(), false).await
    {
        let more = match error.code() {
            Some(Code::Stale) => json!({ "reason": "stale", "story": owner.story(&id).await? }),
            Some(Code::InvalidStory | Code::Unsupported) => {
                let problems = owner.save(&id, edit, true).await?;
                json!({ "problems": problems.iter().map(problem_json).collect::<Vec<_>>() })
            }
            _ => return Err(error),
        };
        let (status, mut body) = error.to_json();
        if let (Some(body), Value::Object(more)) = (body.as_object_mut(), more) {
            body.extend(more);
        }
        return Ok((status, Json(body)).into_response());
    }
    Ok(Json(json!({ "story": owner.story(&id).await? })).into_response())
}

impl Edit {
    fn read(body: &[u8]) -> Result<Self> {
        let malformed = |message| Error::new(Code::MalformedRequest, message);
        let source = Source::parse(body).map_err(|problem| malformed(describe(&problem)))?;
        // An answer has no room for a warning, and the script is saved without the repeat.
        if let Some(repeated_key) = source.unchecked().problems.first() {
            return Err(malformed(describe(repeated_key)));
        }
        let members = source.value().as_object();
        let members = members
            .filter(|members| {
                members.contains_key("story")
                    && members.keys().all(|key| key == "story" || key == "expected")
            })
            .ok_or_else(|| {
                malformed("the body must be {\"story\": …}, and may add \"expected\"".into())
            })?;
        let text = |key| {
            members
                .get(key)
                .map(|value| if value.is_null() { String::new() } else { value.to_string() })
        };
        Ok(Self { story_json: text("story").unwrap_or_default(), expected_json: text("expected") })
    }
}

impl Owner {
    async fn story(&mut self, id: &str) -> Result<Value> {
        let text = match self {
            Self::Game(game) => {
                game.get_story(GetStoryRequest { game_id: id.into() })
                    .await?
                    .into_inner()
                    .story_json
            }
            Self::World(catalog) => {
                catalog
                    .get_world_story(GetWorldStoryRequest { world_id: id.into() })
                    .await?
                    .into_inner()
                    .story_json
            }
        };
        if text.is_empty() {
            Ok(Value::Null)
        } else {
            serde_json::from_str(&text).map_err(Error::internal)
        }
    }

    async fn save(&mut self, id: &str, edit: Edit, dry_run: bool) -> Result<Vec<Problem>> {
        let Edit { story_json, expected_json } = edit;
        Ok(match self {
            Self::Game(game) => {
                let request_id = String::new();
                let save = SaveStoryRequest {
                    game_id: id.into(),
                    story_json,
                    expected_json,
                    dry_run,
                    request_id,
                };
                game.save_story(save).await?.into_inner().problems
            }
            Self::World(catalog) => {
                let save = SaveWorldStoryRequest {
                    world_id: id.into(),
                    story_json,
                    expected_json,
                    dry_run,
                };
                catalog.save_world_story(save).await?.into_inner().problems
            }
        })
    }
}

/// With no line or column, which would be those of the script once it was taken out of the body.
fn problem_json(problem: &Problem) -> Value {
    let severity = if problem.severity() == Severity::Error { "error" } else { "warning" };
    json!({ "severity": severity, "code": problem.code, "path": problem.path, "message": problem.message })
}
