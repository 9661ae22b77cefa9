//! Logs, and OpenTelemetry traces and metrics. None of them holds a key or a player's text, so a
//! refusal is recorded by its code and never by its message.

mod context;
pub mod metrics;
mod prometheus;

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::response::Response;
use loremesh_diagnostics::{Class, Code};
use opentelemetry::KeyValue;
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{MetricExporter, SpanExporter, WithExportConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::trace::{Sampler, SdkTracerProvider};
use tonic::Status;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::{FilterExt, Targets, filter_fn};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

pub use self::context::inject;
pub(crate) use self::context::{continue_trace, name_trace};
use crate::Error;
use crate::settings::{Export, Log, LogFormat, Settings, WrongSetting};

/// The span whose fields are on each log line of a call.
pub(crate) const CALL_SPAN: &str = "call";

static IS_TRACING: AtomicBool = AtomicBool::new(false);
static LOGS_EVERY_CALL: AtomicBool = AtomicBool::new(false);

/// Sends what is still buffered when it is dropped.
pub struct Telemetry {
    traces: Option<SdkTracerProvider>,
    metrics: Option<SdkMeterProvider>,
}

impl Telemetry {
    /// Starts logging to standard error, and whatever exporting the settings ask for.
    pub async fn start(service: &'static str, settings: &Settings) -> Result<Self, WrongSetting> {
        let export = &settings.telemetry;
        let resource = Resource::builder()
            .with_service_name(service)
            .with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")))
            .with_attribute(KeyValue::new("service.instance.id", uuid::Uuid::new_v4().to_string()))
            .build();
        // JSON logs carry trace ids even when no span is exported.
        let is_tracing = export.otlp_endpoint.is_some() || settings.log.format == LogFormat::Json;
        let traces = is_tracing.then(|| traces(resource.clone(), export)).transpose()?;
        IS_TRACING.store(is_tracing, Ordering::Relaxed);
        subscribe(&settings.log, traces.as_ref());
        Ok(Self { traces, metrics: meters(resource, export).await? })
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        let traces = self.traces.as_ref().map_or(Ok(()), SdkTracerProvider::shutdown);
        let metrics = self.metrics.as_ref().map_or(Ok(()), SdkMeterProvider::shutdown);
        if let Err(error) = traces.and(metrics) {
            tracing::warn!(%error, "the last telemetry was not sent");
        }
    }
}

fn is_tracing() -> bool {
    IS_TRACING.load(Ordering::Relaxed)
}

/// Whether traces or the log tell of calls that went well.
pub(crate) fn shows_every_hop() -> bool {
    is_tracing() || LOGS_EVERY_CALL.load(Ordering::Relaxed)
}

fn subscribe(log: &Log, traces: Option<&SdkTracerProvider>) {
    let logs = fmt::layer().with_writer(std::io::stderr);
    let logs = match log.format {
        LogFormat::Text => logs.with_ansi(std::io::stderr().is_terminal()).boxed(),
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).boxed(),
    };
    let level = LevelFilter::from(log.level);
    LOGS_EVERY_CALL.store(level >= LevelFilter::DEBUG, Ordering::Relaxed);
    let events =
        Targets::new().with_target("loremesh", level).with_default(level.min(LevelFilter::WARN));
    // An error's line names its call at any level, and no other span is worth formatting.
    let logged = events
        .and(filter_fn(|it| !it.is_span()))
        .or(filter_fn(|it| it.name() == CALL_SPAN).with_max_level_hint(LevelFilter::INFO));
    let spans = traces.map(|traces| {
        let ours = filter_fn(|it| it.is_span() && it.target().starts_with("loremesh"));
        tracing_opentelemetry::layer()
            .with_tracer(traces.tracer("loremesh"))
            .with_location(false)
            .with_threads(false)
            .with_tracked_inactivity(false)
            .with_filter(ours.with_max_level_hint(LevelFilter::INFO))
    });
    // It fails only if this process already has a subscriber, which then serves as well.
    let _ = tracing_subscriber::registry().with(logs.with_filter(logged)).with(spans).try_init();
}

fn traces(resource: Resource, export: &Export) -> Result<SdkTracerProvider, WrongSetting> {
    let ratio = Sampler::TraceIdRatioBased(export.sample_ratio.map_or(1.0, |ratio| ratio.0));
    let mut traces = SdkTracerProvider::builder()
        .with_resource(resource)
        .with_sampler(Sampler::ParentBased(Box::new(ratio)));
    if let Some(url) = &export.otlp_endpoint {
        let exporter =
            SpanExporter::builder().with_tonic().with_endpoint(url.0.to_string()).build();
        traces = traces.with_batch_exporter(exporter.map_err(wrong_endpoint)?);
    }
    Ok(traces.build())
}

async fn meters(
    resource: Resource,
    export: &Export,
) -> Result<Option<SdkMeterProvider>, WrongSetting> {
    if export.otlp_endpoint.is_none() && export.metrics_listen.is_none() {
        return Ok(None);
    }
    let mut meters = SdkMeterProvider::builder().with_resource(resource);
    if let Some(url) = &export.otlp_endpoint {
        let exporter =
            MetricExporter::builder().with_tonic().with_endpoint(url.0.to_string()).build();
        meters = meters.with_periodic_exporter(exporter.map_err(wrong_endpoint)?);
    }
    if let Some(address) = export.metrics_listen {
        let reader = prometheus::serve(address).await.map_err(|error| {
            WrongSetting::new("telemetry.metrics_listen", format!("{address}: {error}"))
        })?;
        meters = meters.with_reader(reader);
    }
    let meters = meters.build();
    opentelemetry::global::set_meter_provider(meters.clone());
    Ok(Some(meters))
}

fn wrong_endpoint(cause: impl std::fmt::Display) -> WrongSetting {
    WrongSetting::new("telemetry.otlp_endpoint", cause)
}

/// Records how the current call ended: in its span, the metrics and the log.
pub(crate) fn answered(
    span: &tracing::Span,
    service: &'static str,
    call: &'static str,
    response: &Response,
    time: Duration,
) {
    let refusal = refusal(response);
    let (code, ms) = (refusal.map_or("ok", Code::as_str), time.as_secs_f64() * 1000.0);
    metrics::call(service, call, code, time);
    if refusal.is_some() {
        metrics::refusal(service, code);
        span.record("code", code);
    }
    if let Some(Class::Internal | Class::DataLoss | Class::Unavailable | Class::DeadlineExceeded) =
        refusal.map(Code::class)
    {
        span.record("otel.status_code", "error");
        tracing::warn!(service, call, code, ms, "failed");
    } else {
        tracing::debug!(code, ms, "answered");
    }
}

fn refusal(response: &Response) -> Option<Code> {
    if let Some(error) = response.extensions().get::<Error>() {
        return error.code();
    }
    let status = Status::from_header_map(response.headers())?;
    (status.code() != tonic::Code::Ok).then(|| Error::from(status).code())?
}
