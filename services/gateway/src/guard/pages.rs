//! Which web pages may call.
//!
//! Any page that its user opens can send requests to a server on loopback, and can have its own
//! name resolve there. With no key to ask for, `Host` and `Origin` tell such a page apart.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, ACCESS_CONTROL_REQUEST_HEADERS, HOST,
    ORIGIN, VARY,
};
use http::request::Parts;
use http::uri::Authority;
use http::{HeaderValue, Method, StatusCode, Uri};
use loremesh_diagnostics::Code;
use loremesh_runtime::settings::Gateway;
use loremesh_runtime::{Error, Result};

const EXPOSED: &str =
    "grpc-status, grpc-message, grpc-status-details-bin, retry-after, traceresponse, x-request-id";

pub(crate) struct Pages {
    hosts: Vec<String>,
    origins: Vec<Uri>,
}

impl Pages {
    pub fn new(settings: &Gateway) -> Self {
        Self {
            hosts: settings.allowed_hosts.0.clone(),
            origins: settings.allowed_origins.0.clone(),
        }
    }

    /// Refuses a call with no key that a stranger's page may have sent.
    pub fn check(&self, request: &Parts) -> Result<()> {
        let foreign = |message| Err(Error::new(Code::ForeignPage, message));
        let named = request.headers.get(HOST).map(HeaderValue::as_bytes);
        let named = named.or(request.uri.authority().map(|it| it.as_str().as_bytes()));
        let host = match named.map(Authority::try_from) {
            None => None,
            Some(Ok(host)) if self.is_ours(&host) => Some(host),
            Some(_) => {
                return foreign(
                    "with no key, this server answers only as localhost: make a key, or add this \
                     name to gateway.allowed_hosts",
                );
            }
        };
        let is_own_page = |origin: &HeaderValue| {
            let page =
                Uri::try_from(origin.as_bytes()).ok().and_then(|it| it.into_parts().authority);
            page.zip(host).is_some_and(|(page, host)| {
                self.is_ours(&page) && page.port_u16() == host.port_u16()
            })
        };
        match request.headers.get(ORIGIN) {
            Some(origin) if !self.is_allowed(origin) && !is_own_page(origin) => foreign(
                "with no key, this server answers only its own pages: add this page's origin to \
                 gateway.allowed_origins",
            ),
            _ => Ok(()),
        }
    }

    fn is_ours(&self, authority: &Authority) -> bool {
        let host = authority.host().trim_matches(['[', ']']);
        let mut names =
            self.hosts.iter().map(|name| name.trim_matches(['[', ']'])).chain(["localhost"]);
        host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
            || names.any(|name| name.eq_ignore_ascii_case(host))
    }

    fn is_allowed(&self, origin: &HeaderValue) -> bool {
        Uri::try_from(origin.as_bytes()).is_ok_and(|origin| {
            let is_same =
                |it: &Uri| it.scheme() == origin.scheme() && it.authority() == origin.authority();
            self.origins.iter().any(is_same)
        })
    }
}

/// CORS, for the origins that the operator lists.
pub(crate) async fn allow_origins(
    State(pages): State<Arc<Pages>>,
    request: Request,
    next: Next,
) -> Response {
    let Some(origin) = request.headers().get(ORIGIN).filter(|it| pages.is_allowed(it)).cloned()
    else {
        return next.run(request).await;
    };
    let mut response = if request.method() == Method::OPTIONS {
        let asked = request.headers().get(ACCESS_CONTROL_REQUEST_HEADERS).cloned();
        let allowed = [
            (ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE"),
            (ACCESS_CONTROL_MAX_AGE, "7200"),
        ];
        let asked = asked.map(|asked| [(ACCESS_CONTROL_ALLOW_HEADERS, asked)]);
        (StatusCode::NO_CONTENT, allowed, asked, ()).into_response()
    } else {
        next.run(request).await
    };
    let headers = response.headers_mut();
    headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static(EXPOSED));
    headers.append(VARY, ORIGIN.into());
    response
}
