-- AlterTable
ALTER TABLE "HookCall" ADD COLUMN     "callId" TEXT,
ADD COLUMN     "calledAt" TIMESTAMP(3),
ADD COLUMN     "intent" TEXT,
ADD COLUMN     "places" TEXT,
ADD COLUMN     "recordId" TEXT,
ADD COLUMN     "result" JSON,
ADD COLUMN     "sessionId" INTEGER,
ADD COLUMN     "tool" TEXT;

-- AlterTable
ALTER TABLE "Approval" ADD COLUMN     "groups" JSON;

-- CreateTable
CREATE TABLE "Agent" (
    "id" SERIAL NOT NULL,
    "client" TEXT NOT NULL,
    "machine" TEXT NOT NULL,
    "user" TEXT NOT NULL,
    "keyName" TEXT,
    "rulesVersion" TEXT,
    "lastSeenAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Agent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AgentSession" (
    "id" SERIAL NOT NULL,
    "agentId" INTEGER NOT NULL,
    "clientId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL,
    "lastSeenAt" TIMESTAMP(3) NOT NULL,
    "incidentId" INTEGER,

    CONSTRAINT "AgentSession_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApproverGroup" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "quorum" INTEGER NOT NULL DEFAULT 1,
    "channelId" INTEGER,

    CONSTRAINT "ApproverGroup_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "GroupMember" (
    "groupId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "GroupMember_pkey" PRIMARY KEY ("groupId","userId")
);

-- CreateTable
CREATE TABLE "Grant" (
    "id" SERIAL NOT NULL,
    "approvalId" INTEGER NOT NULL,
    "holder" TEXT NOT NULL,
    "sessionId" INTEGER,
    "deeds" JSON NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "revokedAt" TIMESTAMP(3),
    "uses" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Grant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AgentSpend" (
    "id" SERIAL NOT NULL,
    "day" TEXT NOT NULL,
    "person" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "session" TEXT NOT NULL,
    "nanodollars" BIGINT NOT NULL DEFAULT 0,
    "inputTokens" BIGINT NOT NULL DEFAULT 0,
    "outputTokens" BIGINT NOT NULL DEFAULT 0,
    "cacheReadTokens" BIGINT NOT NULL DEFAULT 0,
    "cacheWriteTokens" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "AgentSpend_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AgentSeries" (
    "key" TEXT NOT NULL,
    "lastAt" TEXT NOT NULL,
    "total" DOUBLE PRECISION NOT NULL,
    "savedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "AgentSeries_pkey" PRIMARY KEY ("key")
);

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

-- CreateIndex
CREATE UNIQUE INDEX "HookCall_recordId_key" ON "HookCall"("recordId");

-- CreateIndex
CREATE INDEX "HookCall_sessionId_runId_idx" ON "HookCall"("sessionId", "runId");

-- CreateIndex
CREATE INDEX "HookCall_calledAt_idx" ON "HookCall"("calledAt");

-- AddForeignKey
ALTER TABLE "AgentSession" ADD CONSTRAINT "AgentSession_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AgentSession" ADD CONSTRAINT "AgentSession_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "HookCall" ADD CONSTRAINT "HookCall_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "AgentSession"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApproverGroup" ADD CONSTRAINT "ApproverGroup_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "Channel"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GroupMember" ADD CONSTRAINT "GroupMember_groupId_fkey" FOREIGN KEY ("groupId") REFERENCES "ApproverGroup"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GroupMember" ADD CONSTRAINT "GroupMember_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
