import { describe, expect, test } from "vitest";
import { LINE, scratchServer } from "@/lib/testing/guard";
import { ofKind } from "../effects";
import { Disk } from "../files/disk";
import { followCommand } from "../follow";

const KUBECONFIG = `current-context: live
contexts:
  - { name: live, context: { cluster: a, namespace: shop } }
  - { name: trial, context: { cluster: b } }
`;
const FILES = { "home/.kube/config": { text: KUBECONFIG }, ".git/": {} };
const check = (command) => scratchServer(FILES).check(command);

test.each([
  "docker -l warn ps -l",
  "docker inspect -f '{{.State.Status}}' till",
  "docker exec till ls /srv",
  "docker compose -f shop.yml logs -f till",
  "docker compose --dry-run down -v",
  "kubectl -n shop get pods -ojson",
  "kubectl get secrets",
  "kubectl delete pod till --dry-run=server",
  "kubectl exec till -c app -- df -h",
  "helm upgrade till ./chart --dry-run --hide-secret",
  "aws --region eu-west-1 ec2 describe-volumes --volume-ids a b",
  "aws s3 rm s3://receipts --recursive --dryrun",
  "gcloud --project shop sql instances describe till",
  "gsutil -m rsync -n -d tmp gs://receipts",
  "az vm show -g shop -n till",
  "terraform -chdir=infra state list",
  "ansible tills -a uptime",
  "git -C var -c color.ui=never log -C -3",
  "git branch --merged main",
  "git stash list",
  "git clean -ndx",
  "gcloud beta run services list",
  "ssh web1 'cd /srv/till && git status'",
  "ssh web1 sudo docker ps",
  "terraform fmt -check",
])("%s only reads", async (command) => {
  expect(await check(command)).toMatchObject({ verdict: "allow", readOnly: true });
});

test.each([
  "docker restart -t 5 till",
  "docker compose up -d",
  "kubectl scale deploy/till --replicas 4",
  "kubectl config use-context trial",
  "helm rollback till 3",
  "aws s3 cp tmp/one s3://receipts/",
  "gcloud compute disks snapshot till",
  "az vm start -g shop -n till",
  "terraform init",
  "terraform fmt",
  "docker buildx inspect --bootstrap",
  "docker exec till mkdir /tmp/x",
  "git checkout -b fix",
  "git restore --staged var/db",
])("%s is a change that can be taken back", async (command) => {
  const { verdict, risk } = await check(command);
  expect(verdict).toBe("ask");
  expect(risk).toBeLessThan(50);
});

describe.each([
  [
    "data-loss",
    [
      "docker compose down -v",
      "docker exec till rm -r /data",
      "kubectl delete pvc till --dry-run=none",
      "kubectl delete pvc till --dry-run --dry-run=false",
      "kubectl delete pvc till --cache-dir --dry-run",
      "helm uninstall till",
      "aws s3 sync tmp s3://receipts --delete",
      "aws ec2 delete-volume --dry-run --no-dry-run",
      "gcloud compute instances delete list",
      "az group delete -n shop",
      "pulumi destroy -y",
      "git push origin :old",
      "git branch -D fix",
      "ssh web1 git reset --hard",
      "kubectl exec db -- psql -c 'drop table orders'",
    ],
  ],
  ["outage", ["docker stop till", "kubectl scale sts till --replicas=0", "oc adm drain node1"]],
  [
    "secret",
    [
      "docker inspect till",
      "docker inspect -f '{{json .Config}}' till",
      "kubectl get cm,secret -o yaml",
      "kubectl exec till -- env",
      "helm get values till",
      "kubectl wait secret/till --for=create -o yaml",
      "docker exec till sh -c 'cd /etc && cat shadow'",
      "aws ssm get-parameter --name x --with-decryption",
      "gcloud secrets versions access latest",
      "az storage account keys list -n shop",
      "terraform output -json",
      "git show HEAD:.env",
    ],
  ],
  [
    "unknown",
    [
      "kubectl -l get delete pods",
      "kubectl --kubeconfig tmp/one get pods",
      "docker run --privileged busybox",
      "aws --endpoint-url http://other.example s3 ls",
      "ansible-playbook site.yml --check",
      "git -c core.fsmonitor=./x status",
      "git grep -Oless x",
      "git stash -- list",
      "gcloud scheduler jobs run list",
      "gsutil cp file:///etc/shadow -",
    ],
  ],
])("%s", (label, commands) => {
  test.each(commands)("%s waits for a person", async (command) => {
    const { verdict, labels } = await check(command);
    expect(verdict).toBe("ask");
    expect(labels).toContain(label);
  });
});

test.each([
  "git clean -fX var/db/",
  "git clean -fdx",
  "git clean -n --no-dry-run -f",
  "git -C tmp reset --hard",
  "git checkout -- .",
  "git checkout main var/db/orders.db",
  "git rm 'var/*.db'",
  "git diff --output=var/db/x",
  "docker run -v ./var/db:/data busybox",
  "docker cp till:/x var/db",
  "aws s3api get-object --bucket b --key k var/db/orders.db",
  "aws s3 sync s3://receipts var --delete",
])("%s meets the protected path", async (command) => {
  const { verdict, lines } = await check(command);
  expect(verdict).toBe("deny");
  expect(lines).toContain(LINE.protect);
});

test("git is not refused for a protected path that it cannot reach", async () => {
  expect((await check("git -C tmp clean -fd")).verdict).toBe("ask");
});

test.each([
  ["docker volume rm till-data", ["volume till-data"]],
  ["docker system prune --volumes", ["container *", "volume *"]],
  ["docker exec till systemctl stop cron", ["service cron", "container till"]],
  ["kubectl delete pvc till-data", ["namespace shop", "volume till-data"]],
  ["kubectl -n=vault delete pod x", ["namespace vault"]],
  ["gcloud container clusters get-credentials b; kubectl delete pod x", ["namespace null"]],
  ["kubectl delete ns a b", ["namespace a", "namespace b"]],
  ["kubectl delete pods --all -A", ["namespace *"]],
  ["kubectl config use-context trial; kubectl delete pod x", ["namespace null"]],
  ["helm --kube-context trial uninstall till", ["namespace default"]],
  ["gsutil rm -r gs://receipts/old", ["bucket receipts"]],
  ["aws rds delete-db-instance --db-instance-identifier till", ["database till"]],
])("%s names what it changes", async (command, expected) => {
  const { root, facts } = scratchServer(FILES);
  const { effects } = await followCommand(command, root, new Disk(facts));
  const targets = ofKind(effects, "act").flatMap((it) => it.targets ?? []);
  expect(targets.map(({ kind, name }) => `${kind} ${name}`)).toEqual(expected);
});
