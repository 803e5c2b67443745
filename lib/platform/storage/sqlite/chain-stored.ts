import type Database from "libsql";
import { chainedFields, EMPTY_HEAD, type EventBody, hashEvent, type Head } from "@/lib/platform/db";
import { storedEvents, storedHead } from "./stored-events";

const ALLOW_UPDATES = `DROP TRIGGER IF EXISTS "Event_no_update"`;
const FORBID_UPDATES = `CREATE TRIGGER "Event_no_update" BEFORE UPDATE ON "Event"
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END`;

/**
 * Chains the events from before there was a chain. Only the migration that adds the hashes calls
 * this: if a missing hash were enough, erasing one would get an edit signed at the next start.
 */
export function chainStoredEvents(connection: Database.Database): void {
  connection.exec(ALLOW_UPDATES);
  const update = connection.prepare("UPDATE Event SET hash = ? WHERE seq = ?");
  let head = EMPTY_HEAD;
  for (const { seq, fields } of storedEvents(connection)) {
    // A ruined row stays without a hash, for `belay audit verify` to name.
    if (!fields) continue;
    head = { seq, hash: hashEvent(head.hash, fields) };
    update.run([head.hash, seq]);
  }
  connection.exec(FORBID_UPDATES);

  // Going on from the counter leaves a gap where the newest events were already gone.
  const through = Math.max(head.seq, storedHead(connection).seq);
  if (through > 0) recordChaining(connection, { seq: through, hash: head.hash });
}

/** The log itself says which events were chained after the fact, and when. */
function recordChaining(connection: Database.Database, previous: Head): void {
  const body: EventBody = { type: "audit.chained", data: { through: previous.seq } };
  const nobody = { actorKind: "system", userId: null, runId: null, stepId: null };
  const fields = chainedFields({ ...body, ...nobody, seq: previous.seq + 1, at: new Date() });
  const { seq, at, type, data, actorKind } = fields;
  const hash = hashEvent(previous.hash, fields);
  connection
    .prepare("INSERT INTO Event (seq, at, type, data, actorKind, hash) VALUES (?, ?, ?, ?, ?, ?)")
    // Times are compared as text, so this one is spelled as Prisma spells them.
    .run([seq, at.replace("Z", "+00:00"), type, JSON.stringify(data), actorKind, hash]);
  connection
    .prepare("REPLACE INTO Counter (name, value, head) VALUES ('events', ?, ?)")
    .run([seq, hash]);
}
