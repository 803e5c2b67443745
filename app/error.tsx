"use client";

import type { ReactNode } from "react";
import { PageError } from "@/components/shell/page-error";

export default function ErrorPage(): ReactNode {
  return (
    <main>
      <PageError />
    </main>
  );
}
