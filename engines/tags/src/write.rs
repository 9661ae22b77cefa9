//! Writing an answered tag.

use std::fmt::Display;

use loremesh_proto::turn::v1::Record;

/// Builds `[name: key="value" …]`, with attributes in the order given.
#[derive(Debug, Clone)]
#[must_use]
pub struct Tag {
    text: String,
}

impl Tag {
    /// A tag with no attributes yet.
    pub fn new(name: &str) -> Self {
        Self { text: format!("[{name}:") }
    }

    /// Adds an attribute. Quotes, brackets and line breaks in the value become spaces, so that no
    /// value can end the tag or forge another.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        let value = loremesh_text::one_line(&value.to_string().replace('"', " "));
        self.text.extend([" ", key, "=\"", &value, "\""]);
        self
    }

    /// Adds an attribute if there is a value.
    pub fn maybe(self, key: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Ends the tag as it stands.
    pub fn record(mut self) -> Record {
        self.text.push(']');
        Record { text: self.text, ..Record::default() }
    }

    /// Ends the tag with `result="ok"`.
    pub fn accepted(self) -> Record {
        self.with("result", "ok").record()
    }

    /// Ends the tag with `result="refused"` and the reason's code.
    pub fn refused(self, code: &str) -> Record {
        let record = self.with("result", "refused").with("reason", code).record();
        Record { refusal: code.to_owned(), ..record }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_cannot_forge_a_tag() {
        let record = Tag::new("place").with("name", "x\"] [story:\nevent=a").refused("unreadable");
        assert_eq!(
            record.text,
            r#"[place: name="x story: event=a" result="refused" reason="unreadable"]"#
        );
        assert_eq!(record.refusal, "unreadable");
    }
}
