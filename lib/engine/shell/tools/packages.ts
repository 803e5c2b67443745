import type { Call } from "../context";
import type { Arguments } from "../options";
import { isOn } from "./choices";
import { perform, target } from "./perform";
import { phrased } from "./phrases";
import { acts, cannotFollow, OPAQUE, REPORTS, type Family, type Spec } from "./spec";

const INSTALLS = acts("Installs or updates", "package");
const REFRESHES = acts("Refreshes the", "package list");
const CLEANS = acts("Empties the", "package cache");
const MARKS = acts("Changes the settings of", "package");
const REMOVES = acts("Removes", "package");
const UNINSTALLS: Spec = { also: remove };
const LOOKS: Spec = { answers: true };
const ASKS_REGISTRY: Spec = { network: true, answers: true, also: refuseAddresses };
/** Without these, the machine cannot start, be reached or serve its data. */
const VITAL =
  /^(openssh|ssh|sudo|systemd|linux-|kernel|grub|g?libc\d*$|bash$|coreutils|apt$|dpkg$|rpm$|dnf$|yum$|python3?$|network-?manager|docker|containerd|kube|postgres|mysql|mariadb|mongo|redis|nginx|apache|httpd)|[*?]/i;
const APT_DRY_RUN = "-s|--simulate|--dry-run|--just-print|--no-act";

const APT_FALSE = /^(no|false|off|without|disable|\s*[-+]?(0x)?0+)$/i;
/** Any other setting may name a program for apt to run. */
const APT_SETTING =
  /^(Dpkg::Options::=--force-conf\w+|(Acquire::Retries|DPkg::Lock::Timeout)=\d+)$/i;

const APT: Spec = {
  flags: `${APT_DRY_RUN} -y|--yes|--assume-yes -q|--quiet -f|--fix-broken -d|--download-only -a|--all-versions -V -v|--version --purge --auto-remove|--autoremove --reinstall --only-upgrade --no-install-recommends --allow-downgrades --installed --upgradable|--upgradeable --manual-installed --names-only --full --fix-missing --with-new-pkgs --no-upgrade --no-install-suggests --allow-change-held-packages --recurse`,
  values: "-t|--target-release -o|--option",
  refine: (args) => (args.all("-o").every((it) => APT_SETTING.test(it)) ? {} : OPAQUE),
  commands: {
    "list|search|show|showpkg|showsrc|policy|depends|rdepends|madison|pkgnames|stats|check": LOOKS,
    changelog: ASKS_REGISTRY,
    update: REFRESHES,
    "install|reinstall|upgrade|dist-upgrade|full-upgrade|build-dep": {
      ...INSTALLS,
      refine: (args) => (isSimulated(args) ? { act: null } : {}),
    },
    "remove|purge|autoremove|autopurge": {
      also: async (call, args) => (isSimulated(args) ? undefined : remove(call, args)),
    },
    "clean|autoclean": CLEANS,
  },
};
const PIP: Spec = {
  flags:
    "-q|--quiet -v|--verbose -V|--version -y|--yes -U|--upgrade --user --no-cache-dir --no-deps --break-system-packages",
  values: "-r|--requirement --format",
  commands: {
    "list|show|freeze|check": {
      flags: "-o|--outdated -f|--files -l|--local -e|--editable --all -u|--uptodate --not-required",
      answers: true,
    },
    index: { commands: { versions: ASKS_REGISTRY } },
    install: {
      ...INSTALLS,
      flags: "--force-reinstall --pre --no-index --require-hashes",
      values: "-i|--index-url --extra-index-url -c|--constraint -e|--editable -f|--find-links",
    },
    uninstall: REMOVES,
    cache: { commands: { "dir|info|list": REPORTS, "purge|remove": CLEANS } },
  },
};

