import { setImmediate } from "node:timers/promises";

/** A download that reads its next batch of rows only when the reader asks for more. */
export function streamBatches(
  header: string,
  batches: AsyncIterator<string>,
): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start: (stream) => stream.enqueue(Buffer.from(header)),
    async pull(stream) {
      // SQLite answers at once, so a fast reader would otherwise keep the worker from its turn.
      await setImmediate();
      const batch = await batches.next();
      if (batch.done) stream.close();
      else stream.enqueue(Buffer.from(batch.value));
    },
  });
}
