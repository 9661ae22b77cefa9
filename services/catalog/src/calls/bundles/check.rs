//! Checks the documents of an exported game. Evaluators trust what is stored, so nothing is stored
//! on the word of a file.

use std::collections::BTreeMap;

use loremesh_diagnostics::Code;
use loremesh_packages_engine::stored_documents;
use loremesh_proto::catalog::v1::{Media, Pins};
use loremesh_proto::limits::MOST_LAYERS;
use loremesh_proto::world::v1::Gazetteer;
use loremesh_rules_engine::CheckedRuleset;
use loremesh_runtime::{Error, Result};
use prost::Message;

use crate::map_pack::media_type;
use crate::store::{Batch, NewTranslation};
use crate::{Against, Authored, Inspection, Kind, inspect};

const MOST_MEDIA_INDEX_BYTES: usize = 1 << 20;
const MOST_TRANSLATIONS: usize = 64;

#[derive(Default)]
pub(super) struct Bundle {
    /// By digest.
    pub contents: BTreeMap<String, Vec<u8>>,
    pub translations: Vec<Vec<u8>>,
}

#[derive(Default)]
pub(super) struct CheckedBundle {
    /// The digests of what the checks gave, which a later Loremesh may store in another form.
    pub pins: Pins,
    pub batch: Batch,
    pub ruleset: Option<CheckedRuleset>,
    pub translations: Vec<NewTranslation>,
}

impl Bundle {
    /// What no pin leads to is left out.
    pub fn check(mut self, mut pins: Pins) -> Result<CheckedBundle> {
        let mut checked = CheckedBundle::default();
        let batch = &mut checked.batch;
        if let Some(pin) = &mut pins.ruleset {
            if pin.layers.len() + pin.layer_files.len() > MOST_LAYERS {
                return Err(damaged("it has too many layers"));
            }
            let ruleset = check_ruleset(self.get(&pin.digest)?)?;
            pin.digest = batch.add(Some(ruleset.content.clone()));
            checked.ruleset = Some(ruleset);
            // Not against the ruleset: a layer that an upgrade has outdated is only out of force.
            for digest in &mut pin.layer_files {
                *digest = batch.add(self.content(digest, Kind::Layer, None)?);
            }
        }
        let mut gazetteer = Gazetteer::default();
        if let Some(Authored::World { world, .. }) =
            self.authored(&pins.world_digest, Kind::World, None)?
        {
            (pins.world_digest, gazetteer) = (batch.add(Some(world.content)), world.gazetteer);
        }
        for (digest, kind, world) in [
            (&mut pins.story_digest, Kind::Story, Some(&gazetteer)),
            (&mut pins.people_digest, Kind::People, None),
            (&mut pins.overlay_digest, Kind::Overlay, None),
        ] {
            *digest = batch.add(self.content(digest, kind, world)?);
        }
        if !pins.media_digest.is_empty() {
            self.take_media(&pins.media_digest, batch)?;
        }
        if self.translations.len() > MOST_TRANSLATIONS {
            return Err(damaged("it has too many translations"));
        }
        for content in &self.translations {
            if let Authored::Translation(it) =
                accept(content, Kind::Translation, Against::default())?
            {
                checked.translations.push(NewTranslation::new(it, ""));
            }
        }
        Ok(CheckedBundle { pins, ..checked })
    }

    fn get(&self, digest: &str) -> Result<&[u8]> {
        self.contents.get(digest).map(Vec::as_slice).ok_or_else(lacking)
    }

    /// `None` for the empty digest.
    fn authored(
        &self,
        digest: &str,
        kind: Kind,
        world: Option<&Gazetteer>,
    ) -> Result<Option<Authored>> {
        if digest.is_empty() {
            return Ok(None);
        }
        accept(self.get(digest)?, kind, Against { world, ..Against::default() }).map(Some)
    }

    fn content(
        &self,
        digest: &str,
        kind: Kind,
        world: Option<&Gazetteer>,
    ) -> Result<Option<Vec<u8>>> {
        Ok(match self.authored(digest, kind, world)? {
            Some(Authored::Layer(layer)) => Some(layer.content),
            Some(Authored::Overlay(overlay)) => Some(overlay.content),
            Some(Authored::Story(content) | Authored::People(content)) => Some(content),
            _ => None,
        })
    }

    /// Players may read whatever the index names, so each must be the image or sound that it says.
    fn take_media(&mut self, index: &str, batch: &mut Batch) -> Result<()> {
        let content = self.get(index)?.to_vec();
        let media =
            (content.len() <= MOST_MEDIA_INDEX_BYTES).then(|| Media::decode(&*content).ok());
        let media = media.flatten().ok_or_else(|| damaged("its list of media cannot be read"))?;
        for file in media.files() {
            let moved = self.contents.remove_entry(&file.digest);
            batch.contents.extend(moved);
            let content = batch.contents.get(&file.digest).ok_or_else(lacking)?;
            let fits = media_type(content).is_some_and(|(medium, name)| {
                name == file.media_type && content.len() <= medium.most_bytes()
            });
            if !fits || content.len() != file.size_bytes as usize {
                return Err(damaged("an image or a sound is not what its list says"));
            }
        }
        batch.add(Some(content));
        Ok(())
    }
}

fn check_ruleset(stored: &[u8]) -> Result<CheckedRuleset> {
    let files = stored_documents(stored).map_err(|_| damaged("its ruleset cannot be read"))?;
    let beside = |path: &str| Some(files.iter().find(|file| file.name == path)?.bytes.clone());
    let file = beside("ruleset.json").unwrap_or_default();
    match accept(&file, Kind::Ruleset, Against { beside: &beside, ..Against::default() })? {
        Authored::Ruleset(ruleset) => Ok(ruleset),
        _ => Err(damaged("its ruleset is no ruleset")),
    }
}

fn accept(content: &[u8], wanted: Kind, against: Against<'_>) -> Result<Authored> {
    let Inspection { kind, checked } = inspect(content, against);
    let (authored, _) = checked.accept(Code::DamagedExport, &format!("the game's {wanted}"))?;
    if kind != wanted {
        return Err(damaged(&format!("its {wanted} is of the kind \"{kind}\"")));
    }
    Ok(authored)
}

fn lacking() -> Error {
    damaged("it lacks one of the game's documents")
}

pub(super) fn damaged(fault: &str) -> Error {
    Error::new(Code::DamagedExport, format!("the file is damaged: {fault}"))
}
