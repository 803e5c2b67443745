-- AlterTable
ALTER TABLE "Event" ADD COLUMN "incidentId" INTEGER;

-- AlterTable
ALTER TABLE "LoadSample" ADD COLUMN "diskPercent" REAL;
ALTER TABLE "LoadSample" ADD COLUMN "memoryPercent" REAL;

-- CreateTable
CREATE TABLE "ApiKey" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "ending" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Emergency" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "openKey" TEXT,
    "message" JSONB NOT NULL,
    "raisedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "remindAt" DATETIME
);

-- CreateTable
CREATE TABLE "Incident" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "title" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "openKey" TEXT,
    "hostId" INTEGER,
    "ownerId" TEXT,
    "openedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "acknowledgedAt" DATETIME,
    "resolvedAt" DATETIME,
    "query" TEXT,
    "chart" JSONB,
    "chartDueAt" DATETIME,
    CONSTRAINT "Incident_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
    CONSTRAINT "Incident_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "incidentId" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "startsAt" DATETIME NOT NULL,
    "round" INTEGER NOT NULL DEFAULT 0,
    "resolvedAt" DATETIME,
    "labels" JSONB NOT NULL,
    "annotations" JSONB NOT NULL,
    "repeats" INTEGER NOT NULL DEFAULT 0,
    CONSTRAINT "Alert_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "AlertRule" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "matchers" TEXT NOT NULL,
    "task" TEXT NOT NULL,
    "hostId" INTEGER NOT NULL,
    "query" TEXT,
    CONSTRAINT "AlertRule_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Analysis" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "incidentId" INTEGER NOT NULL,
    "askerId" TEXT,
    "ruleId" INTEGER,
    "task" JSONB,
    "result" JSONB,
    "model" TEXT,
    "thinking" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" DATETIME,
    "leaseOwner" TEXT,
    "leaseUntil" DATETIME,
    CONSTRAINT "Analysis_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Run" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "kind" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "paste" TEXT,
    "status" TEXT NOT NULL,
    "outcome" TEXT,
    "hostId" INTEGER NOT NULL,
    "requesterId" TEXT,
    "incidentId" INTEGER,
    "analysisId" INTEGER,
    "heldUntil" DATETIME,
    "ruleVersion" TEXT,
    "layoutDigest" TEXT,
    "cancelAsked" BOOLEAN NOT NULL DEFAULT false,
    "searchText" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" DATETIME,
    CONSTRAINT "Run_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Run_requesterId_fkey" FOREIGN KEY ("requesterId") REFERENCES "User" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Run_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
    CONSTRAINT "Run_analysisId_fkey" FOREIGN KEY ("analysisId") REFERENCES "Analysis" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);
INSERT INTO "new_Run" ("cancelAsked", "createdAt", "endedAt", "hostId", "id", "kind", "layoutDigest", "outcome", "requesterId", "ruleVersion", "searchText", "status", "title") SELECT "cancelAsked", "createdAt", "endedAt", "hostId", "id", "kind", "layoutDigest", "outcome", "requesterId", "ruleVersion", "searchText", "status", "title" FROM "Run";
DROP TABLE "Run";
ALTER TABLE "new_Run" RENAME TO "Run";
CREATE INDEX "Run_status_id_idx" ON "Run"("status", "id");
CREATE INDEX "Run_hostId_id_idx" ON "Run"("hostId", "id");
CREATE INDEX "Run_createdAt_idx" ON "Run"("createdAt");
CREATE INDEX "Run_analysisId_idx" ON "Run"("analysisId");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE UNIQUE INDEX "ApiKey_digest_key" ON "ApiKey"("digest");

-- CreateIndex
CREATE UNIQUE INDEX "Emergency_openKey_key" ON "Emergency"("openKey");

-- CreateIndex
CREATE INDEX "Emergency_remindAt_idx" ON "Emergency"("remindAt");

-- CreateIndex
CREATE UNIQUE INDEX "Incident_openKey_key" ON "Incident"("openKey");

-- CreateIndex
CREATE INDEX "Incident_resolvedAt_id_idx" ON "Incident"("resolvedAt", "id");

-- CreateIndex
CREATE INDEX "Incident_chartDueAt_idx" ON "Incident"("chartDueAt");

-- CreateIndex
CREATE INDEX "Alert_incidentId_resolvedAt_idx" ON "Alert"("incidentId", "resolvedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Alert_fingerprint_startsAt_round_key" ON "Alert"("fingerprint", "startsAt", "round");

-- CreateIndex
CREATE INDEX "Analysis_incidentId_idx" ON "Analysis"("incidentId");

-- CreateIndex
CREATE INDEX "Analysis_endedAt_id_idx" ON "Analysis"("endedAt", "id");

-- CreateIndex
CREATE INDEX "Analysis_ruleId_id_idx" ON "Analysis"("ruleId", "id");

-- CreateIndex
CREATE INDEX "Event_incidentId_seq_idx" ON "Event"("incidentId", "seq");

-- CreateIndex
CREATE INDEX "Event_type_at_idx" ON "Event"("type", "at");
