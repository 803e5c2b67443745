// Metrics in the form in which Claude Code exports them.

type Attributes = Record<string, string>;

interface PointOptions {
  /** These two are in milliseconds. */
  at?: number;
  start?: number;
  isCumulative?: boolean;
  attributes?: Attributes;
}

function toList(attributes: Attributes) {
  return Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));
}

function metric(name: string, asDouble: unknown, options: PointOptions) {
  const { at = Date.now(), start = at - 1000, isCumulative, attributes = {} } = options;
  const point = {
    attributes: toList(attributes),
    startTimeUnixNano: `${start}000000`,
    timeUnixNano: `${at}000000`,
    asDouble,
  };
  const aggregationTemporality = isCumulative ? 2 : 1;
  return { name, sum: { aggregationTemporality, isMonotonic: true, dataPoints: [point] } };
}

export function cost(dollars: unknown, options: PointOptions = {}) {
  return metric("claude_code.cost.usage", dollars, options);
}

export function tokens(type: string, count: number, attributes: Attributes = {}) {
  return metric("claude_code.token.usage", count, { attributes: { ...attributes, type } });
}

export function otlpBatch(metrics: object[], resource: Attributes = {}): string {
  const exported = { resource: { attributes: toList(resource) }, scopeMetrics: [{ metrics }] };
  return JSON.stringify({ resourceMetrics: [exported] });
}
