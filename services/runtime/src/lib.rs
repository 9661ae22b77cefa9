//! What the six services share, so that each can be a thin shell round an engine or a store.

pub mod api;
mod balance;
mod cache;
mod call;
mod caller;
pub mod connect;
mod contents;
mod error;
mod health;
mod layers;
pub mod limits;
mod listen;
mod paging;
mod peer;
pub mod settings;
pub mod shutdown;
mod streams;
pub mod telemetry;
mod tls;
mod translator;

pub use balance::Credentials;
pub use cache::{Cache, budget_caches, cached_bytes};
pub use call::{Call, caller, scoped_to_key, tenant};
pub use caller::{Caller, DEFAULT_TENANT};
pub use contents::{Contents, digest};
pub use error::{Error, Result};
pub use health::{LIVENESS, Readiness, is_serving};
pub use layers::{Exposure, Protocol, bounded, node, refuse_unread};
pub use listen::Port;
pub use paging::Page;
pub use peer::Peer;
pub use streams::{answer_stream, next_part};
pub use translator::Translator;

/// Runs work that would hold up other calls, such as parsing a document, off the async threads.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let span = tracing::Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work)).await.map_err(Error::internal)
}

/// Implements a generated gRPC service by the type's own methods of the same names, which take a
/// bare request and return a [`Result`]. Anything in a last pair of braces is added as it is.
#[macro_export]
macro_rules! serve_calls {
    ($service:path, $server:ty, $($call:ident($request:ty) -> $response:ty;)* $({ $($more:tt)* })?) => {
        #[tonic::async_trait]
        impl $service for $server {
            $(async fn $call(
                &self,
                request: tonic::Request<$request>,
            ) -> std::result::Result<tonic::Response<$response>, tonic::Status> {
                Ok(tonic::Response::new(<$server>::$call(self, request.into_inner()).await?))
            })*
            $($($more)*)?
        }
    };
}
