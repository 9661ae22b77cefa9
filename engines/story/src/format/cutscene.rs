//! Scenes that the GM narrates, and scenes that are shown as written.

use loremesh_diagnostics::schema;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::Error;

use super::Condition;
use super::keys::{forms, need};

/// The `speaker` that stands for the player's own character.
pub const PLAYER: &str = "player";

/// A named scene.
#[derive(Debug, JsonSchema)]
#[schemars(with = "CutsceneKeys", transform = schema::forms(&[
    "id kind=beats beats",
    "id kind=pages pages background?",
]))]
pub struct Cutscene {
    pub id: String,
    pub scene: Scene,
}

/// What a cutscene holds, by its `kind`.
#[derive(Debug)]
pub enum Scene {
    Beats(Vec<String>),
    Pages { pages: Vec<Page>, background: Option<String> },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// The GM narrates it, in their own words.
    Beats,
    /// It opens the reply exactly as written.
    Pages,
}

forms!(Cutscene, CutsceneKeys {
    "id" => id: String,
    "kind" => kind: Kind,
    /// What the GM narrates, in order.
    "beats" => beats: Vec<String>,
    /// What is shown, in order.
    "pages" => pages: Vec<Page>,
    /// A picture's id, such as `backgrounds:inn`, which is passed to the client.
    "background" => background: String,
});

impl CutsceneKeys {
    fn form<E: Error>(&mut self) -> Result<Cutscene, E> {
        let id = need(&mut self.id, "id")?;
        let scene = match need(&mut self.kind, "kind")? {
            Kind::Beats => Scene::Beats(need(&mut self.beats, "beats")?),
            Kind::Pages => Scene::Pages {
                pages: need(&mut self.pages, "pages")?,
                background: self.background.take(),
            },
        };
        Ok(Cutscene { id, scene })
    }
}

/// One line of a scene.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Page {
    pub text: String,
    /// A person's id, or `player`. Without it the page is narration.
    pub speaker: Option<String>,
    #[serde(default)]
    pub expression: Expression,
    /// Conditions that must all hold, once all of the event's actions are done.
    #[serde(default, rename = "if")]
    pub conditions: Vec<Condition>,
}

/// A speaker's face.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Expression {
    #[default]
    Neutral,
    Happy,
    Sad,
    Angry,
    Surprised,
    Scared,
    Disgusted,
    Thinking,
    Laughing,
    Crying,
    Blushing,
    Smirk,
    Embarrassed,
    Determined,
    Confused,
    Sleepy,
}

impl Expression {
    /// The word that the script uses for it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
