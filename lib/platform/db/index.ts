// Rows, transactions, events and blobs, alike in SQLite and PostgreSQL. It opens no database.
export type * from "./generated/client";
export { Prisma, PrismaClient } from "./generated/client";
export * from "./generated/enums";
export { DELETED_TEXT, findBulk, getAllJson, getJson, parseBlob, putBulk, putJson } from "./blobs";
export {
  type ChainedFields,
  chainedFields,
  EMPTY_HEAD,
  formatHead,
  hashEvent,
  type Head,
  parseHead,
} from "./chain";
export {
  type Budget,
  budgetSchema,
  type Fill,
  type PassedOver,
  type Price,
  type Retry,
  retrySchema,
  type RulesChosen,
  rulesChosenSchema,
  type Signal,
  type SomePaths,
  type StepResult,
  stepResultSchema,
  type Agenda,
  type AgendaItem,
  agendaSchema,
  type TextOrigin,
  type Trigger,
  triggerSchema,
} from "./event-parts";
export type { EventData, EventType } from "./event-types";
export { type Author, type NewEvent, readHead, recordEvent, type Requester } from "./events";
export {
  ACTIVE_HOSTS,
  formerNamesOf,
  getActiveHost,
  getHost,
  getHostNamed,
  getRuledHost,
  isRuleSet,
  keeperOf,
  keptBy,
  listHostNames,
  listHosts,
  listRuledHosts,
  onMachineOf,
  OWN_HOSTS,
  ownHostsFirst,
  RULE_SET_PREFIX,
  RULED_HOSTS,
} from "./hosts";
export { jsonColumn, parseStored, storedFigure } from "./json";
export { getList, putList } from "./lists";
export type { Announcement, Peers, TakeJob } from "./peers";
export {
  dataOf,
  isEvent,
  keyOf,
  nameWithKey,
  readRunEvents,
  type RecordedEvent,
} from "./read-events";
export { createStore, type Store, TRANSACTION_OPTIONS, type Tx } from "./store";
export { streamBatches } from "./stream";
