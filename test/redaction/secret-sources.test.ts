import { expect, it } from "vitest";
import { printsSecrets, showsSecret } from "../../src/redaction/secret-sources";

it.each([
  "cat .env",
  "head -3 .env*",
  "base64 < ~/.ssh/id_ed25519",
  "git show HEAD:config/.env.production",
  `python -c "print(open('.env').read())"`,
  "echo $DB_PASSWORD",
  `echo "$${"{api_key}"}"`,
  "echo $DATABASE_URL",
  "echo $STRIPE_KEY",
  "node -p process.env.GITHUB_TOKEN",
  "node -p process.env",
  "node -e 'console.log(process.env)'",
  "env",
  "env | sort",
  "printenv",
  "export -p",
  "set",
  "docker exec app env",
  "cat /proc/1/environ",
  "op read op://prod/db/item",
  "vault kv get kv/app",
  "pass show work/db",
  "pass work/db",
  "aws --profile prod secretsmanager get-secret-value --secret-id db",
  "aws ssm get-parameter --name db --with-decryption",
  "aws ecr get-login-password",
  "gcloud auth print-access-token",
  "az account get-access-token",
  "kubectl -n prod get secret/db -o yaml",
  "gh auth token",
  "/usr/bin/security find-generic-password -s db -w",
  "git credential fill",
  "sops -d prod.yaml",
])("knows that %j prints a secret, wherever it stands", (command) => {
  for (const place of ["§", "cd app && § && node -v", "true\n§ 2>&1 | head", 'echo "$(§)"', "sudo §"])
    expect(printsSecrets(place.replace("§", () => command)), place).toBe(true);
});

it.each([
  "npm test",
  "cat .env.example",
  "env CI=1 npm test",
  "set -e; export PORT=1; echo $HOME $PWD $MAX_TOKENS",
  "python -m venv env",
  "go env GOPATH",
  "grep -rn process.env.PORT src",
  "python - <<E\nclass A:\n  pass\nprint(event.key, self.env)\nE",
  "pytest tests/test_password.py -k token",
  "git commit -m 'Make the tests pass again'",
  "kubectl get pods",
  "gh pr list",
  "ps -ef",
])("knows that %j prints none", (command) => expect(printsSecrets(command)).toBe(false));

it.each([
  "./.env:3:MAILER=x",
  "app/.env.local-4-MAILER=x",
  ".env:MAILER=x",
  "C:\\app\\.env:3:MAILER=x",
  "DB_PASSWORD=x",
  "DSN=x",
  'declare -x API_TOKEN="x"',
  "compose.yml:9:  - STRIPE_KEY=x",
  "    12→  POSTGRES_PASSWORD: x",
  "aws_secret_access_key = x",
])("knows that the line %j shows a secret", (line) => expect(showsSecret(line)).toBe(true));

it.each([
  "Error: Invalid token: expired",
  "Error: DB_PASSWORD is not set",
  "src/env.ts:3:const port = 1",
  ".env.example:3:MAILER=",
  "cat: .env: No such file or directory",
  "--- PASS: TestLogin",
  "PWD=/home/me",
  "    login(user=user, password=password)",
])("knows that the line %j shows none", (line) => expect(showsSecret(line)).toBe(false));
