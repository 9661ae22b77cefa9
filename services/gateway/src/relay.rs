//! A call whose messages the gateway reads: to write them as JSON, to hold them to a player's view,
//! or to watch over their stream.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use http::uri::PathAndQuery;
use loremesh_diagnostics::Code;
use loremesh_runtime::limits::MESSAGE_BYTES;
use loremesh_runtime::{Caller, Error, Peer, Result};
use prost::Message;
use prost_reflect::{DynamicMessage, MessageDescriptor, MethodDescriptor};
use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tower::service_fn;

use crate::guard::Pass;
use crate::{streams, view};

pub(crate) type Answers = BoxStream<'static, Result<DynamicMessage>>;

#[derive(Clone)]
pub(crate) struct Relay {
    pub peer: Peer,
    pub method: MethodDescriptor,
    /// The caller, if they are a player.
    pub player: Option<Arc<Caller>>,
}

impl Relay {
    pub async fn unary(&self, request: DynamicMessage) -> Result<DynamicMessage> {
        let (request, path, codec) = self.prepare(request)?;
        let answer = self.client().unary(request, path, codec).await;
        self.show(answer.map(tonic::Response::into_inner))
    }

    pub async fn stream(&self, request: DynamicMessage, pass: Pass) -> Result<Answers> {
        let (request, path, codec) = self.prepare(request)?;
        let slot = pass.open_stream()?;
        let answers = self.client().server_streaming(request, path, codec).await;
        let (answers, relay) = (answers.map_err(|status| self.explain(status))?, self.clone());
        let shown = answers.into_inner().map(move |answer| relay.show(answer));
        Ok(streams::watch_over(shown.boxed(), &self.method, pass, slot))
    }

    /// Serves a call that takes one message as gRPC, where one answer is a stream of one.
    pub async fn serve_grpc(self, request: Request, pass: Pass) -> Response {
        let codec = Dynamic(self.method.input(), Code::MalformedRequest);
        let serve = service_fn(move |request: tonic::Request<DynamicMessage>| {
            let (relay, pass) = (self.clone(), pass.clone());
            async move {
                let answers = if relay.method.is_server_streaming() {
                    relay.stream(request.into_inner(), pass).await?
                } else {
                    stream::iter([Ok(relay.unary(request.into_inner()).await?)]).boxed()
                };
                Ok::<_, Status>(tonic::Response::new(answers.map_err(Status::from)))
            }
        });
        let mut grpc = tonic::server::Grpc::new(codec).max_decoding_message_size(MESSAGE_BYTES);
        grpc.server_streaming(serve, request).await.into_response()
    }

    fn client(&self) -> tonic::client::Grpc<Peer> {
        tonic::client::Grpc::new(self.peer.clone()).max_decoding_message_size(usize::MAX)
    }

    fn prepare(
        &self,
        mut request: DynamicMessage,
    ) -> Result<(tonic::Request<DynamicMessage>, PathAndQuery, Dynamic)> {
        if let Some(player) = &self.player {
            view::admit(&mut request, player)?;
        }
        let path = format!("/{}/{}", self.method.parent_service().full_name(), self.method.name());
        let path = path.try_into().map_err(Error::internal)?;
        Ok((tonic::Request::new(request), path, Dynamic(self.method.output(), Code::Internal)))
    }

    fn show(&self, answer: Result<DynamicMessage, Status>) -> Result<DynamicMessage> {
        let mut answer = answer.map_err(|status| self.explain(status))?;
        if self.player.is_some() {
            view::hide(&mut answer);
        }
        Ok(answer)
    }

    fn explain(&self, status: Status) -> Error {
        if self.player.is_some() { view::hide_cause(status.into()) } else { status.into() }
    }
}

/// Encodes any message, and decodes one of the given type or fails with the given code.
#[derive(Clone)]
struct Dynamic(MessageDescriptor, Code);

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
        let message = DynamicMessage::decode(self.0.clone(), buffer);
        Ok(Some(message.map_err(|error| Error::new(self.1, error.to_string()))?))
    }
}
