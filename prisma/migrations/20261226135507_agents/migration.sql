-- AlterTable
ALTER TABLE "Run" ADD COLUMN "keyId" INTEGER;
ALTER TABLE "Run" ADD COLUMN "keyName" TEXT;

-- CreateTable
CREATE TABLE "Replay" (
    "keyId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "answer" TEXT,
    "at" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,

    PRIMARY KEY ("keyId", "name")
);

-- CreateTable
CREATE TABLE "HookCall" (
    "runId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "client" TEXT NOT NULL,
    "machine" TEXT NOT NULL,
    "cwd" TEXT NOT NULL,
    "openKey" TEXT,
    CONSTRAINT "HookCall_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "CutPrompt" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "kind" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "model" TEXT,
    "keyName" TEXT,
    "lost" JSONB,
    "isExact" BOOLEAN NOT NULL DEFAULT false,
    "lineDigest" TEXT
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_ApiKey" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "ending" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" DATETIME,
    "ownerId" TEXT,
    CONSTRAINT "ApiKey_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "new_ApiKey" ("createdAt", "digest", "ending", "id", "lastUsedAt", "name", "role") SELECT "createdAt", "digest", "ending", "id", "lastUsedAt", "name", "role" FROM "ApiKey";
DROP TABLE "ApiKey";
ALTER TABLE "new_ApiKey" RENAME TO "ApiKey";
CREATE UNIQUE INDEX "ApiKey_digest_key" ON "ApiKey"("digest");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "Replay_at_idx" ON "Replay"("at");

-- CreateIndex
CREATE UNIQUE INDEX "HookCall_openKey_key" ON "HookCall"("openKey");

-- CreateIndex
CREATE UNIQUE INDEX "CutPrompt_lineDigest_key" ON "CutPrompt"("lineDigest");

-- CreateIndex
CREATE INDEX "CutPrompt_at_id_idx" ON "CutPrompt"("at", "id");

-- CreateIndex
CREATE INDEX "Run_keyId_id_idx" ON "Run"("keyId", "id");
