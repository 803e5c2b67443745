-- The whole schema, as SQLite has it after its migration of this name.

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('viewer', 'approver', 'admin');

-- CreateEnum
CREATE TYPE "LinkKind" AS ENUM ('setup', 'invite', 'reset');

-- CreateEnum
CREATE TYPE "KeyRole" AS ENUM ('agent', 'viewer', 'approver', 'admin');

-- CreateEnum
CREATE TYPE "HostKind" AS ENUM ('practice', 'local', 'ssh', 'external');

-- CreateEnum
CREATE TYPE "HostMode" AS ENUM ('suggest', 'supervised', 'autonomous');

-- CreateEnum
CREATE TYPE "VersionStatus" AS ENUM ('in_force', 'earlier', 'pending', 'rejected', 'withdrawn', 'kept');

-- CreateEnum
CREATE TYPE "VersionOrigin" AS ENUM ('disk', 'editor', 'revert', 'settings', 'reset');

-- CreateEnum
CREATE TYPE "RunKind" AS ENUM ('task', 'command', 'external');

-- CreateEnum
CREATE TYPE "RunStatus" AS ENUM ('working', 'waiting', 'held', 'running', 'unknown', 'finished', 'stopped', 'failed', 'cancelled');

-- CreateEnum
CREATE TYPE "StepStatus" AS ENUM ('proposed', 'awaiting', 'ready', 'running', 'unknown', 'succeeded', 'failed', 'denied', 'rejected', 'expired', 'cancelled', 'released');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('allow', 'ask', 'deny');

-- CreateEnum
CREATE TYPE "ApprovalStatus" AS ENUM ('pending', 'approved', 'used', 'rejected', 'expired', 'void');

-- CreateEnum
CREATE TYPE "OpinionStatus" AS ENUM ('pending', 'agrees', 'objects', 'unsure', 'unset', 'down', 'over_budget', 'unreadable', 'dropped');

-- CreateEnum
CREATE TYPE "UndoStatus" AS ENUM ('kept', 'restored', 'discarded');

-- CreateEnum
CREATE TYPE "Provider" AS ENUM ('ollama', 'anthropic', 'openai');

-- CreateEnum
CREATE TYPE "Purpose" AS ENUM ('live', 'evaluation', 'gateway');

-- CreateEnum
CREATE TYPE "Charge" AS ENUM ('estimated', 'held', 'billed', 'assumed', 'released');

-- CreateEnum
CREATE TYPE "MeasurementKind" AS ENUM ('map', 'position', 'influence', 'comparison');

-- CreateEnum
CREATE TYPE "MeasurementStatus" AS ENUM ('estimated', 'pending', 'done', 'cancelled', 'failed');

-- CreateEnum
CREATE TYPE "MeasurementCause" AS ENUM ('person', 'monthly', 'rules_changed', 'model_changed');

-- CreateEnum
CREATE TYPE "CutKind" AS ENUM ('warned', 'widened', 'refused', 'logged');

-- CreateEnum
CREATE TYPE "ChannelKind" AS ENUM ('slack', 'webhook');

-- CreateEnum
CREATE TYPE "DeliveryStatus" AS ENUM ('queued', 'sent', 'failed', 'dropped');

-- CreateEnum
CREATE TYPE "SubjectKind" AS ENUM ('approval', 'rule_version', 'emergency');

-- CreateEnum
CREATE TYPE "Severity" AS ENUM ('critical', 'warning', 'info');

-- CreateEnum
CREATE TYPE "IncidentOrigin" AS ENUM ('alert', 'person', 'breach', 'unknown_outcome');

-- CreateEnum
CREATE TYPE "ActorKind" AS ENUM ('person', 'model', 'system');

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "role" "Role" NOT NULL DEFAULT 'viewer',
    "disabledAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "accessTokenExpiresAt" TIMESTAMP(3),
    "refreshTokenExpiresAt" TIMESTAMP(3),
    "scope" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Link" (
    "tokenDigest" TEXT NOT NULL,
    "kind" "LinkKind" NOT NULL,
    "role" "Role" NOT NULL,
    "email" TEXT,
    "issuerId" TEXT,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Link_pkey" PRIMARY KEY ("tokenDigest")
);

