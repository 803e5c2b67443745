import type { Family } from "../spec";
import { KEY_VALUE } from "./key-value";
import { MONGO } from "./mongo";
import { REDIS } from "./redis";
import { SQL_ADMIN } from "./sql-admin";
import { SQL_CLIENTS } from "./sql-clients";

export const DATABASES: Family = {
  ...KEY_VALUE,
  ...MONGO,
  ...REDIS,
  ...SQL_ADMIN,
  ...SQL_CLIENTS,
};
