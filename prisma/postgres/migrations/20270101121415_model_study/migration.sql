-- AlterEnum
ALTER TYPE "MeasurementKind" ADD VALUE 'study';
