// Leases and loops for the work that goes on in the background.
export { giveWay, hasTask } from "./give-way";
export { isHostHeld, withHostLease } from "./host-lease";
export { whileLeading } from "./lead";
export { startPolling } from "./poll";
export { dropLeases, LEASE_MS, leaseFor, NO_LEASE, notLeased, wake } from "./queue";
export { startWorker, type Worker } from "./worker";