-- CreateTable
CREATE TABLE "ApiKey" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "role" "KeyRole" NOT NULL,
    "digest" TEXT NOT NULL,
    "ending" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" TIMESTAMP(3),
    "ownerId" TEXT,

    CONSTRAINT "ApiKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Replay" (
    "keyId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "answer" TEXT,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Replay_pkey" PRIMARY KEY ("keyId","name")
);

-- CreateTable
CREATE TABLE "Host" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "HostKind" NOT NULL,
    "mode" "HostMode" NOT NULL DEFAULT 'supervised',
    "cwd" TEXT NOT NULL,
    "rulesFile" TEXT NOT NULL,
    "address" TEXT,
    "hostKey" TEXT,
    "groupName" TEXT,
    "kubeContext" TEXT,
    "approversWaive" BOOLEAN NOT NULL DEFAULT false,
    "maySudo" BOOLEAN NOT NULL DEFAULT false,
    "quorum" INTEGER NOT NULL DEFAULT 1,
    "highRiskQuorum" INTEGER NOT NULL DEFAULT 1,
    "soloMode" BOOLEAN NOT NULL DEFAULT true,
    "leaseOwner" TEXT,
    "leaseUntil" TIMESTAMP(3),
    "rulesProblem" TEXT,

    CONSTRAINT "Host_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Approver" (
    "hostId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "Approver_pkey" PRIMARY KEY ("hostId","userId")
);

