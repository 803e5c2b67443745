-- AlterTable
ALTER TABLE "Incident" ADD COLUMN     "firstKey" TEXT;

-- AlterTable
ALTER TABLE "Alert" ADD COLUMN     "heardAt" TIMESTAMP(3);

-- Alerts that fire at the upgrade count as just sent.
UPDATE "Alert" SET "heardAt" = now() AT TIME ZONE 'UTC' WHERE "resolvedAt" IS NULL;
UPDATE "Incident" SET "firstKey" = "openKey" WHERE "openKey" IS NOT NULL;
