# This machine's Prometheus, reading its settings from where the official image does.
ARG DEBIAN
FROM ${DEBIAN}
COPY prometheus /bin/prometheus
USER nobody
ENTRYPOINT ["/bin/prometheus"]
CMD ["--config.file=/etc/prometheus/prometheus.yml", "--storage.tsdb.path=/tmp/prometheus"]
