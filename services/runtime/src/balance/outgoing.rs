//! A request, held so that it can be sent again.

use bytes::Bytes;
use http::header::{CONTENT_LENGTH, HOST};
use http::request::Parts;
use http::uri::PathAndQuery;
use http::{Request, Uri, Version};
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::BeginTurnRequest;
use prost::Message;
use prost_reflect::{DynamicMessage, Value};
use tonic::body::Body;

use crate::api::{self, Rpc};
use crate::connect::{PREFIX_BYTES, envelope, only_message};
use crate::limits::Allowance;
use crate::{Error, Result};

pub(super) struct Outgoing {
    head: Parts,
    content: Content,
    /// Whether it may be sent again though a replica may have acted on it.
    pub is_repeatable: bool,
    pub is_answered_by_stream: bool,
}

enum Content {
    Whole(Bytes),
    /// A client's stream, until it is sent.
    Stream(Option<Body>),
}

impl Outgoing {
    pub async fn read(request: Request<Body>) -> Result<Self> {
        let (mut head, body) = request.into_parts();
        // One that came in as gRPC-Web still has the marks of HTTP/1.1.
        head.version = Version::HTTP_2;
        head.headers.remove(HOST);
        head.headers.remove(CONTENT_LENGTH);

        let rpc = api::find(head.uri.path());
        let (content, is_repeatable) = match rpc {
            Some(rpc) if rpc.method.is_client_streaming() => (Content::Stream(Some(body)), false),
            _ => {
                let whole = collect(body, Allowance::of(head.uri.path())).await?;
                match rpc
                    .filter(|rpc| !is_harmless_twice(rpc, &whole))
                    .map(|rpc| with_request_id(rpc, &whole))
                {
                    None => (Content::Whole(whole), true),
                    Some(None) => (Content::Whole(whole), false),
                    Some(Some(named)) => (Content::Whole(named), true),
                }
            }
        };
        let is_answered_by_stream = rpc.is_some_and(|rpc| rpc.method.is_server_streaming());
        Ok(Self { head, content, is_repeatable, is_answered_by_stream })
    }

    pub fn is_at_hand(&self) -> bool {
        !matches!(self.content, Content::Stream(None))
    }

    /// The request, for the server at `origin`.
    pub fn to(&mut self, origin: &Uri) -> Request<Body> {
        let body = match &mut self.content {
            Content::Whole(bytes) => Body::new(Full::new(bytes.clone())),
            Content::Stream(stream) => stream.take().unwrap_or_default(),
        };
        let mut uri = origin.clone().into_parts();
        let path = self.head.uri.path_and_query().cloned();
        uri.path_and_query = path.or(Some(PathAndQuery::from_static("/")));
        let mut request = Request::from_parts(self.head.clone(), body);
        *request.uri_mut() = Uri::from_parts(uri).unwrap_or_default();
        request
    }

    /// Takes back a request that never left.
    pub fn take_back(&mut self, request: Request<Body>) {
        if let Content::Stream(stream) = &mut self.content {
            *stream = Some(request.into_body());
        }
    }
}

async fn collect(body: Body, allowance: Allowance) -> Result<Bytes> {
    match Limited::new(body, allowance.bytes + PREFIX_BYTES).collect().await {
        Ok(body) => Ok(body.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(allowance.exceeded().into()),
        Err(error) => {
            Err(Error::new(Code::MalformedRequest, format!("the body was cut off: {error}")))
        }
    }
}

/// A turn's two calls get no request id, for the receipts of those would be most of what it stores.
fn is_harmless_twice(rpc: &Rpc, body: &Bytes) -> bool {
    match rpc.name() {
        // A second draft only expires, unless it holds the game.
        "loremesh.game.v1.GameService/BeginTurn" => only_message(body)
            .and_then(|message| BeginTurnRequest::decode(message).ok())
            .is_some_and(|request| !request.exclusive),
        // Its token is as good as an id.
        "loremesh.game.v1.GameService/CommitTurn" => true,
        _ => rpc.is_idempotent,
    }
}

/// The same body with a request id, its own or a new one, if the call takes one.
fn with_request_id(rpc: &Rpc, body: &Bytes) -> Option<Bytes> {
    let field = rpc.method.input().get_field_by_name("request_id")?;
    let mut message = DynamicMessage::decode(rpc.method.input(), only_message(body)?).ok()?;
    if message.has_field(&field) {
        return Some(body.clone());
    }
    let id = uuid::Uuid::now_v7().simple().to_string();
    message.try_set_field(&field, Value::String(id)).ok()?;
    Some(envelope(&message.encode_to_vec()))
}
