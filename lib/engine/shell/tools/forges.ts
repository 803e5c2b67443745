// GitHub's and GitLab's clients.
import { emit, type Call } from "../context";
import { read } from "../files/read";
import type { Arguments } from "../options";
import { perform } from "./perform";
import { checkAddresses, READING_METHOD, reportRequest } from "./requests";
import { acts, OPAQUE, REPORTS, type Behaviour, type Family, type Spec } from "./spec";

const TOKEN = { secret: "the login's token" };
const VARIABLES = { secret: "the pipelines' variables" };
const LOOKS: Spec = { answers: true, when: { "-w|--web": OPAQUE } };
/** Here `-w` names a workflow. */
const LISTS_RUNS: Spec = { values: "-w|--workflow", when: { "--web": OPAQUE } };
const WRITES: Spec = {
  values:
    "-t|--title -b|--body -m|--message -n|--notes -B|--base -H|--head -l|--label -a|--assignee " +
    "--description --add-label --remove-label --reviewer --add-reviewer --ref",
  roles: { "-F|--body-file|--notes-file": "content" },
};
const API: Spec = {
  flags: "-i|--include --paginate --slurp --silent",
  values:
    "-X|--method -H|--header -f|--raw-field -F|--field -t|--template -p|--preview --cache --hostname",
  roles: { "--input": "content" },
  also: api,
};
const AUTH: Spec = {
  commands: { status: { answers: true, when: { "-t|--show-token": TOKEN } }, token: TOKEN },
};
const CHANGE_REQUEST = {
  "diff|checks|approvers|issues": LOOKS,
  "review|ready|approve|revoke|update-branch|rebase": changes("Changes", "pull request"),
  "merge|accept": {
    ...changes("Merges", "pull request"),
    when: { "--admin": acts("Merges, past its checks,", "pull request", "outage") },
    also: deleteBranch,
  },
  close: { ...changes("Closes", "pull request"), also: deleteBranch },
};
const SHARED: Record<string, Spec> = {
  version: REPORTS,
  api: API,
  auth: AUTH,
  issue: group("issue"),
  label: group("label"),
  // In the rules' words, a release is Helm's.
  release: group("published release", {
    "create|upload": {
      ...changes("Publishes", "published release"),
      operands: ["text", "content"],
    },
    "delete-asset": acts("Deletes a file of", "published release", "data-loss"),
  }),
  repo: group("repository", {
    "archive|rename|transfer": acts("Archives, renames or hands over", "repository", "outage"),
    "edit|update": {
      ...changes("Changes", "repository"),
      when: { "--visibility": acts("Changes who can see", "repository", "lockout") },
    },
    // These can also clone, push or reset a branch.
    create: { ...changes("Creates", "repository"), ...OPAQUE },
    sync: { ...OPAQUE, when: { "--force": acts("Overwrites", "branch", "data-loss") } },
  }),
  "ssh-key|gpg-key|deploy-key": {
    commands: { list: REPORTS, delete: acts("Deletes", "key", "lockout") },
  },
};
const CLIENT: Spec = {
  network: true,
  switches: "--help",
  values: "-R|--repo -q|--jq",
  refine(args, { opaque }, call): Behaviour {
    // A jq filter can print the environment.
    if (/(^| )(--jq|-\w*q)[^]*(\$ENV|(?<![.\w"])env\b)|(^| )-\w*qenv/.test(call.args.join(" ")))
      return TOKEN;
    const wantsHelp = args.options.length === 1 && args.has("--help") && !args.last("--help");
    return wantsHelp && !opaque ? { act: null, secret: undefined } : {};
  },
};

export const FORGES: Family = {
  gh: {
    ...CLIENT,
    commands: {
      ...SHARED,
      "status|search": LOOKS,
      pr: group("pull request", CHANGE_REQUEST),
      project: group("project board", { "item-list|field-list": LOOKS }),
      run: group("workflow run", {
        "list|ls": LISTS_RUNS,
        watch: LOOKS,
        rerun: acts("Restarts", "workflow run"),
        cancel: acts("Stops", "workflow run"),
      }),
      workflow: group("workflow", {
        run: {
          ...acts("Starts", "workflow"),
          values: "-r|--ref -f|--raw-field",
          roles: { "-F|--field": "opaque" },
        },
        "enable|disable": acts("Switches", "workflow"),
      }),
      secret: group("secret", { set: setting("secret") }),
      variable: group("variable", { get: LOOKS, set: setting("variable") }),
      cache: group("build cache", { delete: acts("Deletes", "build cache") }),
      gist: group("gist", {
        create: { ...changes("Publishes", "gist"), operands: ["content"] },
        edit: OPAQUE,
      }),
      "ruleset|org|extension|alias|codespace": { commands: { "list|ls": LOOKS } },
    },
  },
  glab: {
    ...CLIENT,
    commands: {
      ...SHARED,
      mr: group("pull request", CHANGE_REQUEST),
      "ci|pipeline": group("pipeline", {
        "get|trace": LOOKS,
        lint: { operands: ["content"], answers: true },
        // Its keys start and cancel jobs.
        view: OPAQUE,
        "run|retry|trigger": acts("Starts", "pipeline"),
        cancel: acts("Stops", "pipeline"),
      }),
      variable: group("variable", {
        "list|ls|get|export": VARIABLES,
        "set|update": setting("variable"),
      }),
    },
    when: { "--with-variables": VARIABLES },
  },
};

function changes(verb: string, resource: string): Spec {
  return { ...WRITES, ...acts(verb, resource) };
}

/** Only the first operand is shown: the next may be the value. */
function setting(resource: string): Spec {
  return {
    ...acts("Changes", resource),
    values: "-b|--body -v|--value -e|--env -o|--org",
    roles: { "-f|--env-file": "content" },
    refine: ({ operands }) => ({ names: operands.slice(0, 1) }),
  };
}

/** Both clients use the same verbs for every kind of thing. Those in `own` come first. */
function group(resource: string, own: Record<string, Spec> = {}): Spec {
  const usual: Record<string, Spec> = {
    "list|ls|view|status": LOOKS,
    "create|new": changes("Creates", resource),
    "edit|update|close|reopen|lock|unlock|pin|unpin": changes("Changes", resource),
    "comment|note": changes("Comments on", resource),
    "delete|remove": acts("Deletes", resource, "data-loss"),
  };
  return { commands: { ...own, ...usual, ...own } };
}

async function deleteBranch(call: Call, args: Arguments): Promise<undefined> {
  if (args.has("-d", "--delete-branch", "--remove-source-branch"))
    perform(call, acts("Deletes", "branch"), []);
}

async function api(call: Call, args: Arguments): Promise<undefined> {
  const { operands: addresses } = args;
  const body = [...args.all("-f"), ...args.all("-F"), ...args.all("--input").map((it) => `@${it}`)];
  const files = args.all("-F").flatMap((it) => /=@(.*)/s.exec(it)?.[1] ?? []);
  await read(call, files, "content");
  // A file that goes into a request leaves the machine, whatever the method.
  const sendsFile = files.length > 0 || args.has("--input");
  const mayChange = sendsFile || body.some((it) => it.includes("mutation"));
  const usual = body.length === 0 || addresses.join() === "graphql" ? "GET" : "POST";
  const given = args.last("-X")?.toUpperCase() ?? usual;
  const method = mayChange && READING_METHOD.test(given) ? "POST" : given;
  checkAddresses(
    call,
    addresses.filter((it) => it.includes("://")),
  );
  if (
    call.name === "glab" &&
    /variables|token|triggers|secure_files/i.test([...addresses, ...body].join())
  )
    emit(call, { kind: "secret", what: VARIABLES.secret });
  await reportRequest(call, { method, addresses, headers: args.all("-H"), body });
}
