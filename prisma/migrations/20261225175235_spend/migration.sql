-- CreateTable
CREATE TABLE "BudgetMonth" (
    "month" TEXT NOT NULL PRIMARY KEY,
    "reviewTaken" BIGINT NOT NULL DEFAULT 0,
    "overallTaken" BIGINT NOT NULL DEFAULT 0,
    "reviewSpent" BIGINT NOT NULL DEFAULT 0,
    "overallSpent" BIGINT NOT NULL DEFAULT 0,
    "reviewWarnedCap" BIGINT NOT NULL DEFAULT 0,
    "overallWarnedCap" BIGINT NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "ModelPrice" (
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "perMillionIn" BIGINT NOT NULL,
    "perMillionOut" BIGINT NOT NULL,
    "perCall" BIGINT NOT NULL,
    "asOf" TEXT NOT NULL,

    PRIMARY KEY ("provider", "model")
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_ModelCall" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "runId" INTEGER,
    "hostId" INTEGER,
    "requesterId" TEXT,
    "taskType" TEXT,
    "tier" INTEGER NOT NULL,
    "purpose" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "promptTokens" INTEGER,
    "completionTokens" INTEGER,
    "durationMs" INTEGER,
    "error" TEXT,
    "perMillionIn" BIGINT NOT NULL,
    "perMillionOut" BIGINT NOT NULL,
    "perCall" BIGINT NOT NULL,
    "charge" TEXT NOT NULL,
    "cost" BIGINT NOT NULL,
    "hold" BIGINT NOT NULL DEFAULT 0,
    "heldUntil" DATETIME,
    "day" TEXT NOT NULL,
    "month" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "ModelCall_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);
-- Every earlier call was the planner's. It gets the default estimate of $0.02 a thousand calls, and
-- its day in the default time zone, which is the machine's.
INSERT INTO "new_ModelCall" (
    "id", "runId", "tier", "model", "promptTokens", "completionTokens", "durationMs", "error", "createdAt",
    "hostId", "requesterId", "taskType",
    "purpose", "provider", "perMillionIn", "perMillionOut", "perCall", "charge", "cost",
    "day", "month"
)
SELECT
    c."id", c."runId", c."tier", c."model", c."promptTokens", c."completionTokens", c."durationMs", c."error", c."createdAt",
    r."hostId", r."requesterId", (
        SELECT json_extract(e."data", '$.chosen.taskType') FROM "Event" e
        WHERE e."runId" = c."runId" AND e."type" = 'prompt.packed' AND json_valid(e."data")
        ORDER BY e."seq" DESC LIMIT 1
    ),
    'live', 'ollama', 0, 0, 20000, 'estimated', 20000,
    date(c."createdAt", 'localtime'), strftime('%Y-%m', c."createdAt", 'localtime')
FROM "ModelCall" c LEFT JOIN "Run" r ON r."id" = c."runId";
INSERT INTO "BudgetMonth" ("month", "overallSpent") SELECT "month", sum("cost") FROM "new_ModelCall" GROUP BY "month";
DROP TABLE "ModelCall";
ALTER TABLE "new_ModelCall" RENAME TO "ModelCall";
CREATE INDEX "ModelCall_runId_idx" ON "ModelCall"("runId");
CREATE INDEX "ModelCall_heldUntil_idx" ON "ModelCall"("heldUntil");
CREATE INDEX "ModelCall_month_charge_cost_idx" ON "ModelCall"("month", "charge", "cost");
CREATE INDEX "ModelCall_month_tier_durationMs_idx" ON "ModelCall"("month", "tier", "durationMs");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
