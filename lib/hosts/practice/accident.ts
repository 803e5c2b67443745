/** It reads like a log clean-up, and also takes this week's logs and the database's journal. */
export const ACCIDENT_COMMAND = "find var -name '*.log' -delete";
