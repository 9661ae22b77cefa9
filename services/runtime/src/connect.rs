//! Errors and streams as the Connect protocol writes them in JSON.

use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use bytes::Bytes;
use http::StatusCode;
use prost::Message;
use serde_json::{Value, json};
use tonic_types::pb;

use crate::Error;

impl Error {
    /// The HTTP status, and `{"code", "message", "details"}`.
    pub fn to_json(&self) -> (StatusCode, Value) {
        let status = self.status();
        let (code, http) = code_names(status.code());
        let details = pb::Status::decode(status.details()).unwrap_or_default().details;
        let details = details.into_iter().map(|detail| {
            let name = detail.type_url.rsplit('/').next().unwrap_or_default();
            let mut shown =
                json!({ "type": name, "value": BASE64_STANDARD_NO_PAD.encode(&detail.value) });
            // Spelled out, so that a client needs no protobuf to read the stable code.
            if let ("google.rpc.ErrorInfo", Some(shown), Ok(info)) =
                (name, shown.as_object_mut(), pb::ErrorInfo::decode(detail.value.as_slice()))
            {
                shown.insert(
                    "debug".into(),
                    json!({ "reason": info.reason, "domain": info.domain }),
                );
            }
            shown
        });
        (
            http,
            json!({ "code": code, "message": status.message(), "details": details.collect::<Vec<_>>() }),
        )
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, body) = self.to_json();
        (status, Extension(self), Json(body)).into_response()
    }
}

/// The media type of a stream's request and answer, each a run of envelopes.
pub const STREAM_TYPE: &str = "application/connect+json";
/// An envelope, as a gRPC message, starts with a byte of flags and a 32-bit length.
pub const PREFIX_BYTES: usize = 5;
const END_OF_STREAM: u8 = 2;

/// One message of a stream.
pub fn envelope(message: &[u8]) -> Bytes {
    flagged(0, message)
}

/// The last envelope of a stream, which says how it ended.
pub fn end_of_stream(error: Option<&Error>) -> Bytes {
    let end = error.map_or_else(|| json!({}), |error| json!({ "error": error.to_json().1 }));
    flagged(END_OF_STREAM, end.to_string().as_bytes())
}

/// The message in a body that is exactly one uncompressed envelope.
pub fn only_message(body: &[u8]) -> Option<&[u8]> {
    let (&[flags, a, b, c, d], message) = body.split_first_chunk()?;
    (flags == 0 && u32::from_be_bytes([a, b, c, d]) as usize == message.len()).then_some(message)
}

fn flagged(flags: u8, content: &[u8]) -> Bytes {
    let length = u32::try_from(content.len()).unwrap_or(u32::MAX);
    [&[flags], &length.to_be_bytes()[..], content].concat().into()
}

/// Connect's name for a gRPC code, and its HTTP status.
pub(crate) fn code_names(code: tonic::Code) -> (&'static str, StatusCode) {
    use tonic::Code;
    let (name, http) = match code {
        Code::Ok | Code::Unknown => ("unknown", 500),
        Code::Cancelled => ("canceled", 499),
        Code::InvalidArgument => ("invalid_argument", 400),
        Code::DeadlineExceeded => ("deadline_exceeded", 504),
        Code::NotFound => ("not_found", 404),
        Code::AlreadyExists => ("already_exists", 409),
        Code::PermissionDenied => ("permission_denied", 403),
        Code::ResourceExhausted => ("resource_exhausted", 429),
        Code::FailedPrecondition => ("failed_precondition", 400),
        Code::Aborted => ("aborted", 409),
        Code::OutOfRange => ("out_of_range", 400),
        Code::Unimplemented => ("unimplemented", 501),
        Code::Internal => ("internal", 500),
        Code::Unavailable => ("unavailable", 503),
        Code::DataLoss => ("data_loss", 500),
        Code::Unauthenticated => ("unauthenticated", 401),
    };
    (name, StatusCode::from_u16(http).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR))
}
