-- CreateTable
CREATE TABLE "Opinion" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "approvalId" INTEGER NOT NULL,
    "tier" INTEGER NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "triggers" JSONB,
    "model" TEXT,
    "answer" JSONB,
    "problem" TEXT,
    "late" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "leaseOwner" TEXT,
    "leaseUntil" DATETIME,
    CONSTRAINT "Opinion_approvalId_fkey" FOREIGN KEY ("approvalId") REFERENCES "Approval" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Qualification" (
    "modelDigest" TEXT NOT NULL,
    "testVersion" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "right" INTEGER NOT NULL,
    "total" INTEGER NOT NULL,
    "passed" BOOLEAN NOT NULL,
    "at" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,

    PRIMARY KEY ("modelDigest", "testVersion")
);

-- CreateTable
CREATE TABLE "LoadSample" (
    "hostId" INTEGER NOT NULL,
    "at" DATETIME NOT NULL,
    "cpuPercent" REAL NOT NULL,

    PRIMARY KEY ("hostId", "at"),
    CONSTRAINT "LoadSample_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Opinion_status_id_idx" ON "Opinion"("status", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Opinion_approvalId_tier_key" ON "Opinion"("approvalId", "tier");
