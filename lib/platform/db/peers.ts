/** `state`: something was recorded. `progress`: live output or a download moved on. */
export type Announcement = "state" | "progress";

/** Claims a row that is due since `dueAt`, if it can, and begins the work without waiting for it. */
export type TakeJob = (id: number | string, dueAt: Date) => Promise<void>;

/** The other processes on one PostgreSQL database. With SQLite there are none. */
export interface Peers {
  tell(change: Announcement): void;
  /** Hears what the others tell. */
  listen(listener: (change: Announcement) => void): void;
  /** Runs `work` while no other process runs any under that name. */
  exclusively<T>(names: string | string[], work: () => Promise<T>): Promise<T>;
  /**
   * Has the queue hand this process rows that fall due, each to the function under its task's name.
   * A row goes to one process. Returns a function that ends this.
   */
  takeJobs(tasks: Record<string, TakeJob>): Promise<() => Promise<void>>;
  leave(): Promise<void>;
}
