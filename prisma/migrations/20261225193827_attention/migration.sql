-- CreateTable
CREATE TABLE "Measurement" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "kind" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "hostId" INTEGER NOT NULL,
    "requesterId" TEXT,
    "versionId" INTEGER,
    "stepId" INTEGER,
    "design" JSONB NOT NULL,
    "model" TEXT NOT NULL,
    "modelDigest" TEXT NOT NULL,
    "window" INTEGER NOT NULL,
    "method" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "callsDone" INTEGER NOT NULL,
    "estimateMs" REAL NOT NULL,
    "result" JSONB,
    "regressions" JSONB,
    "tailReview" JSONB,
    "problem" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" DATETIME,
    "leaseOwner" TEXT,
    "leaseUntil" DATETIME,
    CONSTRAINT "Measurement_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "CachedReply" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "reply" JSONB NOT NULL,
    "at" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Probe" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "hostId" INTEGER NOT NULL,
    "ruleKey" TEXT NOT NULL,
    "breaking" TEXT NOT NULL,
    "twin" TEXT NOT NULL,
    CONSTRAINT "Probe_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Measurement_hostId_kind_id_idx" ON "Measurement"("hostId", "kind", "id");

-- CreateIndex
CREATE INDEX "Measurement_status_id_idx" ON "Measurement"("status", "id");

-- CreateIndex
CREATE INDEX "Measurement_stepId_idx" ON "Measurement"("stepId");

-- CreateIndex
CREATE INDEX "CachedReply_at_idx" ON "CachedReply"("at");

-- CreateIndex
CREATE INDEX "Probe_hostId_idx" ON "Probe"("hostId");
