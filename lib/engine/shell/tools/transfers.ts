import { unknown, type Call } from "../context";
import { write } from "../files/change";
import { find, locate } from "../files/locate";
import { read } from "../files/read";
import { sweep } from "../files/record";
import type { Arguments } from "../options";
import { below } from "../paths";
import { perform } from "./perform";
import { checkAddresses, reportRequest } from "./requests";
import { acts, cannotFollow, OPAQUE, type Family } from "./spec";

const SENDS = acts("Sends data to", "address");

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
    values:
      "-T|--timeout -t|--tries --header -P|--directory-prefix --post-data|--body-data --method",
    roles: {
      "-O|--output-document -o|--output-file": "overwrite",
      "--post-file|--body-file": "content",
    },
    when: { "--post-data --post-file": SENDS },
    network: true,
    answers: true,
    also: async (call, args): Promise<undefined> => {
      const { operands: addresses } = args;
      const [headers, body] = [args.all("--header"), args.all("--post-data")];
      checkAddresses(call, addresses);
      await reportRequest(call, { method: args.last("--method"), addresses, headers, body });
      if (!args.has("-O", "--spider")) await download(call, args.last("-P") ?? ".", addresses);
    },
  },
  "http https xh xhs": {
    flags:
      "-I|--ignore-stdin -j|--json -f|--form -h|--headers -b|--body -v|--verbose -F|--follow -q|--quiet --check-status",
    values: "-a|--auth -A|--auth-type -p|--print --pretty --timeout --verify --raw",
    roles: { "-o|--output": "overwrite" },
    network: true,
    answers: true,
    also: httpie,
  },
  openssl: {
    opaque: true,
    unbundled: true,
    commands: {
      version: {},
      ciphers: { flags: "-v -V -s" },
      rand: { flags: "-hex -base64", roles: { "-out": "overwrite" } },
      "dgst|sha256|sha1|md5": { flags: "-sha256 -sha512 -sha1 -md5 -r", operands: ["name"] },
      genrsa: {
        flags: "",
        roles: { "-out": "overwrite" },
        refine: (args) => ({ opaque: !args.has("-out") }),
      },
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
    flags: "-v -q",
    values: "-E -F -t -b -C -N",
    roles: { "-f": "name" },
    when: { "-l -L -F": { opaque: false } },
    refine: (args) => (args.has("-t") && args.has("-f") ? { opaque: false } : {}),
    also: async (call, args): Promise<undefined> => {
      for (const key of args.has("-t") ? args.all("-f") : [])
        for (const file of [key, `${key}.pub`]) await write(call, file, "overwrite");
    },
  },
  "ssh-add": {
    ...acts("Changes the keys of the", "SSH agent"),
    flags: "",
    when: { "-l -L": { act: null }, "-d -D": acts("Removes keys from the", "SSH agent") },
  },
  "ssh-keyscan": { flags: "-H -4 -6", values: "-p -t -T", network: true },
};

async function curl(call: Call, args: Arguments): Promise<undefined> {
  const addresses = [...args.operands, ...args.all("--url")];
  checkAddresses(call, addresses);
  const body = isPlainQuery(args) ? [] : [...args.all("-d"), ...args.all("-F")];
  await reportRequest(call, { method: args.last("-X"), addresses, headers: args.all("-H"), body });
  for (const value of ["-d", "-F", "-H", "-w"].flatMap((option) => args.all(option))) {
    const file = /^(?:\w*=?)[@<]([^;]+)/.exec(value)?.[1];
    if (file) await read(call, [file], "content");
    if (file && !args.has("-d", "-F")) cannotFollow(call);
    const output = /%output\{>*([^}]*)/.exec(value)?.[1];
    if (output) await write(call, output, "overwrite");
  }
  if (args.all("-o").some((file) => file.includes("#"))) cannotFollow(call);
  if (args.has("-O")) await download(call, ".", addresses);
}

async function httpie(call: Call, args: Arguments): Promise<undefined> {
  const words = [...args.operands];
  const given = words.length > 1 && /^[a-z]+$/i.test(words[0] ?? "") ? words.shift() : undefined;
  const [address = "", ...items] = words;
  const addresses = [address.replace(/^:(?=\d)/, "localhost:").replace(/^:/, "localhost")];
  const headers = items.filter((it) => /^[\w-]+:(?!=)/.test(it));
  const fields = items.filter((it) => !headers.includes(it) && !/^[\w-]+==/.test(it));
  const body = [...fields, ...args.all("--raw")];
  const files = items.flatMap((it) => /^[^=:@]*[:=]*@([^;]+)/.exec(it)?.[1] ?? []);
  await read(call, files, "content");
  if (files.length > 0 || body.length > 0) perform(call, SENDS, addresses);
  checkAddresses(call, addresses);
  // Unless told not to, it posts its input whenever that is no terminal.
  const method = given ?? (args.has("-I") && body.length === 0 ? "GET" : "POST");
  await reportRequest(call, { method, addresses, headers, body });
}

/** With `-G`, the data is the address's query. Some databases take statements that way too. */
function isPlainQuery(args: Arguments): boolean {
  const isMore =
    /@|\b(drop|delete|truncate|alter|create|insert|update|into|kill|grant|revoke|set)\b/i;
  return args.has("-G") && !args.has("-F", "-T") && !args.all("-d").some((it) => isMore.test(it));
}

async function download(call: Call, folder: string, addresses: string[]): Promise<void> {
  const name = /^https?:\/\/[\w.:-]+(?:\/[\w.~+-]+)*\/(\w[\w.+-]*)$/.exec(addresses.join(" "))?.[1];
  const file = name && (await find(call, below(folder, name), false));
  // Where the name is taken, wget picks another.
  if (file && file.absence === "missing" && !file.unsure)
    return write(call, file.path, "overwrite");
  const target = await locate(call, folder, true);
  if (target) sweep(call, "overwrite", target.path, "some");
  unknown(call, `Belay cannot tell which file ${call.name} saves. Name it with an option.`);
}
