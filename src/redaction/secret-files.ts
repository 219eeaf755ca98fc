// Files that hold secrets, known by name or by a private key inside. No checkpoint holds them, and no step keeps their text.

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;

/** Tools' own files. Whatever follows the name makes a variant of it: `.env.local`, `.npmrc~`, `id_rsa_work`. */
const TOOL_FILE = new RegExp(
  `^(?:\\.${anyOf(`env envrc flaskenv npmrc pypirc pgpass htpasswd git-credentials dev.*\\.vars netrc s3cfg boto dockercfg
    my\\.cnf terraformrc vault[_-](?:token|pass|password) secrets? \\w+_history`)}|_netrc)(?![a-z])`,
);
const SSH_KEY = /(?:^|[^a-z])(?:id|ssh_host)_(?:rsa|dsa|ecdsa|ed25519)/;
/** Anywhere among the extensions: `prod.env.bak`, `server.key.2024`. But `process.env.PORT` is code. */
const EXTENSION =
  /(?<!process|import\.meta)\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|kubeconfig|tfvars|tfstate)(?![a-z])/;
const FOLDER = /(?:^|\/)\.(?:ssh|aws|gnupg|kube|secrets)(?![a-z])/;
const KNOWN_PATH =
  /(?:^|\/)(?:\.docker\/config\.json|gh\/hosts\.yml|wp-config\.php|local\.settings\.json|token\.json)$/;

/** Words that name a secret in a settings file, and a mere subject in source code: `secrets.yaml`, but not `secrets.ts`. */
const SECRET_WORD = new RegExp(
  [
    `(?:^|[^a-z])${anyOf("credentials creds secrets? passwords api[_-]?keys? access[_-]?keys? kube[_-]?config")}(?:$|\\.)`,
    `^\\.?${anyOf("credentials secrets kubeconfig client_secret")}[_ -](?!scan|manager|detect)`,
    "(?:service[_-]?account|firebase-adminsdk).*(?:\\.json$|key\\.)",
  ].join("|"),
);
const SETTINGS = anyOf("jsonc? ya?ml toml ini txt conf config cfg xml properties csv plist");
const SETTINGS_FILE = new RegExp(`\\.${SETTINGS}(?![a-z])|^\\.?[^.]*$|^\\.?(?:credentials|secrets|kubeconfig)\\.`);
const SOURCE_FILE = new RegExp(
  `\\.${anyOf(`[cm]?[jt]sx? pyi? rb go rs java kts? scala swift [ch] cc [ch]pp cs php exs? erl hs lua dart vue svelte astro
    tf nix sql proto mdx? rst adoc html? s?css svg png jpe?g gif snap pub schema\\.json`)}$`,
);
const TEMPLATE = new RegExp(`[._-](?:example|sample|template|tmpl|dist)(?:\\.${SETTINGS})?$`);

/** What editors and file managers put around the name of a copy. */
const WRAPPING = /^(?:copy of |\.#|\._|#)|\.~\d+~$|[~#]/g;
/** What is added within the name of a copy, or of the file for one stage. */
const COPY_MARK = new RegExp(
  [
    " ?\\([^()]*\\)",
    `[._ -]+${anyOf(`bak bk bkp backup old new orig original copy saved? prev previous te?mp sw[a-p] rej gz zip
      local dev development test staging stage prod production live`)}(?![a-z])`,
    "[._ -]+v?\\d+(?![a-z])",
    "\\d+(?=$|\\.)",
  ].join("|"),
  "g",
);

/** No secret file's path lacks all of these, and most paths do, which spares a large tree the rest. */
const HINT =
  /(?:^|[/ #])\.|env|secret|cred|key|pass|token|kube|netrc|id_|_host|hosts|account|admin|wp-|settings|\.(?:p[e\dfp]|jks|kdbx|ovpn|tf)/;
/** No file system allows a longer one. */
const LONGEST_NAME = 255;

/** By its path alone, with forward slashes. Backups, copies and variants of a secret file count too. */
export function isSecretFile(path: string): boolean {
  const lowerCased = path.toLowerCase();
  if (!HINT.test(lowerCased)) return false;
  const folder = lowerCased.slice(0, lowerCased.lastIndexOf("/") + 1);
  const name = lowerCased.slice(folder.length).slice(-LONGEST_NAME).replace(WRAPPING, "");
  if (TEMPLATE.test(name)) return false;
  if (FOLDER.test(folder)) return true;

  const original = name.replace(COPY_MARK, "");
  const isSource = SOURCE_FILE.test(original);
  return [name, original].some((each) => {
    if (TOOL_FILE.test(each) || KNOWN_PATH.test(folder + each)) return true;
    if (isSource) return false;
    if (FOLDER.test(each) || EXTENSION.test(each) || SSH_KEY.test(each)) return true;
    return SETTINGS_FILE.test(each) && (SECRET_WORD.test(each) || /(?:^|\/)secrets\/$/.test(folder));
  });
}

const PEM_HEADER = "BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}";
const LINE_BREAK = "(?:[\\r\\n]|\\\\{1,4}[rn])";
const BASE64 = "[A-Za-z0-9+/]";

/** A header as it starts a file that was encoded whole, as in a kubeconfig or a Kubernetes secret. */
const encodedHeader = (kind: string) => btoa(`-----BEGIN ${kind}PRIVATE KEY`).slice(0, -4);

/** Each needs a body after its header, so that code which only mentions a header is not taken for a key. */
const PRIVATE_KEY = new RegExp(
  [
    `${PEM_HEADER}(?:[ \\t]{0,8}${LINE_BREAK}(?:\\s|\\\\{1,4}[rn]){0,80}${BASE64}{3}|[^-]{0,80}?${BASE64}{40})`,
    `${anyOf(["", "RSA ", "DSA ", "EC ", "OPENSSH ", "ENCRYPTED ", "PGP "].map(encodedHeader).join(" "))}${BASE64}{20}`,
    "PuTTY-User-Key-File-\\d: [a-z]",
    "AGE-SECRET-KEY-1[A-Z0-9]{58}",
    '"kty"[^{}]{0,2000}"d" ?: ?"[\\w-]{40}|"d" ?: ?"[\\w-]{40}[^{}]{0,4000}"kty"',
  ].join("|"),
);
const KEY_HINT = /PRIVATE KEY|LS0tLS1CRUdJTi|PuTTY-User|AGE-SECRET|"kty"/;

/** PEM, OpenSSH, PGP, PuTTY, age or JWK, on its own or inside other text. */
export const holdsPrivateKey = (text: string): boolean => KEY_HINT.test(text) && PRIVATE_KEY.test(text);
