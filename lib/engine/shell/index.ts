// Follows a shell command, without running it, and lists its effects.
export type { ToolDescription } from "./context";
export type { OtherShell } from "./dialects/shell";
export {
  type Change,
  type Action,
  deedsOfAction,
  type Effect,
  type EffectOf,
  type Harm,
  type Invocation,
  isHarmless,
  lineage,
  LOSSES,
  ofKind,
  type Query,
  RESOURCE_KINDS,
  type Retention,
  type Target,
  targetsOf,
  thingsOf,
} from "./effects";
export type {
  Absence,
  Entry,
  HostFacts,
  Links,
  Listing,
  ListingResult,
  Space,
  Tree,
} from "./facts";
export { ContentWatcher } from "./files/contents";
export { Disk } from "./files/disk";
export { expandGlob } from "./files/expand-glob";
export { Mounts } from "./files/mounts";
export { followCommand } from "./follow";
export { escapeGlob, hasGlob, pathMatcher, textMatcher, unescapeGlob } from "./glob";
export { HOLE, isKnown, showHoles } from "./holes";
export { type ClusterChange, type DryRun, kubeconfigFiles } from "./kubernetes";
export { LIMITS } from "./limits";
export { parseArguments } from "./options";
export { isCommand, parseShell, simpleCommands } from "./parse";
export { type Effort, Pass } from "./pass";
export { below, isWithin, nameOf, parentOf, UNSEEN_FOLDER } from "./paths";
export { type Destination, destinationsOf, LOCALHOST, PLACE_KINDS } from "./places";
export { keyOfCall, type Previewable } from "./previewable";
export { ENTRY_FORMAT, EntryReader, parseEntries } from "./printed-entries";
export { quote, quoteIfNeeded } from "./quote";
export { isSecretName } from "./secret-names";
export { isSecretPath, isSecretVariable } from "./secrets";
export { TOOLS } from "./tools";
export { readSql } from "./tools/databases/sql";
export { splitStatements, type Token } from "./tools/databases/sql-tokens";
export { sshLogin } from "./tools/remote";
export { interpretedBy, INTERPRETER, launchOf, startsOthers } from "./tools/runners/launchers";
export { PACKAGE_RUNNERS } from "./tools/runners/package-scripts";
export { type Move, Trace } from "./trace";
export { isSystemFolder } from "./variables";
export {
  type Deed,
  DEEDS,
  kindNamed,
  mayHold,
  namesOfKind,
  type Thing,
  THING_KINDS,
  type ThingKind,
  wordsForKind,
} from "./vocabulary";
export { BUILTINS } from "./walk/builtins";
export type { Content, SedEdit, Watcher } from "./watcher";
