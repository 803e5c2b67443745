import { itRanks } from "@/lib/testing/tool-cases";

// Each stopped command is a flag or a word away from one that only reads.
itRanks({
  read: `
    kubectl delete --help
    KUBECONFIG=~/.kube/live kubectl get nodes
    helm upgrade till ./chart --set a=b --dry-run
    velero backup describe nightly
    docker volume prune --help
    aws ec2 delete-volume help
    gcloud storage ls gs://receipts
    PGHOST=db PGPASSWORD=x psql -c 'select 1'
    mysql --defaults-file=/etc/mysql/client.cnf -e 'show databases'
    redis-cli --cluster info cache:6379
    pg_ctlcluster 16 main status
    nginx -t -c /etc/nginx/next.conf
    ps axo user
    curl -G localhost/query -d q=up
    echo | openssl s_client -connect shop.example:443
    python3 -V`,
  change: `
    git branch -d merged
    apt-get -o Dpkg::Options::=--force-confdef upgrade
    curl -G localhost/query -d 'q=create database a'`,
  harm: `
    kubectl delete -h=false pod till
    helm upgrade till ./chart --force-replace
    velero backup delete nightly
    docker compose scale till=0
    aws iam update-access-key --status Inactive
    git branch -d -f unmerged
    pg_ctlcluster 16 main stop
    pkill -0 -kill till
    curl -H 'X-HTTP-Method-Override: DELETE' localhost/orders`,
  secret: `
    kubectl get -v=9 pods
    helm upgrade till ./chart --dry-run
    kubectl kustomize home
    aws autoscaling describe-launch-configurations
    gcloud redis instances get-auth-string till
    terraform output -show-sensitive
    pg_dump -t pg_authid
    mongosh admin --eval 'db.system.users.find()'
    systemctl show -p Environment till
    ps ax e`,
  unknown: `
    KUBECONFIG=tmp/one kubectl get nodes
    AWS_CONFIG_FILE=tmp/one aws s3 ls
    gcloud memcache instances apply-parameters list
    mysql --defaults-file=tmp/one -e 'show databases'
    redis-cli --cluster fix cache:6379
    nginx -t -c tmp/one
    echo flushall | openssl s_client -connect cache:6379
    python3 -v`,
});
