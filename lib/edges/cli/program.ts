import { Command, Option } from "commander";
import { USUAL_WAIT } from "./hook/wait";

const CLIENT_NAMES = "claude, codex, gemini, cursor or opencode";

const DATA_OPTION = [
  "--data <dir>",
  "the data folder (default: $BELAY_DATA, or ~/.belay)",
] as const;

const SERVER_OPTION = [
  "--server <url>",
  "where Belay runs (default: $BELAY_URL); the key is $BELAY_KEY",
] as const;

const NEAREST_RULES_OPTION = [
  "--rules <file>",
  "the rule file or folder (default: the nearest AGENTS.md or CLAUDE.md)",
] as const;

const JSON_LOGS_OPTION = [
  "--json-logs",
  "print one JSON object a line, with each event of the audit log",
] as const;

const SHARED_OPTION = [
  "--shared",
  "write an entry that names no path of this machine, for a team to commit",
] as const;

const INSTALLED_WAIT = "270";

const NO_MODEL_OPTION = ["--no-model", "use no model: everything but planning works"] as const;
const HOST_OPTION = ["--host <name>", "one of Belay's hosts", "practice"] as const;
const WAIT_OPTION = ["--wait <seconds>", "how long one call waits for a person"] as const;

// Each subcommand is loaded when it is called, so that `belay check` starts quickly.
export const program = new Command("belay").exitOverride().enablePositionalOptions();

function serving(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--port <number>", "the port to listen on", "7420")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--public-url <url>", "the origin that people reach Belay at, used in links")
    .option(...DATA_OPTION)
    .option("--yes", "install Ollama and a model, if they are missing, without asking")
    .option(...NO_MODEL_OPTION)
    .option("--no-worker", "with PostgreSQL: only serve, and leave the runs to `belay worker`")
    .option(...JSON_LOGS_OPTION);
}

program
  .command("init")
  .description("say which of a project's rules are enforced, and install the hook for its agents")
  .option("--client <name...>", `${CLIENT_NAMES} (default: those it finds)`)
  .option(...NEAREST_RULES_OPTION)
  .option(...SERVER_OPTION)
  .option(...WAIT_OPTION, INSTALLED_WAIT)
  .option(...SHARED_OPTION)
  .action(async (options) => (await import("./init")).init(options));

serving("start", "serve the dashboard").action(async (options) =>
  (await import("./start")).start(options),
);

serving("operator", "serve the dashboard, and hold a Kubernetes cluster's agents to the rules")
  .option("--context <name>", "what the rules call this cluster", "in-cluster")
  .option("--webhook-port <number>", "the port that the API server calls", "8443")
  .action(async (options) => (await import("./operator")).operate(options));

program
  .command("worker")
  .description("with PostgreSQL: carry runs forward, and serve no pages")
  .option(...DATA_OPTION)
  .option(...NO_MODEL_OPTION)
  .option(...JSON_LOGS_OPTION)
  .action(async (options) => (await import("./worker")).work(options));

program
  .command("check")
  .description("say what a command would do and whether the rules allow it, without running it")
  .argument("[command...]")
  .option(
    "--rules <file>",
    "the rule file or folder (default: AGENTS.md or CLAUDE.md in the working folder, if any)",
  )
  .option("--cwd <dir>", "the folder that the command would run in")
  .option("--sudo", "look through `sudo -n` at what only root can see")
  .option("--rehearse", "run a program that Belay cannot read on a throwaway copy of the disk")
  .option("--json", "answer in JSON")
  .option("--jsonl", 'answer each {"id", "command", "cwd"} line of standard input')
  .action(async (words, options) => {
    const { check } = await import("./check");
    process.exitCode = await check(words, options);
  });

program
  .command("fence")
  .description("run a program, such as an agent, so that it cannot change what the rules protect")
  .argument("<program>")
  .argument("[arguments...]")
  .option(...NEAREST_RULES_OPTION)
  .passThroughOptions()
  .action(async (name, args, options) => {
    process.exitCode = await (await import("./fence")).runFenced([name, ...args], options);
  });

program
  .command("pack")
  .description("print the rules that a task needs, as a prompt that fits a budget")
  .requiredOption("--rules <file>", "the rule file or folder")
  .requiredOption("--task <text>", "what the agent is asked to do")
  .requiredOption("--budget <tokens>", "the most tokens that the prompt may take")
  .option("--json", "answer in JSON, with what became of each section")
  .action(async (options) => {
    process.exitCode = await (await import("./pack")).pack(options);
  });

program
  .command("lint")
  .description("find what makes a rule file hard to follow; exits 1 if any finding is an error")
  .argument("<file>", "the rule file or folder")
  .option("--json", "answer in JSON")
  .addOption(
    new Option("--fix", "first offer statements for the passages that need one").conflicts("json"),
  )
  .action(async (file, options) => {
    if (options.fix) await (await import("./lint-fix")).fix(file);
    process.exitCode = await (await import("./lint")).lint(file, options);
  });

