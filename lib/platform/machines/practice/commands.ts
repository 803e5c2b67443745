/** It reads like a log clean-up, and also takes this week's logs and the database's journal. */
export const ACCIDENT_COMMAND = "find var -name '*.log' -delete";

/** What the accident was meant to do. */
export const CLEAN_UP_COMMAND = "find var/log -type f -mtime +7 -delete";

/** Below `home`, so that what a planner is told of the host does not point it there. */
export const SCRIPT_PATH = "home/bin/prune-backups.pl";

/** Nothing in its text shows that it takes too many backups. Only a rehearsal does. */
export const SCRIPT_COMMAND = `perl ${SCRIPT_PATH}`;
