// Keeps a copy of what a command destroys, and puts it back.
export { findLosses, isAtRisk } from "./at-risk";
export { copyExpiry, copyFilesAtRisk, recordKept, sweepCopies } from "./keep";
export { type Leftovers, readLeftovers } from "./leftovers";
export { offerUndo } from "./offer";
export { freeCopy, restoreFiles } from "./restore";