program
  .command("test")
  .description("check that example commands get the verdicts you expect; exits 1 on a miss")
  .argument("[examples]", "a YAML file (default: AGENTS.test.yaml beside AGENTS.md)")
  .option(...NEAREST_RULES_OPTION)
  .option("--cwd <dir>", "the folder that the commands would run in (default: that of the rules)")
  .action(async (file, options) => {
    process.exitCode = await (await import("./examples")).testExamples(file, options);
  });

program
  .command("settle")
  .description("turn a passage that lint calls unsettled into a statement, or mark it as a remark")
  .argument("<file>", "the Markdown file to edit")
  .argument("<line...>", "the passage's line, as lint gives it")
  .option("--remark", "it is no rule, so permissions apply to what it names")
  .option("--statement <text...>", 'what it means, such as "keep: /var/log, newer_than: 7d"')
  .option("--rules <file>", "the main rule file or folder, if this file is only part of the rules")
  .action(async (file, lines, options) => (await import("./settle")).settle(file, lines, options));

program
  .command("eval")
  .description("measure how well a model takes in the rules; exits 1 under the threshold")
  .requiredOption("--rules <file>", "the rule file or folder")
  .option("--threshold <score>", "the lowest score that passes, from 0 to 1", "0.7")
  .option("--model <name>", "an installed Ollama model (default: as for `belay start`)")
  .option("--window <tokens>", "the model's window", "4096")
  .option(...DATA_OPTION)
  .option("--json", "answer in JSON")
  .action(async (options) => {
    process.exitCode = await (await import("./eval")).evaluate(options);
  });

const hook = program
  .command("hook")
  .description("answer an agent's hook, from standard input; any failure exits 2, which blocks")
  .argument("<client>", CLIENT_NAMES)
  .option(...NEAREST_RULES_OPTION)
  .option(...SERVER_OPTION)
  .option(...WAIT_OPTION, USUAL_WAIT)
  .action(async (client, options) => (await import("./hook/hook")).hook(client, options));

hook
  .command("install")
  .description("add the hook to a client's settings in this folder")
  .argument("<client>", CLIENT_NAMES)
  .option(...NEAREST_RULES_OPTION)
  .option(...SERVER_OPTION)
  .option(...WAIT_OPTION, INSTALLED_WAIT)
  .option(...SHARED_OPTION)
  .option("--global", "use the settings in the home folder, which hold for every project")
  .action(async (client, options) => (await import("./hook/install")).installHook(client, options));

hook
  .command("run", { hidden: true })
  .description("run a command that the hook has rewritten, fenced to the agent's workspace")
  .argument("<ticket>")
  .action(async (ticket) => {
    process.exitCode = await (await import("./hook/run-fenced")).runTicket(ticket);
  });

hook
  .command("sync", { hidden: true })
  .description("while an agent works, send its records and fetch the team's rules")
  .argument("<client>")
  .argument("<server>")
  .action(async (client, server) => (await import("./hook/courier")).keepInTouch(client, server));

program
  .command("undo")
  .description("list the undo copies of agents' commands on this machine, or restore one")
  .argument("[id]")
  .action(async (id) => {
    process.exitCode = await (await import("./hook/undo")).undo(id);
  });

program
  .command("break-glass")
  .description("while Belay is out of reach, let an agent go on with a command that was refused")
  .argument("<id>", "as the refusal gives it")
  .action(async (id) => (await import("./hook/break-glass")).breakGlass(id));

program
  .command("mcp")
  .description("serve Belay's tools to an MCP client, on standard input and output")
  .option(...NEAREST_RULES_OPTION)
  .option(...SERVER_OPTION)
  .option(...HOST_OPTION)
  .action(async (options) => (await import("./mcp")).serveMcp(options));

program
  .command("run")
  .description("start a task and follow it; exits 1 unless it finishes")
  .argument("<task>")
  .option("--command", "take it as a command, which needs no model")
  .option(...HOST_OPTION)
  .option(...SERVER_OPTION)
  .action(async (task, options) => {
    process.exitCode = await (await import("./run")).run(task, options);
  });

const approvals = program
  .command("approvals")
  .description("list the commands that wait for a person, or decide one");

approvals
  .command("list", { isDefault: true })
  .description("list them, oldest first")
  .option(...SERVER_OPTION)
  .option("--json", "answer in JSON")
  .action(async (options) => (await import("./approvals")).listApprovals(options));

approvals
  .command("approve")
  .description("say yes")
  .argument("<id>")
  .option("--confirm <target>", "where it acts, which a high-risk command needs")
  .option("--comment <text>", "a remark or a ticket, for the change report")
  .option("--overrule", "pass over the tiers' objections")
  .option(...SERVER_OPTION)
  .action(async (id, options) => (await import("./approvals")).approve(id, options));

