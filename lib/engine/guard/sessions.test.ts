import { expect, it } from "vitest";
import { scratchServer } from "@/lib/testing/guard";
import { checkCommand } from "./check";

const lines = (text: string): string[] => text.trim().split(/\s*\n\s*/);

it.each(
  lines(`
    bash
    zsh -l
    sh -s one
    sudo bash
    exec env A=1 bash -i
    ls; bash /dev/stdin
    source /dev/stdin
    bash </dev/tty
    cat | sh
    cat - | tr a b | bash
    xargs sh
    su - postgres
    sudo -i
    sudo -u postgres -s
    sudo -iu postgres
    poetry shell
    python3 -W ignore
    ssh web1
    ssh -t web1 sudo bash
    chroot /
    docker exec -it web sh
    docker compose exec db psql
    docker run --rm -it debian
    docker attach web
    kubectl exec -it web -- bash
    kubectl -n shop debug web -it --image=busybox
    python3
    python3.12 -i tool.py
    node
    bin/rails console
    psql shop
    mysql -u root
    sqlite3 tmp/one
    redis-cli
    mongosh
    sftp web1
    vim tmp/one
    less tmp/one
    git log | less
    top
    tmux attach`),
)("%s waits for a person, whatever is allowed", async (command) => {
  const anyWords = command.replace(/ [^-\s|;<]\S*/g, " *");
  const rules = [command, anyWords].map((it) => `- allow_run: ${JSON.stringify(it)}`).join("\n");
  const { check, constraints } = scratchServer({}, `\`\`\`belay\n${rules}\n\`\`\`\n`);
  expect(constraints).not.toEqual([]);
  const answer = await check(command);
  expect(answer).toMatchObject({ verdict: "ask", readOnly: false, exact: false });
  expect(answer.why).toContain("never checked");
});

it.each(
  lines(`
    bash --version
    bash </dev/null
    bash -c 'df -h'
    echo uptime | ssh web1
    kubectl exec -it web -- ls /
    psql -c 'select 1'
    less tmp/one | head
    top -bn1
    read -r answer; echo "$answer"
    python3 --version
    python3 tool.py -i
    python3 -m http.server
    perl -pi -e s/a/b/ tmp/one
    sudo -i ls
    su -c ls
    nc -zv db 5432
    nc -nvz db 5432
    python3 -W ignore tool.py
    docker run --rm debian
    tmux new -d sleep 5`),
)("%s is no open session", async (command) => {
  expect((await scratchServer().check(command)).why).not.toContain("never checked");
});

it("has nothing to object to where Belay runs the command, with no input or terminal", async () => {
  const { root: cwd, facts } = scratchServer();
  const request = { cwd, facts, policy: { constraints: [], ruleFiles: [] }, isRunByBelay: true };
  expect((await checkCommand({ ...request, command: "less tmp/one" })).verdict).toBe("allow");
});
