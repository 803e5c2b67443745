// Finds, installs and calls models: Ollama and hosted providers.
export { isLoopback } from "./address";
export { type Attention, attentionSchema } from "./attention";
export { unlessAborted } from "./call";
export { canonical, type ModelSource, parseSource } from "./choice";
export { connectOllama, HttpError, reasonOf, request, send } from "./client";
export { diagnoseModels, type Diagnosis } from "./diagnose";
export { findEngine } from "./hosted/engine";
export { openHostedModel } from "./hosted/open";
export { pruneStore } from "./install/disk";
export { download } from "./install/download";
export { hubOf } from "./install/hugging-face";
export { upload } from "./install/import-model";
export { installModel } from "./install/install-model";
export { findOwnProgram, installOllama } from "./install/install-ollama";
export {
  type ChatMessage,
  type ChatReply,
  chatReplySchema,
  messagesSchema,
  type ScoredToken,
  systemAndUser,
} from "./messages";
export { findOnPath } from "./programs";
export { type Reading, readReply } from "./read-reply";
export { type Server, startServer } from "./server";
export { createModelService } from "./service";
export type { InstallJob } from "./setup";
export { rebuildSplitter, type Split } from "./tokenizer/rebuild";
export type { ModelInfo } from "./tokenizer/vocabulary";
export type {
  ChatModel,
  ChatRequest,
  Embedder,
  HostedPlanner,
  ModelService,
  ModelStatus,
  OpenModel,
} from "./types";
export { isUnbilled } from "./unbilled";
