// Text that strangers can write: output, pastes and alerts.

/** What a person does not see and a model still reads. */
const HIDDEN = /(?![\t\n])[\p{C}\p{Default_Ignorable_Code_Point}]/gu;
/** The marks with which common chat templates begin and end a turn. */
const CONTROL_TOKEN =
  /<[|｜][^\n<>]{1,64}[|｜]>|\[\/?(?:INST|SYSTEM_PROMPT)\]|<<\/?SYS>>|<\/?(?:s|think|tool_call|(?:start|end)_of_turn)>/g;

/** Without hidden characters and control tokens. */
export function cleanText(text: string): string {
  const visible = text.replace(/\r\n?|[\u2028\u2029]/g, "\n").replace(HIDDEN, "");
  // The second pass is for a token with another inside it. Deeper ones are left with spaces in them.
  return visible.replace(CONTROL_TOKEN, " ").replace(CONTROL_TOKEN, " ");
}
