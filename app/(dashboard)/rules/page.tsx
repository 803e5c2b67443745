import type { Metadata } from "next";
import type { ReactNode } from "react";
import { explained } from "@/app/_lib/act";
import { FilePicker } from "@/components/rules/file-picker";
import { Governing } from "@/components/rules/governing";
import { PositionFindings } from "@/components/rules/position-findings";
import { RuleFile } from "@/components/rules/rule-file";
import { RulesHeader } from "@/components/rules/rules-header";
import { RulesSummary } from "@/components/rules/rules-summary";
import { Unsettled } from "@/components/rules/unsettled";
import { buttonStyle, Section } from "@/components/ui";
import { governing } from "@/lib/engine/guard";
import { inspectRules } from "@/lib/policy/rulebook";
import { readRulesChoice, type RulesPageProps } from "./choice";

export const metadata: Metadata = { title: "Rules" };

export default async function RulesPage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, isAdmin, host, hosts, file, about = "" } = await readRulesChoice(props);
  const inspection = await inspectRules(ctx, host);
  const { rules, current, isBuiltIn } = inspection;
  const shown = rules.documents.find((it) => it.file === file) ?? rules.documents[0];
  const governed = await explained(() => governing(rules, about, { cwd: host.cwd || undefined }));

  return (
    <>
      <RulesHeader current="/rules" host={host} hosts={hosts} isAdmin={isAdmin} />
      <Unsettled hostId={host.id} inspection={inspection} isAdmin={isAdmin} />
      <RulesSummary inspection={inspection} />
      <Governing hostId={host.id} about={about} answer={governed} />
      {shown && (
        <Section
          title={isBuiltIn ? "Built-in rules" : <code className="wrap-anywhere">{shown.file}</code>}
          lead={current && `Version ${current.number}, which is in force.`}
          actions={
            <a className={buttonStyle()} href={`/api/internal/rules/${host.id}`} download>
              Export graph
            </a>
          }
        >
          <FilePicker
            page="/rules"
            hostId={host.id}
            files={rules.documents.map((it) => it.file)}
            current={shown.file}
          />
          <RuleFile document={shown} inspection={inspection} />
          <PositionFindings findings={inspection.findings} file={shown.file} />
        </Section>
      )}
    </>
  );
}
