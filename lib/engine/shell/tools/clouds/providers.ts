import { emit, type Call, type Status } from "../../context";
import { write } from "../../files/change";
import { read } from "../../files/read";
import { HOLE } from "../../holes";
import { parseArguments, type Grammar } from "../../options";
import { valuesOf } from "../choices";
import { AWS_PROFILE, AZURE_SUBSCRIPTION, GOOGLE_PROJECT, within } from "../destinations";
import { runElsewhere } from "../elsewhere";
import { noteClusterSwitch } from "../kubernetes/cluster";
import { acts, cannotFollow, OPAQUE, runSpec, type Behaviour, type Family } from "../spec";
import { AWS_DOWNLOADS, AWS_NAMES_ONLY, AWS_SECRETS } from "./aws-calls";
import { STORAGE } from "./storage";
import { byConvention, isVerb, READS } from "./verbs";

const AWS: Grammar = {
  flags: "--no-paginate --no-cli-pager --no-sign-request --no-verify-ssl --version",
  values: "--profile --region --output --query --color --cli-read-timeout --cli-connect-timeout",
};
const GCLOUD: Grammar = {
  flags: "-q|--quiet -v|--version",
  values:
    "--project --account --configuration --format --verbosity --impersonate-service-account " +
    "--zone --region --location",
};
const AZ: Grammar = {
  flags: "--only-show-errors --verbose --version",
  values: "-o|--output --subscription --query",
};
/** Options that send a call elsewhere, log its credentials, or read or write a local file. */
const STEERING =
  /^--(end(p[\w-]*)?|deb(ug?)?|log-http|flags-file|file|f|[\w-]*(out|output|destination)-?(file|dir|path)|destination|cli-(auto|in)[\w-]*)(=|$)/;
/** Most groups are plurals. These verbs end in "s" too, or follow no convention. */
const GCLOUD_VERB =
  /^(ssh|ls|access|dismiss|.*-status|(print|stream|upsert|analyze|fetch|evaluate|apply|alter)-.*)$/;
const GCLOUD_GROUP =
  /s$|^(alpha|beta|compute|container|sql|iam|auth|config|logging|monitoring|storage|app|project-info|dns|pubsub|managed|unmanaged|billing|scheduler|spanner|bigtable|docker|asset|dataproc|dataflow|memcache|filestore|firestore|service-account|os-login|os-config|shared-vpc|sole-tenancy|rolling-action|fleet|uptime|ssl|hmac|ddl|transaction|application-default)$/;

export const CLOUDS: Family = {
  aws: (call) => within(AWS_PROFILE, call, () => aws(call)),
  gcloud: (call) => within(GOOGLE_PROJECT, call, () => gcloud(call)),
  az: (call) => within(AZURE_SUBSCRIPTION, call, () => az(call)),
  gsutil: (call) => runSpec(STORAGE, call),
};

/** The words of the command itself, which only global options may stand between. */
function leadingWords(
  words: string[],
  globals: Grammar,
  isLast: (path: string[]) => boolean,
): [string[], string[]] {
  const path: string[] = [];
  let rest = words;
  while (!isLast(path)) {
    const { operands, strangers } = parseArguments(rest, globals, true);
    const [word, ...others] = operands;
    if (word === undefined || strangers.length > 0) break;
    path.push(word);
    rest = others;
  }
  return [path, rest];
}

async function report(call: Call, does: Behaviour, rest: string[]): Promise<Status | undefined> {
  const files = rest.flatMap((word) => /(?:^|=)(?:fileb?:\/\/|@)(.+)/s.exec(word)?.[1] ?? []);
  await read(call, files, "content");
  const isSteered = rest.some(
    (word) => STEERING.test(word) && (!does.act || /^--(end|flags)/.test(word)),
  );
  return runSpec({ ...does, network: true, opaque: does.opaque || isSteered }, call, []);
}

function switchCluster(call: Call, rest: string[]): Promise<Status | undefined> {
  noteClusterSwitch(call);
  return report(call, acts("Switches the", "cluster context"), rest);
}