-- CreateTable
CREATE TABLE "RuleVersion" (
    "id" SERIAL NOT NULL,
    "hostId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "status" "VersionStatus" NOT NULL,
    "digest" TEXT NOT NULL,
    "sealedSources" TEXT NOT NULL,
    "baseId" INTEGER,
    "added" INTEGER NOT NULL,
    "removed" INTEGER NOT NULL,
    "origin" "VersionOrigin" NOT NULL,
    "authorId" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "decidedById" TEXT,
    "decidedAt" TIMESTAMP(3),

    CONSTRAINT "RuleVersion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RuleUse" (
    "versionId" INTEGER NOT NULL,
    "runId" INTEGER NOT NULL,

    CONSTRAINT "RuleUse_pkey" PRIMARY KEY ("versionId","runId")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" SERIAL NOT NULL,
    "kind" "RunKind" NOT NULL,
    "title" TEXT NOT NULL,
    "paste" TEXT,
    "status" "RunStatus" NOT NULL,
    "outcome" TEXT,
    "hostId" INTEGER NOT NULL,
    "requesterId" TEXT,
    "keyId" INTEGER,
    "keyName" TEXT,
    "incidentId" INTEGER,
    "analysisId" INTEGER,
    "firstRunId" INTEGER,
    "batch" INTEGER,
    "heldUntil" TIMESTAMP(3),
    "ruleVersion" TEXT,
    "layoutDigest" TEXT,
    "cancelAsked" BOOLEAN NOT NULL DEFAULT false,
    "searchText" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "HookCall" (
    "runId" INTEGER NOT NULL,
    "client" TEXT NOT NULL,
    "machine" TEXT NOT NULL,
    "cwd" TEXT NOT NULL,
    "openKey" TEXT,

    CONSTRAINT "HookCall_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "Step" (
    "id" SERIAL NOT NULL,
    "runId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "status" "StepStatus" NOT NULL,
    "command" TEXT NOT NULL,
    "sealedCommand" TEXT,
    "reason" TEXT,
    "citedRules" JSON,
    "verdict" "Verdict",
    "risk" INTEGER,
    "readOnly" BOOLEAN NOT NULL DEFAULT false,
    "assessmentDigest" TEXT,
    "readyAt" TIMESTAMP(3),
    "liveOutput" TEXT,
    "result" JSON,
    "note" TEXT,
    "replacesId" INTEGER,

    CONSTRAINT "Step_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Approval" (
    "id" SERIAL NOT NULL,
    "stepId" INTEGER NOT NULL,
    "status" "ApprovalStatus" NOT NULL,
    "binding" TEXT NOT NULL,
    "ruleVersion" TEXT NOT NULL,
    "risk" INTEGER NOT NULL,
    "assessmentDigest" TEXT NOT NULL,
    "affectedDigest" TEXT NOT NULL,
    "why" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "decidedById" TEXT,
    "decidedAt" TIMESTAMP(3),
    "keepCopy" BOOLEAN NOT NULL DEFAULT false,
    "breakGlassReason" TEXT,

    CONSTRAINT "Approval_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Vote" (
    "approvalId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Vote_pkey" PRIMARY KEY ("approvalId","userId")
);

-- CreateTable
CREATE TABLE "Opinion" (
    "id" SERIAL NOT NULL,
    "approvalId" INTEGER NOT NULL,
    "tier" INTEGER NOT NULL,
    "status" "OpinionStatus" NOT NULL DEFAULT 'pending',
    "triggers" JSON,
    "model" TEXT,
    "answer" JSON,
    "problem" TEXT,
    "late" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "leaseOwner" TEXT,
    "leaseUntil" TIMESTAMP(3),

    CONSTRAINT "Opinion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Qualification" (
    "modelDigest" TEXT NOT NULL,
    "testVersion" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "right" INTEGER NOT NULL,
    "total" INTEGER NOT NULL,
    "passed" BOOLEAN NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Qualification_pkey" PRIMARY KEY ("modelDigest","testVersion")
);

-- CreateTable
CREATE TABLE "LoadSample" (
    "hostId" INTEGER NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "cpuPercent" DOUBLE PRECISION NOT NULL,
    "diskPercent" DOUBLE PRECISION,
    "memoryPercent" DOUBLE PRECISION,

    CONSTRAINT "LoadSample_pkey" PRIMARY KEY ("hostId","at")
);

-- CreateTable
CREATE TABLE "Waiver" (
    "runId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "ruleVersion" TEXT NOT NULL,
    "file" TEXT,
    "line" INTEGER NOT NULL,
    "statement" TEXT NOT NULL,
    "reason" TEXT NOT NULL,

    CONSTRAINT "Waiver_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "Undo" (
    "stepId" INTEGER NOT NULL,
    "status" "UndoStatus" NOT NULL,
    "files" INTEGER NOT NULL,
    "bytes" DOUBLE PRECISION NOT NULL,
    "listDigest" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Undo_pkey" PRIMARY KEY ("stepId")
);

-- CreateTable
CREATE TABLE "Job" (
    "runId" INTEGER NOT NULL,
    "dueAt" TIMESTAMP(3),
    "wakeCount" INTEGER NOT NULL DEFAULT 0,
    "leaseOwner" TEXT,
    "leaseUntil" TIMESTAMP(3),

    CONSTRAINT "Job_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "ModelCall" (
    "id" SERIAL NOT NULL,
    "runId" INTEGER,
    "hostId" INTEGER,
    "requesterId" TEXT,
    "taskType" TEXT,
    "tier" INTEGER NOT NULL,
    "purpose" "Purpose" NOT NULL,
    "provider" "Provider" NOT NULL,
    "model" TEXT NOT NULL,
    "promptTokens" INTEGER,
    "completionTokens" INTEGER,
    "durationMs" INTEGER,
    "error" TEXT,
    "perMillionIn" BIGINT NOT NULL,
    "perMillionOut" BIGINT NOT NULL,
    "perCall" BIGINT NOT NULL,
    "charge" "Charge" NOT NULL,
    "cost" BIGINT NOT NULL,
    "hold" BIGINT NOT NULL DEFAULT 0,
    "heldUntil" TIMESTAMP(3),
    "day" TEXT NOT NULL,
    "month" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ModelCall_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BudgetMonth" (
    "month" TEXT NOT NULL,
    "reviewTaken" BIGINT NOT NULL DEFAULT 0,
    "overallTaken" BIGINT NOT NULL DEFAULT 0,
    "reviewSpent" BIGINT NOT NULL DEFAULT 0,
    "overallSpent" BIGINT NOT NULL DEFAULT 0,
    "reviewWarnedCap" BIGINT NOT NULL DEFAULT 0,
    "overallWarnedCap" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "BudgetMonth_pkey" PRIMARY KEY ("month")
);

-- CreateTable
CREATE TABLE "ModelPrice" (
    "provider" "Provider" NOT NULL,
    "model" TEXT NOT NULL,
    "perMillionIn" BIGINT NOT NULL,
    "perMillionOut" BIGINT NOT NULL,
    "perCall" BIGINT NOT NULL,
    "asOf" TEXT NOT NULL,

    CONSTRAINT "ModelPrice_pkey" PRIMARY KEY ("provider","model")
);

-- CreateTable
CREATE TABLE "Measurement" (
    "id" SERIAL NOT NULL,
    "kind" "MeasurementKind" NOT NULL,
    "status" "MeasurementStatus" NOT NULL,
    "cause" "MeasurementCause" NOT NULL,
    "hostId" INTEGER NOT NULL,
    "requesterId" TEXT,
    "versionId" INTEGER,
    "stepId" INTEGER,
    "design" JSON NOT NULL,
    "model" TEXT NOT NULL,
    "modelDigest" TEXT NOT NULL,
    "window" INTEGER NOT NULL,
    "method" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "callsDone" INTEGER NOT NULL,
    "estimateMs" DOUBLE PRECISION NOT NULL,
    "result" JSON,
    "regressions" JSON,
    "tailReview" JSON,
    "problem" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMP(3),
    "leaseOwner" TEXT,
    "leaseUntil" TIMESTAMP(3),

    CONSTRAINT "Measurement_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CachedReply" (
    "key" TEXT NOT NULL,
    "reply" JSON NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CachedReply_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Probe" (
    "id" SERIAL NOT NULL,
    "hostId" INTEGER NOT NULL,
    "ruleKey" TEXT NOT NULL,
    "breaking" TEXT NOT NULL,
    "twin" TEXT NOT NULL,

    CONSTRAINT "Probe_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CutPrompt" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "kind" "CutKind" NOT NULL,
    "message" TEXT NOT NULL,
    "model" TEXT,
    "keyName" TEXT,
    "lost" JSON,
    "isExact" BOOLEAN NOT NULL DEFAULT false,
    "lineDigest" TEXT,

    CONSTRAINT "CutPrompt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Channel" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "ChannelKind" NOT NULL,
    "sealedUrl" TEXT NOT NULL,
    "sealedSecret" TEXT,
    "restUntil" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "leaseOwner" TEXT,
    "leaseUntil" TIMESTAMP(3),

    CONSTRAINT "Channel_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" SERIAL NOT NULL,
    "channelId" INTEGER NOT NULL,
    "messageId" TEXT NOT NULL,
    "message" JSON NOT NULL,
    "subjectKind" "SubjectKind",
    "subjectId" INTEGER,
    "status" "DeliveryStatus" NOT NULL DEFAULT 'queued',
    "at" TIMESTAMP(3) NOT NULL,
    "dueAt" TIMESTAMP(3) NOT NULL,
    "tries" INTEGER NOT NULL DEFAULT 0,
    "lastError" TEXT,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Emergency" (
    "id" SERIAL NOT NULL,
    "openKey" TEXT,
    "message" JSON NOT NULL,
    "raisedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "remindAt" TIMESTAMP(3),

    CONSTRAINT "Emergency_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Incident" (
    "id" SERIAL NOT NULL,
    "title" TEXT NOT NULL,
    "severity" "Severity" NOT NULL,
    "origin" "IncidentOrigin" NOT NULL,
    "openKey" TEXT,
    "hostId" INTEGER,
    "ownerId" TEXT,
    "openedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "acknowledgedAt" TIMESTAMP(3),
    "resolvedAt" TIMESTAMP(3),
    "query" TEXT,
    "chart" JSON,
    "chartDueAt" TIMESTAMP(3),

    CONSTRAINT "Incident_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "startsAt" TIMESTAMP(3) NOT NULL,
    "round" INTEGER NOT NULL DEFAULT 0,
    "resolvedAt" TIMESTAMP(3),
    "labels" JSON NOT NULL,
    "annotations" JSON NOT NULL,
    "repeats" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Alert_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AlertRule" (
    "id" SERIAL NOT NULL,
    "matchers" TEXT NOT NULL,
    "task" TEXT NOT NULL,
    "hostId" INTEGER NOT NULL,
    "query" TEXT,

    CONSTRAINT "AlertRule_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Analysis" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "askerId" TEXT,
    "ruleId" INTEGER,
    "task" JSON,
    "result" JSON,
    "model" TEXT,
    "thinking" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMP(3),
    "leaseOwner" TEXT,
    "leaseUntil" TIMESTAMP(3),

    CONSTRAINT "Analysis_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Event" (
    "seq" INTEGER NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "type" TEXT NOT NULL,
    "data" JSON NOT NULL,
    "actorKind" "ActorKind" NOT NULL,
    "userId" TEXT,
    "runId" INTEGER,
    "stepId" INTEGER,
    "hash" TEXT,
    "incidentId" INTEGER,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("seq")
);

-- CreateTable
CREATE TABLE "Counter" (
    "name" TEXT NOT NULL,
    "value" INTEGER NOT NULL,
    "head" TEXT,

    CONSTRAINT "Counter_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Blob" (
    "digest" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "usedAt" TIMESTAMP(3),

    CONSTRAINT "Blob_pkey" PRIMARY KEY ("digest")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" JSON NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

-- CreateIndex
CREATE INDEX "Verification_identifier_idx" ON "Verification"("identifier");

-- CreateIndex
CREATE UNIQUE INDEX "ApiKey_digest_key" ON "ApiKey"("digest");

-- CreateIndex
CREATE INDEX "Replay_at_idx" ON "Replay"("at");

-- CreateIndex
CREATE UNIQUE INDEX "Host_name_key" ON "Host"("name");

-- CreateIndex
CREATE INDEX "RuleVersion_hostId_status_idx" ON "RuleVersion"("hostId", "status");

-- CreateIndex
CREATE UNIQUE INDEX "RuleVersion_hostId_number_key" ON "RuleVersion"("hostId", "number");

-- CreateIndex
CREATE INDEX "Run_status_id_idx" ON "Run"("status", "id");

-- CreateIndex
CREATE INDEX "Run_hostId_id_idx" ON "Run"("hostId", "id");

-- CreateIndex
CREATE INDEX "Run_keyId_id_idx" ON "Run"("keyId", "id");

-- CreateIndex
CREATE INDEX "Run_createdAt_idx" ON "Run"("createdAt");

-- CreateIndex
CREATE INDEX "Run_analysisId_idx" ON "Run"("analysisId");

-- CreateIndex
CREATE INDEX "Run_firstRunId_idx" ON "Run"("firstRunId");

-- CreateIndex
CREATE UNIQUE INDEX "HookCall_openKey_key" ON "HookCall"("openKey");

-- CreateIndex
CREATE UNIQUE INDEX "Step_replacesId_key" ON "Step"("replacesId");

-- CreateIndex
CREATE INDEX "Step_status_idx" ON "Step"("status");

-- CreateIndex
CREATE UNIQUE INDEX "Step_runId_position_key" ON "Step"("runId", "position");

-- CreateIndex
CREATE INDEX "Approval_status_id_idx" ON "Approval"("status", "id");

-- CreateIndex
CREATE INDEX "Approval_stepId_idx" ON "Approval"("stepId");

-- CreateIndex
CREATE INDEX "Opinion_status_id_idx" ON "Opinion"("status", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Opinion_approvalId_tier_key" ON "Opinion"("approvalId", "tier");

-- CreateIndex
CREATE INDEX "Job_dueAt_idx" ON "Job"("dueAt");

-- CreateIndex
CREATE INDEX "ModelCall_runId_idx" ON "ModelCall"("runId");

-- CreateIndex
CREATE INDEX "ModelCall_heldUntil_idx" ON "ModelCall"("heldUntil");

-- CreateIndex
CREATE INDEX "ModelCall_month_charge_cost_idx" ON "ModelCall"("month", "charge", "cost");

-- CreateIndex
CREATE INDEX "ModelCall_month_tier_durationMs_idx" ON "ModelCall"("month", "tier", "durationMs");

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

-- CreateIndex
CREATE UNIQUE INDEX "CutPrompt_lineDigest_key" ON "CutPrompt"("lineDigest");

-- CreateIndex
CREATE INDEX "CutPrompt_at_id_idx" ON "CutPrompt"("at", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Channel_name_key" ON "Channel"("name");

-- CreateIndex
CREATE INDEX "Delivery_channelId_status_dueAt_idx" ON "Delivery"("channelId", "status", "dueAt");

-- CreateIndex
CREATE INDEX "Delivery_at_idx" ON "Delivery"("at");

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
CREATE INDEX "Event_runId_seq_idx" ON "Event"("runId", "seq");

-- CreateIndex
CREATE INDEX "Event_incidentId_seq_idx" ON "Event"("incidentId", "seq");

-- CreateIndex
CREATE INDEX "Event_type_at_idx" ON "Event"("type", "at");

-- CreateIndex
CREATE INDEX "Event_type_seq_idx" ON "Event"("type", "seq");

-- CreateIndex
CREATE INDEX "Event_userId_seq_idx" ON "Event"("userId", "seq");

-- CreateIndex
CREATE INDEX "Event_actorKind_seq_idx" ON "Event"("actorKind", "seq");

-- CreateIndex
CREATE INDEX "Event_at_idx" ON "Event"("at");

-- CreateIndex
CREATE INDEX "Blob_usedAt_idx" ON "Blob"("usedAt");

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approver" ADD CONSTRAINT "Approver_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approver" ADD CONSTRAINT "Approver_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RuleVersion" ADD CONSTRAINT "RuleVersion_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RuleVersion" ADD CONSTRAINT "RuleVersion_baseId_fkey" FOREIGN KEY ("baseId") REFERENCES "RuleVersion"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RuleVersion" ADD CONSTRAINT "RuleVersion_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RuleVersion" ADD CONSTRAINT "RuleVersion_decidedById_fkey" FOREIGN KEY ("decidedById") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RuleUse" ADD CONSTRAINT "RuleUse_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "RuleVersion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RuleUse" ADD CONSTRAINT "RuleUse_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_requesterId_fkey" FOREIGN KEY ("requesterId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_analysisId_fkey" FOREIGN KEY ("analysisId") REFERENCES "Analysis"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "HookCall" ADD CONSTRAINT "HookCall_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_replacesId_fkey" FOREIGN KEY ("replacesId") REFERENCES "Step"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approval" ADD CONSTRAINT "Approval_stepId_fkey" FOREIGN KEY ("stepId") REFERENCES "Step"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approval" ADD CONSTRAINT "Approval_decidedById_fkey" FOREIGN KEY ("decidedById") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Vote" ADD CONSTRAINT "Vote_approvalId_fkey" FOREIGN KEY ("approvalId") REFERENCES "Approval"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Vote" ADD CONSTRAINT "Vote_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Opinion" ADD CONSTRAINT "Opinion_approvalId_fkey" FOREIGN KEY ("approvalId") REFERENCES "Approval"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LoadSample" ADD CONSTRAINT "LoadSample_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Waiver" ADD CONSTRAINT "Waiver_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Undo" ADD CONSTRAINT "Undo_stepId_fkey" FOREIGN KEY ("stepId") REFERENCES "Step"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Job" ADD CONSTRAINT "Job_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ModelCall" ADD CONSTRAINT "ModelCall_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Measurement" ADD CONSTRAINT "Measurement_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Probe" ADD CONSTRAINT "Probe_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "Channel"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Incident" ADD CONSTRAINT "Incident_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Incident" ADD CONSTRAINT "Incident_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Alert" ADD CONSTRAINT "Alert_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AlertRule" ADD CONSTRAINT "AlertRule_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Analysis" ADD CONSTRAINT "Analysis_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Event" ADD CONSTRAINT "Event_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Event" ADD CONSTRAINT "Event_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- Prisma's schema cannot say what follows.
ALTER TABLE "Event" ADD CONSTRAINT "Event_needs_hash" CHECK ("hash" IS NOT NULL);

CREATE FUNCTION refuse_event_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'events are append-only';
END $$;

CREATE TRIGGER "Event_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "Event"
EXECUTE FUNCTION refuse_event_change();

-- A run is in the queue for when it is due and no longer leased.
CREATE FUNCTION queue_job() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' OR NEW."dueAt" IS NULL THEN
        PERFORM graphile_worker.remove_job('run ' || OLD."runId");
    ELSE
        PERFORM graphile_worker.add_job(
            'advance',
            to_json(NEW."runId"),
            job_key := 'run ' || NEW."runId",
            run_at := greatest(NEW."dueAt", NEW."leaseUntil") AT TIME ZONE 'UTC'
        );
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER "Job_queued" AFTER INSERT OR UPDATE OR DELETE ON "Job"
FOR EACH ROW EXECUTE FUNCTION queue_job();
