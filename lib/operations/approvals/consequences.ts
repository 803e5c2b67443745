// What a yes sets off, where that is not the ordinary fenced run. Cards, notifications and the
// terminal all say it in these words.
import { plural } from "@/lib/base";
import type { FenceNote } from "@/lib/policy/assessment";

export interface Consequence {
  isWarning: boolean;
  /** A sentence. */
  title: string;
  details: string[];
}

/** Both a stored assessment and the API's form of one fit this. */
interface Checked {
  fence?: FenceNote;
  rehearsal?: { isExact: boolean; varies?: boolean };
  laterSteps?: {
    command: string;
    isCheck?: boolean;
    assessment: { summary: string; fence?: FenceNote };
  }[];
}

const VARIES: Consequence = {
  isWarning: true,
  title: "What it writes differs each time.",
  details: ["The approval covers which files it writes, and not what is in them."],
};

export function listConsequences(checked: Checked): Consequence[] {
  const changes = checked.laterSteps?.filter(({ isCheck }) => !isCheck) ?? [];
  if (changes.length === 0) return ofOwnRun(checked);
  const title = `Approving also runs ${plural(changes.length, "later step")} of the plan.`;
  const details = changes.map(({ command, assessment: { summary, fence } }) => {
    const outside = fence?.isOn === false ? ", outside the fence" : "";
    return `${summary}, with \`${command}\`${outside}.`;
  });
  return [...ofOwnRun(checked), { isWarning: true, title, details }];
}

function ofOwnRun({ fence, rehearsal }: Checked): Consequence[] {
  if (rehearsal?.isExact) {
    const title = "Approving makes the rehearsed changes.";
    const how = "Belay makes them itself, and the program never runs on the real files.";
    const made = { isWarning: false, title, details: [how] };
    return rehearsal.varies ? [made, VARIES] : [made];
  }
  const found: Consequence[] = [];
  if (rehearsal) {
    const title = `Approving runs it for real${fence?.isOn ? ", inside the fence" : ""}.`;
    found.push({ isWarning: true, title, details: ["It may do more than its rehearsal showed."] });
  }
  if (fence && !fence.isOn) {
    const details = [...fence.notes, "Protected paths will not be read-only for this command."];
    found.push({ isWarning: true, title: "It will run outside the fence.", details });
  } else if (fence?.notes.length) {
    const title = "It will run inside the fence, which has limits.";
    found.push({ isWarning: true, title, details: fence.notes });
  }
  return found;
}

/** One line of plain text for each. */
export function describeConsequences(checked: Checked): string[] {
  return listConsequences(checked).map(({ title, details }) => [title, ...details].join(" "));
}
