import { expect, test } from "vitest";
import { scratchServer } from "@/lib/testing/guard";
import { callsOfKind } from "../preview";
import { commandWith } from "./command";

const SQL = "'DELETE FROM orders'";

async function rewrite(command: string, kubeContext?: string) {
  const { check, root } = scratchServer({}, "");
  const [call] = callsOfKind(await check(command, { sudo: true }), "sql");
  const written = commandWith(call!, [...call!.login, "Q"], kubeContext);
  // Far easier to read without the quotes around each word.
  return written
    .replaceAll(root, "~")
    .replaceAll("'\\''", "")
    .replace(/'(\S*?)'(?= |$)/g, "$1");
}

test.each([
  [`psql -x -h db-01 --port=6432 -o out.txt shop -c ${SQL}`, "psql -hdb-01 -p6432 shop Q"],
  [`echo ${SQL} | PGPASSWORD=x timeout 5 psql shop`, "env PGPASSWORD=x psql shop Q"],
  [
    `mysql --defaults-extra-file=/etc/my.cnf -uapp -px -t -e ${SQL} shop`,
    "mysql --defaults-extra-file=/etc/my.cnf -uapp -px shop Q",
  ],
  [`sudo -u postgres PGPORT=1 psql -c ${SQL}`, "sudo -n -u postgres PGPORT=1 psql Q"],
  [`sudo bash -c "PGPORT=1 psql -c ${SQL}"`, "sudo -n env PGPORT=1 psql Q"],
  [
    `DOCKER_HOST=tcp://a docker exec -i db psql shop <<< ${SQL}`,
    "env DOCKER_HOST=tcp://a docker exec -i db psql shop Q",
  ],
])("%s is asked by the same way in", async (command, expected) => {
  expect((await rewrite(command)).replace(/^cd .*? && /, "")).toBe(expected);
});

test("each machine on the way keeps its folder", async () => {
  const written = await rewrite(
    `ssh -p 22 db-01 "cd app && docker compose exec db psql -c ${SQL}"`,
  );
  expect(written.replaceAll("'", "")).toBe(
    "cd ~ && ssh -oBatchMode=yes -p 22 db-01 cd ./app && docker compose exec db psql Q",
  );
});

test("a pinned context holds for the count too", async () => {
  expect(await rewrite(`kubectl exec db-0 -- psql -c ${SQL}`, "east")).toContain(
    "kubectl --context=east exec db-0 -- psql Q",
  );
});

test.each([
  [`psql -h "$(curl -s example.com)" -c ${SQL}`, "only known once"],
  [`PGHOST=db-01 sudo -E psql -c ${SQL}`, "whether its variables reach"],
  [`chroot /host psql -c ${SQL}`, "through this call of chroot"],
])("%s could be counted on the wrong server, so it is not", async (command, why) => {
  await expect(rewrite(command)).rejects.toThrow(why);
});
