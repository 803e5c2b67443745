import { describe } from "vitest";
import { itRanks } from "@/lib/testing/tool-cases";

describe("platforms", () =>
  itRanks({
    read: `
      heroku releases -a till
      fly volumes list
      nomad alloc logs -stderr 1a2b
      hcloud server describe web
      incus image list
      qm status 100
      pvesm status
      minikube profile list
      s3cmd du s3://receipts
      crane digest shop/till
      tailscale ip -4
      stern till --since 5m
      istioctl version`,
    change: `
      heroku restart web -a till
      lxc restart web`,
    harm: `
      heroku pg:reset --confirm till
      fly volumes destroy vol_1
      nomad job stop till
      doctl compute droplet delete 1
      kind delete cluster
      s3cmd rm -r s3://receipts`,
    secret: `heroku config -a till`,
    unknown: `
      heroku ps stop web
      nomad job
      nomad alloc exec 1a2b id
      lxc exec web id`,
  }));

describe("daemons", () =>
  itRanks({
    read: `
      rndc zonestatus shop.example
      unbound-control stats_noreset
      named-checkconf -z
      postconf myhostname
      exim -bpc
      httpd -S
      php-fpm -t
      varnishstat -j
      smbstatus -b
      exportfs -s
      rpcinfo -s
      ipvsadm -L --stats
      crm_mon -1r
      pcs resource status
      drbdadm role data
      gluster pool list
      amtool silence query
      bootctl list
      busctl tree
      cloud-init status --long
      tuned-adm list
      cpupower idle-info
      semanage fcontext -l
      efibootmgr
      numactl -H
      vnstat -m
      dstat -c 1 2
      fping web
      jstack -l 1
      conda info --envs
      screen -list
      tmux list-sessions
      at -l`,
    change: `
      postfix reload
      newaliases
      exportfs -r
      ssh-add -D
      semanage fcontext -a -t web_t /srv`,
    harm: `
      rndc halt
      exportfs -ua
      ipvsadm -C
      gluster volume delete data`,
    unknown: `
      postconf relayhost=elsewhere
      httpd
      gluster
      efibootmgr -B -b 1
      numactl -s id
      tmux ls ';' kill-server
      at now`,
  }));

describe("files", () =>
  itRanks({
    read: `
      fd -e log . var
      eza -T var
      ag x tmp
      sdiff tmp/one tmp/two
      readelf -h tmp/one
      getfattr -d tmp/one
      xmllint --format tmp/one
      shellcheck tmp/one
      7z l tmp/one
      whatis ls
      openssl dgst -sha512 tmp/one`,
    change: `
      wget -P empty https://shop.example/till.tgz
      curl -O https://shop.example/till.tgz
      openssl genrsa -out new.pem 4096
      ssh-keygen -t ed25519 -f new -N ''`,
    harm: `ssh-keygen -t ed25519 -f home/.ssh/id_rsa`,
    secret: `ag x home`,
    unknown: `
      fd -x rm
      7z x tmp/one
      wget -P tmp https://shop.example/one`,
  }));
