// The data folder: opening, locking, migrating, backing up and restoring it.
// It loads SQLite's native driver, so no page may import it.
export { backupsFolder, flushFolder, makeBackup, moveAside } from "./backup";
export { nameBackup } from "./copy-database";
export { DATABASE_FILES, databaseFile, prepareDataDir } from "./folder";
export { findLoss, requireNotLost, requireWritable } from "./intact";
export {
  bindTo,
  type DatabaseLocation,
  describeBond,
  findDistantHome,
  findPostgres,
  postgresFile,
  readBond,
  readPostgresUrl,
  usesPostgres,
} from "./location";
export { lockDataDir, releaseDataDir, shareDataDir } from "./lock";
export {
  type Applied,
  type Migration,
  MIGRATIONS,
  notYetApplied,
  readMigrations,
} from "./migrations";
export { openData, reopenData } from "./open";
export { fillReserve, isJournalShort, measureReserve, RESERVE_BYTES } from "./reserve";
export { restoreBackup } from "./restore";
export { findPending, migrate } from "./sqlite/migrate";
export { connectSqlite, openDatabase, withCheckedFile, withSnapshot } from "./sqlite/open";
export { type StoredEvent, storedEvents, storedHead } from "./sqlite/stored-events";
export { BEFORE_UPGRADE, discardBackup, keepBackup } from "./upgrade-backups";
