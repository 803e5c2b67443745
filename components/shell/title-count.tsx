"use client";

import { useEffect } from "react";

const HIDDEN_POLL_MS = 10_000;

/** Puts the number of waiting approvals before the tab's title. */
export function TitleCount({ waiting }: { waiting: number }): null {
  useEffect(() => {
    let count = waiting;
    const stopped = new AbortController();
    const show = (): void => showCount(count);

    // A hidden tab gets no live updates, and that is when its title matters.
    async function poll(): Promise<void> {
      const response = await fetch("/api/internal/waiting", { signal: stopped.signal });
      if (response.ok) count = (await response.json()) as number;
      show();
    }
    const pollQuietly = (): void => void poll().catch(() => undefined);
    const timer = setInterval(() => document.hidden && pollQuietly(), HIDDEN_POLL_MS);
    document.addEventListener("visibilitychange", pollQuietly, { signal: stopped.signal });

    // Next writes the title anew with each page.
    const titles = new MutationObserver(show);
    titles.observe(document, { subtree: true, childList: true, characterData: true });
    show();
    return () => {
      stopped.abort();
      clearInterval(timer);
      titles.disconnect();
      showCount(0);
    };
  }, [waiting]);
  return null;
}

function showCount(count: number): void {
  const plain = document.title.replace(/^\(\d+\) /, "");
  const title = count > 0 ? `(${count}) ${plain}` : plain;
  if (plain && title !== document.title) document.title = title;
}
