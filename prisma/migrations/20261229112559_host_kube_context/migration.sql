-- AlterTable
ALTER TABLE "Host" ADD COLUMN "kubeContext" TEXT;
