/** Ends a preview. Its message says why, and is shown on the card. */
export class Unpreviewable extends Error {}
