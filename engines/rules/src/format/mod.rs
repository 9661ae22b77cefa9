//! The ruleset file, as types. `docs/rulesets.md` describes it for authors.

mod combat;
mod definition;
mod derived;
mod effect;
mod field;
mod keyed;
mod layout;
mod list;
mod live;
mod migration;
mod reference;
mod resolution;
mod rest;
mod scalar;

pub use combat::*;
pub use definition::*;
pub use derived::*;
pub use effect::*;
pub use field::*;
pub(crate) use keyed::named;
pub use keyed::{Keyed, Named, Term};
pub use layout::*;
pub use list::*;
pub use live::*;
pub use migration::*;
pub use reference::*;
pub use resolution::*;
pub use rest::*;
pub use scalar::*;

/// A key that is valid and that play does not read. The stored file keeps its value.
pub type Unread = Option<Kept>;

/// Accepted and kept, but not used in play.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(transparent)]
#[schemars(with = "serde_json::Value", inline)]
pub struct Kept(serde::de::IgnoredAny);

pub(crate) fn yes() -> bool {
    true
}

pub(crate) fn one<N: From<u8>>() -> N {
    N::from(1)
}

/// The one option that is given, or a message that names the `keys` to choose from.
pub(crate) fn exactly_one<T, const N: usize>(
    options: [Option<T>; N],
    keys: &str,
) -> Result<T, String> {
    let mut given = options.into_iter().flatten();
    match (given.next(), given.next()) {
        (Some(only), None) => Ok(only),
        _ => Err(format!("needs exactly one of {keys}")),
    }
}

/// A key that the rest of its object makes necessary.
pub(crate) fn required<T>(value: Option<T>, key: &str) -> Result<T, String> {
    value.ok_or_else(|| format!("{key:?} is required here"))
}
