-- AlterTable
ALTER TABLE "ApiKey" ADD COLUMN "expiresAt" DATETIME;
ALTER TABLE "ApiKey" ADD COLUMN "hostIds" JSONB;

-- AlterTable
ALTER TABLE "ApproverGroup" ADD COLUMN "ssoGroup" TEXT;

-- AlterTable
ALTER TABLE "Host" ADD COLUMN "formerNames" TEXT;
ALTER TABLE "Host" ADD COLUMN "keeperId" INTEGER;
ALTER TABLE "Host" ADD COLUMN "retiredAt" DATETIME;

-- AlterTable
ALTER TABLE "Session" ADD COLUMN "challenge" TEXT;
ALTER TABLE "Session" ADD COLUMN "passkeyAt" DATETIME;
ALTER TABLE "Session" ADD COLUMN "provedAt" DATETIME;

-- AlterTable
ALTER TABLE "Vote" ADD COLUMN "comment" TEXT;

-- CreateTable
CREATE TABLE "Passkey" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "publicKey" TEXT NOT NULL,
    "counter" BIGINT NOT NULL,
    "name" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Passkey_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Change" (
    "stepId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" DATETIME NOT NULL,
    "hostId" INTEGER NOT NULL,
    "isProduction" BOOLEAN,
    "environments" TEXT,
    CONSTRAINT "Change_stepId_fkey" FOREIGN KEY ("stepId") REFERENCES "Step" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Change_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- AlterTable
ALTER TABLE "User" ADD COLUMN "isAwaited" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "User" ADD COLUMN "ssoGroups" JSONB;
ALTER TABLE "User" ADD COLUMN "ssoUntil" DATETIME;

-- CreateIndex
CREATE INDEX "Passkey_userId_idx" ON "Passkey"("userId");

-- CreateIndex
CREATE INDEX "Change_at_stepId_idx" ON "Change"("at", "stepId");

-- CreateIndex
CREATE INDEX "Change_hostId_at_stepId_idx" ON "Change"("hostId", "at", "stepId");

-- Commands that ran before now go into the change report too. Nothing says which were in production.
INSERT INTO "Change" ("stepId", "at", "hostId", "isProduction")
SELECT s."id",
  coalesce(
    (SELECT min(e."at") FROM "Event" e
      WHERE e."runId" = r."id" AND e."stepId" = s."id"
        AND (e."type" || '') IN ('execution.started', 'execution.released')),
    r."createdAt"),
  r."hostId",
  CASE WHEN h."kind" = 'practice' THEN false END
FROM "Step" s JOIN "Run" r ON r."id" = s."runId" JOIN "Host" h ON h."id" = r."hostId"
WHERE NOT s."readOnly"
  AND (s."result" IS NOT NULL OR s."status" IN ('running', 'unknown', 'succeeded', 'failed', 'released'));
