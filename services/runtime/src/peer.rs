//! Another service, in this process or across the network.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::BoxFuture;
use http::header::{AUTHORIZATION, InvalidHeaderValue};
use http::{HeaderValue, Request, Response};
use loremesh_diagnostics::Code;
use tonic::Status;
use tonic::body::Body;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tower::{Service, ServiceExt};

use crate::balance::Replicas;
use crate::{Call, Credentials, Error, telemetry};

const CONNECT_TIME: Duration = Duration::from_secs(3);

/// The transport of every generated client. It passes on the [`Call`] being served.
#[derive(Clone)]
pub struct Peer {
    transport: Transport,
    authorization: Option<HeaderValue>,
}

#[derive(Clone)]
enum Transport {
    Local(axum::Router),
    Remote { name: &'static str, channel: Channel },
    Replicas(Arc<Replicas>),
}

impl Peer {
    /// A service in this process. Calls take the same layers and encoding as remote ones.
    pub fn local(node: axum::Router) -> Self {
        Self { transport: Transport::Local(node), authorization: None }
    }

    /// The service called `name`, whose replicas are at all the addresses of the hosts in `urls`.
    pub fn replicas(name: &'static str, urls: Vec<http::Uri>, credentials: Credentials) -> Self {
        Self::balancing(Replicas::new(name, urls, credentials))
    }

    pub(crate) fn balancing(replicas: Replicas) -> Self {
        Self { transport: Transport::Replicas(Arc::new(replicas)), authorization: None }
    }

    /// A server as a client sees it. It is connected to on first use, and again as needed.
    pub fn remote(
        name: &'static str,
        address: &http::Uri,
    ) -> Result<Self, tonic::transport::Error> {
        let mut endpoint = Endpoint::from(address.clone()).connect_timeout(CONNECT_TIME);
        if address.scheme() == Some(&http::uri::Scheme::HTTPS) {
            endpoint = endpoint.tls_config(ClientTlsConfig::new().with_native_roots())?;
        }
        let transport = Transport::Remote { name, channel: endpoint.connect_lazy() };
        Ok(Self { transport, authorization: None })
    }

    /// Whether it can serve a call just now.
    pub(crate) async fn into_readiness(self) -> bool {
        if let Transport::Replicas(replicas) = &self.transport {
            return replicas.is_any_ready().await;
        }
        crate::is_serving(self, "").await.unwrap_or(false)
    }

    /// Sends `key` with every call.
    pub fn with_key(self, key: &str) -> Result<Self, InvalidHeaderValue> {
        let mut bearer = HeaderValue::try_from(format!("Bearer {key}"))?;
        bearer.set_sensitive(true);
        Ok(Self { authorization: Some(bearer), ..self })
    }
}

impl Service<Request<Body>> for Peer {
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response<Body>, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        if let Some(call) = Call::current() {
            call.pass_on(request.headers_mut());
        }
        telemetry::inject(request.headers_mut());
        request.headers_mut().extend(self.authorization.clone().map(|key| (AUTHORIZATION, key)));
        match self.transport.clone() {
            Transport::Local(node) => {
                Box::pin(async { Ok(node.oneshot(request).await?.map(Body::new)) })
            }
            Transport::Replicas(replicas) => Box::pin(async move {
                let answer = replicas.call(request).await;
                Ok(answer.unwrap_or_else(|error| Status::from(error).into_http()))
            }),
            Transport::Remote { name, channel } => Box::pin(async move {
                let answer = channel.oneshot(request).await;
                Ok(answer.unwrap_or_else(|error| Status::from(unreached(name, &error)).into_http()))
            }),
        }
    }
}

pub(crate) fn unreached(name: &str, error: &(dyn std::error::Error + 'static)) -> Error {
    let cause = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
    if cause.is::<tonic::TimeoutExpired>() {
        return Error::new(Code::Deadline, format!("the {name} service did not answer in time"));
    }
    Error::new(Code::Unavailable, format!("the {name} service cannot be reached: {cause}"))
}
