import { Parser } from "n3";
import { expect, it } from "vitest";
import { exampleJudge } from "@/lib/engine/guard";
import { parseRules } from "../parse";
import { toTriples } from "./triples";
import { toTurtle } from "./turtle";

const block = (...statements) =>
  ["```belay", ...statements.map((it) => `- ${it}`), "```"].join("\n");

async function triplesOf(text, inferred) {
  const rules = parseRules(text, "/A.md");
  return (await toTriples(rules, exampleJudge(rules)))
    .filter((it) => it.inferred === inferred)
    .map(
      ({ subject, predicate, object }) => `${subject.name} ${predicate} ${object.name ?? object}`,
    );
}

it("states enforced rules and advice", async () => {
  const text = `${block("protect_service: db")}\n\nAlways read \`docs/plan.md\`.\n\nNever guess.`;
  expect(await triplesOf(text, false)).toEqual(
    expect.arrayContaining([
      "/A.md:2 protects db",
      "/A.md:2 enforced true",
      "/A.md:5 mentions /docs/plan.md",
      "/A.md:7 text Never guess.",
      "/A.md:7 enforced false",
    ]),
  );
});

it("extends a protection to the paths in it, and to no neighbour", async () => {
  const text = `${block("protect: /srv/*/db")}\n\nAlways read /srv/a/db/notes and /srv/a/dbx.`;
  expect(await triplesOf(text, true)).toEqual([
    "/srv/a/db/notes inside /srv/*/db",
    "/A.md:2 protects /srv/a/db/notes",
  ]);
});

it.each([
  [["protect: /srv", "allow_delete: /srv/tmp"], "/A.md:3 overriddenBy /A.md:2"],
  [["allow_delete: /srv", "protect: /srv"], "/A.md:2 overriddenBy /A.md:3"],
  [["allow_delete: /srv", "protect: /srv/db"], "/A.md:3 exceptionTo /A.md:2"],
  [["allow_delete: /srv/log", "keep: /srv\n  at_least: 2"], "/A.md:3 exceptionTo /A.md:2"],
  [["confirm: svc stop", "allow_run: svc stop db"], "/A.md:3 overriddenBy /A.md:2"],
  [["allow_run: svc stop *", "forbid: svc stop db"], "/A.md:3 exceptionTo /A.md:2"],
])("lets the strictest of %j win", async (statements, expected) => {
  const triples = await triplesOf(block(...statements), true);
  expect(triples.filter((it) => /overriddenBy|exceptionTo/.test(it))).toEqual([expected]);
});

it("writes Turtle that reads back the same, whatever the text holds", async () => {
  const rule = 'Never say """ . <urn:x> a <urn:y> . \\u0041 \\ # \u001b 禁止 😀 to `/a>b|{c}^"d`.';
  const rules = parseRules(`${rule}\n\nNever say \ud800.`, "/my <rules> 100%/A.md");
  const quads = new Parser().parse(await toTurtle(rules));
  const objects = (name) =>
    quads.filter((it) => it.predicate.value.endsWith(name)).map((it) => it.object.value);

  expect(objects(":text")).toEqual([rule, "Never say \ufffd."]);
  expect(objects("#label")).toContain('/a>b|{c}^"d');
  expect(quads.filter((it) => it.predicate.value.startsWith("urn:belay:"))).toHaveLength(
    (await toTriples(rules)).length,
  );
  expect(quads.every(({ subject }) => subject.value.startsWith("urn:belay:"))).toBe(true);
});

it("keeps secrets out of the export", async () => {
  const text = block("allow_run: mysql --password=hunter2hunter2 shop");
  const turtle = await toTurtle(parseRules(text, "/A.md"));
  expect(turtle).toContain("mysql");
  expect(turtle).not.toContain("hunter2");
});
