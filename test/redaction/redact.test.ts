import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { redact } from "../../src/redaction/redact";

// Secrets are put together at run time, so that scanners find none in this file.
const random = (length, alphabet = "aZ3kQ9mB7xT1cW5nR8vL2") =>
  Array.from({ length }, (_, i) => alphabet[(i * 5 + (i >> 3)) % alphabet.length]).join("");
const token = (...parts) => parts.map((part) => (typeof part === "number" ? random(part) : part)).join("");

const TOKENS = [
  token("sk-", "ant-api03-", 40, "_-", 50),
  token("sk-", "ant-oat01-", 90),
  token("sk-", "proj-", 60),
  token("sk-", 48),
  ...["ghp", "gho", "ghs", "npm", "hf", "gsk", "whsec"].map((prefix) => token(prefix, "_", 36)),
  token("github", "_pat_", 22, "_", 59),
  token("gl", "pat-", 20),
  token("xox", "b-1234567890-", 24),
  token("AK", "IA", random(16, "ABCDEFG234567")),
  token("sk", "_live_", 24),
  token("AI", "za", 35),
  token("ya", "29.", 60),
  token("SG", ".", 22, ".", 43),
  token("pypi", "-Ag", 80),
  token("123456789", ":AA", 33),
  token("ey", "JhbGciOiJIUzI1NiJ9.ey", "J", 30, ".", 43),
];

/** § is where the secret goes. */
const PLACES = [
  "DB_PASSWORD=§",
  "export AWS_SECRET_ACCESS_KEY=§ && npm start",
  "PGPASSWORD=§ psql -h db",
  "MYSQL_PWD=§",
  "DB_PASSWORD_PROD=§",
  "SECRET_KEY_BASE=§\r\nPORT=3000",
  "ENV API_KEY §",
  "aws_secret_access_key = §",
  "aws configure set aws_secret_access_key §",
  "//registry.example/:_authToken=§",
  "spring.datasource.password=§",
  "deploy --token § --verbose",
  "deploy --api-key=§ --verbose",
  "db:\n  password: §\n  port: 5432",
  "    12→  client_secret: §",
  "x-api-key: §",
  "<password>§</password>",
  "machine example.test login me password §",
  "Server=db;User Id=sa;Password=§;Encrypt=true",
  "https://example.test/v1?access_token=§&page=2",
  "postgres://app:§@db:5432/app",
  "redis://:§@cache",
  "Authorization: Bearer §",
  "curl -H 'Proxy-Authorization: Basic §' example.test",
  '{"Authorization": "token §"}',
  "curl -u admin:§ example.test",
  "curl -s \\\n  --user 'admin:§' example.test",
  "mysql -u root -p§ app",
  "sshpass -p § ssh -p 22 host",
  "docker login -u me -p § registry",
  "sqlcmd -S db -U sa -P § -Q 'select 1'",
  "acmectl connect -u admin -p § --port 1",
  "acmectl -p § --username admin",
  "acmectl --db-pass § up",
  "acmectl --pass § up",
  "acmectl --pwd=§ up",
  "keytool -list -storepass § -v",
  "Connect-Db -Password § -Port 1",
  "java -Ddb.password=§ -jar app.jar",
  "redis-cli -h cache -a § ping",
  "ldapsearch -D cn=admin -w § -x",
  "unzip -P § a.zip",
  "7z x -p§ a.7z",
  "smbclient //nas/share -U me%§",
  "openssl rsa -passin pass:§ -in a",
  "htpasswd -bc users me §",
  "rabbitmqctl add_user me §",
  "mysqladmin -u root password §",
  "echo § | sudo -S true",
  "echo '§' | docker login -u me --password-stdin",
  "npm config set //registry.example/:_authToken §",
  "set -x API_TOKEN §",
  "SetEnv DB_PASSWORD §",
  "requirepass §",
  "DSN=app:§@tcp(db:3306)/app",
  "dial app:§@db.internal:5432/app",
  "Driver={ODBC};Uid=sa;Pwd=§;Database=app",
  "host=db user=app password=§ dbname=app",
  "env:\n  - name: DB_PASSWORD\n    value: §\n  - name: PORT",
];
const QUOTED_PLACES = [
  'PASSWORD="§" ./run',
  "login --password '§' --force",
  '{"user":"me","password":"§","port":1}',
  "{ apiKey: '§' }",
  "'secret' => '§',",
  'os.environ["API_TOKEN"] = "§"',
  'password: str = "§"',
  'token := "§"',
  'curl -u "admin:§" example.test',
  "define('DB_PASSWORD', '§');",
  "define( 'AUTH_KEY', '§' );",
  "define('NONCE_SALT', '§');",
  'props.setProperty("db.password", "§");',
  'source.setPassword("§");',
  '<add key="DbPassword" value="§" />',
  '{"name": "API_TOKEN", "value": "§"}',
  'requests.get(url, auth=("me", "§"))',
  'password <- "§"',
  'ConvertTo-SecureString "§" -AsPlainText',
  `psql -c "CREATE USER app WITH PASSWORD '§'"`,
  "alter role app login encrypted password E'§' valid until 'infinity';",
  "CREATE ROLE app NOINHERIT PASSWORD '§';",
  "ALTER USER app PASSWORD $$§$$;",
  "CREATE USER 'app'@'%' IDENTIFIED BY '§';",
  "ALTER USER app IDENTIFIED WITH caching_sha2_password BY '§';",
  'CREATE USER app IDENTIFIED BY "§";',
  "SET PASSWORD FOR 'app'@'%' = '§';",
  "SET PASSWORD FOR app = PASSWORD('§');",
  "CREATE LOGIN app WITH PASSWORD = N'§';",
  "CREATE USER MAPPING FOR me SERVER s OPTIONS (user 'me', password '§');",
  "PRAGMA key = '§';",
  "select crypt('§', gen_salt('bf'));",
];
const VALUES = ["hunter2", "swordfish", token(20, "/+", 18, "=="), "p@ss!w0rd*"];

