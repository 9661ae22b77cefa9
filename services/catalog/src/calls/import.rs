//! Checking and importing a file.

use loremesh_diagnostics::{Checked, Code};
use loremesh_packages_engine::CheckedPackage;
use loremesh_proto::catalog::v1::*;
use loremesh_rules_engine::{Ruleset, holds_all_of};
use loremesh_runtime::{Error, Result, digest, off_thread};

use super::stories::same_json;
use super::translations::Wrapping;
use crate::store::{NewDocument, Stored};
use crate::{Against, Authored, Catalog, Inspection, Kind, inspect};

const LONGEST_NAME: usize = 200;
/// How much of a digest goes into an id: enough that no two files of one library share it.
const ID_DIGITS: usize = 16;

/// Where in the library a file goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shelf {
    Local,
    Samples,
    Unlisted,
}

impl Catalog {
    pub(crate) async fn check_file(&self, request: CheckFileRequest) -> Result<CheckFileResponse> {
        let Inspection { kind, checked: Checked { value, problems } } =
            self.inspect(request).await?;
        let need = off_thread(move || value?.need()).await?;
        Ok(CheckFileResponse {
            kind: kind.to_string(),
            problems,
            needed_level: need.map(|need| need.level.to_string()).unwrap_or_default(),
            needed_for: need.map_or("", |need| need.feature).into(),
        })
    }

    pub(crate) async fn import_file(
        &self,
        request: ImportFileRequest,
    ) -> Result<ImportFileResponse> {
        let shelf = if request.unlisted { Shelf::Unlisted } else { Shelf::Local };
        self.import(request, shelf).await
    }

    pub(crate) async fn import(
        &self,
        request: ImportFileRequest,
        shelf: Shelf,
    ) -> Result<ImportFileResponse> {
        let readers = self.readers_of_import(&request.language).await?;
        let ImportFileRequest { name, content, beside, world_id, ruleset_id, dry_run, .. } =
            request;
        let shown_name = loremesh_text::one_line(loremesh_text::cut(&name, LONGEST_NAME));
        let file =
            CheckFileRequest { name, content, beside, world_id, ruleset_id: ruleset_id.clone() };
        let Inspection { kind, checked } = self.inspect(file).await?;
        let (authored, notes) = checked.accept(
            Code::InvalidFile,
            if shown_name.is_empty() { "the file" } else { &shown_name },
        )?;
        let (kind, authored, wrapping) = match authored {
            Authored::Translation(translation) => {
                let mut imported =
                    self.import_translation(translation, &ruleset_id, dry_run).await?;
                imported.notes.extend(notes);
                return Ok(imported);
            }
            Authored::MapPack(pack) => {
                let imported = self.import_map_pack(*pack, shelf, dry_run).await?;
                return Ok(ImportFileResponse { notes, ..imported });
            }
            Authored::Package(package) => {
                let CheckedPackage { manifest, ruleset, translations } = *package;
                (
                    Kind::Ruleset,
                    Authored::Ruleset(ruleset),
                    Some(Wrapping { manifest, translations }),
                )
            }
            other => (kind, other, None),
        };
        let new = off_thread(move || new_document(kind, authored, &shown_name, shelf)).await??;
        let mut imported = ImportFileResponse { notes, ..self.shelve(new, dry_run).await? };
        if let Some(wrapping) = wrapping {
            self.keep_wrapping(wrapping, &readers, &mut imported, dry_run).await?;
        }
        Ok(imported)
    }

    /// Stores a document, unless its id and version are stored already with the same content.
    async fn shelve(&self, new: NewDocument, dry_run: bool) -> Result<ImportFileResponse> {
        let inserted = !dry_run && self.store.insert(&new).await?;
        let (id, version) = (new.card.id.clone(), new.card.version);
        let Some(stored) = self.store.find(&id, version).await? else {
            return Ok(ImportFileResponse { id, document: Some(new.card), ..Default::default() });
        };
        if !inserted && stored.card.kind == Kind::TilePack.as_str() {
            let held = self.store.content(&stored.digest).await?;
            let offered = new.content.clone();
            if !off_thread(move || same_json(&held, &offered)).await? {
                return Err(version_taken(&stored.card));
            }
        }
        // Every other kind is named after the content that it came with.
        let is_versioned = stored.card.kind == Kind::Ruleset.as_str();
        let completed =
            !inserted && is_versioned && self.complete(&stored, new.content, dry_run).await?;
        let (document, unchanged) = (Some(stored.card), !inserted && !completed);
        Ok(ImportFileResponse { id, document, unchanged, ..Default::default() })
    }

