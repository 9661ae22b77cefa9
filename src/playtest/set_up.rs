//! Imports a playtest's documents, and creates its game.

use std::borrow::Cow;

use anyhow::{Result, bail};
use loremesh_diagnostics::{Problem, REPEATED_KEY, decode, describe};
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::catalog::v1::{Document, ImportFileRequest};
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::{CreateGameRequest, Game, GetPartyRequest};
use loremesh_proto::rules::v1::NewMember;
use loremesh_proto::turn::v1::Intro;
use loremesh_runtime::{Error, Peer};
use serde_json::Value;

use super::format::{Member, Playtest};
use crate::files::{Input, names_a_file};

/// A longer text is sent compact, since white space counts toward the limit of a scene map.
const LONGEST_AS_WRITTEN: usize = 64 << 10;
const DEFAULT_SEED: u64 = 1;
const DEFAULT_PLAYER: &str = "Ira";

pub async fn create_game(input: &Input, test: &Playtest, gateway: Peer) -> Result<Game> {
    let mut importer = Importer {
        input,
        catalog: CatalogServiceClient::new(gateway.clone()),
        own_layers: Vec::new(),
        game: CreateGameRequest {
            seed: Some(test.seed.unwrap_or(DEFAULT_SEED)),
            test: true,
            scene_map_json: json_text(input, "sceneMap", test.scene_map.as_ref())?,
            intro: test.intro.as_ref().map(|intro| Intro {
                mode: intro.mode.clone(),
                text: intro.text.clone(),
                locked: intro.locked,
            }),
            ..Default::default()
        },
    };
    importer.game.ruleset_id = importer.import("ruleset", "ruleset", test.ruleset.as_ref()).await?;
    importer.game.world_id = importer.import("world", "world", test.world.as_ref()).await?;
    importer.game.story_id = importer.import("story", "story", test.story.as_ref()).await?;
    importer.game.people_id = importer.import("people", "people", test.people.as_ref()).await?;
    importer.game.overlay_id = importer.import("overlay", "overlay", test.overlay.as_ref()).await?;
    for (index, layer) in test.layers.iter().enumerate() {
        let is_id = |word: &&str| !names_a_file(word, &importer.own_layers, input.folder());
        let id = match layer.as_str().filter(is_id) {
            Some(id) => id.to_owned(),
            None => importer.import("layer", &format!("layers.{index}"), Some(layer)).await?,
        };
        importer.game.layers.push(id);
    }
    let alone = [Member { name: DEFAULT_PLAYER.into(), ..Member::default() }];
    let party = test.party.as_deref().unwrap_or(&alone).iter().enumerate();
    let party = party.map(|(index, member)| new_member(input, index, member));
    let request = CreateGameRequest { party: party.collect::<Result<_>>()?, ..importer.game };
    let has_sheets = request.party.iter().any(|member| !member.sheet_json.is_empty());
    let mut games = GameServiceClient::new(gateway);
    let created = games.create_game(request).await.map_err(Error::from)?;
    let game = created.into_inner().game.unwrap_or_default();
    if has_sheets {
        warn_of_misfits(&mut games, &game).await?;
    }
    Ok(game)
}

/// A value of the wrong type, such as a number in quotes, is kept but plays as the default.
async fn warn_of_misfits(games: &mut GameServiceClient<Peer>, game: &Game) -> Result<()> {
    let request = GetPartyRequest { game_id: game.id.clone(), ..Default::default() };
    for member in games.get_party(request).await.map_err(Error::from)?.into_inner().members {
        for note in member.notes {
            eprintln!("warning: the sheet of {:?}: {note}", member.name);
        }
    }
    Ok(())
}

struct Importer<'a> {
    input: &'a Input,
    catalog: CatalogServiceClient<Peer>,
    /// The ids of the ruleset's layers.
    own_layers: Vec<String>,
    /// The game so far, whose documents the later ones are checked against.
    game: CreateGameRequest,
}

impl Importer<'_> {
    /// Imports a document outside the library, where no version clashes, and returns its id.
    async fn import(
        &mut self,
        kind: &str,
        place: &str,
        document: Option<&Value>,
    ) -> Result<String> {
        let Some(document) = document else { return Ok(String::new()) };
        let file = written(self.input, place, document)?;
        let name = document.as_str().map_or_else(|| format!("the {kind}"), str::to_owned);
        let request = ImportFileRequest {
            name: name.clone(),
            beside: if kind == "ruleset" { file.assets() } else { Default::default() },
            content: file.bytes,
            world_id: self.game.world_id.clone(),
            ruleset_id: if matches!(kind, "layer" | "overlay") {
                self.game.ruleset_id.clone()
            } else {
                String::new()
            },
            unlisted: true,
            ..Default::default()
        };
        let imported = self.catalog.import_file(request).await.map_err(Error::from)?.into_inner();
        let Document { kind: found, layers, .. } = imported.document.unwrap_or_default();
        if found != kind {
            bail!("{name} is a {found}, not a {kind}");
        }
        if kind == "ruleset" {
            self.own_layers = layers.into_iter().map(|layer| layer.id).collect();
        }
        // A world loads without a story that does not fit, which a test of that story must hear of.
        let matters = |note: &&Problem| {
            note.path.split('.').next() == Some("story")
                || (note.code == REPEATED_KEY && document.is_string())
        };
        for note in imported.notes.iter().filter(matters) {
            eprintln!("warning: {name}: {}", describe(note));
        }
        Ok(imported.id)
    }
}

/// The file that a path names, or else the document as it stands at `place` in the playtest.
/// Either way, its problems have the lines that its author sees.
fn written(input: &Input, place: &str, document: &Value) -> Result<Input> {
    if let Value::String(path) = document {
        return input.sibling(path);
    }
    let steps: Vec<_> = place.split('.').map(str::to_owned).collect();
    Ok(Input { path: input.path.clone(), bytes: input.source()?.excerpt(&steps).into() })
}

/// That document as JSON text. Empty for none.
pub fn json_text(input: &Input, place: &str, document: Option<&Value>) -> Result<String> {
    let Some(document) = document.filter(|it| !it.is_null()) else { return Ok(String::new()) };
    let file = written(input, place, document)?;
    let value = if document.is_string() { file.value()? } else { document.clone() };
    let text = decode(&file.bytes).ok().filter(|text| text.len() <= LONGEST_AS_WRITTEN);
    Ok(text.map_or_else(|| value.to_string(), Cow::into_owned))
}

fn new_member(input: &Input, index: usize, member: &Member) -> Result<NewMember> {
    Ok(NewMember {
        name: member.name.clone(),
        sheet_json: json_text(input, &format!("party.{index}.sheet"), member.sheet.as_ref())?,
        live_json: json_text(input, &format!("party.{index}.live"), member.live.as_ref())?,
        bag: member.bag.clone(),
        worn: member.worn.clone(),
    })
}
