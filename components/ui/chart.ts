// The look that every recharts chart shares.
export const AXIS = {
  tickLine: false,
  axisLine: false,
  tick: { fill: "var(--muted)", fontSize: 11 },
};

export const X_AXIS = { ...AXIS, axisLine: { stroke: "var(--line)" } };

export const TOOLTIP = {
  cursor: { fill: "var(--sunken)" },
  contentStyle: { background: "var(--surface)", borderColor: "var(--line)", fontSize: 12 },
  itemStyle: { color: "var(--ink)", padding: 0 },
};
