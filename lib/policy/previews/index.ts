// Asks the real system what a command would do, before a person approves it.
export type { TextEdit } from "./edit";
export type { FilesPreview } from "./files/preview";
export type { CommitsPreview } from "./git/preview";
export {
  compareFields,
  type Difference,
  type FieldChange,
  listDifferences,
} from "./kubernetes/field-changes";
export { previewRequest } from "./kubernetes/one-request";
export { heldFileOf, sweepHeld } from "./held-files";
export type { ClusterPreview } from "./kubernetes/preview";
export type { Substitute } from "./preview";
export {
  askPreviews,
  findDrift,
  findMove,
  hasSlowPreview,
  outgrowsGrant,
  type Previewed,
  type Previews,
  shownPreviews,
  storedPreviews,
} from "./previews";
export type { ProcessesPreview } from "./processes/preview";
export type { RehearsalPreview } from "./rehearsal/preview";
export type { SqlPreview } from "./sql/shown";
export type { PlanPreview } from "./terraform/shown";