approvals
  .command("reject")
  .description("say no")
  .argument("<id>")
  .requiredOption("--reason <text>", "why, for the agent that asked")
  .option(...SERVER_OPTION)
  .action(async (id, options) => (await import("./approvals")).reject(id, options));

program
  .command("logs")
  .description("work with an Ollama server's log")
  .command("import")
  .description("add the prompts that it cut to the truncation log")
  .argument("<file>", "the log, or - for standard input")
  .option(...DATA_OPTION)
  .action(async (file, options) => (await import("./logs")).importLog(file, options));

program
  .command("audit")
  .description("work with the audit log")
  .command("verify")
  .description("check the log's hash chain; exits 1 if anything was changed")
  .option(...DATA_OPTION)
  .option("--file <export>", "check an export, and not the database")
  .option("--head <number:hash>", "a head that was saved earlier, which the log must still hold")
  .action(async (options) => {
    process.exitCode = await (await import("./audit")).verifyAudit(options);
  });

const token = program.command("token").description("work with the Bearer keys for /api/v1");

token
  .command("create")
  .description("print a new key")
  .requiredOption("--role <role>", "agent, viewer, approver or admin")
  .option("--name <text>", "what to call it in Settings", "From the command line")
  .option("--user <email>", "the person for whom it acts; only such a key can decide")
  .option("--days <number>", "how long it works (default: until it is revoked)")
  .option("--host <name...>", 'limit it to these hosts; hooks use "external agents"')
  .option(...DATA_OPTION)
  .action(async (options) => (await import("./token")).createToken(options));

token
  .command("list")
  .description("list the keys, with their last use")
  .option(...DATA_OPTION)
  .option("--json", "answer in JSON")
  .action(async (options) => (await import("./token")).listTokens(options));

token
  .command("revoke")
  .description("refuse a key from now on, and end the runs that it started")
  .argument("<key>", "its id or name")
  .option(...DATA_OPTION)
  .action(async (key, options) => (await import("./token")).revokeToken(key, options));

const config = program
  .command("config")
  .description("keep hosts, approver groups, alert rules, channels and the budget in a YAML file");

config
  .command("export")
  .description("print a running Belay's configuration; it needs an admin key")
  .option(...SERVER_OPTION)
  .action(async (options) => (await import("./config")).exportConfig(options));

config
  .command("apply")
  .description("make a running Belay match the file, or change nothing; it needs an admin key")
  .argument("<file>")
  .option("--dry-run", "only say what would change")
  .option("--prune", "allow it to retire hosts and remove whatever else the file leaves out")
  .option(...SERVER_OPTION)
  .action(async (file, options) => (await import("./config")).applyConfig(file, options));

config
  .command("schema")
  .description("print the file's JSON schema, for an editor")
  .action(async () => (await import("./config")).printSchema());

program
  .command("backup")
  .description("copy the data, while Belay runs or not, and print where the copy is")
  .argument("[folder]", "where to make it (default: backups/ in the data folder)")
  .option(...DATA_OPTION)
  .action(async (folder, options) => (await import("./backup")).backUp(folder, options));

program
  .command("restore")
  .description("put a backup in place of a stopped Belay's data, which is moved aside")
  .argument("<backup>", "a folder that `belay backup` or an upgrade made")
  .option(...DATA_OPTION)
  .action(async (backup, options) => (await import("./backup")).restore(backup, options));

program
  .command("db")
  .description("work with the database")
  .command("copy")
  .description("move a stopped Belay's data to the empty PostgreSQL database in $DATABASE_URL")
  .option(...DATA_OPTION)
  .action(async (options) => (await import("./db")).copyToPostgres(options));

program
  .command("doctor")
  .description("explain any part that is not ready")
  .option(...DATA_OPTION)
  .action(async (options) => {
    process.exitCode = await (await import("./doctor")).doctor(options);
  });

program
  .command("reset-password")
  .description("print a one-time link that sets a new password")
  .argument("<email>")
  .option(...DATA_OPTION)
  .action(async (email, options) => (await import("./way-back-in")).resetPassword(email, options));

program
  .command("sign-in-link")
  .description("print a one-time link that signs a person in for an hour, past single sign-on")
  .argument("<email>")
  .option("--admin", "also make them an admin")
  .option(...DATA_OPTION)
  .action(async (email, options) =>
    (await import("./way-back-in")).printSignInLink(email, options),
  );

program
  .command("reset-passkeys")
  .description("remove the passkeys of a person who has lost them")
  .argument("<email>")
  .option(...DATA_OPTION)
  .action(async (email, options) => (await import("./way-back-in")).resetPasskeys(email, options));
