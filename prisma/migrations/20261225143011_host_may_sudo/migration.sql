ALTER TABLE "Host" ADD COLUMN "maySudo" BOOLEAN NOT NULL DEFAULT false;

-- Until now every local host could run sudo.
UPDATE "Host" SET "maySudo" = true WHERE "kind" = 'local';