    /// A stored version of a ruleset never changes, but it may gain catalog files that were missing.
    /// Returns whether it does. Running games keep what they were created with.
    pub(super) async fn complete(
        &self,
        stored: &Stored,
        offered: Vec<u8>,
        dry_run: bool,
    ) -> Result<bool> {
        let held = self.store.content(&stored.digest).await?;
        let compare =
            move || (holds_all_of(&held, &offered), holds_all_of(&offered, &held), offered);
        match off_thread(compare).await? {
            (true, ..) => Ok(false),
            (_, true, _) if dry_run => Ok(true),
            (_, true, offered) => {
                self.store.swap_content(stored, &self.store.put_content(&offered).await?).await
            }
            _ => Err(version_taken(&stored.card)),
        }
    }

    async fn inspect(&self, file: CheckFileRequest) -> Result<Inspection> {
        let world = match self.find_optional(&file.world_id, Kind::World).await? {
            Some(world) => Some(self.gazetteer(&world.digest).await?),
            None => None,
        };
        let ruleset = match self.find_optional(&file.ruleset_id, Kind::Ruleset).await? {
            Some(ruleset) => Some(self.store.content(&ruleset.digest).await?),
            None => None,
        };
        off_thread(move || {
            let ruleset = ruleset.as_deref().map(Ruleset::load).transpose()?;
            let beside = |path: &str| file.beside.get(path).cloned();
            Ok(inspect(
                &file.content,
                Against {
                    name: &file.name,
                    packs: &file.beside,
                    beside: &beside,
                    world: world.as_deref(),
                    ruleset: ruleset.as_ref(),
                },
            ))
        })
        .await?
    }
}

pub(super) fn version_taken(Document { id, version, .. }: &Document) -> Error {
    let message =
        format!("version {version} of {id} is stored with other content; raise its \"version\"");
    Error::new(Code::VersionTaken, message)
}

/// The id of a document that has none of its own.
pub(super) fn named_after(content: &[u8], kind: Kind, shelf: Shelf) -> String {
    let mut digits = digest(content);
    digits.truncate(ID_DIGITS);
    match shelf {
        Shelf::Local => format!("{kind}-{digits}"),
        Shelf::Samples => format!("sample-{kind}"),
        Shelf::Unlisted => format!("unlisted-{kind}-{digits}"),
    }
}

pub(super) fn new_document(
    kind: Kind,
    authored: Authored,
    file_name: &str,
    shelf: Shelf,
) -> Result<NewDocument> {
    let mut card =
        Document { kind: kind.to_string(), sample: shelf == Shelf::Samples, ..Document::default() };
    let (content, story);
    (card.name, content, story) = match authored {
        Authored::Ruleset(ruleset) => {
            card.id = format!("{}/{}", if card.sample { "sample" } else { "local" }, ruleset.id);
            card.version = ruleset.version;
            card.layers = ruleset.layers;
            (ruleset.name, ruleset.content, None)
        }
        Authored::Layer(layer) => (layer.label, layer.content, None),
        Authored::World { world, story } => (world.name, world.content, story),
        Authored::TilePack(pack) => {
            (card.id, card.version) = (super::tile_packs::tile_pack_id(&pack.id), pack.version);
            (pack.name, pack.content, None)
        }
        Authored::Story(content) | Authored::People(content) => {
            (file_name.to_owned(), content, None)
        }
        Authored::Overlay(overlay) => (file_name.to_owned(), overlay.content, None),
        Authored::MapPack(_) => return Err(Error::internal("a map pack is not one document")),
        Authored::Package(_) | Authored::Translation(_) | Authored::Index => {
            let message = format!("the library keeps no {kind} file; add an index by its address");
            return Err(Error::new(Code::WrongKind, message));
        }
        Authored::Kit => {
            return Err(Error::new(
                Code::Unsupported,
                "the library keeps a kit only as part of a world",
            ));
        }
    };
    if card.id.is_empty() || shelf == Shelf::Unlisted {
        let whole = [content.as_slice(), story.as_deref().unwrap_or_default()].concat();
        card.id = named_after(&whole, kind, shelf);
    }
    Ok(NewDocument { card, listed: shelf != Shelf::Unlisted, content, story })
}
