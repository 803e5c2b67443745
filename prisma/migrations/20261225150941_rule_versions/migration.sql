-- AlterTable
ALTER TABLE "Host" ADD COLUMN "rulesProblem" TEXT;

-- AlterTable
ALTER TABLE "Waiver" ADD COLUMN "file" TEXT;

-- CreateTable
CREATE TABLE "RuleVersion" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "hostId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "sealedSources" TEXT NOT NULL,
    "baseId" INTEGER,
    "added" INTEGER NOT NULL,
    "removed" INTEGER NOT NULL,
    "origin" TEXT NOT NULL,
    "authorId" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "decidedById" TEXT,
    "decidedAt" DATETIME,
    CONSTRAINT "RuleVersion_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "RuleVersion_baseId_fkey" FOREIGN KEY ("baseId") REFERENCES "RuleVersion" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
    CONSTRAINT "RuleVersion_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
    CONSTRAINT "RuleVersion_decidedById_fkey" FOREIGN KEY ("decidedById") REFERENCES "User" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "RuleUse" (
    "versionId" INTEGER NOT NULL,
    "runId" INTEGER NOT NULL,

    PRIMARY KEY ("versionId", "runId"),
    CONSTRAINT "RuleUse_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "RuleVersion" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "RuleUse_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "RuleVersion_hostId_status_idx" ON "RuleVersion"("hostId", "status");

-- CreateIndex
CREATE UNIQUE INDEX "RuleVersion_hostId_number_key" ON "RuleVersion"("hostId", "number");
