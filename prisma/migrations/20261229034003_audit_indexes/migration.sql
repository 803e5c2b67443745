-- CreateIndex
CREATE INDEX "Event_type_seq_idx" ON "Event"("type", "seq");

-- CreateIndex
CREATE INDEX "Event_userId_seq_idx" ON "Event"("userId", "seq");

-- CreateIndex
CREATE INDEX "Event_actorKind_seq_idx" ON "Event"("actorKind", "seq");

-- CreateIndex
CREATE INDEX "Event_at_idx" ON "Event"("at");
