/** `state`: something was recorded. `progress`: live output or a download moved on. */
export type Announcement = "state" | "progress";

/** The other processes on one PostgreSQL database. With SQLite there are none. */
export interface Peers {
  tell(change: Announcement): void;
  /** Hears what the others tell. */
  listen(listener: (change: Announcement) => void): void;
  /** Runs `work` while no other process runs any under that name. */
  exclusively<T>(name: string, work: () => Promise<T>): Promise<T>;
  /** True in one process at a time, until that leaves or loses its connection. */
  claimLead(role: string): Promise<boolean>;
  /** Each run that falls due is handed to one process. Returns a function that ends this. */
  takeRuns(take: (runId: number) => Promise<void>): Promise<() => Promise<void>>;
  leave(): Promise<void>;
}
