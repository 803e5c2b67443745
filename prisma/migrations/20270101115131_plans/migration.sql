-- AlterTable
ALTER TABLE "Run" ADD COLUMN "followsId" INTEGER;

-- AlterTable
ALTER TABLE "Step" ADD COLUMN "agenda" JSONB;

-- CreateTable
CREATE TABLE "PlannerScore" (
    "modelDigest" TEXT NOT NULL PRIMARY KEY,
    "testVersion" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "right" INTEGER NOT NULL,
    "total" INTEGER NOT NULL,
    "passed" BOOLEAN NOT NULL
);
