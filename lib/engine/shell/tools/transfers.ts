import { emit, unknown, type Call } from "../context";
import { write } from "../files/change";
import { locate } from "../files/locate";
import { read } from "../files/read";
import { sweep } from "../files/record";
import { showHoles } from "../holes";
import type { Arguments } from "../options";
import { perform } from "./perform";
import { acts, cannotFollow, OPAQUE, type Family } from "./spec";

const SENDS = acts("Sends data to", "address");
const DESTRUCTIVE_PATH = /[^/]\/_?(delete|purge|flush_?all|truncate|drop)(_\w+)?([/?]|$)/i;
const SECRET_STORE = /\/v1\/(.*\/)?(secrets?|creds)([/?]|$)/;
const CLOUD_CREDENTIALS = /169\.254\.|metadata\.google|fd00:ec2|100\.100\.100\.200/i;

/** Tools that fetch from the network or send to it. */
export const TRANSFERS: Family = {
  curl: {
    flags:
      "-s|--silent -S|--show-error -f|--fail --fail-with-body -L|--location -I|--head -i|--include " +
      "-v|--verbose -k|--insecure -4 -6 -N|--no-buffer -G|--get -g|--globoff --compressed " +
      "--http1.1 --http2 --no-progress-meter -V|--version -O|--remote-name " +
      "--retry-connrefused --retry-all-errors --http1.0 --http3 --tlsv1.2 --tlsv1.3 --path-as-is --progress-bar --digest --no-keepalive",
    values:
      "-X|--request -H|--header -A|--user-agent -u|--user -e|--referer -m|--max-time " +
      "--connect-timeout --retry --retry-delay --max-redirs --resolve -w|--write-out --url " +
      "--noproxy -E|--cert --key --capath --connect-to --limit-rate --retry-max-time --interface " +
      "--cacert -r|--range -d|--data|--data-raw|--data-binary|--data-urlencode|--json -F|--form",
    roles: {
      "-o|--output -D|--dump-header -c|--cookie-jar": "overwrite",
      "-T|--upload-file": "content",
    },
    when: { "-d|--data -F|--form -T|--upload-file": SENDS },
    refine: (args) => (isPlainQuery(args) ? { act: null } : {}),
    network: true,
    answers: true,
    also: curl,
  },
  wget: {
    flags: "-q|--quiet -S|--server-response --spider --no-check-certificate -c|--continue -n -v",
    values: "-T|--timeout -t|--tries --header -P|--directory-prefix --post-data",
    roles: { "-O|--output-document -o|--output-file": "overwrite", "--post-file": "content" },
    when: { "--post-data --post-file": SENDS },
    network: true,
    answers: true,
    also: async (call, args): Promise<undefined> => {
      checkAddresses(call, args.operands);
      if (!args.has("-O", "--spider")) await download(call, args.last("-P") ?? ".");
    },
  },
  openssl: {
    opaque: true,
    unbundled: true,
    commands: {
      version: {},
      x509: {
        flags:
          "-noout -text -dates -startdate -enddate -subject -issuer -serial -fingerprint -sha256",
        values: "-checkend -ext -inform",
        // It shows the certificate only, even if the file holds a key too.
        roles: { "-in": "name", "-out": "overwrite" },
        answers: true,
      },
      "verify|req|crl": {
        flags: "-noout -text -verify -subject -verbose",
        values: "-CAfile -CApath -untrusted -inform",
        roles: { "-in": "name" },
        answers: true,
      },
      s_client: {
        flags: "-showcerts -brief -status -tls1_2 -tls1_3 -verify_return_error",
        values: "-connect -servername -starttls -CAfile -alpn",
        network: true,
        // Its input goes to the server, which may take it for orders.
        refine: async (_, __, call) => ({
          opaque: !/^\s*(q|quit)?\s*$/i.test(await call.stdin.claim()()),
        }),
      },
    },
  },
  "ssh-keygen": {
    ...OPAQUE,
    flags: "-v",
    values: "-E -F",
    roles: { "-f": "name" },
    when: { "-l -L -F": { opaque: false } },
  },
  "ssh-keyscan": { flags: "-H -4 -6", values: "-p -t -T", network: true },
};

async function curl(call: Call, args: Arguments): Promise<undefined> {
  const addresses = [...args.operands, ...args.all("--url")];
  checkAddresses(call, addresses);
  const override = /^x-(?:http-)?method(?:-override)?:\s*(.*)/im.exec(args.all("-H").join("\n"));
  const method = (override?.[1] ?? args.last("-X"))?.toUpperCase() ?? "GET";
  if (!/^(GET|HEAD|OPTIONS)$/.test(method)) {
    const { act } = acts(
      `Sends ${showHoles(method)} to`,
      "address",
      method === "DELETE" ? "data-loss" : undefined,
    );
    emit(call, { kind: "act", ...act, names: addresses.map(showHoles) });
  }
  if (addresses.some((address) => DESTRUCTIVE_PATH.test(address)))
    perform(call, acts("Asks for a deletion at", "address", "data-loss"), addresses);
  for (const value of ["-d", "-F", "-H", "-w"].flatMap((option) => args.all(option))) {
    const file = /^(?:\w*=?)[@<]([^;]+)/.exec(value)?.[1];
    if (file) await read(call, [file], "content");
    if (file && !args.has("-d", "-F")) cannotFollow(call);
    const output = /%output\{>*([^}]*)/.exec(value)?.[1];
    if (output) await write(call, output, "overwrite");
  }
  if (args.all("-o").some((file) => file.includes("#"))) cannotFollow(call);
  if (args.has("-O")) await download(call, ".");
}

/** With `-G`, the data is the address's query. Some databases take statements that way too. */
function isPlainQuery(args: Arguments): boolean {
  const isMore =
    /@|\b(drop|delete|truncate|alter|create|insert|update|into|kill|grant|revoke|set)\b/i;
  return args.has("-G") && !args.has("-F", "-T") && !args.all("-d").some((it) => isMore.test(it));
}

function checkAddresses(call: Call, addresses: string[]): void {
  for (const address of addresses) {
    if (CLOUD_CREDENTIALS.test(address)) emit(call, { kind: "secret", what: "cloud credentials" });
    if (SECRET_STORE.test(address)) emit(call, { kind: "secret", what: "a stored secret" });
    // Other schemes read local files or speak to databases.
    if (!/^(https?:\/\/|[\w.-]+(:\d+)?(\/|$))/i.test(address)) cannotFollow(call);
  }
}

async function download(call: Call, folder: string): Promise<void> {
  const target = await locate(call, folder, true);
  if (target) sweep(call, "overwrite", target.path, "some");
  unknown(call, `Belay cannot tell which file ${call.name} saves. Name it with an option.`);
}
