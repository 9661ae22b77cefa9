//! Has the model write a JSON document, which is used only if it passes its check.

use loremesh_proto::game::v1::{Usage, WriteBriefResponse};
use serde_json::json;

use crate::{Message, Model};

/// A model that is told what was wrong often mends it, and seldom does after that.
const TRIES: usize = 2;
const LONGEST_PREMISE: usize = 600;

/// What came of asking for a document.
pub struct Written<T> {
    /// What the check made of the model's answer, or why there is none.
    pub document: Result<T, String>,
    pub usage: Option<Usage>,
}

/// Asks `model` for a JSON object. `check` answers with what it makes of one, or with what is
/// wrong with it; an error of its own ends the asking.
pub async fn write_document<T, E, Checked>(
    model: Option<&Model>,
    prompt: String,
    check: impl Fn(String) -> Checked,
) -> Result<Written<T>, E>
where
    Checked: Future<Output = Result<Result<T, String>, E>>,
{
    let mut written = Written { document: Err("no model is set".to_owned()), usage: None };
    let Some(model) = model else { return Ok(written) };
    let deadline = tokio::time::Instant::now() + model.total;
    let mut chat = vec![Message::User(prompt)];
    for _ in 0..TRIES {
        let replied = tokio::time::timeout_at(deadline, model.reply(&chat, |_| {})).await;
        let reply = match replied.unwrap_or_else(|_| Err(model.too_slow())) {
            Ok(reply) => reply,
            Err(failure) => {
                written.document = Err(loremesh_diagnostics::Fault::from(failure).message);
                break;
            }
        };
        written.usage = [written.usage, reply.usage].into_iter().flatten().reduce(sum);
        let said = loremesh_tags::said(&reply.text);
        let checked = match object_in(&said) {
            Some(object) => check(object.to_owned()).await?,
            None => Err("it holds no JSON object".to_owned()),
        };
        let wrong = match checked {
            Ok(document) => return Ok(Written { document: Ok(document), ..written }),
            Err(wrong) => wrong,
        };
        let again = format!("That cannot be used: {wrong}\nAnswer again, with the whole object.");
        chat.extend([Message::Assistant(said), Message::User(again)]);
        written.document = Err(format!("the model's answer cannot be used: {wrong}"));
    }
    Ok(written)
}

/// Asks for a world's brief. Failing that it is only `premise`, or empty if even that will not do.
pub async fn write_brief<E, Checked>(
    model: Option<&Model>,
    prompt: String,
    premise: &str,
    check: impl Fn(String) -> Checked,
) -> Result<WriteBriefResponse, E>
where
    Checked: Future<Output = Result<Result<String, String>, E>>,
{
    let Written { document, usage } = write_document(model, prompt, &check).await?;
    let (brief_json, note) = match document {
        Ok(brief) => (brief, String::new()),
        Err(why) => {
            let premise = loremesh_text::one_line(premise);
            let premise = loremesh_text::cut(&premise, LONGEST_PREMISE).trim_end();
            match check(json!({ "briefVersion": 1, "premise": premise }).to_string()).await? {
                Ok(brief) => (brief, format!("The brief is only the premise, since {why}")),
                Err(_) => (String::new(), format!("There is no brief, since {why}")),
            }
        }
    };
    Ok(WriteBriefResponse { brief_json, note, usage })
}

/// Models put a fence round JSON, and words before and after it.
fn object_in(answer: &str) -> Option<&str> {
    answer.get(answer.find('{')?..=answer.rfind('}')?)
}

fn sum(one: Usage, other: Usage) -> Usage {
    Usage {
        prompt_tokens: one.prompt_tokens.saturating_add(other.prompt_tokens),
        completion_tokens: one.completion_tokens.saturating_add(other.completion_tokens),
        cached_tokens: one.cached_tokens.saturating_add(other.cached_tokens),
        reasoning_tokens: one.reasoning_tokens.saturating_add(other.reasoning_tokens),
    }
}
