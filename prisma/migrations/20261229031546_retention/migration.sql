ALTER TABLE "Blob" ADD COLUMN "usedAt" DATETIME;

-- Output, prompts and answers date from the last event that names them. A list of files is a record,
-- even where a command printed the same text.
UPDATE "Blob" SET "usedAt" = "use"."at"
FROM (
    SELECT "field"."value" AS "digest", max("Event"."at") AS "at"
    FROM "Event", json_each(iif(json_valid("Event"."data"), "Event"."data", '{}')) AS "field"
    WHERE "field"."key" IN ('outputDigest', 'promptDigest', 'replyDigest', 'thinkingDigest', 'extractDigest', 'textDigest')
    GROUP BY 1
) AS "use"
WHERE "Blob"."digest" = "use"."digest"
    AND "Blob"."digest" NOT IN (SELECT "affectedDigest" FROM "Approval" UNION SELECT "listDigest" FROM "Undo");

CREATE INDEX "Blob_usedAt_idx" ON "Blob"("usedAt");
