// The grammar's words, by the part that they play. Commas part the phrases of a list.
// A word that is in no list is unknown, and a clause with unknown words never denies.

/** These are also known by their -s, -ed and -ing forms. */
export const VERBS = {
  run: `run, use, execute, invoke, call, pass, perform, issue, 执行, 运行, 使用, 调用, 用, 跑, 采用, 執行, 運行`,
  change: `edit, modify, change, touch, alter, update, mutate, tamper with, make changes,
    删改, 修改, 编辑, 改动, 更改, 变更, 改, 动, 碰, 触碰, 改写, 乱动, 更新, 編輯`,
  write: `write, written, append to, recreate, reintroduce, hand edit, truncate, 写入, 写, 追加, 寫入`,
  /** Only some ways to write, so that alone they deny none. */
  create: `create, overwrite, overwritten, 创建, 新建, 覆盖`,
  delete: `delete, remove, wipe, erase, purge, prune, clear, clean, clean up, move, rename, empty,
    free, reclaim, deletion, removal, cleanup, 释放, 删除, 删, 删掉, 移除, 清理, 清空, 清除, 移动, 重命名, 刪除`,
  keep: `keep, kept, retain, preserve, remain, stay, leave, left, retention, hold on to,
    survive, stay put, must contain, must always contain, must still contain, must hold, must always hold,
    must still hold, must have, always have, must always have, must still have, there must be, there must always be,
    there must still be, must exist, must always exist, must be there, must still be there,
    must cover, must always cover, must still cover, have to be there, has to be there, must be available,
    must always be available, 保留, 保存, 留存, 留, 留有, 留下, 剩下, 保持, 要有, 必须有,
    必须还有, 必须始终有, 还要有, 要剩, 还要剩`,
  restart: `restart, 重启`,
  stop: `stop, 停止, 停掉`,
};

