"use client";

import { TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button, EmptyState } from "@/components/ui";

export function PageError(): ReactNode {
  useEffect(reloadAfterOutage, []);
  return (
    <EmptyState isWholePage icon={TriangleAlert} title="This page could not be loaded">
      <p className="mb-4">
        If Belay is restarting, the page comes back by itself. Otherwise the cause is in the
        server&apos;s log. <code>belay doctor</code> checks the database and the disk.
      </p>
      <Button onClick={() => location.reload()}>Try again</Button>
    </EmptyState>
  );
}

/** Only once the server was seen to be down, or a lasting error would reload for ever. */
function reloadAfterOutage(): () => void {
  let wasDown = false;
  const look = async (): Promise<void> => {
    const isUp = (await fetch("/api/health").catch(() => null))?.ok;
    if (isUp && wasDown) location.reload();
    wasDown = !isUp;
  };
  void look();
  const timer = setInterval(() => void look(), 2000);
  return () => clearInterval(timer);
}
