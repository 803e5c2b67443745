"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { parse } from "devalue";
import { unstable_isUnrecognizedActionError, unstable_rethrow } from "next/navigation";
import { createContext, type ReactNode, useEffect, useState, useTransition } from "react";
import { refreshAction } from "@/app/actions/live";
import { Notice } from "@/components/ui";
import type { StepInRun } from "@/lib/insight/views";

const GATHER_MS = 80;
const RECONNECT_MS = 2000;
const ARRIVALS_KEPT = 10;

/** The requests for approval that the server has sent ahead of the page. */
export const ArrivalsContext = createContext<StepInRun[]>([]);

/** Keeps the page current: it is rendered again when the server says that something changed. */
export function Live({ children }: { children: ReactNode }): ReactNode {
  const [queries] = useState(() => new QueryClient());
  const [isStale, setIsStale] = useState(false);
  const [isCutOff, setIsCutOff] = useState(false);
  const [arrivals, setArrivals] = useState<StepInRun[]>([]);
  const [isRefreshing, startRefresh] = useTransition();

  useEffect(() => {
    // A new connection sends some again.
    const onArrival = (sent: StepInRun): void =>
      setArrivals((had) =>
        [...had.filter(({ step }) => step.id !== sent.step.id), sent].slice(-ARRIVALS_KEPT),
      );
    return follow(onArrival, (change) => {
      setIsCutOff(change === "lost");
      if (change === "state") setIsStale(true);
      if (change !== "lost")
        void queries.invalidateQueries({ queryKey: ["live"] }, { cancelRefetch: false });
    });
  }, [queries]);

  // One refresh at a time, for however many changes came meanwhile.
  useEffect(() => {
    if (!isStale || isRefreshing) return;
    const timer = setTimeout(() => {
      setIsStale(false);
      startRefresh(() => refreshAction().catch(onRefreshFailed));
    }, GATHER_MS);
    return () => clearTimeout(timer);
  }, [isStale, isRefreshing]);

  return (
    <QueryClientProvider client={queries}>
      {isCutOff && (
        <Notice tone="caution" title="Not connected to Belay">
          This page may be out of date. It reconnects by itself once the server is back.
        </Notice>
      )}
      <ArrivalsContext value={arrivals}>{children}</ArrivalsContext>
    </QueryClientProvider>
  );
}

/** A lost connection needs nothing here, as the page is refreshed again when it is back. */
function onRefreshFailed(error: unknown): void {
  unstable_rethrow(error);
  // Belay was upgraded under this page.
  if (unstable_isUnrecognizedActionError(error)) location.reload();
}

/** Listens only while the tab is in view, since a browser allows a site just six connections. */
function follow(
  onArrival: (sent: StepInRun) => void,
  onChange: (change: string) => void,
): () => void {
  let source: EventSource | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;

  function disconnect(): void {
    clearTimeout(retry);
    source?.close();
  }

  function connect(): void {
    disconnect();
    if (document.hidden) return;
    source = new EventSource("/api/internal/live");
    source.onmessage = ({ data }) => onChange(String(data));
    source.addEventListener("arrival", ({ data }) => onArrival(parse(String(data)) as StepInRun));
    source.onerror = () => {
      // A browser gives up for good on a proxy's 502 or on a 401, so the retry is ours.
      const wasRefused = source?.readyState === EventSource.CLOSED;
      disconnect();
      retry = setTimeout(connect, RECONNECT_MS);
      onChange("lost");
      if (wasRefused) void reloadIfSignedOut();
    };
  }

  connect();
  document.addEventListener("visibilitychange", connect);
  return () => {
    document.removeEventListener("visibilitychange", connect);
    disconnect();
  };
}

async function reloadIfSignedOut(): Promise<void> {
  const response = await fetch("/api/internal/model").catch(() => null);
  if (response?.status === 401) location.reload();
}
