import { formatBytes } from "@/lib/base";
import { MaskingStream } from "@/lib/engine/secrets";
import { PlainTextDecoder } from "./plain-text";

export const MAX_OUTPUT_BYTES = 256_000;
/** Leaves room for the line that marks the cut. */
const HALF_BYTES = MAX_OUTPUT_BYTES / 2 - 32;

export interface Captured {
  output: string;
  omittedBytes: number;
}

/** Keeps the start and end of a command's output. Masking comes first, so no cut splits a secret. */
export class OutputCapture {
  private readonly decoder = new PlainTextDecoder();
  private readonly masker: MaskingStream;
  private head = Buffer.alloc(0);
  private tail = Buffer.alloc(0);
  private totalBytes = 0;

  constructor(secrets: string[]) {
    this.masker = new MaskingStream(secrets);
  }

  write(chunk: Uint8Array): void {
    this.keep(this.masker.write(this.decoder.write(chunk)));
  }

  /** The output so far, without a last line that is still being written. */
  soFar(): string {
    this.keep(this.masker.flush());
    return this.captured().output;
  }

  end(): Captured {
    this.keep(this.masker.write(this.decoder.end()) + this.masker.end());
    return this.captured();
  }

  private keep(text: string): void {
    if (text === "") return;
    const bytes = Buffer.from(text);
    const room = HALF_BYTES - this.head.length;
    this.totalBytes += bytes.length;
    if (room > 0) this.head = Buffer.concat([this.head, bytes.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, bytes.subarray(room)]).subarray(-HALF_BYTES);
  }

  private captured(): Captured {
    if (this.totalBytes === this.head.length + this.tail.length) {
      return { output: Buffer.concat([this.head, this.tail]).toString(), omittedBytes: 0 };
    }
    // Each side drops the character that the cut went through.
    const head = new TextDecoder().decode(this.head, { stream: true });
    const tail = this.tail.subarray(this.tail.findIndex((byte) => (byte & 0xc0) !== 0x80));
    const omittedBytes = this.totalBytes - Buffer.byteLength(head) - tail.length;
    const output = `${head}\n[… ${formatBytes(omittedBytes)} left out …]\n${tail.toString()}`;
    return { output, omittedBytes };
  }
}
