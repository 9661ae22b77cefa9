//! Whose call is being served. It follows the task, and every [`Peer`](crate::Peer) passes it on.

use std::sync::Arc;

use http::{HeaderMap, HeaderName, HeaderValue};
use tokio::time::Instant;

use crate::caller::CALLER;
use crate::{Caller, Error, Result};

pub(crate) const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
pub(crate) const GRPC_TIMEOUT: HeaderName = HeaderName::from_static("grpc-timeout");

tokio::task_local! {
    static CURRENT: Call;
}

/// The call that a task is serving.
#[derive(Debug, Clone, Default)]
pub struct Call {
    pub(crate) caller: Option<Arc<Caller>>,
    pub(crate) request_id: Option<HeaderValue>,
    pub(crate) deadline: Option<Instant>,
}

impl Call {
    /// A call on a tenant's behalf that no request made, such as a service's own start-up work.
    pub fn for_tenant(tenant: &str) -> Self {
        Self { caller: Some(Caller::admin_of(tenant).into()), ..Self::default() }
    }

    /// The call being served, without its deadline: for a stream, or other work that outlives it.
    pub fn detached() -> Self {
        Self { deadline: None, ..Self::current().unwrap_or_default() }
    }

    /// The call being served, once it is known whose it is.
    pub fn by(caller: Arc<Caller>) -> Self {
        Self { caller: Some(caller), ..Self::current().unwrap_or_default() }
    }

    /// Runs `work` as this call.
    pub async fn scope<F: Future>(self, work: F) -> F::Output {
        CURRENT.scope(self, work).await
    }

    pub(crate) fn is_current() -> bool {
        CURRENT.try_with(|_| ()).is_ok()
    }

    pub(crate) fn current() -> Option<Self> {
        CURRENT.try_with(Self::clone).ok()
    }

    /// Writes this call into a request to another service, over whatever a client had put there.
    pub(crate) fn pass_on(self, headers: &mut HeaderMap) {
        let time_left =
            self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let timeout = time_left.and_then(|left| format!("{}m", left.as_millis()).try_into().ok());
        let caller = self.caller.and_then(|caller| caller.header());
        for (name, value) in
            [(CALLER, caller), (REQUEST_ID, self.request_id), (GRPC_TIMEOUT, timeout)]
        {
            match value {
                Some(value) => headers.insert(name, value),
                None => headers.remove(name),
            };
        }
    }
}

/// Who makes the call being served.
pub fn caller() -> Result<Arc<Caller>> {
    CURRENT.try_with(|call| call.caller.clone()).ok().flatten().ok_or_else(|| {
        let message =
            "the call names no tenant; send it to the gateway, not to a service behind it";
        Error::new(loremesh_diagnostics::Code::InvalidArgument, message)
    })
}

/// The tenant of the call being served. It is part of every stored row and every lookup.
pub fn tenant() -> Result<Arc<str>> {
    Ok(caller()?.tenant.clone())
}

/// A client's request id, made distinct from the same id under any other key.
pub fn scoped_to_key(request_id: &str) -> String {
    let key_id = caller().ok().and_then(|caller| caller.key_id.clone());
    format!("{}/{request_id}", key_id.unwrap_or_default())
}