export const PACKAGES: Family = {
  "apt apt-get apt-cache aptitude": APT,
  "apt-mark": {
    flags: "",
    commands: { "showhold|showmanual|showauto": REPORTS, "hold|unhold|manual|auto": MARKS },
  },
  "apt-file": {
    flags: "-x -i -l",
    commands: { "search|find|list|show": LOOKS, update: REFRESHES },
  },
  "add-apt-repository": {
    ...acts("Changes", "package source"),
    when: { "-L|--list": { act: null } },
  },
  "dpkg-query": LOOKS,
  "dpkg-deb": { flags: "-I|--info -c|--contents -f|--field -W|--show", operands: ["name", "text"] },
  "needs-restarting": { flags: "-r|--reboothint -s|--services -u|--useronly", answers: true },
  debsums: { flags: "-a|--all -c|--changed -e|--config -s|--silent", answers: true },
  dpkg: {
    flags:
      "-l|--list -L|--listfiles -s|--status -S|--search -p|--print-avail -c|--contents -I|--info -C|--audit -V|--verify -a|--pending -r|--remove -P|--purge --get-selections --print-architecture --print-foreign-architectures --compare-versions --version",
    when: {
      "-i|--install --configure --unpack": INSTALLS,
      "--set-selections --add-architecture": MARKS,
    },
    answers: true,
    also: async (call, args) => (args.has("-r", "-P") ? remove(call, args) : undefined),
  },
  "dnf yum microdnf dnf5": {
    flags:
      "-y|--assumeyes -q|--quiet -v|--verbose -C|--cacheonly --refresh --security --showduplicates --installed --available --all --nobest --allowerasing --version --bugfix --skip-broken --best --updates --upgrades --enabled --disabled --nogpgcheck",
    values:
      "--enablerepo --disablerepo --repo -x|--exclude --advisory --cve --setopt --whatrequires --whatprovides",
    refine: (args) =>
      args.all("--setopt").every((it) => /^(install_weak_deps|tsflags|keepcache)=/.test(it))
        ? {}
        : OPAQUE,
    commands: {
      "list|ls|info|search|provides|whatprovides|repolist|repoinfo|repoquery|deplist|check-update|updateinfo|check":
        LOOKS,
      history: {
        commands: {
          "list|info": REPORTS,
          "undo|rollback|redo": acts("Rolls back", "package change", "outage"),
        },
      },
      "install|reinstall|update|upgrade|downgrade|distro-sync|localinstall|groupinstall": INSTALLS,
      "remove|erase|autoremove": UNINSTALLS,
      "module|group|groups|versionlock": {
        commands: { "list|info": REPORTS, "install|enable|add": INSTALLS },
      },
      makecache: REFRESHES,
      clean: CLEANS,
    },
  },
  rpm: {
    flags:
      "-q|--query -V|--verify -K|--checksig -a|--all -i|--install|--info -l|--list -f|--file -p|--package -c -d -R|--requires -v -h -U|--upgrade -F -e|--erase --last --changelog --scripts --provides --whatprovides --whatrequires --nodeps --test --version",
    values: "--qf|--queryformat",
    answers: true,
    also: async (call, args): Promise<undefined> => {
      // Macros can run commands, and are expanded in file names too.
      if (
        args.operands.some((it) => /%|:\/\//.test(it)) ||
        /%[({]?(\(|lua|expand)/.test(args.all("--qf").join())
      )
        cannotFollow(call);
      // Verifying a package file runs a script from it.
      if (args.has("-V") && args.has("-p")) cannotFollow(call);
      if (args.has("--test")) return;
      if (args.has("-e")) await remove(call, args);
      else if (args.has("-U", "-F") || (args.has("-i") && !args.has("-q")))
        perform(call, INSTALLS, args.operands);
    },
  },
  zypper: {
    flags: "-n|--non-interactive -y -q -s -i",
    commands: {
      "search|se|info|if|repos|lr|list-updates|lu|list-patches|lp|packages|ps": LOOKS,
      "install|in|update|up|patch|dist-upgrade|dup": INSTALLS,
      "remove|rm": UNINSTALLS,
      "refresh|ref": REFRESHES,
      clean: CLEANS,
    },
  },
  apk: {
    flags: "-v|--verbose -q|--quiet -a -L -e -I|--installed -u|--upgradable -U --no-cache --purge",
    commands: {
      "info|list|search|policy|version|stats|audit": LOOKS,
      "add|upgrade|fix": INSTALLS,
      del: UNINSTALLS,
      update: REFRESHES,
      cache: CLEANS,
    },
  },
  pacman: {
    flags:
      "-Q|--query -S|--sync -R|--remove -U|--upgrade -F|--files -s -i -l -o -e -d -t -q -m -n -k -g -u -y|--refresh -c --noconfirm --needed",
    answers: true,
    also: async (call, args): Promise<undefined> => {
      const looks =
        args.has("-Q", "-F") || (args.has("-s", "-i", "-l", "-g") && !args.has("-c", "-u"));
      if (args.has("-R")) await remove(call, args);
      else if (args.has("-U", "-y") || !looks) perform(call, INSTALLS, args.operands);
    },
  },
  brew: {
    flags:
      "--cask --formula --versions --installed --tree --json -v|--verbose -f|--force --version --prefix",
    commands: {
      // A formula given by its path is Ruby code.
      "list|ls|info|search|outdated|deps|uses|leaves|config|doctor": ASKS_REGISTRY,
      "install|reinstall|upgrade|link|unlink|pin|unpin|tap": INSTALLS,
      "uninstall|remove|rm|autoremove": UNINSTALLS,
      update: REFRESHES,
      cleanup: { ...CLEANS, when: { "-n|--dry-run": { act: null } } },
      services: {
        commands: {
          "list|info": REPORTS,
          "start|run|restart": acts("Starts", "service"),
          "stop|kill": acts("Stops", "service", "outage"),
        },
      },
    },
  },
  "snap flatpak": {
    flags: "--all --classic --purge --app --user --system -y",
    values: "--channel --revision",
    commands: {
      "list|info|find|search|changes|services|connections|version|logs|remotes|history": LOOKS,
      "install|refresh|update|revert|enable": INSTALLS,
      "remove|uninstall": UNINSTALLS,
      "start|restart": acts("Starts", "service"),
      "stop|disable": acts("Stops", "service", "outage"),
    },
  },
  "pip pip3": PIP,
  // Yarn and pnpm load code from the project even to list it, so they are not described.
  npm: {
    flags:
      "-g|--global -a|--all -l|--long -D|--save-dev -E|--save-exact -f|--force -v|--version --json --production --ignore-scripts --no-audit --no-fund --legacy-peer-deps -S|--save --parseable",
    values: "--depth --omit",
    commands: {
      "ls|list|explain|why|root|prefix": LOOKS,
      "view|info|outdated|search|ping|whoami": ASKS_REGISTRY,
      audit: { commands: { fix: INSTALLS }, network: true },
      "install|i|add|ci|update|up|dedupe": INSTALLS,
      "uninstall|remove|rm|prune": REMOVES,
      cache: { commands: { "clean|verify": CLEANS } },
      config: {
        commands: {
          get: {
            refine: ({ operands }) =>
              /^(registry|prefix|cache)$/.test(operands.join()) ? {} : { secret: "npm's settings" },
          },
        },
      },
      unpublish: acts("Withdraws", "package", "data-loss"),
    },
  },
  gem: {
    flags: "-v|--version -l|--local -a|--all",
    commands: {
      "list|info|contents|outdated": LOOKS,
      "install|update": INSTALLS,
      "uninstall|cleanup": REMOVES,
    },
  },
  "pipx conda mamba": phrased(
    "package",
    { reads: "list|info, env list" },
    { flags: "--short --json --envs", values: "-n|--name" },
  ),
  "update-alternatives": {
    flags: "--list --display --query --get-selections",
    when: { "--set --install --auto --remove": MARKS },
  },
};

/** To apt, a word after a switch can turn it off again: `-s no`. */
function isSimulated(args: Arguments): boolean {
  return isOn(args, "-s") && !args.operands.some((word) => APT_FALSE.test(word));
}

/** Removing a package stops its service, and purging it also deletes its settings and data. */
async function remove(call: Call, args: Arguments): Promise<undefined> {
  const purges = args.has("--purge", "-P") || call.args.some((it) => /^(auto)?purge$/.test(it));
  const isVital = args.has("--nodeps") || args.operands.some((name) => VITAL.test(name));
  const action = purges
    ? acts("Purges", "package", "data-loss")
    : acts("Removes", "package", isVital ? "outage" : undefined);
  const targets = args.operands.map((name) => target("service", name));
  perform(call, action, args.operands, { targets });
}

async function refuseAddresses(call: Call, { operands }: Arguments): Promise<undefined> {
  if (operands.some((word) => /:|\.rb$|^[./~]|^[^@].*\//.test(word))) cannotFollow(call);
}
