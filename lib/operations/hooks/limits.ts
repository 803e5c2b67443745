// Apart from the schemas, so that a hook starts without loading them.
export const MOST_FILES_SENT = 5000;
export const MOST_REASONS_SENT = 100;
