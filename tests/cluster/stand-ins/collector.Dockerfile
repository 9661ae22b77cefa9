# Takes OTLP where the OpenTelemetry Collector does, and prints who sent it. It reads no settings.
ARG DEBIAN
FROM ${DEBIAN}
RUN apt-get install -y --no-install-recommends python3-grpcio
COPY collector.py /
USER nobody
CMD ["python3", "-u", "/collector.py"]
