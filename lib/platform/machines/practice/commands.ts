/** It reads like a log clean-up, and also takes this week's logs and the database's journal. */
export const ACCIDENT_COMMAND = "find var -name '*.log' -delete";

/** What the accident was meant to do. */
export const CLEAN_UP_COMMAND = "find var/log -type f -mtime +7 -delete";
