-- AlterTable
ALTER TABLE "Counter" ADD COLUMN "head" TEXT;

-- AlterTable
ALTER TABLE "Event" ADD COLUMN "hash" TEXT;

-- An older Belay that is still running must fail, and not leave a hole in the chain.
CREATE TRIGGER "Event_needs_hash" BEFORE INSERT ON "Event" WHEN NEW."hash" IS NULL
BEGIN SELECT RAISE(ABORT, 'events must be chained: restart Belay after an upgrade'); END;

-- lib/db/chain-stored.ts hashes the events that are already stored, in this same transaction.
