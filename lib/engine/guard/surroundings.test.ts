import { expect, test } from "vitest";
import { scratchRepository } from "@/lib/testing/git";
import { digestSurroundings } from "./surroundings";

test.each([
  "mkdir ~/.kube; echo 'current-context: live' > ~/.kube/config",
  `mkdir ~/.docker; echo '{"currentContext": "live"}' > ~/.docker/config.json`,
  "git switch -qc live",
  "mkdir ~/.aws; echo '[default]' > ~/.aws/config",
  `mkdir -p ~/.config/gcloud/configurations; cd "$_"; echo 'project = live' > config_default`,
  `mkdir ~/.azure; echo '{"subscriptions": [{"id": "1", "isDefault": true}]}' > ~/.azure/azureProfile.json`,
  "mkdir .terraform; echo live > .terraform/environment",
])("a program that Belay cannot read is bound to: %s", async (change) => {
  const { root, facts, check, sh } = scratchRepository("");
  const digestOf = async (command: string): Promise<string | undefined> =>
    digestSurroundings(await check(command), { cwd: root, facts: () => facts });
  const before = await digestOf("deploy-tool up");
  expect(await digestOf("deploy-tool up")).toBe(before);
  sh(change);
  expect(await digestOf("deploy-tool up")).not.toBe(before);
  expect(await digestOf("rm tmp/one")).toBeUndefined();
});
