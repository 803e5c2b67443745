import { basename } from "node:path";
import type { ReactNode } from "react";
import { PillLinks } from "@/components/ui";
import { ruleHref } from "./links";

interface FilePickerProps {
  page: string;
  hostId: number;
  files: string[];
  current: string;
}

export function FilePicker({ page, hostId, files, current }: FilePickerProps): ReactNode {
  if (files.length < 2) return null;
  const tabs = files.map((file) => {
    const hasNamesake = files.some((it) => it !== file && basename(it) === basename(file));
    return { href: ruleHref(hostId, { file }, page), label: hasNamesake ? file : basename(file) };
  });
  return (
    <PillLinks label="Files" tabs={tabs} current={ruleHref(hostId, { file: current }, page)} />
  );
}
