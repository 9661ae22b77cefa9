//! Spreads calls over a service's replicas, and repeats on another what is safe to repeat.
//!
//! tonic's own balancer never resolves a name again, keeps dead endpoints, and cannot send a call
//! to a replica other than the one that just failed it.

mod discovery;
mod outgoing;
mod replica;

use std::sync::Arc;
use std::time::Duration;

use http::{HeaderValue, Request, Response, Uri};
use loremesh_diagnostics::Code;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_rustls::TlsConnector;
use tonic::body::Body;
use tower::retry::budget::{Budget, TpsBudget};

use self::discovery::Discovery;
use self::outgoing::Outgoing;
use crate::limits::Allowance;
use crate::listen::MESH_SECRET;
use crate::peer::unreached;
use crate::settings::{Mesh, WrongSetting};
use crate::telemetry::metrics;
use crate::{Call, Error, Result, tls};

/// Once every replica has failed a call, it waits each of these in turn for one to appear.
const PAUSES: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(250)];
/// A call that may be what kills its replica is not carried to all the others.
const MOST_REPEATS: usize = 2;
/// Repeats may add a fifth to the calls of the last ten seconds, and a hundred a second besides.
const BUDGET: (Duration, u32, f32) = (Duration::from_secs(10), 100, 0.2);

/// What a service shows its peers, and what it trusts them by.
#[derive(Clone, Default)]
pub struct Credentials {
    secret: Option<HeaderValue>,
    tls: Option<TlsConnector>,
}

impl Credentials {
    /// Reads the files that the settings name. Roots are loaded only if some peer `uses_tls`.
    pub fn new(mesh: &Mesh, uses_tls: bool) -> Result<Self, WrongSetting> {
        let mut secret = mesh.secret()?.and_then(|secret| HeaderValue::try_from(secret).ok());
        secret.iter_mut().for_each(|secret| secret.set_sensitive(true));
        Ok(Self { secret, tls: uses_tls.then(|| tls::connector(&mesh.tls)).transpose()? })
    }
}

/// All the replicas of one service.
pub(crate) struct Replicas {
    name: &'static str,
    secret: Option<HeaderValue>,
    discovery: Arc<Discovery>,
    budget: TpsBudget,
}

impl Replicas {
    pub fn new(name: &'static str, urls: Vec<Uri>, credentials: Credentials) -> Self {
        let discovery = Discovery::new(name, urls, credentials.tls, Box::new(discovery::by_dns));
        Self::found_by(discovery, credentials.secret)
    }

    fn found_by(discovery: Discovery, secret: Option<HeaderValue>) -> Self {
        let budget = TpsBudget::new(BUDGET.0, BUDGET.1, BUDGET.2);
        Self { name: discovery.name, secret, discovery: Arc::new(discovery), budget }
    }

    pub async fn is_any_ready(&self) -> bool {
        self.discovery.is_any_ready().await
    }

    pub async fn call(&self, mut request: Request<Body>) -> Result<Response<Body>> {
        request.headers_mut().extend(self.secret.clone().map(|secret| (MESH_SECRET, secret)));
        let deadline = Call::current().and_then(|call| call.deadline);
        let deadline =
            deadline.unwrap_or_else(|| Instant::now() + Allowance::of(request.uri().path()).time);
        timeout_at(deadline, self.persist(request)).await.unwrap_or_else(|_| {
            let message = format!("the {} service did not answer in time", self.name);
            Err(Error::new(Code::Deadline, message))
        })
    }

    async fn persist(&self, request: Request<Body>) -> Result<Response<Body>> {
        let mut outgoing = Outgoing::read(request).await?;
        self.discovery.start().await;
        self.budget.deposit();
        let (mut tried, mut pauses, mut repeats) = (Vec::new(), PAUSES.into_iter(), 0);
        let mut latest = None;
        loop {
            let Some(replica) = self.discovery.pick(&tried) else {
                let Some(pause) = pauses.next() else { break };
                sleep(pause).await;
                self.discovery.resolve().await;
                tried.clear();
                continue;
            };
            let failure = match replica.send(&mut outgoing).await {
                Ok(response) => return Ok(response),
                Err(failure) => latest.insert(failure),
            };
            tried.push(replica.address);
            // A call that no replica took has cost none of them anything.
            repeats += usize::from(failure.was_sent);
            let may_repeat =
                || outgoing.is_repeatable && repeats <= MOST_REPEATS && self.budget.withdraw();
            if !outgoing.is_at_hand() || failure.was_sent && !may_repeat() {
                break;
            }
            metrics::retry(self.name);
        }
        Err(match latest {
            Some(failure) => unreached(self.name, &*failure.cause),
            None => {
                let message = format!("the name of the {} service has no address", self.name);
                Error::new(Code::Unavailable, message)
            }
        })
    }
}

#[cfg(test)]
mod tests;
