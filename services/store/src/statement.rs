//! A statement with its arguments.

use prost::Message;

/// Starts a statement. The text is static, so no input can become SQL.
pub fn sql(text: &'static str) -> Statement {
    Statement { text, arguments: Vec::new() }
}

/// A statement, and its arguments from `$1` on.
#[must_use]
pub struct Statement {
    pub(crate) text: &'static str,
    pub(crate) arguments: Vec<Argument>,
}

pub(crate) enum Argument {
    Int(i64),
    Text(String),
    Bytes(Vec<u8>),
}

impl Statement {
    /// Adds a `BIGINT`. One too large for it becomes the largest, which no id reaches.
    pub fn int(self, value: impl TryInto<i64>) -> Self {
        self.with(Argument::Int(value.try_into().unwrap_or(i64::MAX)))
    }

    /// Adds a `TEXT`. PostgreSQL cannot hold a NUL, so on both databases it becomes U+FFFD.
    pub fn text(self, value: &str) -> Self {
        self.with(Argument::Text(value.replace('\0', "\u{fffd}")))
    }

    /// Adds a `BYTEA`.
    pub fn bytes(self, value: &[u8]) -> Self {
        self.with(Argument::Bytes(value.into()))
    }

    /// Adds a protobuf message as a `BYTEA`.
    pub fn message(self, value: &impl Message) -> Self {
        self.with(Argument::Bytes(value.encode_to_vec()))
    }

    fn with(mut self, argument: Argument) -> Self {
        self.arguments.push(argument);
        self
    }
}
