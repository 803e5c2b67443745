// A team's settings as one YAML file, which can be kept in git.
export { type Applied, appliedShape, applyConfig, applyInput } from "./apply";
export { exportConfig } from "./export";
export { readConfig } from "./read";
export { configJsonSchema, secretNamesIn } from "./schema";
