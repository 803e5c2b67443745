-- AlterTable
ALTER TABLE "Host" ADD COLUMN "address" TEXT;
ALTER TABLE "Host" ADD COLUMN "groupName" TEXT;
ALTER TABLE "Host" ADD COLUMN "hostKey" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN "batch" INTEGER;
ALTER TABLE "Run" ADD COLUMN "firstRunId" INTEGER;

-- CreateIndex
CREATE INDEX "Run_firstRunId_idx" ON "Run"("firstRunId");
