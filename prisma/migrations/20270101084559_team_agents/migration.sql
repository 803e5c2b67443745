-- AlterTable
ALTER TABLE "Approval" ADD COLUMN "groups" JSONB;

-- CreateTable
CREATE TABLE "Agent" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "client" TEXT NOT NULL,
    "machine" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "keyName" TEXT,
    "rulesVersion" TEXT,
    "lastSeenAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "AgentSession" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "agentId" INTEGER NOT NULL,
    "clientId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "startedAt" DATETIME NOT NULL,
    "lastSeenAt" DATETIME NOT NULL,
    "incidentId" INTEGER,
    CONSTRAINT "AgentSession_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "AgentSession_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "ApproverGroup" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "name" TEXT NOT NULL,
    "quorum" INTEGER NOT NULL DEFAULT 1,
    "channelId" INTEGER,
    CONSTRAINT "ApproverGroup_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "Channel" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "GroupMember" (
    "groupId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,

    PRIMARY KEY ("groupId", "userId"),
    CONSTRAINT "GroupMember_groupId_fkey" FOREIGN KEY ("groupId") REFERENCES "ApproverGroup" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "GroupMember_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Grant" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "approvalId" INTEGER NOT NULL,
    "holder" TEXT NOT NULL,
    "sessionId" INTEGER,
    "deeds" JSONB NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" DATETIME NOT NULL,
    "revokedAt" DATETIME,
    "uses" INTEGER NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "AgentSpend" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "day" TEXT NOT NULL,
    "person" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "session" TEXT NOT NULL,
    "nanodollars" BIGINT NOT NULL DEFAULT 0,
    "inputTokens" BIGINT NOT NULL DEFAULT 0,
    "outputTokens" BIGINT NOT NULL DEFAULT 0,
    "cacheReadTokens" BIGINT NOT NULL DEFAULT 0,
    "cacheWriteTokens" BIGINT NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "AgentSeries" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "lastAt" TEXT NOT NULL,
    "total" REAL NOT NULL,
    "savedAt" DATETIME NOT NULL
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_HookCall" (
    "runId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "client" TEXT NOT NULL,
    "machine" TEXT NOT NULL,
    "cwd" TEXT NOT NULL,
    "openKey" TEXT,
    "sessionId" INTEGER,
    "callId" TEXT,
    "tool" TEXT,
    "intent" TEXT,
    "recordId" TEXT,
    "calledAt" DATETIME,
    "places" TEXT,
    "result" JSONB,
    CONSTRAINT "HookCall_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "HookCall_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "AgentSession" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);
INSERT INTO "new_HookCall" ("client", "cwd", "machine", "openKey", "runId") SELECT "client", "cwd", "machine", "openKey", "runId" FROM "HookCall";
DROP TABLE "HookCall";
ALTER TABLE "new_HookCall" RENAME TO "HookCall";
CREATE UNIQUE INDEX "HookCall_openKey_key" ON "HookCall"("openKey");
CREATE UNIQUE INDEX "HookCall_recordId_key" ON "HookCall"("recordId");
CREATE INDEX "HookCall_sessionId_runId_idx" ON "HookCall"("sessionId", "runId");
CREATE INDEX "HookCall_calledAt_idx" ON "HookCall"("calledAt");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE UNIQUE INDEX "Agent_machine_user_client_key" ON "Agent"("machine", "user", "client");

-- CreateIndex
CREATE INDEX "AgentSession_clientId_idx" ON "AgentSession"("clientId");

-- CreateIndex
CREATE INDEX "AgentSession_lastSeenAt_idx" ON "AgentSession"("lastSeenAt");

-- CreateIndex
CREATE INDEX "AgentSession_incidentId_idx" ON "AgentSession"("incidentId");

-- CreateIndex
CREATE UNIQUE INDEX "AgentSession_agentId_clientId_key" ON "AgentSession"("agentId", "clientId");

-- CreateIndex
CREATE UNIQUE INDEX "ApproverGroup_name_key" ON "ApproverGroup"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Grant_approvalId_key" ON "Grant"("approvalId");

-- CreateIndex
CREATE INDEX "Grant_holder_expiresAt_idx" ON "Grant"("holder", "expiresAt");

-- CreateIndex
CREATE INDEX "AgentSpend_session_idx" ON "AgentSpend"("session");

-- CreateIndex
CREATE UNIQUE INDEX "AgentSpend_day_person_model_session_key" ON "AgentSpend"("day", "person", "model", "session");

-- CreateIndex
CREATE INDEX "AgentSeries_savedAt_idx" ON "AgentSeries"("savedAt");
