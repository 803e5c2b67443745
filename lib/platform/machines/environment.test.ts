import { expect, it } from "vitest";
import { commandEnvironment, SYSTEM_PATH } from "./environment";

const local = { kind: "local", cwd: "/srv" };
const needed = { HOME: "/home/ops", LC_ALL: "C", KUBECONFIG: "/k", https_proxy: "http://proxy" };

it("passes on what ops tools need", () => {
  expect(commandEnvironment(local, needed)).toMatchObject({ ...needed, PAGER: "cat", PWD: "/srv" });
});

it("passes on nothing else", () => {
  const names = [
    "BELAY_SECRET",
    "ANTHROPIC_API_KEY",
    "npm_config_prefix",
    "NODE_OPTIONS",
    "BASH_ENV",
  ];
  const env = Object.fromEntries(names.map((name) => [name, "x"]));
  expect(commandEnvironment(local, env)).toEqual(commandEnvironment(local, {}));
});

it("takes npm's folders and relative ones off PATH", () => {
  const PATH = "/app/node_modules/.bin:/npm/run-script/lib/node-gyp-bin:.::/opt/bin:/bin";
  expect(commandEnvironment(local, { PATH }).PATH).toBe("/opt/bin:/bin");
  expect(commandEnvironment(local, {}).PATH).toBe(SYSTEM_PATH);
});

it("inherits nothing on the practice host", () => {
  const host = { kind: "practice", cwd: "/data/practice" };
  const env = commandEnvironment(host, { ...needed, PATH: "/opt/bin" });
  expect(env).toEqual(commandEnvironment(host, {}));
  expect(env).toMatchObject({ HOME: "/data/practice/home", TMPDIR: "/data/practice/tmp" });
});
