//! Any unary call as JSON, in the Connect protocol's form. The protos say what each one holds.

use std::io;

use axum::body::Bytes;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http::Method;
use http::header::CONTENT_TYPE;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use loremesh_diagnostics::Code;
use loremesh_runtime::limits::Allowance;
use loremesh_runtime::{Error, Peer, Result, off_thread};
use prost::Message;
use prost_reflect::{DynamicMessage, Kind, MessageDescriptor, MethodDescriptor, SerializeOptions};
use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Value, value};
use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};

const JSON: &str = "application/json";
/// A body past this size is parsed off the async threads.
const LARGE_BODY_BYTES: usize = 256 << 10;

pub(crate) async fn call(
    peer: Peer,
    method: MethodDescriptor,
    request: Request,
) -> Result<Response> {
    if request.method() != Method::POST
        || method.is_client_streaming()
        || method.is_server_streaming()
    {
        return Err(Error::new(Code::UnknownCall, "only a POST to a unary call is served as JSON"));
    }
    let path = request.uri().path().parse().map_err(Error::internal)?;
    let (body, input) = (body(request).await?, method.input());
    let message = if body.len() > LARGE_BODY_BYTES {
        off_thread(move || parse(input, &body)).await?
    } else {
        parse(input, &body)
    }?;

    let mut client = tonic::client::Grpc::new(peer).max_decoding_message_size(usize::MAX);
    let answer = client.unary(tonic::Request::new(message), path, Dynamic(method.output())).await?;

    let spelled_out = SerializeOptions::new().skip_default_fields(false);
    let mut shown = answer
        .get_ref()
        .serialize_with_options(value::Serializer, &spelled_out)
        .map_err(Error::internal)?;
    sort_maps(&mut shown, &method.output());
    let mut json = serde_json::Serializer::with_formatter(Vec::new(), PlainNumbers);
    shown.serialize(&mut json).map_err(Error::internal)?;
    Ok(([(CONTENT_TYPE, JSON)], json.into_inner()).into_response())
}

/// prost-reflect writes a map in hash order, and the same answer should be the same bytes.
fn sort_maps(shown: &mut Value, message: &MessageDescriptor) {
    match shown {
        Value::Array(list) => list.iter_mut().for_each(|item| sort_maps(item, message)),
        Value::Object(map) if message.is_map_entry() => {
            map.sort_keys();
            if let Kind::Message(held) = message.map_entry_value_field().kind() {
                map.values_mut().for_each(|value| sort_maps(value, &held));
            }
        }
        Value::Object(fields) => {
            for (name, value) in fields {
                if let Some(Kind::Message(held)) =
                    message.get_field_by_json_name(name).map(|field| field.kind())
                {
                    sort_maps(value, &held);
                }
            }
        }
        _ => {}
    }
}

/// A request's JSON body, within its limit.
///
/// A page on another site cannot send this content type without the server's leave, so requiring
/// it keeps such pages from changing a game.
pub(crate) async fn body(request: Request) -> Result<Bytes> {
    let content_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    if !content_type
        .and_then(|value| value.split(';').next())
        .is_some_and(|it| it.trim().eq_ignore_ascii_case(JSON))
    {
        return Err(Error::new(
            Code::MalformedRequest,
            format!("send the header `content-type: {JSON}`"),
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
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let mut json = serde_json::Deserializer::from_slice(if body.is_empty() { b"{}" } else { body });
    let message = DynamicMessage::deserialize(input.clone(), &mut json)
        .and_then(|message| json.end().map(|()| message));
    message.map_err(|error| {
        Error::new(
            Code::MalformedRequest,
            format!("the body is not a {} in JSON: {error}", input.name()),
        )
    })
}

/// Writes a whole number as `2`, as protobuf's own JSON printers do, and not as `2.0`.
struct PlainNumbers;

impl Formatter for PlainNumbers {
    fn write_f64<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        writer.write_all(loremesh_text::number(value).as_bytes())
    }
}

/// Encodes any message, and decodes one of the given type.
#[derive(Clone)]
struct Dynamic(MessageDescriptor);

impl Codec for Dynamic {
    type Encode = DynamicMessage;
    type Decode = DynamicMessage;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        self.clone()
    }

    fn decoder(&mut self) -> Self {
        self.clone()
    }
}

impl Encoder for Dynamic {
    type Item = DynamicMessage;
    type Error = Status;

    fn encode(
        &mut self,
        message: DynamicMessage,
        buffer: &mut EncodeBuf<'_>,
    ) -> Result<(), Status> {
        Ok(message.encode(buffer).map_err(Error::internal)?)
    }
}

impl Decoder for Dynamic {
    type Item = DynamicMessage;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<DynamicMessage>, Status> {
        Ok(Some(DynamicMessage::decode(self.0.clone(), buffer).map_err(Error::internal)?))
    }
}