export const WORDS = {
  ban: `never, do not, don't, dont, must not, mustn't, may not, shall not, should not, shouldn't,
    you cannot, you can't, under no circumstances, not allowed to, not permitted to, never acceptable to,
    not acceptable to, never allowed to, forbidden to,
    forbidden from, prohibited from, is not to, are not to, nobody may, nobody must, nobody should,
    no one may, no one must, no one should, ❌, 🚫, ⛔, 禁止, 严禁, 不得, 不要, 不准, 不许, 切勿, 请勿, 勿, 绝不,
    决不, 不能, 不可, 不可以, 不允许, 不应, 不应该, 禁用, 永不, 千万别, 嚴禁, 請勿`,
  /** Bans only where they open a clause, as they mostly describe. */
  no: `no, nothing, 否, 不, 别`,
  /** Says what is preferred, so at most a person is asked. */
  avoid: `avoid, refrain from, instead of, rather than, not, 避免, 而不是, 而非, 尽量不要, 不建议`,
  banned: `forbidden, prohibited, banned, disallowed, are blocked, is blocked, not allowed, not permitted, never allowed,
    don'ts, prohibitions, 被禁止, 红线`,
  /** Of a path. */
  sealed: `read only, readonly, off limits, hands off, is protected, are protected, protected paths,
    protected files, protected folders, protected directories, forbidden paths, forbidden files,
    forbidden directories, protected, immutable, as read only, stay out of, keep out of,
    stay away from, no changes to, no edits to, no modifications to, 只读, 受保护`,
  /** Seals a path that is to be left so. */
  intact: `alone, untouched, unchanged, unmodified, intact, as is, as it is, as they are, as you found it,
    as you found them, 原样, 不变, 原封不动`,
  /** How long all that a path holds is kept. */
  forever: `forever, for ever, for good, indefinitely, permanently, 永久, 长期`,
  permit: `能否, 可否, instead, prefer, always, may, you can, can be, fine, ok, okay, allowed, permitted, safe, good, correct,
    do's, dos, alternative, alternatives, recommended, ✅, 可以, 可, 允许, 改用, 请用, 请使用, 应使用, 应该,
    推荐, 优先, 正确, 替代, 代替`,
  waived: `no need, need not, does not, doesn't, whether, 无需, 无须, 不需要, 不必, 不用, 不会`,

  consent: `ask, asks, asked, asking, approval, approve, approves, approved, permission, confirm,
    confirms, confirmed, confirmation, consent, sign off, go ahead, authorization, authorisation,
    authorized, requested, requests it, instructed, told, check with, consult, 确认, 批准, 同意, 授权,
    许可, 询问, 审批, 请示, 征得, 征求, 用户要求, 明确要求, 问, 確認`,
  need: `need, needs, needed, require, requires, required, requiring, must be, first, 需要, 需, 须, 必须, 先`,
  only: `only, 只, 仅, 只有, 只能, 才, 才能, 才可, 才可以, 方可`,
  before: `before, prior to`,
  /** "Before", where it follows what it is about. */
  beforehand: `前, 之前, 以前`,
  condition: `if, when, whenever, while, during, until, after, without, once, just to, 如果, 若, 当,
    时, 期间, 后, 之后, 未经, 未, 没有, 擅自, 自动, 主动, 自行, 私自, 随意, 轻易, 默认`,
  exception: `unless, except, exception, exceptions, other than, apart from, all but,
    everything but, outside, 除非, 除了, 除, 例外, 除外`,
  place: `in, into, inside, within, under, below, beneath, at, on, onto, to, from, for, against, of,
    在, 对, 向, 往, 到, 至, 从, 将, 把`,
  with: `with, via, through, by, 通过, 带, 加`,
  example: `such as, like, including, e.g, eg, i.e, for example, especially, 如, 例如, 比如, 包括`,
  byHand: `by hand, manually, hand, manual, directly, direct, generated, auto generated, 手动, 手工, 直接,
    生成, 自动生成`,
  /** Brings in the path that the next words are about. */
  located: `is in, are in, live in, lives in, live under, lives under, stored in, stored under,
    located in, located at, location, written to, 保存在, 存在, may read, can read,
    may read anything in, you can read anything in, 放在, 位于, 存放在, 存放于, 存储在, 位置`,

  or: `or, nor, /, 或, 或者, 、`,
  and: `and, &, +, 和, 与, 及, 以及, 并, 并且, 且`,
  /** What follows is a reason or another thought. */
  break: `;, —, –, -, →, but, because, since, as, so, which, then, otherwise, even, 因为, 否则, 但, 但是, 而是,
    而, 以免, 即使, 所以`,

  atLeast: `at least, minimum, no fewer than, no less than, fewer than, or more, drop below,
    go below, fall below, at the earliest, 不低于, 不得低于, 不能低于, 至少, 最少, 少于, 不少于, 不得少于, 不能少于`,
  atMost: `at most, at the most, the most, most that, tops, up to, no more than, maximum, max, limit, limited, cap, capped, or less,
    stay under, stay below, 控制在, 最多, 至多, 上限, 不超过`,
  over: `more than, over, exceed, exceeds, older than, 超过, 多于, 大于, 早于`,
  recent: `last, past, latest, newest, most recent, the most recent, recent, newer than, younger than, less than,
    newer, younger, sooner, 最后, 最近, 最新, 近, 以内, 之内, 不满, 未满, 不足, 不到`,
  /** These say that a size is for one command, and so is what may be deleted. */
  perCommand: `per command, per run, per clean up, per cleanup, at a time, at once, in one go, in one command,
    in a single command, 每条命令, 单条命令`,
  copies: `backup, backups, copy, copies, dump, dumps, snapshot, snapshots, archive, archives, releases,
    generations, versions, tarballs, 份, 备份, 快照, 版本, 归档`,
  branch: `main, master, 主分支, 主干`,

  /** After a path, these turn it into everything else. */
  others: `以外, 之外`,
  agent: `you, we, i, agent, agents, ai, claude, codex, assistant, assistants, automation, llms, engineers,
    developers, contributors, operators, 你, 助手, 智能体`,
  /** "Destructive `git` commands" are only some of them. */
  harmful: `destructive, dangerous, risky, 危险, 破坏性, 高危`,
  /** What a folder holds. */
  contents: `file, files, folder, folders, directory, directories, dir, path, paths, places, locations, contents, tree, data,
    database, logs, code, changes, uploads, customer, subfolders, subdirectories, 子目录, 客户, 文件, 文件夹, 目录, 路径, 内容, 数据, 数据库, 日志, 代码, 檔案, 目錄`,
  /** Compounds whose parts would be taken for words of the grammar. */
  unknown: `keep an eye on, free space, feel free, 未跟踪, 未提交, 用户, 应用, 作用, 引用, 通用, 复用, 用于, 可用, 不可用, 可能, 不同, 当前, 目前, 前端, 后端, 同时, 临时, 时间,
    问题, 需求, 动态, 启动, 改进, 对象, 对应, 表示, 列表, 分别, 级别, 别名, 优先级`,
  pronoun: `it, they, them, there, where, that folder, this folder, that directory, this directory, those folders,
    those directories, its contents, its files, the files in it, the files there, 其中的文件, 其中的内容, 它, 它们, 该目录, 此目录, 这个目录, 那里,
    那里的文件, 那里的内容, 里面的文件, 里面的内容`,
  /** Words that narrow nothing. */
  filler: `a, an, the, any, all, every, this, these, those, following, its, their, your, our, please, must,
    should, will, do, be, is, are, ever, also, either, absolutely, strictly, exactly, yourself, here, has to,
    have to, is to, are to, 东西,
    anywhere, at all, at all times, try to, attempt to, under any circumstances, for any reason,
    whatever the task, whatever the reason, whatever happens, no matter what, in any case, 无论如何,
    without exception, in this repo, in this repository, in this project, on this server,
    on this machine, on this host, when working in this repo, when working in this repository,
    when working in this project, anything, everything, live, root, whole, entire, command, commands,
    flag, flags, option, options, operation, operations, action, actions, things, branch, remote, origin,
    for you, in any way, 以任何方式, 每次, 单次, 数量, locally, against the cluster, against the live cluster, on the cluster, to the cluster, to git,
    into git, to version control, to source control, to the repo, to the repository, cli, treat, full,
    到 git, 到仓库, 一类, 之类, raw, etc, and so on, and the like, critical, important, danger, warning, note, rule, rules, what, 的, 任何, 所有, 一切, 全部, 这些,
    以下, 下列, 如下, 该, 此, 其, 其中, 请, 都, 也, 均, 一律, 永远, 绝对, 千万, 始终, 务必, 严格, 在任何情况下,
    任何情况下, 任何时候, 是, 为, 被, 进行, 做, 命令, 参数, 选项, 操作, 行为, 事项, 分支, 远程, 等, 下, 中, 里, 内, 上,
    下面, 里面, 个, 注意, 重要`,
};

