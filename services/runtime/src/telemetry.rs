//! Logs, and OpenTelemetry traces and metrics.

use std::io::IsTerminal;

use http::{HeaderMap, HeaderName};
use opentelemetry::propagation::{Extractor, Injector, TextMapPropagator};
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{ExporterBuildError, MetricExporter, SpanExporter, WithExportConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::level_filters::LevelFilter;
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use crate::settings::{LogFormat, Settings};

/// Sends what is still buffered when it is dropped.
pub struct Telemetry(Option<(SdkTracerProvider, SdkMeterProvider)>);

impl Telemetry {
    /// Starts logging to standard error and, if an OTLP endpoint is set, exporting to it.
    pub fn start(service: &'static str, settings: &Settings) -> Result<Self, ExporterBuildError> {
        let endpoint = settings.telemetry.otlp_endpoint.as_ref();
        let providers =
            endpoint.map(|endpoint| providers(service, &endpoint.0.to_string())).transpose()?;

        let logs = fmt::layer().with_writer(std::io::stderr);
        let logs = match settings.log.format {
            LogFormat::Text => logs.with_ansi(std::io::stderr().is_terminal()).boxed(),
            LogFormat::Json => logs.json().boxed(),
        };
        let level = LevelFilter::from(settings.log.level);
        let logged = Targets::new()
            .with_target("loremesh", level)
            .with_default(level.min(LevelFilter::WARN));
        let spans = providers.as_ref().map(|(traces, _)| {
            let ours = Targets::new().with_target("loremesh", LevelFilter::INFO);
            tracing_opentelemetry::layer().with_tracer(traces.tracer("loremesh")).with_filter(ours)
        });
        // It fails only if this process already has a subscriber, which then serves as well.
        let _ =
            tracing_subscriber::registry().with(logs.with_filter(logged)).with(spans).try_init();
        Ok(Self(providers))
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some((traces, metrics)) = &self.0
            && let Err(error) = traces.shutdown().and(metrics.shutdown())
        {
            tracing::warn!(%error, "the last telemetry was not sent");
        }
    }
}

fn providers(
    service: &'static str,
    endpoint: &str,
) -> Result<(SdkTracerProvider, SdkMeterProvider), ExporterBuildError> {
    let resource = Resource::builder().with_service_name(service).build();
    let spans = SpanExporter::builder().with_tonic().with_endpoint(endpoint).build()?;
    let points = MetricExporter::builder().with_tonic().with_endpoint(endpoint).build()?;
    let traces = SdkTracerProvider::builder()
        .with_resource(resource.clone())
        .with_batch_exporter(spans)
        .build();
    let metrics =
        SdkMeterProvider::builder().with_resource(resource).with_periodic_exporter(points).build();
    opentelemetry::global::set_meter_provider(metrics.clone());
    Ok((traces, metrics))
}

/// Makes `span` a child of the W3C trace context in `headers`, if there is one.
pub(crate) fn continue_trace(span: &tracing::Span, headers: &HeaderMap) {
    if headers.contains_key("traceparent") {
        // It fails only when no spans are exported.
        let _ = span.set_parent(TraceContextPropagator::new().extract(&Incoming(headers)));
    }
}

/// Writes the current span's W3C trace context into `headers`.
pub(crate) fn inject(headers: &mut HeaderMap) {
    TraceContextPropagator::new()
        .inject_context(&tracing::Span::current().context(), &mut Outgoing(headers));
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
