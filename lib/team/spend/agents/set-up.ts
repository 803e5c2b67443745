/** The environment in which Claude Code reports to the Belay at `url`. */
export function telemetrySettings(url: string, key: string): Record<string, string> {
  // The forms for metrics alone, so that a team's logs and traces go where they went before.
  return {
    CLAUDE_CODE_ENABLE_TELEMETRY: "1",
    OTEL_METRICS_EXPORTER: "otlp",
    OTEL_EXPORTER_OTLP_METRICS_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: `${url}/otlp/v1/metrics`,
    OTEL_EXPORTER_OTLP_METRICS_HEADERS: `Authorization=Bearer ${key}`,
  };
}
