//! Calls as JSON, in the Connect protocol's form. The protos say what each one holds.

use std::convert::Infallible;
use std::io;

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use http::header::CONTENT_TYPE;
use http::{HeaderName, Method};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use loremesh_diagnostics::{Code, decode, describe, skim};
use loremesh_runtime::connect::{STREAM_TYPE, end_of_stream, envelope, only_message};
use loremesh_runtime::limits::Allowance;
use loremesh_runtime::{Error, Result, off_thread};
use prost_reflect::{DynamicMessage, Kind, MessageDescriptor, ReflectMessage, SerializeOptions};
use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::ser::Formatter;
use serde_json::{Value, value};

use crate::guard::Pass;
use crate::relay::{Answers, Relay};
use crate::view;

const JSON: &str = "application/json";
/// A body past this size is parsed off the async threads.
const LARGE_BODY_BYTES: usize = 256 << 10;
/// Without it, nginx holds a stream back until its buffer is full.
const PROXY_BUFFERING: HeaderName = HeaderName::from_static("x-accel-buffering");

pub(crate) async fn unary(relay: Relay, request: Request) -> Result<Response> {
    let body = body(posted(request)?).await?;
    let answer = relay.unary(read(relay.method.input(), body).await?).await?;
    Ok(([(CONTENT_TYPE, JSON)], write(&answer, relay.player.is_some())?).into_response())
}

pub(crate) async fn stream(relay: Relay, request: Request, pass: Pass) -> Result<Response> {
    let body = body_of_type(posted(request)?, STREAM_TYPE).await?;
    let message = only_message(&body).map(|message| body.slice_ref(message)).ok_or_else(|| {
        let form =
            "a zero byte, the JSON's length in four bytes with the highest first, and the JSON";
        Error::new(Code::MalformedRequest, format!("the body must be one envelope: {form}"))
    })?;
    let answers = relay.stream(read(relay.method.input(), message).await?, pass).await?;
    let is_for_player = relay.player.is_some();
    let envelopes = stream::unfold(Some(answers), move |answers: Option<Answers>| async move {
        let mut answers = answers?;
        Some(match answers.next().await.map(|answer| write(&answer?, is_for_player)).transpose() {
            Ok(Some(json)) => (envelope(&json), Some(answers)),
            ended => (end_of_stream(ended.err().as_ref()), None),
        })
    });
    let body = Body::from_stream(envelopes.map(Ok::<_, Infallible>));
    Ok(([(CONTENT_TYPE, STREAM_TYPE), (PROXY_BUFFERING, "no")], body).into_response())
}

fn posted(request: Request) -> Result<Request> {
    let is_post = request.method() == Method::POST;
    is_post.then_some(request).ok_or_else(|| Error::new(Code::UnknownCall, "a call must be a POST"))
}

async fn read(input: MessageDescriptor, json: Bytes) -> Result<DynamicMessage> {
    if json.len() > LARGE_BODY_BYTES {
        off_thread(move || parse(input, &json)).await?
    } else {
        parse(input, &json)
    }
}

fn write(answer: &DynamicMessage, is_for_player: bool) -> Result<Vec<u8>> {
    let spelled_out = SerializeOptions::new().skip_default_fields(false);
    let mut shown =
        answer.serialize_with_options(value::Serializer, &spelled_out).map_err(Error::internal)?;
    tidy(&mut shown, &answer.descriptor(), is_for_player);
    let mut json = serde_json::Serializer::with_formatter(Vec::new(), PlainNumbers);
    shown.serialize(&mut json).map_err(Error::internal)?;
    Ok(json.into_inner())
}

/// prost-reflect writes a map in hash order, and the same answer should be the same bytes. It also
/// spells out as empty the fields that were hidden from a player, which would be a lie.
fn tidy(shown: &mut Value, message: &MessageDescriptor, is_for_player: bool) {
    match shown {
        Value::Array(list) => list.iter_mut().for_each(|item| tidy(item, message, is_for_player)),
        Value::Object(map) if message.is_map_entry() => {
            map.sort_keys();
            if let Kind::Message(held) = message.map_entry_value_field().kind() {
                map.values_mut().for_each(|value| tidy(value, &held, is_for_player));
            }
        }
        Value::Object(fields) => fields.retain(|name, value| {
            let Some(field) = message.get_field_by_json_name(name) else { return true };
            if let Kind::Message(held) = field.kind() {
                tidy(value, &held, is_for_player);
            }
            !is_for_player || view::is_shown(&field)
        }),
        _ => {}
    }
}

/// A request's JSON body, within its limit.
///
/// A page on another site cannot send this content type without the server's leave, so requiring
/// it keeps such pages from changing a game.
pub(crate) async fn body(request: Request) -> Result<Bytes> {
    body_of_type(request, JSON).await
}

async fn body_of_type(request: Request, media_type: &str) -> Result<Bytes> {
    let content_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    if !content_type
        .and_then(|value| value.split(';').next())
        .is_some_and(|it| it.trim().eq_ignore_ascii_case(media_type))
    {
        return Err(Error::new(
            Code::MalformedRequest,
            format!("send the header `content-type: {media_type}`"),
        ));
    }
    let allowance = Allowance::of(request.uri().path());
    match Limited::new(request.into_body(), allowance.json_bytes()).collect().await {
        Ok(body) => Ok(body.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(allowance.exceeded().into()),
        Err(error) => {
            Err(Error::new(Code::MalformedRequest, format!("the body was cut off: {error}")))
        }
    }
}

fn parse(input: MessageDescriptor, body: &[u8]) -> Result<DynamicMessage> {
    let malformed = |cause: String| {
        let message = format!("the body is not a {} in JSON: {cause}", input.name());
        Error::new(Code::MalformedRequest, message)
    };
    let text = decode(body).map_err(|problem| malformed(describe(&problem)))?;
    let text = if text.is_empty() { "{}" } else { &text };
    let mut json = serde_json::Deserializer::from_str(text);
    let message = DynamicMessage::deserialize(input.clone(), &mut json)
        .and_then(|message| json.end().map(|()| message));
    message.map_err(|error| {
        let slip = skim::<IgnoredAny>(text).err();
        malformed(slip.map_or_else(|| error.to_string(), |slip| describe(&slip)))
    })
}

/// Writes a whole number as `2`, as protobuf's own JSON printers do, and not as `2.0`.
struct PlainNumbers;

impl Formatter for PlainNumbers {
    fn write_f64<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        writer.write_all(loremesh_text::number(value).as_bytes())
    }
}
