//! Asks a language model at any OpenAI-compatible endpoint. It is a library, not a service: the
//! game service and the command line both link it.

mod chunk;
mod documents;
mod events;
mod failure;
mod model;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

use loremesh_proto::game::v1::Usage;
use serde::Serialize;

pub use self::documents::{Written, write_brief, write_document};
pub use self::failure::Failure;
pub use self::model::Model;

/// The longest reply. A model that writes on is cut off there.
pub const REPLY_BYTES: usize = 1 << 20;

/// One message of a chat.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "role", content = "content", rename_all = "lowercase")]
pub enum Message {
    System(String),
    User(String),
    Assistant(String),
}

/// All that a model answered.
#[derive(Debug, Default)]
pub struct Reply {
    /// Without any reasoning that the endpoint sent apart.
    pub text: String,
    pub usage: Option<Usage>,
    /// It was stopped by a limit or a filter before it had finished.
    pub cut_short: bool,
}

#[cfg(test)]
mod tests;
