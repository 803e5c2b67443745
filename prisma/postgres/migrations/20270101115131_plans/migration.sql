-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "followsId" INTEGER;

-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "agenda" JSON;

-- CreateTable
CREATE TABLE "PlannerScore" (
    "modelDigest" TEXT NOT NULL,
    "testVersion" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "right" INTEGER NOT NULL,
    "total" INTEGER NOT NULL,
    "passed" BOOLEAN NOT NULL,

    CONSTRAINT "PlannerScore_pkey" PRIMARY KEY ("modelDigest")
);
