import type { ReactNode } from "react";
import type { FilesPreview } from "@/lib/policy/previews";
import { FileDiffs } from "./file-diffs";
import { Gaps } from "./gaps";
import { Notes } from "./notes";

interface WrittenFilesProps {
  preview: FilesPreview;
  isWaiting: boolean;
}

export function WrittenFiles({ preview, isWaiting }: WrittenFilesProps): ReactNode {
  const { diffs, varies, notes, gaps } = preview;
  return (
    <>
      {isWaiting && <Gaps title="Not every changed line is shown" gaps={gaps} />}
      {diffs.length > 0 && <FileDiffs diffs={diffs} areExamples={varies} open={isWaiting} />}
      {isWaiting && <Notes notes={notes} />}
    </>
  );
}
