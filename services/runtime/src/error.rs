//! The one place where errors become gRPC statuses.

use std::collections::HashMap;
use std::fmt::{self, Display};

use loremesh_diagnostics::{Class, Code, Fault};
use loremesh_store::StoreError;
use tonic::Status;
use tonic_types::{ErrorDetails, StatusExt};

/// The `domain` of every `google.rpc.ErrorInfo` that Loremesh sends.
const DOMAIN: &str = "loremesh";
/// A status travels in headers, percent-encoded and again in its details, and some clients drop
/// a response whose headers pass 8 KiB.
const MAX_MESSAGE_BYTES: usize = 1500;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused call: a gRPC status whose `ErrorInfo` holds a stable [`Code`].
#[derive(Debug, Clone)]
pub struct Error(Status);

impl Error {
    /// A refusal whose message names the cause.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Fault::new(code, message).into()
    }

    /// A fault of our own. The cause goes to the log and not to the caller.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "internal error");
        Self::new(Code::Internal, "internal error")
    }

    /// The stable code.
    pub fn code(&self) -> Option<Code> {
        let reason = self.0.get_details_error_info()?.reason;
        Code::ALL.iter().copied().find(|code| code.as_str() == reason)
    }

    /// The gRPC status.
    pub fn status(&self) -> &Status {
        &self.0
    }
}

impl From<Fault> for Error {
    fn from(Fault { code, mut message }: Fault) -> Self {
        if message.len() > MAX_MESSAGE_BYTES {
            message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
            message.push('…');
        }
        let details = ErrorDetails::with_error_info(code.as_str(), DOMAIN, HashMap::new());
        Self(Status::with_error_details(
            grpc_code(code.class()),
            format!("{message} ({code})"),
            details,
        ))
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Fault::from(error).into()
    }
}

/// Passes on another service's refusal, and gives a code to one that the transport made.
impl From<Status> for Error {
    fn from(mut status: Status) -> Self {
        use tonic::Code as Grpc;
        if status.get_details_error_info().is_some() {
            // The other hop's headers are not ours to repeat.
            status.metadata_mut().clear();
            return Self(status);
        }
        match status.code() {
            Grpc::DeadlineExceeded => Self::new(Code::Deadline, status.message()),
            Grpc::OutOfRange => Self::new(Code::TooLarge, status.message()),
            Grpc::Unimplemented => {
                Self::new(Code::UnknownCall, "the service does not have this call")
            }
            _ => Self::new(Code::Unavailable, format!("a call was cut off: {}", status.message())),
        }
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.message())
    }
}

impl std::error::Error for Error {}

fn grpc_code(class: Class) -> tonic::Code {
    match class {
        Class::InvalidArgument => tonic::Code::InvalidArgument,
        Class::Unauthenticated => tonic::Code::Unauthenticated,
        Class::PermissionDenied => tonic::Code::PermissionDenied,
        Class::NotFound => tonic::Code::NotFound,
        Class::AlreadyExists => tonic::Code::AlreadyExists,
        Class::FailedPrecondition => tonic::Code::FailedPrecondition,
        Class::Aborted => tonic::Code::Aborted,
        Class::ResourceExhausted => tonic::Code::ResourceExhausted,
        Class::Unimplemented => tonic::Code::Unimplemented,
        Class::DeadlineExceeded => tonic::Code::DeadlineExceeded,
        Class::Unavailable => tonic::Code::Unavailable,
        Class::DataLoss => tonic::Code::DataLoss,
        Class::Internal => tonic::Code::Internal,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_survives_a_hop_and_a_long_message_is_cut() {
        let sent = Error::new(Code::GameChanged, "é".repeat(5000));
        let received = Error::from(Status::from(sent));
        assert_eq!(received.code(), Some(Code::GameChanged));
        assert_eq!(received.status().code(), tonic::Code::Aborted);
        assert!(
            received.to_string().len() < 1600 && received.to_string().ends_with("… (game-changed)")
        );
    }

    #[test]
    fn the_manuals_table_is_the_one_that_the_codes_give() {
        let row = |code: &Code| {
            let (status, http) = crate::connect::code_names(grpc_code(code.class()));
            format!("| `{code}` | `{status}` | {} | {} |\n", http.as_u16(), code.meaning())
        };
        let rows: String = Code::ALL.iter().map(row).collect();
        let (_, table) = include_str!("../../../docs/errors.md").split_once("---|\n").unwrap();
        let written: String = table.split_inclusive('\n').take_while(|it| *it != "\n").collect();
        assert!(written == rows, "the rows of the table in docs/errors.md should be:\n{rows}");
    }
}
