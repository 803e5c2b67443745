"use client";

import { type ReactNode, useEffect, useState } from "react";
import { ButtonLink, Notice } from "@/components/ui";
import type { Proof } from "@/lib/engine/rules";
import { UsePasskey } from "./passkeys";

interface ProofStepProps {
  proof: Proof;
  /** How much longer the person counts as having given it. */
  leftMs: number;
  /** What asks for it, such as "This environment". */
  asker: string;
  /** The page to come back to after signing in. */
  path: string;
}

export function ProofStep({ proof, leftMs, asker, path }: ProofStepProps): ReactNode {
  const [spentMs, setSpentMs] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setSpentMs(leftMs), leftMs);
    return () => clearTimeout(timer);
  }, [leftMs]);
  if (leftMs > 0 && spentMs !== leftMs)
    return <Notice tone="good" title="You have shown who you are" />;

  const signIn = { pathname: "/sign-in", query: { again: "", next: path } };
  return (
    <Notice
      tone="caution"
      title={`${asker} needs ${proof === "passkey" ? "your passkey" : "a fresh sign-in"}`}
      actions={
        proof === "passkey" ? <UsePasskey /> : <ButtonLink href={signIn}>Sign in again</ButtonLink>
      }
    />
  );
}
