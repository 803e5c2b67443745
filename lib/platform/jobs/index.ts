// Leases and loops for the work that goes on in the background.
export { type Chore, startChore, type Worker } from "./chore";
export { giveWay, hasTask } from "./give-way";
export { isHostHeld, withHostLease } from "./host-lease";
export { dropLeases, keepRenewing, LEASE_MS, NO_LEASE, notLeased } from "./leases";
export type { JobKind } from "./loop";
export { inOneProcess, startWork, type Work } from "./start";
export { sleepUntil, wake } from "./wake";
