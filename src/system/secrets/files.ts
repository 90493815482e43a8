const secretFolder = /^\.(?:git|ssh|aws|azure|gnupg|kube|docker)$/i;
const secretNames = [
  /^\.env(?:rc)?(?:$|[._-])|\.env$|^\.(?:flaskenv|dev\.vars)$/i,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|asc|tfstate|tfvars)$/i,
  /^id_(?:rsa|dsa|ecdsa|ed25519)/i,
  /^[._](?:npmrc|yarnrc(?:\.yml)?|pypirc|netrc|pgpass|htpasswd|git-credentials|my\.cnf)$/i,
  /^(?:kubeconfig|auth\.json|tokens?\.(?:json|txt)|local\.settings\.json)$/i,
  /^\.?[^.]{0,80}(?:secrets?|credentials?|passwords?|service[-_]?account)$/i,
  /(?:^|[._-])(?:token|api[-_]?key|secret|passwd|pwd?|db_?pass)(?:\.txt)?$/i,
  /(?:secret|credential|password|service[-_]?account|api[-_]?key).{0,120}\.(?:json|ya?ml|toml|ini|cfg|conf|txt|csv|xml|properties)$/i,
];

/** Whether a project path names a file that exists to hold secrets. Source code never counts. */
export function isSecretFile(file: string): boolean {
  const folders = file.split('/');
  // Windows opens `.env.` and `.env::$DATA` as `.env`.
  const name = (folders.pop() ?? '').split(':')[0]?.replace(/[. ]{1,255}$/, '') ?? '';
  const isCode = /^[^.].*\.(?:py|[cm]?[jt]sx?|go|java|rs|rb|php|cs)$/i.test(name);
  if (folders.some((folder) => secretFolder.test(folder))) return true;
  if (isCode) return false;
  return folders.some((folder) => /^\.?secrets$/i.test(folder)) || secretNames.some((pattern) => pattern.test(name));
}

/** Whether a text is a private key, whatever its file is called. */
export function isPrivateKey(text: string): boolean {
  return /^(?:-----BEGIN [A-Z ]{0,30}PRIVATE KEY|PuTTY-User-Key-File)|^\{[^]{0,2000}"private_key"/.test(
    text.trimStart(),
  );
}
