// The REST API, the gateway's routes and metrics: all that takes a key.
export { createKeyHandler, takesKey } from "./handler";
export type { Refusal } from "./refusal";
export { ROUTES } from "./routes";
export {
  type ApprovalShape,
  type CheckShape,
  type RulesShape,
  type RunShape,
  toCheck,
} from "./shapes";
