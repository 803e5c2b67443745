// Which variables, settings and columns hold a secret. The guard and masking both go by this.

const TELLING =
  /(?:pass(?:word|wd|phrase|code)s?|secrets?|token|credentials?|(?:api|access|private|secret|master|account|license|preshared)key)$|^(?:secret|passw)|^(?:creds|psk|pepper|requirepass|masterauth|sshpass|rootpw|bindpw|phpsessid|jsessionid|sessionid)$/;
/** Alone, each of these is an everyday word. */
const TELLING_AFTER_ANOTHER = /^(?:pass|pwd|pw|key|auth|salt|cookie|signature)$/;
/** What makes such a word harmless where it comes before it, as in `public_key` and `proxy_pass`. */
const HARMLESS_KIND =
  set(`public pub publishable primary foreign unique sort partition range hash index
  cache routing idempotency dedup group topology label tag row column object s3 redis map lookup search
  shard host gpg project issue site hot short translation message config meta proxy fastcgi uwsgi
  scgi grpc set first second next last page continuation pagination cursor input output prompt eos bos pad
 `);
/** The setting is about a secret, and is none: `password_file`, `token_ttl`. */
const ABOUT =
  set(`file files path dir directory folder name names id ids url uri endpoint host port length
  len size bits ttl expiry expires expiration expire timeout lifetime interval type kind enabled enable
  disabled required policy header ref count limit min max age days seconds minutes hours authentication
  algorithm algo encryption method mode version at changed updated reset prompt field format provider
  store backend engine rotation audience issuer usage used arn stdin helper command cmd script prefix
  domain secure httponly samesite validity attempts retries scope scopes user username login email manager
  source location region class check expired fingerprint hint strength history`);
/** The setting is a number or a switch: `max_token`, `has_password`. */
const QUESTION = set(
  "max min num total has is use uses enable disable allow permit show hide skip no",
);
/** What may follow it: the form in which it is written, or which one it is. */
const VARIANTS =
  set(`base data value b hex pem json raw encoded prod production live test staging dev old
  new previous current primary secondary backup v`);
const ANY_STEM = /pass|pw|secret|token|cred|key|auth|psk|salt|pepper|seed|cookie|sig|sess|hook/i;

/** Whether a name in any style, such as `DB_PASSWORD_2`, `client-key-data` or `AccountKey`, tells of a secret. */
export function isSecretName(name: string): boolean {
  if (!ANY_STEM.test(name) || name === "NOPASSWD") return false;
  if (name === "_auth" || name === "SALT") return true;
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/([A-Z])([A-Z][a-z])/g, "$1 $2");
  const words = spaced.toLowerCase().match(/s3|[a-z]+/g) ?? [];
  if (
    /\b(?:secret id|[th]?otp seed|mfa seed|webhook url|authentication string)$/.test(
      words.join(" "),
    )
  )
    return true;
  const at = words.findLastIndex((word, index) => {
    const before = words[index - 1];
    const isTelling =
      TELLING.test(word) || (TELLING_AFTER_ANOTHER.test(word) && isQualified(word, index, words));
    return (
      isTelling &&
      !(before && HARMLESS_KIND.has(before) && /^(?:key|pass|token|cookie)$/.test(word))
    );
  });
  if (at === -1 || (at > 0 && QUESTION.has(words[0] ?? ""))) return false;
  return !words.slice(at + 1).some((it) => ABOUT.has(it));
}

/** `basic_auth` is a secret and `client_auth` a switch. `stripe_key_live` is one, and `tls_key_limits` not. */
function isQualified(word: string, index: number, words: string[]): boolean {
  if (
    word === "auth" &&
    !/^(?:basic|http|proxy|redis|rediscli|smtp|api|npm|db)$/.test(words[index - 1] ?? "")
  )
    return false;
  return index > 0 && words.slice(index + 1).every((it) => VARIANTS.has(it));
}

function set(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}
