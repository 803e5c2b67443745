"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function ErrorPage(): ReactNode {
  return (
    <main>
      <EmptyState icon={TriangleAlert} title="This page could not be loaded">
        <p className="mb-4">
          The cause is in the server&apos;s log. <code>belay doctor</code> checks the database and
          the disk.
        </p>
        <Button onClick={() => location.reload()}>Try again</Button>
      </EmptyState>
    </main>
  );
}
