/** Reads a stream of answers, each of which ends with a mark and one character for its status. */
export class MarkedReader {
  private readonly pieces: AsyncIterator<Buffer>;
  private held: Buffer = Buffer.alloc(0);

  constructor(
    stream: AsyncIterable<Buffer>,
    private readonly mark: string,
  ) {
    this.pieces = stream[Symbol.asyncIterator]();
  }

  /** Hands on one answer as it comes, and returns its status. Undefined if the stream ends first. */
  async next(take: (piece: Buffer) => Promise<void>): Promise<string | undefined> {
    const { length } = this.mark;
    for (;;) {
      const at = this.held.indexOf(this.mark);
      // The last bytes may be the start of a mark.
      const sure = at === -1 ? Math.max(0, this.held.length - length) : at;
      if (sure > 0) await take(this.held.subarray(0, sure));
      this.held = this.held.subarray(sure);
      if (at !== -1 && this.held.length > length) {
        const status = this.held.toString("latin1", length, length + 1);
        this.held = this.held.subarray(length + 1);
        return status;
      }
      const piece = await this.pieces.next();
      if (piece.done) return undefined;
      this.held = Buffer.concat([this.held, piece.value]);
    }
  }
}
