//! Generating a world, and editing one for the library or for a game.

use loremesh_diagnostics::{Checked, Code, Fault, Problem, Severity, Source};
use loremesh_proto::catalog::v1::*;
use loremesh_proto::turn::v1::RulesetPin;
use loremesh_rules_engine::{Choice, Rulebook, Ruleset};
use loremesh_runtime::{Error, Result, off_thread};
use loremesh_world_engine::file::brief::Grounding;
use loremesh_world_engine::{self as world, CheckedKit, NewWorld, STARTER_KITS, Saving};

use super::Shelf;
use crate::{Catalog, Kind};

const LONGEST_PREMISE: usize = 4000;

/// The `worldGuidance` of a ruleset under its chosen layers.
pub(crate) struct WorldGuidance(String);

impl Catalog {
    pub(crate) async fn list_starter_kits(
        &self,
        _: ListStarterKitsRequest,
    ) -> Result<ListStarterKitsResponse> {
        let kits = STARTER_KITS.into_iter().map(|id| {
            let starter = CheckedKit::starter(id)?;
            let (json, kit) = (starter.to_file(), starter.kit);
            let (family, scale) = (kit.family.unwrap_or_default(), kit.scale.to_string());
            Ok(StarterKit {
                id: kit.id,
                label: kit.label,
                summary: kit.summary,
                family,
                scale,
                json,
            })
        });
        Ok(ListStarterKitsResponse { kits: kits.collect::<Result<_>>()? })
    }

    pub(crate) async fn get_brief_prompt(
        &self,
        request: GetBriefPromptRequest,
    ) -> Result<GetBriefPromptResponse> {
        let GetBriefPromptRequest { kit, premise, ruleset_id, ruleset_version, layers } = request;
        if loremesh_text::length(&premise) > LONGEST_PREMISE {
            return Err(Error::new(
                Code::Limit,
                format!("a premise may have {LONGEST_PREMISE} characters at most"),
            ));
        }
        let setup = PinSetupRequest { ruleset_id, ruleset_version, layers, ..Default::default() };
        let world_guidance = self.world_guidance(setup).await?;
        let (kit, _) = off_thread(move || chosen_kit(kit)).await??;
        let prompt = world::brief_request(&kit.kit, &premise, &world_guidance);
        Ok(GetBriefPromptResponse { prompt, world_guidance })
    }

    pub(crate) async fn generate_world(
        &self,
        request: GenerateWorldRequest,
    ) -> Result<GenerateWorldResponse> {
        let dry_run = request.dry_run;
        let (world, notes) = off_thread(move || -> Result<_> {
            let GenerateWorldRequest { kit, seed, brief_json, strict, name, .. } = request;
            let (kit, mut notes) = chosen_kit(kit)?;
            let brief =
                (!brief_json.is_empty()).then(|| parsed(&brief_json, "the brief")).transpose()?;
            let grounding = if strict { Grounding::Strict } else { Grounding::Expand };
            let new = NewWorld { name: &name, kit, seed, grounding, brief: brief.as_ref() };
            let (world, on_brief) = new.generate().accept(Code::InvalidFile, "the brief")?;
            notes.extend(on_brief);
            Ok((world, notes))
        })
        .await??;
        if dry_run {
            return Ok(GenerateWorldResponse { id: String::new(), name: world.name, notes });
        }
        let file = ImportFileRequest { content: world.content, ..ImportFileRequest::default() };
        let id = self.import(file, Shelf::Local).await?.id;
        Ok(GenerateWorldResponse { id, name: world.name, notes })
    }

    pub(crate) async fn save_world_edits(
        &self,
        request: SaveWorldEditsRequest,
    ) -> Result<SaveWorldEditsResponse> {
        let SaveWorldEditsRequest { world_id, edits_json, replace, dry_run } = request;
        let stored = self.find(&world_id, 0, Kind::World).await?;
        let (world_digest, story_digest) = (stored.digest.clone(), stored.story_digest.clone());
        let edit = EditWorldRequest { world_digest, story_digest, edits_json, replace, dry_run };
        let edited = self.edit_world(edit).await?;
        if !dry_run && !self.store.swap_content(&stored, &edited.world_digest).await? {
            return Err(Error::new(
                Code::Stale,
                "the world or its story changed first; save the edits again",
            ));
        }
        Ok(SaveWorldEditsResponse { problems: edited.problems })
    }

