//! `sheet.migrations`: how a sheet of an older layout is read.

use std::collections::BTreeMap;

use loremesh_diagnostics::schema::forms;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Either, Scalar, required};

/// Takes a sheet from layout `from` to the next.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Migration {
    pub from: u32,
    pub steps: Vec<MigrationStep>,
}

/// One change to a sheet: a `rename`, a `route`, a `setColumn` or a `routeLive`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Written")]
#[schemars(with = "Written")]
pub enum MigrationStep {
    Rename { sort: Sort, from: String, to: String },
    Route(Route),
    SetColumn(SetColumn),
    RouteLive(RouteLive),
}

/// What a `rename` renames.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Ability,
    Skill,
    Save,
    Field,
}

/// Copies a field to the one that the words of another field choose.
#[derive(Debug)]
pub struct Route {
    pub field: String,
    pub by: String,
    pub cases: Vec<RouteCase>,
    pub otherwise: String,
    pub default: Option<Scalar>,
}

#[derive(Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RouteCase {
    pub words: Vec<String>,
    pub to: String,
}

/// Overwrites a cell in each row that matches.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct SetColumn {
    pub list: String,
    #[serde(rename = "where")]
    pub matching: BTreeMap<String, Vec<Scalar>>,
    pub column: String,
    pub to: Scalar,
}

/// Moves a live value to the one pool or track that the sheet shows.
#[derive(Debug)]
pub struct RouteLive {
    pub sort: LiveSort,
    pub from: String,
    pub cases: Vec<String>,
    pub otherwise: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LiveSort {
    Pool,
    Track,
}

type Case = Either<String, RouteCase>;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = forms(&[
    "rename from to",
    "route by cases else default?",
    "setColumn",
    "routeLive from cases else",
]))]
struct Written {
    /// Copies the value `from` an old id `to` a new one.
    rename: Option<Sort>,
    /// The id of a field, which is copied to the case whose word is in the text field `by`.
    route: Option<String>,
    set_column: Option<SetColumn>,
    /// Moves the live value `from` an old id to the one of `cases` that the sheet shows.
    route_live: Option<LiveSort>,
    from: Option<String>,
    to: Option<String>,
    by: Option<String>,
    cases: Option<Vec<Case>>,
    /// Where the value goes if no case fits, or several do.
    #[serde(rename = "else")]
    otherwise: Option<String>,
    default: Option<Scalar>,
}

impl TryFrom<Written> for MigrationStep {
    type Error = String;

    fn try_from(mut keys: Written) -> Result<Self, String> {
        let step = match (keys.rename, keys.route.take(), keys.set_column.take(), keys.route_live) {
            (Some(sort), None, None, None) => Self::Rename {
                sort,
                from: required(keys.from.take(), "from")?,
                to: required(keys.to.take(), "to")?,
            },
            (None, Some(field), None, None) => Self::Route(Route {
                field,
                by: required(keys.by.take(), "by")?,
                cases: keys.cases("an object with \"words\" and \"to\"", |case| match case {
                    Either::Long(case) => Some(case),
                    Either::Short(_) => None,
                })?,
                otherwise: required(keys.otherwise.take(), "else")?,
                default: keys.default.take(),
            }),
            (None, None, Some(step), None) => Self::SetColumn(step),
            (None, None, None, Some(sort)) => Self::RouteLive(RouteLive {
                sort,
                from: required(keys.from.take(), "from")?,
                cases: keys.cases("an id", |case| match case {
                    Either::Short(id) => Some(id),
                    Either::Long(_) => None,
                })?,
                otherwise: required(keys.otherwise.take(), "else")?,
            }),
            _ => return Err("needs exactly one of rename, route, setColumn and routeLive".into()),
        };
        let left_over = [
            ("from", keys.from.is_some()),
            ("to", keys.to.is_some()),
            ("by", keys.by.is_some()),
            ("cases", keys.cases.is_some()),
            ("else", keys.otherwise.is_some()),
            ("default", keys.default.is_some()),
        ];
        match left_over.into_iter().find(|(_, given)| *given) {
            Some((key, _)) => Err(format!("{key:?} is not a key of this kind of step")),
            None => Ok(step),
        }
    }
}

impl Written {
    fn cases<T>(&mut self, shape: &str, pick: fn(Case) -> Option<T>) -> Result<Vec<T>, String> {
        let cases = required(self.cases.take(), "cases")?.into_iter().map(pick);
        cases.collect::<Option<_>>().ok_or_else(|| format!("each case must be {shape}"))
    }
}