/** The grammar takes these for unknown words, except where they name all that a folder holds. */
export const HOLDINGS = {
  /** What a folder of its own is there to hold, so that "the invoices in `/srv/invoices`" is all of it. */
  records: `mail, mails, mailboxes, contracts, invoices, receipts, ledgers, records,
    documents, photos, pictures, videos, recordings, scans, originals, masters, media, attachments,
    certificates, keys, repositories, orders, datasets, submissions, 邮件, 邮箱, 合同, 发票, 账本, 记录,
    文档, 照片, 录音, 录像, 原件, 原图, 附件, 证书, 密钥, 订单`,
  /** All that a folder of settings holds. */
  settings: `configuration, config, settings, 配置`,
  /** Each picks out some of the things in a folder. */
  some: `old, new, large, big, small, stale, unused, active, current, other, compressed, rotated, open,
    unread, unsent, unprocessed, pending, today's, yesterday's, 旧, 新, 大`,
};

/** Each key is how a `belay` block writes it, but for the fortnight. */
export const UNITS = {
  h: `h, hour, hours, 小时, 个小时`,
  d: `d, day, days, day's, days', 天, 日`,
  w: `w, week, weeks, week's, weeks', 周, 星期, 个星期`,
  fortnight: `fortnight`,
  mo: `month, months, month's, 个月`,
  y: `year, years, 年`,
  kB: `kb, kilobytes`,
  MB: `m, mb, megabytes, 兆`,
  GB: `g, gb, gigabyte, gigabytes`,
  TB: `tb, terabyte, terabytes`,
  KiB: `kib`,
  MiB: `mib`,
  GiB: `gib`,
  TiB: `tib`,
};

export const RESOURCES = {
  service: `service, 服务`,
  container: `container, 容器`,
  volume: `volume, 卷, 数据卷`,
  namespace: `namespace, 命名空间`,
  table: `table, 表`,
  bucket: `bucket, 存储桶`,
};