const fill = (place, value) => place.replace("§", () => value);
const asJson = (text) => JSON.stringify({ output: `first\n${text}\nlast` });

function expectRedacted(place, secret) {
  const [text, safe] = [fill(place, secret), fill(place, "[redacted]")];
  expect(redact(text)).toBe(safe);
  expect(redact(safe)).toBe(safe);
  expect(redact(asJson(text))).toBe(asJson(safe));
}

describe("secrets", () => {
  it.each(TOKENS)("removes token %# wherever it stands", (secret) => {
    for (const place of ["§", "using § now", '["§"]', "a%3D§", "\u001b[32m§\u001b[0m", "https://§@host/repo"]) {
      // The issuer's prefix may stay.
      const safe = redact(fill(place, secret)).replace(
        /(?:whsec_|ya29\.|SG\.\[redacted]\.|pypi-|123456789:)(?=\[)/,
        "",
      );
      expect(safe).toBe(fill(place, "[redacted]"));
    }
  });

  it.each(PLACES)("removes the value in %j", (place) => {
    for (const value of VALUES) expectRedacted(place, value);
  });

  it.each(QUOTED_PLACES)("removes the value, spaces and all, in %j", (place) => {
    for (const value of [...VALUES, "correct horse, battery; staple"]) expectRedacted(place, value);
  });

  it.each([
    ["Cookie: §\nAccept: */*", "theme=dark; sid=abc123"],
    ["< set-cookie: §", "sid=abc123; Path=/; HttpOnly"],
    ['curl -H "Cookie: §" example.test', "sid=abc123"],
    ["password: §\nport: 1", "correct horse battery"],
    ['{"password":"§","port":1}', 'a\\"b\\\\'],
    ["API_TOKEN=§", token(5000)],
    ["curl -b '§' example.test", "theme=dark; sid=abc"],
    ["curl -b '§' example.test", `${"theme=dark; ".repeat(40)}sid=abc`],
    ["curl --cookie § example.test", "sid=abc"],
    ["sent PHPSESSID=§; path=/", "abc123def"],
    ["activate § now", "X7KQ2-9ZPW4-JV3BN-Q8R5T"],
    ["acmectl sync -p §", "hunter2"],
    ["acmectl sync --verbose -z §", "Trombone42"],
    ["acmectl sync --dry-run --auth §", "hunter2"],
    ["kubectl create secret generic a --from-literal=db=§", "Tr0ub4dor&3"],
    ["gh secret set A --body §", "hunter2"],
    ["xfreerdp /u:me /p:§", "swordfish"],
    ["db.createUser({user:'a',pwd:'§'})", "hunter2"],
    ["UPDATE users SET password=MD5('§')", "swordfish"],
    ["new PDO('mysql:host=a', 'root', '§')", "swordfish"],
    ["app:§@host/db", "swordfish"],
    ['#define WIFI_PSK "§"', "swordfish"],
    ["<Password><![CDATA[§]]></Password>", "swordfish"],
    ["CREATE USER app IDENTIFIED BY § DEFAULT TABLESPACE users", "tiger"],
    ["sqlplus scott/§@orcl", "tiger"],
    ["jdbc:oracle:thin:scott/§@db:1521:orcl", "tiger"],
    ["MAPS_KEY=§", token(32)],
    ["https://example.test/blob?sv=1&sig=§", token(40)],
    ["sent Bearer § upstream", token(32)],
    ["https://hooks.slack.com/services/T000/B000/§", token(24)],
  ])("removes the value in %j", expectRedacted);

  it("reaches into JSON that was escaped twice, and into a string that was cut off", () => {
    const nested = (password) => asJson(asJson(JSON.stringify({ password, port: 1 })));
    expect(redact(nested('two "words"'))).toBe(nested("[redacted]"));
    expect(redact('{"secret": "cut off he')).toBe('{"secret": "[redacted]');
  });
});

describe("private keys", () => {
  const marker = (edge, kind) => `-----${edge} ${kind}${"PRIVATE"} KEY-----`;
  const body = [token("MIIE", 60), token(30, "+/", 32), token("7", 63), "Zq8w=="];

  it.each(["", "RSA ", "OPENSSH "])("removes a whole %skey, however its lines are joined", (kind) => {
    const lines = [marker("BEGIN", kind), ...body, marker("END", kind)];
    for (const joint of ["\n", "\r\n", "\\n", " ", "\n+", "\n    12\t", '\\n" +\n  "'])
      expectRedacted("before § after", lines.join(joint));
  });

  it("removes a key that lacks either end, or has headers", () => {
    const lines = [marker("BEGIN", "EC "), ...body, marker("END", "EC ")];
    expect(redact(`${lines.slice(0, 3).join("\n")}\nZq8`)).toBe("[redacted]");
    expect(redact(`${lines.slice(0, 3).join("\n")}\nError: no such file`)).toBe("[redacted]\nError: no such file");
    expect(redact(lines.slice(2).join("\n"))).toBe("[redacted]");
    const encrypted = redact(lines.toSpliced(1, 0, "Proc-Type: 4,ENCRYPTED", "").join("\n"));
    for (const line of body) expect(encrypted).not.toContain(line);
  });
});

const ORDINARY = [
  "max_tokens: 100",
  '{"input_tokens": 123456, "token_type": "bearer"}',
  "token: string",
  "password?: string;",
  "Unexpected token: }",
  "SyntaxError: Unexpected token: 'export'",
  "auth.test.ts:12",
  "src/token:12:5: undefined name",
  "PWD=/x OLDPWD=/home/me",
  "commit 3f786850e387550fdab836ed7e6dc881de23001b",
  "--- PASS: TestRun_IntegrationV2FetchMalformed (0.00s)",
  "All tests pass: `go test ./...`",
  "Auth{Username: username, Password: password}, nil",
  "failed to get token: context deadline exceeded",
  "const token = await getToken();",
  "token = response.token",
  "login(user=user, password=password)",
  "{ apiKey: process.env.API_KEY, secret: secret }",
  'if (token === "abcd") return;',
  'print("token:", token)',
  "GH_TOKEN=$TOKEN gh pr list",
  `GITHUB_TOKEN: $${"{{ secrets.GITHUB_TOKEN }}"}`,
  'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" example.test',
  "id-token: write",
  "TOKEN_URL=https://example.test/token PASSWORD_FILE=/run/db",
  "  --token string   the token to use",
  "http://localhost:5173/@vite/client ssh://git@example.test:22/repo",
  "docker run -u 1000:1000 -p 80:80 app && mkdir -p out",
  "task-runner-configuration-for-2024 sk-learn-compatible-estimator",
  'key: "name", sort_key=len',
  "Error: Invalid token: expired",
  "token: expired",
  "Invalid password: too short",
  "bad token: malformed",
  "auth failed, refresh_token: revoked",
  'FATAL: password authentication failed for user "app"',
  "Access denied for user 'root'@'localhost' (using password: YES)",
  "Enter password:\nERROR 1045 (28000)",
  "PASS: Rational('0.5', '100') -> 1/200",
  "test_parse_iso8601_with_utc_offset sha256WithRSAEncryption Uint8ClampedArray XMLHttpRequestUpload2",
  "numpy-1.26.4-cp310-cp310-manylinux_2_17_x86_64.whl v2.1.358-rc.1+gc98bc4cd3",
  "/tmp/tmppj1fq7o2/src/i18n/k8s_v1beta1/OAuth2PKCEFlow.test.tsx:12:5",
  "session_id=fffff083-8032-496a-81ae-244c3c25ea0f FFFFF083-8032-496A-81AE-244C3C25EA0F",
  "a1b2c3d..9f8e7d6c5b4a attractor restore x7kq2z at 0x00007f8e4c0b2d10",
  "ERR_PNPM_LOCKFILE_CONFIG_MISMATCH TS2345 ECONNREFUSED CVE-2024-3094 2026-02-12T10-30-00Z",
  "cargo test -p sha2_asm && go test -bench=. && find . -print0 && mysql -u root -p app",
  "docker pull node:20@sha256:abc && npm i old@npm:lodash@3",
  "V4L2_PIX_FMT_SGRBG10P libhdf5-103-1t64 HeuristicGCDFailed",
  "Cells are identified by coordinates",
];

it.each(ORDINARY)("leaves %j alone", (text) => {
  expect(redact(text)).toBe(text);
  expect(redact(asJson(text))).toBe(asJson(text));
});

it("changes nothing the second time", () => {
  const piece = fc.constantFrom(
    ...TOKENS,
    ...ORDINARY,
    ...[...PLACES, ...QUOTED_PLACES].map((p) => fill(p, "hunter2")),
  );
  const cut = fc.tuple(piece, fc.nat(80), fc.constantFrom(" ", "\n", "\\n", ", ", '"', ""));
  const property = fc.property(fc.array(cut), (pieces) => {
    const once = redact(pieces.map(([text, length, joint]) => text.slice(0, length) + joint).join(""));
    expect(redact(once)).toBe(once);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

// A quadratic pattern would take hours on these, and an overflowing one would throw.
it.each([
  "a",
  " ",
  "\\",
  "key=",
  'key="',
  "password",
  "password: a ",
  "cookie:a= ",
  "eyJ-",
  "sk-",
  "://a:",
  "curl -u ",
  "curl \\\n",
  `-----BEGIN ${"PRIVATE"} KEY-----`,
  `PRIVATE KEY ${"1".repeat(99)}`,
])("gets through a megabyte of %j and still finds what follows", (bait) => {
  const safe = redact(`${bait.repeat(2 ** 20 / bait.length)}\n\nsee DB_PASSWORD=hunter2`);
  expect(safe.slice(-22)).toBe("DB_PASSWORD=[redacted]");
});