    pub(crate) async fn edit_world(&self, request: EditWorldRequest) -> Result<EditWorldResponse> {
        let EditWorldRequest { world_digest, story_digest, edits_json, replace, dry_run } = request;
        let (content, story) =
            (self.store.content(&world_digest).await?, self.content_if_any(&story_digest).await?);
        let saving = if replace { Saving::Replace } else { Saving::Merge };
        let checked = off_thread(move || match Source::parse(edits_json.as_bytes()) {
            Ok(edits) => edit_world(&content, &story, &edits, saving),
            Err(problem) => Ok(Checked::refused(problem)),
        })
        .await??;
        if dry_run {
            return Ok(EditWorldResponse {
                world_digest: String::new(),
                problems: checked.problems,
            });
        }
        let (edited, problems) = checked.accept(Code::InvalidEdits, "the save")?;
        Ok(EditWorldResponse { world_digest: self.store.put_content(&edited).await?, problems })
    }

    async fn world_guidance(&self, setup: PinSetupRequest) -> Result<String> {
        let Some(pin) = self.pin_setup(setup).await?.ruleset else { return Ok(String::new()) };
        Ok(self.guidance.get(pin.clone(), self.merge_guidance(pin)).await?.0.clone())
    }

    async fn merge_guidance(&self, pin: RulesetPin) -> Result<(WorldGuidance, usize)> {
        let content = self.store.content(&pin.digest).await?;
        let mut choice = Choice { layers: pin.layers, layer_files: Vec::new() };
        for digest in &pin.layer_files {
            choice.layer_files.push(self.store.content(digest).await?);
        }
        off_thread(move || {
            let ruleset = Ruleset::load(&content)?;
            choice.check(&ruleset)?;
            let book = Rulebook::resolve(&ruleset, &choice)?;
            let text = book.rules().gm.world_guidance.clone().unwrap_or_default();
            let size = size_of::<RulesetPin>() + text.len();
            Ok((WorldGuidance(text), size))
        })
        .await?
    }
}

/// A stored world with hand edits, which are refused if its `story` would no longer fit it.
/// The service and `loremesh world apply` both come through here.
pub fn edit_world(
    content: &[u8],
    story: &[u8],
    edits: &Source,
    saving: Saving,
) -> Result<Checked<Vec<u8>>, Fault> {
    let mut checked = world::save_edits(content, edits, saving)?;
    if let Some((edited, Ok(story))) = checked.value.as_ref().map(|it| (it, Source::parse(story))) {
        let misfits = crate::inspect::check_story(&story, Some(&edited.gazetteer)).problems;
        let errors = misfits.into_iter().filter(|misfit| misfit.severity() == Severity::Error);
        let reasons = errors.take(world::MOST_REASONS).map(|misfit| Problem {
            code: "breaks-story".into(),
            message: format!(
                "the story would not fit the world, at {}: {}",
                misfit.path, misfit.message
            ),
            path: String::new(),
            line: 1,
            column: 1,
            ..misfit
        });
        let reasons: Vec<_> = reasons.collect();
        if !reasons.is_empty() {
            checked = Checked { value: None, problems: reasons };
        }
    }
    Ok(checked.map(|edited| edited.content))
}

fn chosen_kit(choice: Option<KitChoice>) -> Result<(CheckedKit, Vec<Problem>)> {
    let KitChoice { id, json, scale } = choice.unwrap_or_default();
    if id.is_empty() == json.is_empty() {
        return Err(Error::new(Code::InvalidArgument, "give one of kit.id and kit.json"));
    }
    let (kit, notes) = if json.is_empty() {
        (CheckedKit::starter(&id)?, Vec::new())
    } else {
        let source = parsed(&json, "the kit")?;
        source
            .check(|report| world::check_kit(report, &source))
            .accept(Code::InvalidFile, "the kit")?
    };
    let scale = if scale.is_empty() { Ok(kit.kit.scale) } else { scale.parse() };
    let scales = "kit.scale must be site, town, region, realm, world or sector";
    Ok((kit.at_scale(scale.map_err(|_| Error::new(Code::InvalidArgument, scales))?), notes))
}

fn parsed(json: &str, what: &str) -> Result<Source, Fault> {
    Source::parse(json.as_bytes())
        .map_err(|problem| Fault::refusing(Code::InvalidFile, what, &[problem]))
}
