import { describe } from "vitest";
import { itRanks } from "@/lib/testing/tool-cases";

describe("packages", () =>
  itRanks({
    read: `
      apt-get -s purge cowsay
      rpm -qi bash
      pacman -Ss editor
      pip list --outdated`,
    change: `
      apt-get install -y cowsay
      apt remove cowsay
      rpm -ivh a.rpm
      pacman -Sy`,
    harm: `
      dnf remove openssh-server
      apt-get purge -s no cowsay
      apt-get purge --simulate=off cowsay
      dpkg -P cowsay`,
    unknown: `
      apt list -o APT::Update::Pre-Invoke::=id
      rpm -q --pipe sh bash
      rpm -q '%(id)'
      brew info ./mine.rb
      rpm -Vp a.rpm
      npm run tidy`,
  }));

describe("users", () =>
  itRanks({
    read: `
      passwd -S web
      chage -l web`,
    change: `
      useradd -m web
      usermod -aG adm web`,
    harm: `
      usermod -G adm web
      chsh -s /bin/false web
      passwd -S -l web
      userdel web`,
  }));

describe("the machine", () =>
  itRanks({
    read: `
      tc -s qdisc show
      taskset -p 1
      sshd -t
      virsh dominfo build
      ceph osd df`,
    change: `
      iptables -I INPUT -s 192.0.2.9 -j DROP
      ip link set eth1 up
      systemctl stop nightly.timer
      sysctl vm.swappiness=5
      lvresize -L +1G vg/data
      mount /dev/sdz1 empty
      split -l 5 tmp/one empty/part`,
    harm: `
      iptables -I INPUT ! -s 192.0.2.9 -j DROP
      lvresize -L 1G vg/data
      mount /dev/sdz1 home
      umount -l empty
      chown -R web missing
      truncate -s 0 missing
      split -l 5 tmp/one tmp/t
      rabbitmqctl purge_queue mail`,
    unknown: `
      echo destroy build | virsh
      echo stop all | supervisorctl
      taskset 1 id
      sshd
      virsh list ';' destroy build`,
  }));
