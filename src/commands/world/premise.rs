//! `loremesh world new --premise`: the model writes the brief.

use std::path::PathBuf;

use anyhow::Result;
use loremesh_diagnostics::{Code, Fault, Source};
use loremesh_narrator::{Model, write_brief};
use loremesh_world_engine::file::brief::Grounding;
use loremesh_world_engine::{CheckedKit, NewWorld, brief_request, check_kit};

use crate::commands::rules::Book;
use crate::commands::storage::load_settings;

#[derive(clap::Args)]
#[group(skip)]
pub struct Premise {
    /// What you want of the world. The model of the narrator's settings writes the brief from it
    #[arg(long, value_name = "TEXT", group = "given")]
    premise: Option<String>,
    /// A ruleset or a package, whose worldGuidance the model is given
    #[arg(long, value_name = "FILE", requires = "premise")]
    ruleset: Option<PathBuf>,
    /// A layer of that ruleset: its id, or the path of a layer file
    #[arg(long = "layer", value_name = "ID or FILE", requires = "ruleset")]
    layers: Vec<PathBuf>,
    /// A TOML file of settings, which LOREMESH_* variables overrule
    #[arg(long, value_name = "FILE", env = "LOREMESH_CONFIG")]
    config: Option<PathBuf>,
}

impl Premise {
    /// A brief that makes a world with this kit and seed, if a premise was given.
    pub async fn brief(
        self,
        kit: &CheckedKit,
        seed: u32,
        grounding: Grounding,
    ) -> Result<Option<Source>> {
        let Some(premise) = self.premise else { return Ok(None) };
        let model = Model::new(&load_settings(self.config.as_deref())?.narrator)?;
        let guidance = match self.ruleset {
            Some(ruleset) => {
                let book = Book { ruleset, layers: self.layers }.resolve(false)?;
                book.rules().gm.world_guidance.clone()
            }
            None => None,
        };
        let prompt = brief_request(&kit.kit, &premise, &guidance.unwrap_or_default());
        let kit_file = parse(&kit.to_file())?;
        let trial = |json: &str| -> Result<(), Fault> {
            // Making a world uses its kit up.
            let checked = kit_file.check(|report| check_kit(report, &kit_file));
            let (kit, brief) = (checked.accept(Code::InvalidFile, "the kit")?.0, parse(json)?);
            let new = NewWorld { name: "", kit, seed, grounding, brief: Some(&brief) };
            new.generate().accept(Code::InvalidFile, "the brief").map(drop)
        };
        let check = |json: String| {
            let verdict = trial(&json).map(|()| json).map_err(|fault| fault.message);
            std::future::ready(anyhow::Ok(verdict))
        };
        let written = write_brief(model.as_ref(), prompt, &premise, check).await?;
        if !written.note.is_empty() {
            crate::commands::client::warn(&written.note);
        }
        let brief = Some(written.brief_json).filter(|json| !json.is_empty());
        Ok(brief.as_deref().map(parse).transpose()?)
    }
}

fn parse(json: &str) -> Result<Source, Fault> {
    Source::parse(json.as_bytes())
        .map_err(|it| Fault::refusing(Code::InvalidFile, "the brief", &[it]))
}
