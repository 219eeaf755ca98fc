// Files that hold secrets whatever they look like inside. No checkpoint holds them, and no step keeps their text.

const SECRET = [
  /(?:^|\/)\.env(?:rc|[._-][^/]*)?$/,
  /\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfvars\.json|tfstate|tfstate\.backup)$/,
  /(?:^|\/)id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*$/,
  /(?:^|\/)(?:\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dev\.vars(?:\.\w+)?)|[._]netrc|kubeconfig)$/,
  /(?:^|\/)\.?(?:credentials|secrets?|client_secret[^/]*|service[_-]?account[^/]*key)\.(?:json|ya?ml|toml|ini|txt)$/,
  /(?:^|\/)(?:credentials|service[_-]account\.json|\.docker\/config\.json|\.kube\/config)$/,
  /(?:^|\/)\.(?:ssh|aws|gnupg|secrets)(?:\/|$)/,
];
const SECRET_FILE = new RegExp(SECRET.map(({ source }) => source).join("|"), "i");
const TEMPLATE = /[._-](?:example|sample|template|dist)$/i;

export const isSecretFile = (path: string): boolean => SECRET_FILE.test(path) && !TEMPLATE.test(path);
