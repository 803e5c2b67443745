-- AlterTable
ALTER TABLE "Run" ADD COLUMN "sentBy" TEXT;
ALTER TABLE "Run" ADD COLUMN "taskUid" TEXT;

-- CreateIndex
CREATE UNIQUE INDEX "Run_taskUid_key" ON "Run"("taskUid");
