import type { Metadata } from "next";
import type { ReactNode } from "react";
import { explained } from "@/app/_lib/act";
import { Editor } from "@/components/rules/editor/editor";
import { FilePicker } from "@/components/rules/file-picker";
import { RulesHeader } from "@/components/rules/rules-header";
import { Notice } from "@/components/ui";
import { parseInput } from "@/lib/base";
import { draftInput, editableFiles, openForEdit } from "@/lib/policy/rulebook";
import { readRulesChoice, type RulesPageProps } from "../choice";

export const metadata: Metadata = { title: "Edit rules" };

export default async function EditRulesPage(props: RulesPageProps): Promise<ReactNode> {
  const { ctx, actor, isAdmin, host, hosts, file: chosen } = await readRulesChoice(props);
  const files = await editableFiles(ctx, host);
  const place = { hostId: host.id, file: files.find((it) => it === chosen) ?? files[0] ?? "" };
  const draftKey = JSON.stringify([actor.id, place]);
  const opened = await explained(async () => {
    const file = await openForEdit(ctx, actor, place);
    parseInput(draftInput, { ...place, ...file });
    return file;
  });

  return (
    <>
      <RulesHeader current="/rules/edit" host={host} hosts={hosts} isAdmin={isAdmin} />
      <FilePicker page="/rules/edit" hostId={host.id} files={files} current={place.file} />
      {"error" in opened ? (
        <Notice tone="bad" title={opened.error} />
      ) : (
        <Editor
          key={draftKey}
          draftKey={draftKey}
          place={place}
          onDisk={opened}
          mayTry={host.kind !== "external"}
          hasModel={ctx.models.status().state === "ready"}
        />
      )}
    </>
  );
}
