//! Ends a call at its deadline: the caller's, or the service's own if that is sooner.

use std::time::Duration;

use axum::extract::Request;
use loremesh_diagnostics::Code;
use tokio::time::{Instant, timeout_at};

use crate::call::GRPC_TIMEOUT;
use crate::limits::Allowance;
use crate::{Error, Result};

pub(super) fn of(request: &Request) -> Instant {
    let header = |name: &str| request.headers().get(name)?.to_str().ok();
    let connect_timeout = || header("connect-timeout-ms")?.parse().ok().map(Duration::from_millis);
    let asked = header(GRPC_TIMEOUT.as_str()).and_then(grpc_timeout).or_else(connect_timeout);
    let allowed = Allowance::of(request.uri().path()).time;
    Instant::now() + asked.map_or(allowed, |asked| asked.min(allowed))
}

/// What `work` gives, if it ends in time. A stream's work ends with its headers.
pub(super) async fn enforce<T>(deadline: Instant, work: impl Future<Output = T>) -> Result<T> {
    let allowed = deadline.saturating_duration_since(Instant::now());
    timeout_at(deadline, work).await.map_err(|_| {
        let message = format!("the call took longer than its {:.3} s", allowed.as_secs_f64());
        Error::new(Code::Deadline, message)
    })
}

fn grpc_timeout(header: &str) -> Option<Duration> {
    let (count, unit) = header.split_at_checked(header.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(count.parse().ok()?)
}
