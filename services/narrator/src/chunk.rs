//! What one event of a stream says. Endpoints leave out, or send `null` for, nearly any field.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::Usage;
use serde_json::Value;

use crate::Failure;

/// Reasoning that comes as `reasoning` or `reasoning_content` is never read.
#[derive(Default)]
pub(crate) struct Chunk {
    pub text: String,
    pub finish: Option<Finish>,
    pub usage: Option<Usage>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finish {
    Stop,
    Length,
    Filter,
}

impl Chunk {
    pub fn read(data: &str) -> Result<Self, Failure> {
        let chunk: Value = serde_json::from_str(data).map_err(|_| Failure {
            quote: data.to_owned(),
            ..Failure::new(Code::ModelFailed, "the model's endpoint sent what is not JSON")
        })?;
        let field = |pointer| chunk.pointer(pointer).filter(|value| !value.is_null());
        if let Some(error) = field("/error").or_else(|| field("/choices/0/error")) {
            return Err(Failure::reported(None, error));
        }
        let finish = match field("/choices/0/finish_reason").and_then(Value::as_str) {
            None | Some("") => None,
            Some("error") => return Err(Failure::reported(None, &"".into())),
            Some("length") => Some(Finish::Length),
            Some("content_filter") => Some(Finish::Filter),
            Some(_) => Some(Finish::Stop),
        };
        let content =
            field("/choices/0/delta/content").or_else(|| field("/choices/0/message/content"));
        Ok(Self {
            text: content.map(text).unwrap_or_default(),
            finish,
            usage: field("/usage").map(usage),
        })
    }
}

/// Content is a string, or a list of parts among which only text is said.
fn text(content: &Value) -> String {
    let Some(parts) = content.as_array() else {
        return content.as_str().unwrap_or_default().to_owned();
    };
    let said = parts.iter().filter(|part| part.get("type").is_some_and(|kind| kind == "text"));
    said.filter_map(|part| part.get("text")?.as_str()).collect()
}

fn usage(usage: &Value) -> Usage {
    let count = |pointer| usage.pointer(pointer)?.as_u64()?.try_into().ok();
    Usage {
        prompt_tokens: count("/prompt_tokens").unwrap_or(0),
        completion_tokens: count("/completion_tokens").unwrap_or(0),
        cached_tokens: count("/prompt_tokens_details/cached_tokens").unwrap_or(0),
        reasoning_tokens: count("/completion_tokens_details/reasoning_tokens").unwrap_or(0),
    }
}
