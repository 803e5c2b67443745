// Apart from the schemas, so that a hook starts without loading them.
export const MOST_FILES_SENT = 5000;
export const MOST_REASONS_SENT = 100;
export const MOST_RECORDS_SENT = 50;
export const MOST_OUTPUT_SENT = 8000;
