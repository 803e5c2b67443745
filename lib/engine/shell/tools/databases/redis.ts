import { emit, type Call } from "../../context";
import type { Action } from "../../effects";
import { readInput } from "../../files/read";
import { isKnown } from "../../holes";
import type { Arguments } from "../../options";
import { perform, target } from "../perform";
import { acts, cannotFollow, type Family } from "../spec";
import { noteQuery } from "./queries";

const starting = (commands: string): RegExp =>
  new RegExp(`^(${commands.trim().split(/\s+/).join("|").replaceAll(":", " ")})( |$)`);

const READS =
  starting(`ping echo info time dbsize lastsave role select get mget strlen getrange exists
  type ttl pttl keys scan randomkey hget hmget hgetall hkeys hvals hlen hexists hscan llen lrange
  lindex scard smembers sismember srandmember sscan zcard zcount zrange zrevrange zrangebyscore zrank
  zrevrangebyscore zrevrank zrangebylex zlexcount zmscore smismember sinter sunion sdiff hstrlen lpos
  expiretime pexpiretime bitpos geopos geodist script:exists function:list
  zscore zscan xlen xrange xrevrange xinfo xpending bitcount getbit object pubsub command config:get
  client:(list|info|id|getname) slowlog:(get|len) latency:(latest|history|doctor|graph|histogram) module:list
  memory:(usage|stats|doctor) acl:(whoami|users|cat) cluster:(info|nodes|slots|shards|myid|keyslot|replicas|links|countkeysinslot)
  sentinel:(masters?|replicas|slaves|sentinels|ckquorum|get-master-addr-by-name)`);
const CHANGES: [RegExp, { act: Action }][] = [
  [starting("flushall flushdb"), acts("Empties", "database", "data-loss")],
  [
    starting(
      "del unlink getdel hdel [lr]pop lrem ltrim spop srem zrem\\w* xdel xtrim rename swapdb",
    ),
    acts("Deletes keys in", "database", "data-loss"),
  ],
  [
    starting("(replicaof|slaveof)(?!:no:one)"),
    acts("Replaces the data of", "database", "data-loss"),
  ],
  [
    starting("shutdown debug failover client:(kill|pause) cluster:(reset|forget|failover)"),
    acts("Interrupts", "database", "outage"),
  ],
  [
    starting("acl:(setuser|deluser) config:set:requirepass"),
    acts("Changes access to", "database", "lockout"),
  ],
  [
    starting(
      "set setex setnx mset append incr(by)? decr(by)? hset hincrby [lr]push sadd zadd xadd p?expire persist publish",
    ),
    acts("Writes keys in", "database"),
  ],
  [
    starting(
      "save bgsave bgrewriteaof replicaof slaveof config:(set(?!:d(ir|bfilename))|rewrite|resetstat) slowlog:reset memory:purge sentinel:(failover|reset|set)",
    ),
    acts("Changes", "database"),
  ],
];

export const REDIS: Family = {
  "redis-cli valkey-cli keydb-cli gitlab-redis-cli": {
    ordered: true,
    unbundled: true,
    network: true,
    answers: true,
    flags:
      "-c -2 -3 -4 -6 -e --insecure --verbose --keystats --raw --no-raw --csv --json --tls --no-auth-warning --scan --bigkeys --memkeys --hotkeys --stat --latency --latency-history -v|--version",
    values:
      "-h -p -s -a|--pass -u -n -r -i --user --cacert --cert --key --pattern --count -t -d --sni --top --cluster --eval",
    roles: { "--rdb": "overwrite" },
    also: redis,
  },
};

async function redis(call: Call, args: Arguments): Promise<undefined> {
  for (const file of args.all("--eval"))
    noteQuery(call, { language: "redis", statements: [], unclear: await readInput(call, file) });
  if (args.has("--eval")) return cannotFollow(call);
  if (args.has("--cluster")) {
    noteQuery(call, { language: "redis", statements: [], unclear: args.operands.join(" ") });
    return /^(check|info)$/.test(args.all("--cluster").join()) ? undefined : cannotFollow(call);
  }
  const hasMode = args.has(
    "--keystats",
    "--scan",
    "--bigkeys",
    "--memkeys",
    "--hotkeys",
    "--stat",
    "--latency",
    "--latency-history",
    "--rdb",
    "-v",
  );
  if (hasMode && args.operands.length === 0) return;
  const text = args.operands.join(" ").replaceAll("\n", " ") || (await call.stdin.claim()());
  if (!isKnown(text)) cannotFollow(call);
  const commands = text
    .trim()
    .toLowerCase()
    .split(/\s*\n\s*/);
  noteQuery(call, {
    language: "redis",
    statements: commands.map((it) => it.replace(/["']/g, "").replace(/\s+/g, " ")),
    // A Lua script can call any command.
    unclear: !isKnown(text) || commands.some((it) => it.startsWith("eval")) ? text : undefined,
  });
  const chosen = commands.some((it) => it.startsWith("select")) ? undefined : args.last("-n");
  for (const command of commands) {
    if (/^config get .*(pass|auth|[*?["'\\](?<!max[\w-]*\*))/.test(command))
      emit(call, { kind: "secret", what: "the Redis password" });
    if (READS.test(command)) continue;
    const action = CHANGES.find(([pattern]) => pattern.test(command))?.[1];
    const targets = [target("database", command.startsWith("flushall") ? "*" : chosen)];
    if (action) perform(call, action, [], { targets });
    else cannotFollow(call);
  }
}
