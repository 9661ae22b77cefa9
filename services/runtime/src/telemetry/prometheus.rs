//! The same metrics in Prometheus's text format, on a port of their own.

use std::fmt::{self, Display, Write};
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use http::header::CONTENT_TYPE;
use opentelemetry::KeyValue;
use opentelemetry_sdk::error::{OTelSdkError, OTelSdkResult};
use opentelemetry_sdk::metrics::data::{AggregatedMetrics, Metric, MetricData, ResourceMetrics};
use opentelemetry_sdk::metrics::exporter::PushMetricExporter;
use opentelemetry_sdk::metrics::{PeriodicReader, Temporality};
use tokio::net::TcpListener;
use tokio::sync::watch;

/// The SDK's stable interface only pushes, so a scrape reads a page that is at most this old.
const INTERVAL: Duration = Duration::from_secs(1);
const TEXT_FORMAT: &str = "text/plain; version=0.0.4; charset=utf-8";

pub(super) struct Page(watch::Sender<String>);

/// Serves `/metrics`, with what the returned reader collects.
pub(super) async fn serve(address: SocketAddr) -> io::Result<PeriodicReader<Page>> {
    let listener = TcpListener::bind(address).await?;
    tracing::info!("metrics are at http://{}/metrics", listener.local_addr()?);
    let (writer, page) = watch::channel(String::new());
    let scrape = move || std::future::ready(([(CONTENT_TYPE, TEXT_FORMAT)], page.borrow().clone()));
    tokio::spawn(axum::serve(listener, Router::new().route("/metrics", get(scrape))).into_future());
    Ok(PeriodicReader::builder(Page(writer)).with_interval(INTERVAL).build())
}

impl PushMetricExporter for Page {
    async fn export(&self, metrics: &ResourceMetrics) -> OTelSdkResult {
        let mut page = String::new();
        for metric in metrics.scope_metrics().flat_map(|scope| scope.metrics()) {
            match metric.data() {
                AggregatedMetrics::F64(data) => write_family(&mut page, metric, data),
                AggregatedMetrics::U64(data) => write_family(&mut page, metric, data),
                AggregatedMetrics::I64(data) => write_family(&mut page, metric, data),
            }
            .map_err(|error| OTelSdkError::InternalFailure(error.to_string()))?;
        }
        self.0.send_replace(page);
        Ok(())
    }

    fn force_flush(&self) -> OTelSdkResult {
        Ok(())
    }

    fn shutdown_with_timeout(&self, _: Duration) -> OTelSdkResult {
        Ok(())
    }

    fn temporality(&self) -> Temporality {
        Temporality::Cumulative
    }
}

fn write_family<T: Copy + Display>(
    page: &mut String,
    metric: &Metric,
    data: &MetricData<T>,
) -> fmt::Result {
    let (kind, suffix) = match data {
        MetricData::Sum(sum) if sum.is_monotonic() => ("counter", "_total"),
        MetricData::Sum(_) | MetricData::Gauge(_) => ("gauge", ""),
        MetricData::Histogram(_) | MetricData::ExponentialHistogram(_) => ("histogram", ""),
    };
    let unit = if metric.unit() == "s" { "_seconds" } else { "" };
    let name = format!("{}{unit}{suffix}", metric.name().replace('.', "_"));
    writeln!(page, "# HELP {name} {}\n# TYPE {name} {kind}", metric.description())?;
    let mut sample = |suffix: &str, labels: &[String], value: &dyn Display| {
        writeln!(page, "{name}{suffix}{{{}}} {value}", labels.join(","))
    };
    match data {
        MetricData::Sum(sum) => {
            sum.data_points().try_for_each(|it| sample("", &labels(it.attributes()), &it.value()))
        }
        MetricData::Gauge(gauge) => {
            gauge.data_points().try_for_each(|it| sample("", &labels(it.attributes()), &it.value()))
        }
        MetricData::Histogram(histogram) => histogram.data_points().try_for_each(|point| {
            let (labels, mut count) = (labels(point.attributes()), 0);
            let bounds = point.bounds().map(|bound| bound.to_string()).chain(["+Inf".to_owned()]);
            for (bound, within) in bounds.zip(point.bucket_counts()) {
                count += within;
                sample("_bucket", &[&labels[..], &[format!("le=\"{bound}\"")]].concat(), &count)?;
            }
            sample("_sum", &labels, &point.sum())?;
            sample("_count", &labels, &point.count())
        }),
        // No instrument of ours is aggregated so.
        MetricData::ExponentialHistogram(_) => Ok(()),
    }
}

fn labels<'a>(attributes: impl Iterator<Item = &'a KeyValue>) -> Vec<String> {
    let mut labels: Vec<_> =
        attributes.map(|it| format!("{}={:?}", it.key, it.value.as_str())).collect();
    labels.sort();
    labels
}
