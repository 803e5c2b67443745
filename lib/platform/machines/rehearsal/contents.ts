import { closeSync, openSync, readSync } from "node:fs";
import { onDisk, type Steps } from "@/lib/base";

const PIECE_BYTES = 2 ** 20;

/** Whether two files agree in their first `bytes`. They may be large, so it pauses. */
export function* startsWith(file: string, other: string, bytes: number): Steps<boolean> {
  for (let at = 0; at < bytes; at += PIECE_BYTES) {
    const length = Math.min(PIECE_BYTES, bytes - at);
    if (!readPiece(file, at, length).equals(readPiece(other, at, length))) return false;
    yield;
  }
  return true;
}

function readPiece(path: string, at: number, length: number): Buffer {
  const descriptor = openSync(onDisk(path), "r");
  try {
    const piece = Buffer.allocUnsafe(length);
    return piece.subarray(0, readSync(descriptor, piece, 0, length, at));
  } finally {
    closeSync(descriptor);
  }
}
