//! Finds out whose call it is, and refuses what their key does not allow.

mod keyring;
mod pages;
mod quota;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http::header::{AUTHORIZATION, COOKIE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderMap, HeaderValue};
use loremesh_diagnostics::Code;
use loremesh_proto::access::v1::Role;
use loremesh_proto::catalog::v1::key_service_server::SERVICE_NAME as KEY_SERVICE;
use loremesh_runtime::settings::Settings;
use loremesh_runtime::{Call, Caller, Error, Peer, Result, api, digest, refuse_unread};

use self::keyring::Keyring;
pub use self::keyring::Reach;
pub(crate) use self::pages::{Pages, allow_origins};
use self::quota::Quotas;
pub(crate) use self::quota::StreamSlot;
use crate::story_routes;

pub(crate) struct Guard {
    pub keyring: Keyring,
    pub pages: Arc<Pages>,
    quotas: Quotas,
}

/// A call that was let in, among its request's extensions.
#[derive(Clone)]
pub(crate) struct Pass {
    pub caller: Arc<Caller>,
    /// Of the key that was sent; empty for none.
    digest: String,
    guard: Arc<Guard>,
}

impl Pass {
    /// Fails once the key is revoked or, for a caller with none, once the server has one.
    pub async fn renew(&self) -> Result<()> {
        self.guard.keyring.caller(&self.digest).await.map(drop)
    }

    pub fn open_stream(&self) -> Result<StreamSlot> {
        self.guard.quotas.open_stream(&self.caller)
    }
}

impl Guard {
    pub fn new(catalog: Peer, reach: Reach, settings: &Settings) -> Self {
        Self {
            keyring: Keyring::new(catalog, reach),
            pages: Arc::new(Pages::new(&settings.gateway)),
            quotas: Quotas::new(settings.limits.clone()),
        }
    }

    async fn admit(self: Arc<Self>, head: &http::request::Parts, least: Role) -> Result<Pass> {
        let digest = bearer(&head.headers).map(digest).unwrap_or_default();
        let caller = self.keyring.caller(&digest).await?;
        if caller.key_id.is_none() {
            self.pages.check(head)?;
        }
        self.quotas.spend_call(&caller)?;
        if caller.role < least {
            let (needed, held) = (least.word(), caller.role.word());
            let message = format!("this call needs the role {needed}, and the key's is {held}");
            return Err(Error::new(Code::Forbidden, message));
        }
        Ok(Pass { caller, digest, guard: self })
    }
}

pub(crate) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let rpc = api::find(request.uri().path()).filter(|rpc| !rpc.is_internal);
    let least = match rpc {
        Some(rpc) => rpc.role.unwrap_or(Role::Admin),
        None if request.uri().path().starts_with(story_routes::PREFIX) => Role::Gm,
        // The web table and reflection hold nobody's data. With no caller, no service would answer.
        None => return next.run(request).await,
    };
    let (mut head, body) = request.into_parts();
    let pass = match guard.clone().admit(&head, least).await {
        Ok(pass) => pass,
        Err(error) => return refuse(Request::from_parts(head, body), error),
    };
    head.headers.remove(AUTHORIZATION);
    head.headers.remove(COOKIE);
    let call = Call::by(pass.caller.clone());
    head.extensions.insert(pass);
    let response = call.scope(next.run(Request::from_parts(head, body))).await;
    if rpc.is_some_and(changes_keys) {
        guard.keyring.forget();
    }
    response
}

fn changes_keys(rpc: &api::Rpc) -> bool {
    rpc.method.parent_service().full_name() == KEY_SERVICE
        && matches!(rpc.method.name(), "CreateKey" | "RevokeKey")
}

fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, key) = headers.get(AUTHORIZATION)?.as_bytes().split_at_checked("Bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"Bearer ").then(|| key.trim_ascii())
}

fn refuse(request: Request, error: Error) -> Response {
    let advice = match error.code() {
        Some(Code::Unauthenticated) => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
        Some(Code::RateLimited) => Some((RETRY_AFTER, HeaderValue::from_static("1"))),
        _ => None,
    };
    let mut refusal = refuse_unread(request, error);
    refusal.headers_mut().extend(advice);
    refusal
}
