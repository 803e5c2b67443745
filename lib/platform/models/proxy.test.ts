import { execFileSync } from "node:child_process";
import dns from "node:dns";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createServer as createTlsServer } from "node:tls";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { serveLoopback } from "@/lib/testing/loopback";
import { closing } from "@/lib/testing/model-service";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { startScriptedHosted } from "@/lib/testing/scripted-hosted";
import { openHostedModel } from "./hosted/open";
import { download } from "./install/download";
import { isUnbilled } from "./unbilled";

const LOGIN = "ops:hunter2";
const request = {
  messages: [{ role: "user" as const, content: "Ready?" }],
  schema: { type: "object", properties: {} },
  maxTokens: 10,
};

beforeEach(() => {
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"])
    for (const it of [name, name.toLowerCase()]) vi.stubEnv(it, undefined);
  // Every name is this machine, so nothing can leave it.
  const { lookup } = dns;
  vi.spyOn(dns, "lookup").mockImplementation((_name, ...rest) => lookup("127.0.0.1", ...rest));
});
afterEach(() => void vi.unstubAllEnvs().restoreAllMocks());

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

function splice(client: Socket, port: string | number): void {
  pipeline(client, connect(Number(port), "127.0.0.1"), client, () => undefined);
}

/** Tunnels for those who log in, and answers plain HTTP itself. */
async function startProxy() {
  const seen: string[] = [];
  const proxy = createServer(({ method, url }, response) => {
    seen.push(`${method} ${url}`);
    response.end("from the proxy");
  }).on("connect", ({ url, headers }, client: Socket) => {
    seen.push(`CONNECT ${url}`);
    if (headers["proxy-authorization"] !== `Basic ${btoa(LOGIN)}`)
      return client.end("HTTP/1.1 407 Log in\r\n\r\n");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    splice(client, url!.split(":")[1]!);
  });
  return { seen, address: `127.0.0.1:${await listen(proxy)}` };
}

/** Puts TLS, under the name llm.test, in front of a server on loopback. */
async function behindTls(url: string): Promise<string> {
  const options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=llm.test";
  const file = join(scratchFolder(), "pem");
  const pem = ["-keyout", `${file}.key`, "-out", file];
  execFileSync("openssl", ["req", ...options.split(" "), ...pem], { stdio: "ignore" });
  const identity = { key: readFileSync(`${file}.key`), cert: readFileSync(file) };
  const front = createTlsServer(identity, (client) => splice(client, new URL(url).port));
  return `llm.test:${await listen(front)}`;
}

async function ask(provider, baseUrl: string) {
  const endpoint = { provider, baseUrl, model: "big", apiKey: "sk-key", timeoutMs: 10_000 };
  return (await openHostedModel(endpoint)).chat(request).catch((error) => error);
}

async function fetched(url: string): Promise<string> {
  const file = join(scratchFolder(), "file");
  await download(url, file, AbortSignal.timeout(10_000));
  return readFileSync(file, "utf8");
}

it.each(["anthropic", "openai"])("tunnels to %s, and checks its certificate", async (provider) => {
  const [proxy, hosted] = [await startProxy(), await closing(startScriptedHosted())];
  const host = await behindTls(hosted.url);
  hosted.script({ json: {} });

  vi.stubEnv("HTTPS_PROXY", `http://ops:wrong-word@${proxy.address}`);
  const refusal = await ask(provider, `https://${host}`);
  expect(refusal.message).toMatch(/407.*Check the proxy/);
  expect([refusal.message.includes("wrong-word"), isUnbilled(refusal)]).toEqual([false, true]);

  vi.stubEnv("HTTPS_PROXY", `${LOGIN}@${proxy.address}`);
  expect((await ask(provider, `https://${host}`)).message).toMatch(/self.signed certificate/);

  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
  proxy.seen.length = 0;
  expect(await ask(provider, `https://${host}`)).toMatchObject({ ending: "complete" });
  expect(new Set(proxy.seen)).toEqual(new Set([`CONNECT ${host}`]));
  expect(hosted.requests[0]!.headers).not.toHaveProperty("proxy-authorization");
});

it("downloads through the proxy, except from loopback and what NO_PROXY names", async () => {
  const proxy = await startProxy();
  const { url } = await closing(
    serveLoopback(({ url: path, headers }, response) => {
      const location = `http://${headers.host?.replace("127.0.0.1", "files.test")}/`;
      if (path === "/moved") response.writeHead(302, { location });
      response.end("from the server");
    }),
  );
  const [named, secure] = [url.replace("127.0.0.1", "files.test"), await behindTls(url)];
  vi.stubEnv("http_proxy", `http://${proxy.address}`);
  vi.stubEnv("HTTPS_PROXY", `http://${LOGIN}@${proxy.address}`);
  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");

  expect(await fetched(`https://${secure}/`)).toBe("from the server");
  expect(await fetched(`${url}/moved`)).toBe("from the proxy");
  expect(proxy.seen.splice(0)).toEqual([`CONNECT ${secure}`, `GET ${named}/`]);

  vi.stubEnv("NO_PROXY", "example.com, .test");
  expect([await fetched(named), await fetched(url)]).toEqual(Array(2).fill("from the server"));
  expect(proxy.seen).toEqual([]);
});

it("never goes around a proxy that it cannot use", async () => {
  const hosted = await closing(startScriptedHosted());
  vi.stubEnv("HTTP_PROXY", `ftp://${LOGIN}@127.0.0.1`);
  const error = await ask("openai", hosted.url.replace("127.0.0.1", "llm.test"));
  expect(error.message).toMatch(/HTTP_PROXY is not an address/);
  expect([error.message.includes("hunter2"), hosted.requests]).toEqual([false, []]);
});
