// What most calls of the hook do without, and so need not wait to load.
export { compileRules } from "@/lib/engine/rules";
export { readRuleSources } from "@/lib/platform/machines";
export { askServer } from "./ask-server";
export { keepCopy } from "./copies";
export { exchange } from "./courier";
export { previewCall } from "./previews";
