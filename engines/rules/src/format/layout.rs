//! The `sheet` block: what a character sheet holds.

use loremesh_diagnostics::schema::{self, one_key_of};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Derived, Either, Field, Keyed, List, LiveLayout, Migration, Ref, Span, Unread, exactly_one,
    named,
};

/// The layout of a character sheet.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    /// Raise it when the layout changes. It is apart from the ruleset's own version.
    pub version: u32,
    #[serde(default)]
    pub sections: Keyed<SheetSection>,
    #[serde(default)]
    pub abilities: Keyed<Ability>,
    #[serde(default)]
    pub skills: Keyed<Skill>,
    #[serde(default)]
    pub saves: Keyed<Skill>,
    pub skill_tiers: Option<Vec<String>>,
    pub save_tiers: Option<Vec<String>>,
    pub bonus_range: Option<Span>,
    /// Typed values that a sheet stores.
    #[serde(default)]
    pub fields: Keyed<Field>,
    /// Numbers that are worked out. Each reads only those above it.
    #[serde(default)]
    pub derived: Keyed<Derived>,
    /// Tables of rows, such as spells.
    #[serde(default)]
    pub lists: Keyed<List>,
    /// What play changes: pools, tracks, conditions, states and notes.
    #[serde(default)]
    pub live: LiveLayout,
    #[serde(default)]
    pub totals: Vec<Total>,
    pub advancement: Option<Advancement>,
    /// How a sheet of an older layout is read.
    #[schemars(default, with = "Vec<()>", extend("items" = schema::named("migration")))]
    pub migrations: Option<Vec<Migration>>,
    pub builder: Unread,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SheetSection {
    pub id: String,
    pub label: String,
    pub untrained: Option<Untrained>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ability {
    pub id: String,
    pub label: String,
    pub min: i32,
    pub max: i32,
    pub default: i32,
    pub short: Option<String>,
    /// Makes the score a sum of these, whatever is stored.
    pub value: Option<Vec<Ref>>,
    pub check_add: Option<Ref>,
    pub section: Option<String>,
}

/// A skill or a save.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Skill {
    pub id: String,
    pub label: String,
    /// The id of the ability whose modifier it adds.
    pub ability: Option<String>,
    /// The most that it may be.
    pub cap: Option<Ref>,
    /// What the first tier means for a roll.
    pub untrained: Option<Untrained>,
    pub section: Option<String>,
}

named!(SheetSection, Ability, Skill);

/// Skills and saves are alike but for where they are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Training {
    Skill,
    Save,
}

impl Layout {
    pub(crate) fn trained(&self, training: Training) -> &Keyed<Skill> {
        match training {
            Training::Skill => &self.skills,
            Training::Save => &self.saves,
        }
    }
}

/// What the first tier means for a roll.
pub type Untrained = Either<UntrainedRule, UntrainedAmount>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum UntrainedRule {
    Normal,
    Harder,
    Refuse,
}

/// What is added to an untrained roll: a number `by`, or a value to `add`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenAmount")]
#[schemars(with = "WrittenAmount")]
pub enum UntrainedAmount {
    By(i32),
    Add(Ref),
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = one_key_of(&["by", "add"]))]
struct WrittenAmount {
    by: Option<i32>,
    add: Option<Ref>,
}

impl TryFrom<WrittenAmount> for UntrainedAmount {
    type Error = String;

    fn try_from(keys: WrittenAmount) -> Result<Self, String> {
        exactly_one([keys.by.map(Self::By), keys.add.map(Self::Add)], "by and add")
    }
}

/// A ceiling on the sum of some number fields.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Total {
    pub fields: Vec<String>,
    pub max: f64,
    pub label: Option<String>,
}

/// What the GM may change in a build.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Advancement {
    pub fields: Vec<String>,
    pub abilities: bool,
    pub skills: bool,
    pub saves: bool,
    pub text: Option<String>,
}
