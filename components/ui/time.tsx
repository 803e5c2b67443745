"use client";

import { type ReactNode, useSyncExternalStore } from "react";
import { formatDuration } from "@/lib/base";

function everySecond(onTick: () => void): () => void {
  const timer = setInterval(onTick, 1000);
  return () => clearInterval(timer);
}

/** Null on the server, whose clock and time zone are not the reader's. */
function useNow(): number | null {
  return useSyncExternalStore(
    everySecond,
    () => Math.floor(Date.now() / 1000) * 1000,
    () => null,
  );
}

/** "5 min ago" or "in 20 min", with the exact time on hover. */
export function RelativeTime({ at }: { at: Date }): ReactNode {
  const now = useNow();
  if (now === null) return <time dateTime={at.toISOString()}>…</time>;
  const ahead = at.getTime() - now;
  const distance = formatDuration(Math.abs(ahead));
  const words = ahead > 0 ? `in ${distance}` : `${distance} ago`;
  return (
    <time dateTime={at.toISOString()} title={at.toLocaleString()} className="whitespace-nowrap">
      {Math.abs(ahead) < 10_000 ? "just now" : words}
    </time>
  );
}

export function Elapsed({ sinceMs }: { sinceMs: number }): ReactNode {
  const now = useNow();
  return now === null
    ? "…"
    : formatDuration(Math.max(1000, Math.ceil((now - sinceMs) / 1000) * 1000));
}
