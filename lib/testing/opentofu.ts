// A real OpenTofu, and a small project for it that needs no network.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const CACHE = process.env.BELAY_TEST_CACHE ?? join(homedir(), ".cache", "belay-test");
export const OPENTOFU_FOLDER = join(CACHE, "opentofu");
export const PATH_WITH_TOFU = [join(OPENTOFU_FOLDER, "bin"), process.env.PATH].join(delimiter);
export const [OLD_SECRET, NEW_SECRET] = ["correct-horse", "battery-staple"];

export const hasOpenTofu = (): boolean => existsSync(join(OPENTOFU_FOLDER, "bin", "tofu"));

const PROJECT = `
terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}
variable "engine" { default = "15" }
variable "size" { default = "small" }
variable "workers" { default = 2 }
variable "pages" {
  type    = list(string)
  default = []
}
variable "phrase" {
  sensitive = true
  default   = "${OLD_SECRET}"
}
resource "terraform_data" "db" {
  triggers_replace = { engine = var.engine }
  input            = { login = var.phrase }
}
resource "terraform_data" "app" { input = var.size }
resource "terraform_data" "worker" { count = var.workers }
resource "local_file" "page" {
  for_each = toset(var.pages)
  filename = "site/\${each.key}.html"
  content  = var.size
}
`;

/** With these, a plan destroys 2, replaces 1, updates 1 and creates 3 resources. */
export const BIG_CHANGE = `engine = "16"
size = "large"
workers = 0
pages = ["a", "b", "c"]
phrase = "${NEW_SECRET}"
`;

export interface Project {
  folder: string;
  write(name: string, text: string): void;
  tofu(...args: string[]): string;
  /** The id and the input of each resource in the state, by its address. */
  resources(): Record<string, { id: string; input?: unknown }>;
}

/** Writes the project into `folder` and applies it once. */
export function createProject(folder: string): Project {
  const env = { ...process.env, PATH: PATH_WITH_TOFU, TF_CLI_CONFIG_FILE: "" };
  const project: Project = {
    folder,
    write: (name, text) => writeFileSync(join(folder, name), text),
    tofu: (...args) => execFileSync("tofu", args, { cwd: folder, env, encoding: "utf8" }),
    resources() {
      const all: { address: string; values: { id: string } }[] =
        JSON.parse(project.tofu("show", "-json")).values?.root_module.resources ?? [];
      return Object.fromEntries(all.map(({ address, values }) => [address, values]));
    },
  };
  mkdirSync(folder, { recursive: true });
  project.write("main.tf", PROJECT);
  project.tofu("init", `-plugin-dir=${join(OPENTOFU_FOLDER, "plugins")}`);
  project.tofu("apply", "-auto-approve");
  return project;
}
