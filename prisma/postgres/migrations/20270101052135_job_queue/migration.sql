-- CreateTable
CREATE TABLE "Chore" (
    "id" TEXT NOT NULL,
    "leaseOwner" TEXT,
    "leaseUntil" TIMESTAMP(3),

    CONSTRAINT "Chore_pkey" PRIMARY KEY ("id")
);

-- Puts a row in graphile-worker's queue for the given time, in UTC. Without one, takes it out.
CREATE FUNCTION queue_at(task text, id anyelement, due timestamp) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF due IS NULL THEN
        PERFORM graphile_worker.remove_job(task || ' ' || id);
    ELSE
        PERFORM graphile_worker.add_job(
            task,
            to_json(id),
            job_key := task || ' ' || id,
            run_at := due AT TIME ZONE 'UTC'
        );
    END IF;
END $$;

-- A row with work left is in the queue, under the trigger's argument, for when its lease is over.
CREATE FUNCTION queue_open_row() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    due timestamp := coalesce(NEW."leaseUntil", now() AT TIME ZONE 'UTC');
BEGIN
    CASE TG_TABLE_NAME
        WHEN 'Opinion', 'Measurement' THEN
            IF NEW."status" <> 'pending' THEN due := NULL; END IF;
        WHEN 'Analysis' THEN
            IF NEW."endedAt" IS NOT NULL THEN due := NULL; END IF;
        ELSE
            -- Chores never end.
    END CASE;
    PERFORM queue_at(TG_ARGV[0], NEW."id", due);
    RETURN NULL;
END $$;

CREATE TRIGGER "Opinion_queued" AFTER INSERT OR UPDATE OF "status", "leaseUntil" ON "Opinion"
FOR EACH ROW EXECUTE FUNCTION queue_open_row('consult');

CREATE TRIGGER "Measurement_queued" AFTER INSERT OR UPDATE OF "status", "leaseUntil" ON "Measurement"
FOR EACH ROW EXECUTE FUNCTION queue_open_row('measure');

CREATE TRIGGER "Analysis_queued" AFTER INSERT OR UPDATE OF "endedAt", "leaseUntil" ON "Analysis"
FOR EACH ROW EXECUTE FUNCTION queue_open_row('analyse');

CREATE TRIGGER "Chore_queued" AFTER INSERT OR UPDATE ON "Chore"
FOR EACH ROW EXECUTE FUNCTION queue_open_row('chores');

-- A channel is in the queue for when its next message is due, it has rested and its lease is over.
-- The trigger's argument names the column that holds the channel's id.
CREATE FUNCTION queue_channel() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    channel integer := to_jsonb(NEW) ->> TG_ARGV[0];
BEGIN
    PERFORM queue_at('send', channel, (
        SELECT greatest(d."dueAt", c."restUntil", c."leaseUntil")
        FROM "Delivery" d JOIN "Channel" c ON c."id" = d."channelId"
        WHERE d."channelId" = channel AND d."status" = 'queued'
        ORDER BY d."dueAt" LIMIT 1
    ));
    RETURN NULL;
END $$;

CREATE TRIGGER "Channel_queued" AFTER UPDATE ON "Channel"
FOR EACH ROW EXECUTE FUNCTION queue_channel('id');

CREATE TRIGGER "Delivery_queued" AFTER INSERT OR UPDATE ON "Delivery"
FOR EACH ROW EXECUTE FUNCTION queue_channel('channelId');
