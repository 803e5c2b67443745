import { writeSync } from "node:fs";

/** For a command's only output. Setting up `process.stdout` takes longer than most checks do. */
export function printOnce(text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  let written = 0;
  try {
    written = writeSync(1, bytes);
  } catch {
    // A pipe that is full and does not block: the stream below waits for it.
  }
  if (written < bytes.length) process.stdout.write(bytes.subarray(written));
}
