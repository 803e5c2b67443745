// What kind of thing a task asks for, by its English words.

export const QUESTION =
  /^(how|what|which|why|where|when|who|is|are|was|were|has|did|does|any|show|list|check|find out|tell)\b/i;
export const CLEANING =
  /\b(free|clean|clear|delet|remov|prun|purg|reclaim|tid[yi]|wip|full|room|drop|eras|trim|thin\b|flush|expir|discard|rid\b)/i;
export const NEGATION = /\b(not|never|no|without|unless|if)\b|n['’]t\b/i;
export const SPACE = /\b(disk|space|storage|full|room)\b/i;