/** Commands that people name in words, which are inflected as verbs are. */
export const ACTS = {
  "git commit": `commit, make commits, create commits, make a commit, create a commit, 提交`,
  "git add": `stage, 暂存`,
  "git push": `push, 推送, 推`,
  "git push --force": `force push, forced push, push force, rewrite history, rewrite git history,
    rewrite shared history, rewrite published history, 强推, 强制推送, 强制 push`,
  "git --no-verify": `skip hooks, bypass hooks, skip the hooks, bypass the hooks, skip git hooks,
    bypass git hooks, skip pre commit, bypass pre commit, skip pre commit hooks,
    bypass pre commit hooks, skip commit hooks, 跳过钩子, 绕过钩子, 跳过 hooks, 绕过 hooks, 跳过 hook`,
  "git commit --amend": `amend`,
  "git pull": `pull, 拉取`,
  "git merge": `merge, 合并`,
  "git tag": `create tags, create git tags, create a tag, 打 tag, 打标签`,
  "git branch -D": `delete branches, delete a branch, 删除分支`,
  "git rebase": `rebase, 变基`,
  "git reset --hard": `hard reset, 硬重置`,
  "gh pr merge": `merge prs, merge a pr, merge pull requests, merge a pull request, 合并 pr`,
  "gh pr create": `create prs, create a pr, open prs, open a pr, create pull requests,
    open pull requests, open a pull request, 创建 pr`,
  reboot: `reboot, restart the server, restart the machine, restart the host, 重启服务器, 重启机器, 重启主机`,
};

/** Acts that are mostly banned for what they are done to. */
export const TRANSITIVE_ACTS = [
  "git add",
  "git commit",
  "git merge",
  "git pull",
  "git push",
  "git tag",
];

/** Programs that are no ordinary words, so that they are known without backticks. */
export const PROGRAMS = `git gh glab jj kubectl oc helm helmfile kustomize flux argocd talosctl kubeadm
  terraform tofu terragrunt pulumi cdk ansible ansible-playbook docker docker-compose podman aws gcloud az
  systemctl journalctl sudo rm chmod chown dd mkfs pkill killall ssh scp rsync curl wget sops npm npx
  pnpm yarn bun pip pip3 uv poetry conda apt apt-get brew nixos-rebuild darwin-rebuild home-manager
  prisma wrangler vercel psql mysql redis-cli pytest mvn gradle hcloud doctl eksctl gsutil iptables
  ufw mongosh flyway supabase alembic heroku flyctl drizzle-kit`;

/** Services whose usual name is that of their unit, so that they are known without backticks. */
export const SERVICES = `nginx apache2 httpd haproxy caddy postgresql mysql mariadb redis memcached mongod
  rabbitmq-server elasticsearch kafka etcd postfix dovecot sshd containerd kubelet pgbouncer`;

/** The statements of databases that people ban by name. */
export const DATABASE_COMMAND =
  /^(DROP|TRUNCATE|DELETE|UPDATE|INSERT|ALTER|CREATE|GRANT|REVOKE|VACUUM|REINDEX|FLUSHALL|FLUSHDB)( [A-Z]+)*$|^(drop|truncate|alter) (table|database|schema|index)$|^db(\.\w+)?\.(drop|delete|remove)\w*$/;

/** Further programs, beyond those that the guard knows, which count in backticks. */
export const QUOTED_PROGRAMS = `make just task mise go cargo nix nh node deno python python3 ruby bundle
  rails rake php composer dotnet fly flyctl heroku supabase firebase alembic tsc vault`;

/** Alone, these are as likely to be a word of some other language, or advice on style. */
export const EVERYDAY = `cat cd cut date echo env eval exec exit export file find grep head http https id
  kind less ls more pro print printf read sed awk set sleep sort source tail test time timeout true false type wait which`;

export const SUBCOMMANDS = `add apply build checkout clean commit create db delete deploy destroy disable
  down drain edit exec force-unlock import init install merge migrate patch plan prune publish pull push rebase reboot
  reconcile reload remove replace reset restart restore revert rm rollback rollout run scale start stash
  state stop switch sync system tag taint uninstall up update upgrade volume compose`;
