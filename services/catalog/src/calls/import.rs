//! Checking and importing a file.

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::*;
use loremesh_rules_engine::Ruleset;
use loremesh_runtime::{Error, Result, digest, off_thread};

use super::stories::same_json;
use crate::store::NewDocument;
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
        let Inspection { kind, checked } = self.inspect(request).await?;
        Ok(CheckFileResponse { kind: kind.to_string(), problems: checked.problems })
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
        let ImportFileRequest { name, content, beside, world_id, ruleset_id, .. } = request;
        let shown_name = loremesh_text::one_line(loremesh_text::cut(&name, LONGEST_NAME));
        let Inspection { kind, checked } =
            self.inspect(CheckFileRequest { name, content, beside, world_id, ruleset_id }).await?;
        let (authored, notes) = checked.accept(
            Code::InvalidFile,
            if shown_name.is_empty() { "the file" } else { &shown_name },
        )?;
        let new = off_thread(move || new_document(kind, authored, &shown_name, shelf)).await??;

        let unchanged = !self.store.insert(&new).await?;
        let Document { id, version, .. } = new.card;
        let stored = self
            .store
            .find(&id, version)
            .await?
            .ok_or_else(|| Error::internal("a stored document is gone"))?;
        if stored.digest != digest(&new.content) {
            // An editor may have put the keys in another order.
            let content = self.store.content(&stored.digest).await?;
            if !off_thread(move || same_json(&content, &new.content)).await? {
                let message = format!(
                    "version {version} of {id} is stored with other content; raise its \"version\""
                );
                return Err(Error::new(Code::VersionTaken, message));
            }
        }
        Ok(ImportFileResponse { id, document: Some(stored.card), notes, unchanged })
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
                    beside: &beside,
                    world: world.as_deref(),
                    ruleset: ruleset.as_ref(),
                },
            ))
        })
        .await?
    }
}

fn new_document(
    kind: Kind,
    authored: Authored,
    file_name: &str,
    shelf: Shelf,
) -> Result<NewDocument> {
    let (kind, authored) = match authored {
        Authored::Package(package) => (Kind::Ruleset, Authored::Ruleset(package.ruleset)),
        other => (kind, other),
    };
    let mut card =
        Document { kind: kind.to_string(), sample: shelf == Shelf::Samples, ..Document::default() };
    let (content, story);
    (card.name, content, story) = match authored {
        Authored::Ruleset(ruleset) => {
            card.id = format!("{}/{}", if card.sample { "sample" } else { "local" }, ruleset.id);
            card.version = ruleset.version;
            card.layers = Ruleset::load(&ruleset.content)?.layers();
            (ruleset.name, ruleset.content, None)
        }
        Authored::Layer(layer) => (layer.label, layer.content, None),
        Authored::World { world, story } => (world.name, world.content, story),
        Authored::Story(content) => (file_name.to_owned(), content, None),
        Authored::Package(_) | Authored::Translation(_) | Authored::Index => {
            return Err(Error::new(Code::Unsupported, format!("the library keeps no {kind}")));
        }
        Authored::Kit => {
            return Err(Error::new(
                Code::Unsupported,
                "the library keeps a kit only as part of a world",
            ));
        }
    };
    let mut digits = digest(&[content.as_slice(), story.as_deref().unwrap_or_default()].concat());
    digits.truncate(ID_DIGITS);
    card.id = match (shelf, kind) {
        (Shelf::Unlisted, _) => format!("unlisted-{kind}-{digits}"),
        (_, Kind::Ruleset) => card.id,
        (Shelf::Samples, _) => format!("sample-{kind}"),
        (Shelf::Local, _) => format!("{kind}-{digits}"),
    };
    Ok(NewDocument { card, listed: shelf != Shelf::Unlisted, content, story })
}
