import { ScanSearch } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { Checker } from "@/components/check/checker";
import { EmptyState, PageHeader } from "@/components/ui";
import { listHosts } from "@/lib/platform/db";

export const metadata: Metadata = { title: "Check a command" };

export default async function CheckPage(): Promise<ReactNode> {
  const { ctx, mayAct } = await requireCaller();
  const hosts = await listHosts(ctx.db);
  return (
    <>
      <PageHeader
        title="Check a command"
        lead="The guard answers as you type, against the host as it is now. Nothing is run or stored."
      />
      {mayAct ? (
        <Checker
          hosts={hosts.map(({ id, name, cwd, kind }) => ({
            id,
            name,
            cwd,
            isRemote: kind === "ssh",
          }))}
        />
      ) : (
        <EmptyState icon={ScanSearch} title="This needs the approver role">
          An answer lists the host&apos;s files. Ask an admin to change your role.
        </EmptyState>
      )}
    </>
  );
}
