//! W3C trace context, in and out.

use http::{HeaderMap, HeaderName};
use opentelemetry::propagation::{Extractor, Injector, TextMapPropagator};
use opentelemetry::trace::{SpanContext, TraceContextExt};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tracing_opentelemetry::OpenTelemetrySpanExt;

use super::is_tracing;

/// Makes `span` a child of the trace context in `headers`, if there is one, and gives its log
/// lines the trace's id.
pub(crate) fn continue_trace(span: &tracing::Span, headers: &HeaderMap) -> Option<SpanContext> {
    if !is_tracing() {
        return None;
    }
    if headers.contains_key("traceparent") {
        span.set_parent(TraceContextPropagator::new().extract(&Incoming(headers))).ok()?;
    }
    let context = span.context().span().span_context().clone();
    span.record("trace_id", tracing::field::display(context.trace_id()));
    Some(context)
}

/// Writes the current span's trace context into the headers of a request.
pub fn inject(headers: &mut HeaderMap) {
    if is_tracing() {
        TraceContextPropagator::new()
            .inject_context(&tracing::Span::current().context(), &mut Outgoing(headers));
    }
}

/// Tells a client which trace its call is in.
pub(crate) fn name_trace(span: &SpanContext, headers: &mut HeaderMap) {
    let named = format!("00-{}-{}-{:02x}", span.trace_id(), span.span_id(), span.trace_flags());
    Outgoing(headers).set("traceresponse", named);
}

struct Incoming<'a>(&'a HeaderMap);

impl Extractor for Incoming<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.to_str().ok()
    }

    fn keys(&self) -> Vec<&str> {
        self.0.keys().map(HeaderName::as_str).collect()
    }
}

struct Outgoing<'a>(&'a mut HeaderMap);

impl Injector for Outgoing<'_> {
    fn set(&mut self, key: &str, value: String) {
        if let (Ok(name), Ok(value)) = (HeaderName::try_from(key), value.try_into()) {
            self.0.insert(name, value);
        }
    }
}
