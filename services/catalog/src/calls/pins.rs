//! From the ids that a new game asks for to the digests that it keeps.

use loremesh_diagnostics::{Code, Fault, Problem};
use loremesh_proto::catalog::v1::{PinSetupRequest, PinSetupResponse};
use loremesh_proto::limits::MOST_LAYERS;
use loremesh_proto::turn::v1::RulesetPin;
use loremesh_runtime::{Error, Result};

use crate::{Catalog, Kind};

impl Catalog {
    pub(crate) async fn pin_setup(&self, request: PinSetupRequest) -> Result<PinSetupResponse> {
        let mut pins = PinSetupResponse::default();
        if !request.ruleset_id.is_empty() {
            let ruleset =
                self.find(&request.ruleset_id, request.ruleset_version, Kind::Ruleset).await?;
            pins.ruleset = Some(self.pin_layers(ruleset.digest, request.layers).await?);
            (pins.ruleset_id, pins.ruleset_version) = (ruleset.card.id, ruleset.card.version);
        } else if !request.layers.is_empty() || request.ruleset_version > 0 {
            return Err(Error::new(
                Code::InvalidArgument,
                "layers and ruleset_version need a ruleset_id",
            ));
        }
        if let Some(world) = self.find_optional(&request.world_id, Kind::World).await? {
            let pack = self.map_pack_of(&world.card).await?;
            (pins.world_digest, pins.story_digest) = (world.digest, world.story_digest);
            (pins.people_digest, pins.overlay_digest) = (pack.people_digest, pack.overlay_digest);
            (pins.media_digest, pins.default_intro) = (pack.media_digest, pack.intro);
        }
        if let Some(people) = self.find_optional(&request.people_id, Kind::People).await? {
            pins.people_digest = people.digest;
        }
        if let Some(overlay) = self.find_optional(&request.overlay_id, Kind::Overlay).await? {
            pins.overlay_digest = overlay.digest;
        }
        if let Some(story) = self.find_optional(&request.story_id, Kind::Story).await? {
            let fit = self
                .fit_story(self.store.content(&story.digest).await?, &pins.world_digest)
                .await?;
            if fit.value.is_none() {
                // A line and a column would be those of the stored form, which no author has seen.
                let reasons: Vec<_> =
                    fit.problems.into_iter().map(|it| Problem { line: 0, ..it }).collect();
                return Err(Fault::refusing(
                    Code::InvalidStory,
                    "the story, in this game's world,",
                    &reasons,
                )
                .into());
            }
            pins.story_digest = story.digest;
        }
        Ok(pins)
    }

    /// Tells layer files from the ruleset's own layers, which the rules service then checks.
    async fn pin_layers(&self, digest: String, chosen: Vec<String>) -> Result<RulesetPin> {
        if chosen.len() > MOST_LAYERS {
            return Err(Error::new(
                Code::Limit,
                format!("a game may choose {MOST_LAYERS} layers at most"),
            ));
        }
        let mut pin = RulesetPin { digest, ..RulesetPin::default() };
        for id in chosen {
            match self
                .store
                .find(&id, 0)
                .await?
                .filter(|found| found.card.kind == Kind::Layer.as_str())
            {
                Some(file) if pin.layer_files.contains(&file.digest) => {}
                Some(file) => pin.layer_files.push(file.digest),
                None => pin.layers.push(id),
            }
        }
        pin.layers.sort_unstable();
        pin.layers.dedup();
        Ok(pin)
    }
}
