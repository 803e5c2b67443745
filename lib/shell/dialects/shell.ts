export type OtherShell = "zsh" | "dash";
