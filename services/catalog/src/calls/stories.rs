//! Editing a story script, for a library world or for a game.

use loremesh_diagnostics::{Checked, Code, Source};
use loremesh_proto::catalog::v1::*;
use loremesh_runtime::{Error, Result, off_thread};

use crate::inspect::check_story;
use crate::{Catalog, Kind};

impl Catalog {
    pub(crate) async fn get_world_story(
        &self,
        request: GetWorldStoryRequest,
    ) -> Result<GetWorldStoryResponse> {
        let world = self.find(&request.world_id, 0, Kind::World).await?;
        let story_json = String::from_utf8(self.content_if_any(&world.story_digest).await?)
            .map_err(Error::internal)?;
        Ok(GetWorldStoryResponse { story_json })
    }

    pub(crate) async fn save_world_story(
        &self,
        request: SaveWorldStoryRequest,
    ) -> Result<SaveWorldStoryResponse> {
        let SaveWorldStoryRequest { world_id, story_json, expected_json, dry_run } = request;
        let world = self.find(&world_id, 0, Kind::World).await?;
        let (world_digest, story_digest) = (world.digest.clone(), world.story_digest.clone());
        let edited = self
            .edit_story(EditStoryRequest {
                world_digest,
                story_digest,
                story_json,
                expected_json,
                dry_run,
            })
            .await?;
        if !dry_run && !self.store.swap_story(&world, &edited.story_digest).await? {
            return Err(stale());
        }
        Ok(SaveWorldStoryResponse { problems: edited.problems })
    }

    pub(crate) async fn edit_story(&self, request: EditStoryRequest) -> Result<EditStoryResponse> {
        if let Some(expected) = request.expected_json {
            let stored = self.content_if_any(&request.story_digest).await?;
            if !off_thread(move || same_json(&stored, expected.as_bytes())).await? {
                return Err(stale());
            }
        }
        if request.story_json.is_empty() {
            return Ok(EditStoryResponse::default());
        }
        let fit = self.fit_story(request.story_json.into(), &request.world_digest).await?;
        if request.dry_run {
            return Ok(EditStoryResponse { story_digest: String::new(), problems: fit.problems });
        }
        let (content, problems) = fit.accept(Code::InvalidStory, "the story")?;
        Ok(EditStoryResponse { story_digest: self.store.put_content(&content).await?, problems })
    }

    /// Checks a script against the world with this digest, or against having no world.
    pub(super) async fn fit_story(
        &self,
        script: Vec<u8>,
        world_digest: &str,
    ) -> Result<Checked<Vec<u8>>> {
        let world = self.gazetteer(world_digest).await?;
        off_thread(move || {
            Source::parse(&script)
                .map_or_else(Checked::refused, |it| check_story(&it, Some(&world)))
        })
        .await
    }

    /// Nothing, for the empty digest.
    pub(super) async fn content_if_any(&self, digest: &str) -> Result<Vec<u8>> {
        if digest.is_empty() { Ok(Vec::new()) } else { self.store.content(digest).await }
    }
}

/// Whether two texts are the same, or the same JSON however it is laid out.
pub(super) fn same_json(one: &[u8], other: &[u8]) -> bool {
    one == other
        || matches!([one, other].map(Source::parse), [Ok(one), Ok(other)] if one.value() == other.value())
}

fn stale() -> Error {
    Error::new(Code::Stale, "the stored story is not the one expected; read it again")
}
