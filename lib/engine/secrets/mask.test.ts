import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { maskText } from "./mask";
import { MASK } from "./spans";
import { MaskingStream } from "./stream";

const GITHUB = `ghp_${"a1B2".repeat(9)}`;
const KEY = generateKeyPairSync("rsa", { modulusLength: 2048 })
  .privateKey.export({ type: "pkcs8", format: "pem" })
  .toString();
const KEY_BODY = KEY.trim().split("\n").slice(1, -1);

describe("maskText", () => {
  it.each([
    [`cloned with «${GITHUB}».`],
    [`key «AKIA${"Q7".repeat(8)}» is live`],
    [`cookie «eyJ${"a".repeat(12)}.${"b".repeat(12)}.${"c".repeat(12)}»`],
    ["DB_PASSWORD=«hunter2»"],
    ["DB_PASSWORD=«hunter2»\r\nDB_USER=shop\r\n"],
    ["MYSQL_PWD=«a&b»"],
    ["export API_KEY='«two words»'"],
    ["GET /cb?token=«abc123»&page=2"],
    ["Server=db;Password=«s3cret»;Timeout=5"],
    ["  token: «abcdef»"],
    ['{"user": "shop", "password": "«p\\"w»", "port": 5432}'],
    ['"{\\"secret\\":\\"«abc»\\"}"'],
    ["aws_secret_access_key = «wJalr/K7MDENG+bPx»"],
    ["restart the db, the password is «hunter2»."],
    ["The password for the admin user is «swordfish», thanks"],
    ["log in with password «hunter22» and look"],
    ["postgres://shop:«p@ss»@db.example:5432/orders"],
    ["redis://:«hunter2»@cache.example"],
    ["> Authorization: Basic «c2hvcDpodW50ZXIy»"],
    ["root 812 mysql -u root -p«hunter2» orders"],
    ["run curl -u admin:«hunter2xyz» against staging"],
    ["curl -s --user 'admin:«hunter2xyz»' https://shop.example"],
    ["docker login -u bob -p «hunter2xyz»"],
    ["tool --password «hunter2» --verbose"],
    ["Password: `«hunter2»`, and token: `S3_TOKEN`"],
    ["**Password:** «hunter2» and **API key**: `«abc123»`"],
    ["The password is `«hunter2»`. The secret is `/run/key1`."],
    ["数据库密码：«hunter2»，不要外传"],
    ["口令是 `«hunter2»`。密码：见保险库"],
    ["SECRET_KEY_BASE=«0a1b»\nDB_PASSWORD_2=«x»\nENCRYPTION_KEY=«k»\nSTRIPE_KEY_LIVE=«s»"],
    ['DB_PASSWORD=«open sesame; now»\nSMTP_PASS=«a;b=c» # rotated\napp.env:3:API_TOKEN=«a"b c»'],
    ["db:\n  password: «correct horse battery»\n  clientSecret: «p;q»\n  port: 5432"],
    ["//r.example/:_auth=«Ym9i»"],
    ["spring.datasource.password = «two words»"],
    ["user=bob password=«ab;cd» host=db"],
    ["PGPASSWORD=«abc» psql shop\nAPI_KEY=«abc» deploy --now\nA_TOKEN=«abc» B=2"],
    ["    client-key-data: «LS0tLS1CRUdJTg==»\n    certificate-authority-data: LS0tLS1DQQ=="],
    ["AccountName=shop;AccountKey=«ab+c/d==»;EndpointSuffix=core.example"],
    ["[Interface]\nPrivateKey = «yAnz5TF=»\nPublicKey = xTIBA5r=\nPresharedKey = «FpCyhws=»"],
    ['requirepass «open»\nmasterauth "«two words»"\n  auth_pass «1111»\nmaxmemory 2gb'],
    ['1) "requirepass"\n2) "«open»"'],
    ["machine git.example login bob password «open»"],
    ["db.example:5432:shop:app:«open»"],
    ["define( 'DB_PASSWORD', '«open»' ); $conf['smtp_pass'] = '«x»';"],
    ['<password>«open»</password><add key="ApiKey" value="«x»"/><port>25</port>'],
    ["- name: DB_PASSWORD\n  value: «open sesame»\n- name: DB_HOST\n  value: db"],
    ['{\n  "name": "API_TOKEN",\n  "value": "«x»"\n}, {"name":"DB_PASS","value":"«y»"}'],
    ["- value: «open sesame»\n  name: DB_PASSWORD\n- value: db\n  name: DB_HOST"],
    ['[{"value": "«x»", "name": "API_TOKEN"}, {"value": "db", "name": "DB_HOST"}]'],
    ['db:\n  password:\n    «open»\n  token:\n    "«a b»"\n  secret:\n    name: db'],
    ['Environment="DB_PASSWORD=«open sesame»" "API_TOKEN=«a b»" "MODE=a b"'],
    ['"Env": ["PATH=/bin", "DB_PASSWORD=«open sesame»"]\n  - \'API_TOKEN=«a b»\''],
    ['["sh", "-c", "PGPASSWORD=«abc» psql shop"]'],
    ["user shop on >«open» ~* +@all\nrocommunity «open» 10.0.0.0/8"],
    ["  password: |\n    «first line»\n    «second»\n  user: shop"],
    ["data:\n  tls.crt: «q83v»\n  user: «YWRtaW4=»\nkind: Secret\nmetadata:\n  name: db"],
    ["kind: Secret\nstringData:\n  dsn: «plain words»\n  conf: |\n    «a: b»\ntype: Opaque"],
    ["data:\n  user: «YWRtaW4=»\n  level: info"],
    ['{\n  "data": {\n    "a": "«q83v»",\n    "b": "«3q0=»"\n  },\n  "kind": "Secret"\n}'],
    ['    {"apiVersion":"v1","data":{"a":"«q83v»"},"kind":"Secret","metadata":{"name":"db"}}'],
    ['{"auths":{"r.example":{"auth":"«Ym9iOm9wZW4=»"}}}'],
    ["postgres://shop:«a/b+c»@db.example/orders amqp://u:«12/x»@mq"],
    [`https://«${"a1".repeat(20)}»@git.example/shop shop:«open»@tcp(db:3306)/shop`],
    ["https://blob.example/a?sv=2024&sig=«ab%2Bc»&se=1"],
    ["> Cookie: sid=«abc»; theme=«dark»\n< Set-Cookie: sid=«abc»; Path=/; Max-Age=60"],
    [
      " id | name | password \n----+------+----------\n  1 | ann  | «open» \n  2 | bob  | \n(2 rows)",
    ],
    ["+----+-----+\n| api_key | n |\n+----+-----+\n| «a»|«b» | 1 |\n+----+-----+"],
    ["id,pw_token,city\n1,«open»,Bonn\n\n2,3,4"],
    [" passwd\n--------\n «open»\n(1 row)"],
    ["name  password  city\n----  --------  ----\nann   «open»      Bonn"],
    ["-[ RECORD 1 ]--\nname     | ann\npassword | «open»"],
    ["bob:«$6$saltsalt$abcdefghijklmnopqrstuv»:19000:0"],
    [`«lin_api_${"a1".repeat(20)}» «shpat_${"0f".repeat(16)}»`],
  ])("masks the marked part of %j", (marked) => {
    expect(maskText(marked.replace(/[«»]/g, ""))).toBe(marked.replace(/«.*?»/g, MASK));
  });

  it.each([
    "PWD=/srv/shop OLDPWD=/srv",
    "the token limit is 4096, max_tokens=512, tokens: 12",
    "Never put a password in a command. The password is stored in the vault.",
    "The password is required. The token is expired.",
    "cat: /etc/passwd: Permission denied",
    "passwd: password updated successfully",
    "Access denied for user 'root' (using password: YES)",
    "error: invalid token: expired",
    "Enter password: \nnext line",
    "PASSWORD_FILE=/run/secrets/db TOKEN=$CI_TOKEN password: <yours> secret: {{ vault }}",
    "PasswordAuthentication no",
    "secrets:\n  - db_password\nsecret:\n  items:\n- value: db\n- name: API_TOKEN",
    `sha256:${"9f86d081".repeat(8)} 550e8400-e29b-41d4-a716-446655440000`,
    "https://shop.example:8443/a@b ssh://git@git.example/shop task-0123456789abcdef0123456789abcdef",
    "Use the --password flag with care.",
    "docker run -u 1000:1000 -p 80:80 shop",
    "docker login -u bob --password-stdin",
    "curl -u admin https://shop.example:8443",
    "mkdir -p var/log; mysql -P3306 -p orders",
    "PUBLIC_KEY=abc SORT_KEY=id CACHE_KEY_PREFIX=shop TOKEN_TTL=3600 KEYBOARD=de MONKEY=1",
    "password_encryption = scram-sha-256\nsecretName: db\nkey: app\ntopologyKey: zone",
    "proxy_pass http://app:8080;\nssl_certificate_key /etc/ssl/Shop.key;\nauth_basic off;",
    "AWS_ACCESS_KEY_FILE=creds GOOGLE_APPLICATION_CREDENTIALS=/etc/app/sa.json tests_passed=12",
    "Password reset\n--------------\nAsk the desk.",
    "ops ALL=(root) NOPASSWD: SERVICES\nHandlePowerKeyLongPress=ignore\nclient_auth=optional",
    "- Secrets: Vault holds them, see `<secret:key>`",
    'password = os.getenv("DB_PASSWORD")',
    "Token: ask the engineer on call",
    "First the token, then the rest\nis sent, as always",
    'kind: ConfigMap\ndata:\n  level: info\n  mode: production\n  port: "8080"',
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password\n      name: db",
    "| Secret | Where |\n|---|---|\n| `DB_PASSWORD` | the vault |\n| Deploy key | CI |",
    "  Column  | Type | Nullable\n----------+------+---------\n password | text | not null\n city | text | x",
    "NAME   TYPE     DATA\ndb     Opaque   2",
    "app.log:1234:error:disk:full of logs",
    "http://web:8080/@vite/client https://shop.example/u/a:b@c",
  ])("leaves %j alone", (text) => {
    expect(maskText(text)).toBe(text);
  });

  it("masks known values wherever they stand, but not very short ones", () => {
    expect(maskText("a.b*c then xa.b*cx, 1", ["a.b*c", "1", ""])).toBe(`${MASK} then x${MASK}x, 1`);
  });

  it.each([
    ["whole", KEY],
    ["unterminated", KEY.replace(/-----END.*/, "")],
    ["with Windows line ends", KEY.replaceAll("\n", "\r\n")],
    ["behind a prefix", KEY.replace(/^(?=.)/gm, "id_rsa:12: ")],
    ["in JSON", JSON.stringify({ key: KEY })],
    ["on one line", KEY.replaceAll("\n", " ")],
  ])("masks a private key that is %s, and nothing after it", (_, text) => {
    const masked = maskText(`${text}\nNever delete /var/db.`);
    for (const line of KEY_BODY) expect(masked).not.toContain(line);
    expect(masked).toContain("\nNever delete /var/db.");
    expect(masked.split("\n")).toHaveLength(text.split("\n").length + 1);
  });

  it("keeps the number of lines, and changes nothing the second time", () => {
    const piece = fc.constantFrom(
      ...[
        "password",
        "token",
        "=",
        ": ",
        " is ",
        " ",
        "\n",
        '"',
        "'",
        ".",
        "&",
        "@",
        "x://u:",
        MASK,
      ],
      ...["abc1", "known value", "word", GITHUB, "Authorization: Bearer ", "--password ", KEY],
    );
    const text = fc.array(piece, { maxLength: 12, size: "max" }).map((pieces) => pieces.join(""));
    const property = fc.property(text, (original) => {
      const masked = maskText(original, ["known value", "mask"]);
      expect(masked.split("\n")).toHaveLength(original.split("\n").length);
      expect(maskText(masked, ["known value", "mask"])).toBe(masked);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  // A quadratic pattern would need minutes for any of these.
  it.each([
    ...[
      "a",
      " ",
      "eyJ",
      "eyJaaaaaaaaa.",
      "://a:",
      "://",
      'token="\\',
      "token:",
      "token ",
      "mysql ",
    ],
    ...[
      "password for ",
      "token=a&",
      "token=.",
      "token=${",
      "?sig=",
      "a|token\n",
      "data:\n ",
      "Cookie: a=",
      "a-",
      "\ntoken=a b",
      '"data":{',
      "name: token\n",
      '{"value":"',
      '"token=a b',
      "token:\n ",
      "-----BEGIN PRIVATE KEY-----",
      "Authorization: ",
    ],
  ])("gets through a megabyte of %j", (piece) => {
    const text = `-----BEGIN PRIVATE KEY-----\n${piece.repeat(1e6 / piece.length)}!\nend of text`;
    expect(maskText(text, ["aaaab"]).endsWith("\nend of text")).toBe(true);
  });
});

describe("a value that goes on below its name", () => {
  it.each([
    [
      'passwords:\n  - hunter2\n  - "two words"\nport: 80',
      `passwords:\n  - ${MASK}\n  - "${MASK}"\nport: 80`,
    ],
    ["api_keys:\n- abc123\n- def456", `api_keys:\n- ${MASK}\n- ${MASK}`],
    ['SIGNING_KEY="one\ntwo\nthree"\nPORT=80', `SIGNING_KEY="${MASK}\n${MASK}\n${MASK}"\nPORT=80`],
    ["SALT=a9f3k2\nOTP_SEED=JBSWY3DP", `SALT=${MASK}\nOTP_SEED=${MASK}`],
  ])("is masked in %j", (text, masked) => expect(maskText(text)).toBe(masked));

  it.each([
    "secrets:\n  - db_password",
    "Passwords:\n- Rotate\n- Audit",
    "imagePullSecrets:\n  - name: registry",
    "sort_keys:\n  - created_at",
    'MOTD="hello\nthere"',
    "RANDOM_SEED=42",
    'TOKEN="$(\nvault2 read app)"',
  ])("stays readable in %j", (text) => expect(maskText(text)).toBe(text));
});

describe("MaskingStream", () => {
  it.each([
    ["table", "id | password\n---+---------\n", (n) => `${n} | open${n}\n`, 20_000],
    ["Secret", "data:\n  release: ", () => "b3Blbm9wZW5vcGVu", 20_000],
  ])("masks all of a long %s", (_, head, piece, count) => {
    const stream = new MaskingStream([]);
    const pieces = [head, ...Array.from({ length: count }, (_, n) => piece(n)), "\n"];
    const masked = pieces.map((it) => stream.write(it)).join("") + stream.end();
    expect(masked.match(/open\d|b3Bl/)?.[0]).toBeUndefined();
  });

  it("gives what maskText gives, however the text is cut and flushed", () => {
    const longLine = ` ${GITHUB} é😀 hunter2 password=abc1 filler`.repeat(1500);
    const text = `start\n${KEY}${longLine}\n${KEY}token: abc1`;
    const expected = maskText(text, ["hunter2"]);
    const cuts = fc.array(fc.oneof(fc.nat(2000), fc.nat(text.length)), { size: "medium" });
    const property = fc.property(cuts, (positions) => {
      const stream = new MaskingStream(["hunter2"]);
      const ends = [...positions.sort((a, b) => a - b), text.length];
      const pieces = ends.map(
        (end, i) => stream.write(text.slice(ends[i - 1], end)) + stream.flush(),
      );
      expect(pieces.join("") + stream.end() === expected).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 15 });
  });
});
