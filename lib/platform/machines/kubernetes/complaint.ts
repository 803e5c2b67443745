// kubectl quotes what it was sent, and what the cluster holds, when it complains.

const MOST_CHARACTERS = 300;
const NOISE = /^(Warning:|[WI]\d{4} |See 'kubectl|$)/;
/** From here on, a message may hold an object's content. */
const QUOTATION = /\{|map\[|(?<=(Invalid|Unsupported|Duplicate) value):/;
/** These name objects, people and servers, and quote nothing. */
const NAMES_ONLY = [
  /^Error from server \((NotFound|AlreadyExists)\): (error when \w+ "STDIN": )?[\w.-]+ "[^"]*" (not found|already exists)$/,
  /^Error from server \(Forbidden\): .* is forbidden: User "[^"]*" cannot \w+ resource [\w\s"./-]*$/,
  /^(The connection to the server|Unable to connect to the server|error: You must be logged in)/,
];

/** The cause of a failure, in one line. Only what surely quotes nothing is told of a Secret. */
export function explainComplaint(
  complaint: string,
  context: string,
  mayQuoteSecret: boolean,
): string {
  if (/context was not found|context "[^"]*" does not exist/.test(complaint))
    return `the kubeconfig has no context ${context}`;
  if (/^timeout: .*kubectl.*No such file/.test(complaint)) return "kubectl is not on PATH";
  const unreached = /dial tcp [^\s"]+ (connect: )?[a-z /]+|x509: [a-z ]+/.exec(complaint);
  if (unreached && !complaint.includes("Error from server"))
    return `the cluster cannot be reached (${unreached[0].trim()})`;

  const line = complaint.split("\n").find((it) => !NOISE.test(it)) ?? "kubectl gave no reason";
  if (mayQuoteSecret && !NAMES_ONLY.some((it) => it.test(line))) {
    const status = /^Error from server( \(\w+\))?/.exec(line)?.[0] ?? "kubectl refused it";
    return `${status}. The message is left out, as it may quote a Secret`;
  }
  const [start = ""] = line.split(QUOTATION);
  const shown = start.slice(0, MOST_CHARACTERS);
  return shown === line ? line.replace(/[.:]$/, "") : `${shown.trimEnd()} …`;
}
