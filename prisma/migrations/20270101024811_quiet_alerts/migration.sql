-- AlterTable
ALTER TABLE "Alert" ADD COLUMN "heardAt" DATETIME;

-- AlterTable
ALTER TABLE "Incident" ADD COLUMN "firstKey" TEXT;

-- Alerts that fire at the upgrade count as just sent.
UPDATE "Alert" SET "heardAt" = strftime('%Y-%m-%dT%H:%M:%f+00:00', 'now') WHERE "resolvedAt" IS NULL;
UPDATE "Incident" SET "firstKey" = "openKey" WHERE "openKey" IS NOT NULL;
