// Stands between other programs and Ollama, and records what a prompt loses.
export { type CutRow, findCut, listCuts } from "./cuts";
export { type GatewayReply, sendPrompt, toReply } from "./overflow";
export { bodyShape } from "./prompt";
export { findPassage } from "./routes";
export { importServerLog } from "./server-log";
export { type GatewaySettings, readGatewaySettings, saveGatewaySettings } from "./settings";
export { Upstream } from "./upstream";
export { lacksUsage, UsageReader, withoutUsageEvent } from "./usage";
