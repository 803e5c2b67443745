// Rows, transactions, events and blobs, alike in SQLite and PostgreSQL. It opens no database.
export type * from "./generated/client";
export { Prisma, PrismaClient } from "./generated/client";
export * from "./generated/enums";
export { DELETED_TEXT, findBulk, getAllJson, getJson, putBulk, putJson } from "./blobs";
export {
  type ChainedFields,
  chainedFields,
  EMPTY_HEAD,
  formatHead,
  hashEvent,
  type Head,
  parseHead,
} from "./chain";
export type {
  Budget,
  EventData,
  Fill,
  PassedOver,
  Price,
  Retry,
  RulesChosen,
  Signal,
  SomePaths,
  StepResult,
  TextOrigin,
  Trigger,
} from "./event-types";
export {
  type Author,
  keyOf,
  nameWithKey,
  type NewEvent,
  readHead,
  readRunEvents,
  type RecordedEvent,
  recordEvent,
  type Requester,
} from "./events";
export { getHost, getHostNamed, listHostNames, listHosts, onMachineOf, OWN_HOSTS } from "./hosts";
export { getList, putList } from "./lists";
export type { Announcement, Peers } from "./peers";
export { createStore, type Store, TRANSACTION_OPTIONS, type Tx } from "./store";
export { streamBatches } from "./stream";
