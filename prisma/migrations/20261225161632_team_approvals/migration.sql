-- AlterTable
ALTER TABLE "Approval" ADD COLUMN "breakGlassReason" TEXT;

-- AlterTable
ALTER TABLE "Step" ADD COLUMN "replacesId" INTEGER
    CONSTRAINT "Step_replacesId_fkey" REFERENCES "Step" ("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- CreateIndex
CREATE UNIQUE INDEX "Step_replacesId_key" ON "Step"("replacesId");

-- CreateTable
CREATE TABLE "Approver" (
    "hostId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,

    PRIMARY KEY ("hostId", "userId"),
    CONSTRAINT "Approver_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Approver_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Vote" (
    "approvalId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,

    PRIMARY KEY ("approvalId", "userId"),
    CONSTRAINT "Vote_approvalId_fkey" FOREIGN KEY ("approvalId") REFERENCES "Approval" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Vote_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- AlterTable
ALTER TABLE "Host" ADD COLUMN "quorum" INTEGER NOT NULL DEFAULT 1;
ALTER TABLE "Host" ADD COLUMN "highRiskQuorum" INTEGER NOT NULL DEFAULT 1;
ALTER TABLE "Host" ADD COLUMN "soloMode" BOOLEAN NOT NULL DEFAULT true;

-- Until now a yes was only its approval's decision.
INSERT INTO "Vote" ("approvalId", "userId", "createdAt")
SELECT "id", "decidedById", "decidedAt" FROM "Approval"
WHERE "decidedById" IS NOT NULL AND "status" <> 'rejected';
