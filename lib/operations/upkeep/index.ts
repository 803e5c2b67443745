// Looks after what Belay has stored: retention, disk space and the start after a restore.
export { settleRestore } from "./after-restore";
export { upkeep } from "./upkeep";
