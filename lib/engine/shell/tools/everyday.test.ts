import { itRanks } from "@/lib/testing/tool-cases";

// An everyday call of each tool that no other test describes.
itRanks({
  read: `
    bzip2 -t tmp/one
    xz -l tmp/one
    zstd -l tmp/one
    unzip -l tmp/one
    zipinfo tmp/one
    wal-g backup-list
    barman list-backup main
    snapper list
    timeshift --list
    docker-compose ps
    ctr images ls
    mongostat
    pg_isready
    pg_lsclusters
    patronictl list
    mysqlshow
    clickhouse-client -q 'select 1'
    lsblk -f
    nfsstat
    duf
    blkid
    swapon --show
    losetup -l
    sfdisk -l
    sgdisk -p /dev/sdz
    parted -l
    tune2fs -l /dev/sdz1
    blockdev --getsize64 /dev/sdz
    hdparm -I /dev/sdz
    nvme list
    multipath -ll
    smartctl -a /dev/sdz
    mdadm --detail /dev/md9
    cryptsetup status data
    diskutil list
    stat tmp/one
    readlink tmp/one
    tree var
    locate till
    iptables-save
    nft list ruleset
    firewall-cmd --list-all
    ipset list
    fail2ban-client status
    flux get all
    kubeadm certs check-expiration
    netstat -tn
    ss -ltn
    ping -c 1 web
    traceroute web
    dig web
    tcpdump -D
    ifconfig -a
    route -n
    arp -a
    ethtool eth0
    resolvectl status
    networkctl list
    bridge link show
    brctl show
    conntrack -L
    netplan status
    wg show
    apt-mark showhold
    apt-file search till
    dpkg-query -W
    dpkg-deb -I tmp/one
    needs-restarting -r
    debsums -c
    zypper search till
    apk info
    snap list
    gem list
    update-alternatives --list editor
    pgrep till
    fuser tmp/one
    prlimit -p 1
    jps
    eksctl get cluster
    ansible-doc -l
    rbd ls
    kafka-topics --list
    nodetool status
    vault status
    mailq
    postqueue -p
    promtool check config tmp/one
    systemd-analyze blame
    systemd-cgls
    loginctl list-users
    launchctl list
    pm2 list
    haproxy -v
    apachectl configtest
    sv status till
    gitlab-ctl status
    rc-status
    logrotate -d tmp/one
    lscpu
    getenforce
    lastlog
    lshw -short
    dmidecode
    sar -u
    sensors
    ipmitool sel list
    nvidia-smi -L
    getent hosts web
    hwclock -r
    timedatectl status
    chronyc tracking
    hostnamectl status
    ldconfig -p
    localectl status
    udevadm info -e
    ntpq -p
    ntpdate -q web
    ausearch -m avc
    auditctl -l
    coredumpctl list
    md5sum tmp/one
    paste tmp/one
    shuf tmp/one
    iconv -f latin1 tmp/one
    xxd tmp/one
    cmp tmp/one tmp/two
    false
    ssh-keyscan web
    lslogins
    faillock
    pwck -r
    visudo -c
    pvs
    pvscan
    dmsetup ls
    zpool status
    btrfs filesystem show
    ionice -c 3 ls
    stdbuf -oL ls
    time ls
    setsid ls
    flock tmp/one ls
    watch ls
    mysqldump --no-data shop
    mysqlbinlog tmp/one
    ncdu -o- var
    ansible-config list`,
  change: `
    zip new.zip tmp/one
    install tmp/one empty
    createuser web
    vacuumdb shop
    mysqlcheck --optimize shop
    fstrim -a
    e2label /dev/sdz1 data
    partprobe
    mktemp -p empty
    fallocate -l 1M new
    ifup eth1
    add-apt-repository universe
    renice 5 -p 1
    a2ensite till
    atrm 1
    update-rc.d till enable
    modprobe loop
    setsebool till on
    updatedb
    groupadd web
    chfn -f Web web
    gpasswd -a web adm
    xfs_growfs /srv
    lvcreate -L 1G vg
    pvmove /dev/sdz1
    pg_basebackup -D empty
    mongodump
    groupmod -n www web
    ansible-galaxy install till`,
  harm: `
    mongorestore --drop
    dropuser web
    pg_resetwal var/db
    fsck -y /dev/sdz1
    fsfreeze -f /srv
    badblocks -w /dev/sdz
    unlink tmp/one
    shred tmp/one
    iptables-restore tmp/one
    ifdown eth1
    wg-quick down wg0
    killall5
    swapoff -a
    ipcrm -m 1
    terragrunt destroy
    vagrant destroy
    postsuper -d ALL
    shutdown now
    rmmod loop
    update-grub
    setenforce 0
    groupdel web
    chpasswd
    lvchange -an vg/data
    lvreduce -L 1G vg/data
    resize2fs /dev/sdz1 1G
    lvremove vg/data
    vgremove vg`,
  unknown: `
    gdb -p 1
    chattr +a tmp/one
    ksh -c ls
    csplit tmp/one 2
    strace ls`,
  secret: `
    ansible-vault view tmp/one
    ansible-inventory --list`,
});
