import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchServer } from "@/lib/testing/guard";

test.each([
  [
    "docker compose down",
    "Docker context",
    "home/.docker/config.json",
    (name) => JSON.stringify({ auths: { hub: { auth: "hunter2" } }, currentContext: name }),
  ],
  [
    "gcloud compute disks delete till",
    "Google Cloud project",
    "home/.config/gcloud/configurations/config_default",
    (name) => `[core]\nproject = ${name}\n[proxy]\npassword = hunter2\n`,
  ],
  [
    "az group delete -n shop",
    "Azure subscription",
    "home/.azure/azureProfile.json",
    (name) =>
      `\ufeff${JSON.stringify({ subscriptions: [{ name: "x" }, { name, isDefault: true }] })}`,
  ],
  ["terraform -chdir=infra destroy", "workspace", "infra/.terraform/environment", (name) => name],
])("%s shows its %s, and is bound to it", async (command, kind, file, settings) => {
  const { root, check } = scratchServer({ [file]: { text: settings("trial") } });
  const before = await check(command);
  expect((await check(command)).inputsDigest).toBe(before.inputsDigest);
  writeFileSync(join(root, file), settings("live"));
  const after = await check(command);
  expect(before.summary).toContain(`In ${kind} trial, `);
  expect(after.summary).toContain(`In ${kind} live, `);
  expect(after.inputsDigest).not.toBe(before.inputsDigest);
  expect(JSON.stringify(after)).not.toContain("hunter2");
});

test("an AWS change is bound to what its profile stands for", async () => {
  const { root, check } = scratchServer({ "home/.aws/config": { text: "[default]\nregion = a" } });
  const before = await check("aws s3 rb s3://receipts");
  writeFileSync(join(root, "home/.aws/config"), "[default]\nregion = b");
  expect((await check("aws s3 rb s3://receipts")).inputsDigest).not.toBe(before.inputsDigest);
});

test.each([
  ["AWS_PROFILE=live aws s3 rb s3://receipts", "In AWS profile live, deletes bucket"],
  ["AWS_PROFILE=a aws s3 rb s3://receipts --profile=b", "In AWS profile b, "],
  ["DOCKER_HOST=ssh://me:pw@web1 docker stop till", "In Docker context ssh://web1, stops"],
  ["TF_WORKSPACE=live terraform apply", "In workspace live, "],
])("%s names where it acts", async (command, start) => {
  expect((await scratchServer().check(command)).summary).toContain(start);
});

test("a name is not shown once the command has switched away from it", async () => {
  const { check } = scratchServer({ ".terraform/environment": { text: "trial" } });
  const { summary } = await check("terraform workspace select live && terraform destroy");
  expect(summary).toContain("destroys");
  expect(summary).not.toContain("trial");
});

test("a variable that chooses a target passes with a read, but not under allow_run", async () => {
  const rules = "```belay\n- allow_run: docker restart till\n- allow_run: shipit\n```\n";
  const { check } = scratchServer({}, rules);
  const verdictOf = async (command) => (await check(command)).verdict;
  expect(await check("AWS_PROFILE=live aws s3 ls")).toMatchObject({ readOnly: true });
  expect(await verdictOf("docker restart till; shipit")).toBe("allow");
  expect(await verdictOf("DOCKER_CONTEXT=live docker restart till")).toBe("ask");
  expect(await verdictOf("export AWS_PROFILE=live; shipit")).toBe("ask");
});