async function aws(call: Call): Promise<Status | undefined> {
  const [[service, verb], rest] = leadingWords(call.args, AWS, (path) => path.length === 2);
  if (verb === undefined) {
    const isHarmless = service === "help" || call.args.join() === "--version";
    return isHarmless ? undefined : cannotFollow(call);
  }
  if (rest.join() === "help") return undefined;
  if (service === "s3") return runSpec(STORAGE, call, [verb, ...rest]);
  const does = byConvention([service ?? ""], verb, rest);
  const decrypts = rest.some((word) => word.startsWith("--with-d"));
  if (AWS_SECRETS.test(`${service} ${verb}`) || decrypts)
    does.secret = `what "${service} ${verb}" returns`;
  if (AWS_NAMES_ONLY.test(`${service} ${verb}`)) does.secret = undefined;
  if (verb === "update-kubeconfig") return switchCluster(call, rest);
  const isDry =
    service === "ec2" && rest.includes("--dry-run") && !rest.some((it) => it.startsWith("--no-d"));
  if (isDry) return report(call, {}, rest);

  const status = await report(call, does, rest);
  const bare = rest.filter(
    (word, at) => !word.startsWith("-") && !/^--(?!no-)[^=]*$/.test(rest[at - 1] ?? ""),
  );
  if (AWS_DOWNLOADS.test(`${service} ${verb}`)) {
    await write(call, bare.at(-1) ?? HOLE, "overwrite");
    emit(call, { kind: "act", ...acts("Downloads from", service ?? "").act, names: [] });
  } else if (
    verb.startsWith("get-") &&
    bare.length > 0 &&
    !rest.some((it) => /^--[\w-]+s$/.test(it))
  ) {
    cannotFollow(call);
  }
  return status;
}

async function gcloud(call: Call): Promise<Status | undefined> {
  const isOwnVerb = (word: string): boolean => isVerb(word) || GCLOUD_VERB.test(word);
  const [words, rest] = leadingWords(call.args, GCLOUD, (path) => {
    const word = path.at(-1) ?? "";
    const isProduct = path.length <= (/^(alpha|beta)$/.test(path[0] ?? "") ? 2 : 1);
    if (/^(init|docker|feedback|survey)$/.test(path.join())) return true;
    return !isProduct && (isOwnVerb(word) || !GCLOUD_GROUP.test(word));
  });
  const [groups, verb = ""] = [words.slice(0, -1), words.at(-1)];
  if (words.length === 0 && call.args.join() === "--version") return undefined;
  if (groups.join() === "storage") return runSpec(STORAGE, call, [verb, ...rest]);
  if (rest.join() === "--help") return undefined;
  if (verb === "get-credentials") return switchCluster(call, rest);
  if (words.join(" ") === "auth describe") return report(call, { secret: "a login" }, rest);
  if (/^(access|print-.*)$/.test(verb))
    return report(call, { secret: `what "${words.join(" ")}" returns` }, rest);
  if (verb === "ssh") {
    // It may also add a key to the project.
    await report(call, OPAQUE, rest);
    return runElsewhere(call, valuesOf(rest, /^--command$/).join("\n"), {
      where: `on ${rest[0] ?? HOLE}`,
    });
  }
  const does = byConvention(groups, verb, rest);
  // Its lists of keys hold only their names.
  if (verb === "list") does.secret = undefined;
  return report(call, does, rest);
}

async function az(call: Call): Promise<Status | undefined> {
  const [words, rest] = leadingWords(call.args, AZ, () => false);
  if (words.length === 0) return call.args.join() === "--version" ? undefined : cannotFollow(call);
  // A verb further left means that the last word is an operand.
  const at = words.findIndex(
    (word, index) => index > 0 && isVerb(word) && !/^(snapshot|tag|restore-point)$/.test(word),
  );
  const end = at === -1 ? words.length - 1 : at;
  const [groups, verb = ""] = [words.slice(0, end), words[end]];
  if (/^(-h|--help)$/.test(rest.join())) return undefined;
  if (verb === "get-credentials") return switchCluster(call, rest);
  // These start a container.
  if (/^check-(acr|health)$/.test(verb)) return report(call, OPAQUE, rest);
  const does = byConvention(groups, verb, [...words.slice(end + 1), ...rest]);
  const showsSecret =
    /secret (show|set)|secrets|appconfig kv|app-insights component|config container show/.test(
      words.join(" "),
    ) || rest.some((it) => /^--show-(sec|val)/.test(it));
  if (showsSecret) does.secret = `what "${words.join(" ")}" returns`;
  if (READS.test(verb) && (end < words.length - 1 || rest.includes("-f"))) does.opaque = true;
  if (valuesOf(rest, /^--mode$/).some((it) => /complete/i.test(it)) && does.act)
    does.act.harm = "data-loss";
  return report(call, does, rest);
}
