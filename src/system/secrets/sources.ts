// The files that secrets are kept in. They are read only to know what to remove, and nothing of them is passed on.
import path from 'node:path';
import { listFolder } from '../files';
import { shareThread } from '../share-thread';
import { isTestPath } from '../test-paths';
import { isSecretFile } from './files';
import { formatOf } from './formats';
import { secrecyOf } from './names';

export type EnvironmentVariables = Readonly<Record<string, string | null | undefined>>;

export interface SecretSource {
  readonly file: string;
  /** `secrets` exist to hold them, `settings` may, and `data` and `code` count only for their secret-named values. */
  readonly kind: 'secrets' | 'settings' | 'data' | 'code';
}

const kinds: readonly SecretSource['kind'][] = ['secrets', 'settings', 'data', 'code'];
const deepestFolder = 5;
const mostFolders = 500;
const skippedFolder =
  /^(?:\.(?!env$|devcontainer$|vscode$|secrets?$|config$|streamlit$|aws$|docker$|kube$).*|node_modules|venv|site-packages|__pycache__|dist|build|target|vendor|locales?|i18n|l10n|lang|translations)$/;
const skippedFile =
  /\.(?:example|sample|template|dist)\b|\.(?:md|rst|pub|crt|sh)$|^\.git(?:ignore|keep)$|[.-]lock\b|schema|^readme/i;
const settingsPath =
  /conf(?:ig\w*)?\b|settings|compose|(?:^|\/)\.?(?:app(?:lication)?|values|env\w*|database|db|local|prod\w*)[.-]|\.(?:ini|cfg|cnf|properties)$/i;
const settingsCode =
  /(?:^|\/)(?:\w*(?:settings|config|secrets?|credentials|constants|keys)|(?:settings|config)\/\w+)\.(?:py|[cm]?[jt]s|rb|php)$/i;
const inHome = `.pgpass .netrc _netrc .npmrc .pypirc .my.cnf .git-credentials .aws/credentials .docker/config.json
  AppData/Roaming/postgresql/pgpass.conf`.split(/\s+/);
/** Where Docker and Podman put a container's secrets. */
const mountedSecrets = '/run/secrets';

function sourceKind(file: string): SecretSource['kind'] | undefined {
  if (isSecretFile(file)) return 'secrets';
  if (settingsCode.test(file)) return 'settings';
  if (/\.(?:py|[cm]?[jt]s)$/.test(file)) return isTestPath(file) ? undefined : 'code';
  const format = formatOf(file);
  if (format && format !== 'table' && settingsPath.test(file)) return 'settings';
  return format && !isTestPath(file) ? 'data' : undefined;
}

/** A project's sources, the likeliest first, and the names of its files and folders. */
export async function projectSources(root: string): Promise<{ sources: SecretSource[]; names: string[] }> {
  const sources: SecretSource[] = [];
  const names = [path.basename(root)];
  const folders = [{ folder: '', depth: 0 }];
  for (const { folder, depth } of folders) {
    for (const entry of listFolder(path.join(root, folder))) {
      await shareThread();
      const file = folder + entry.name;
      names.push(entry.name.split('.', 1)[0] ?? '');
      if (!entry.isDirectory()) {
        const kind = skippedFile.test(entry.name) ? undefined : sourceKind(file);
        if (kind) sources.push({ file: path.join(root, file), kind });
      } else if (depth < deepestFolder && folders.length < mostFolders && !skippedFolder.test(entry.name)) {
        folders.push({ folder: `${file}/`, depth: depth + 1 });
      }
    }
  }
  return { sources: sources.sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind)), names };
}

/** What a program with these variables finds outside its project: its user's logins, and files such as `DB_PASSWORD_FILE`. */
export function outsideSources(variables: EnvironmentVariables, root = ''): SecretSource[] {
  const named = Object.entries(variables).flatMap(([name, file]) => {
    const isSecret = secrecyOf(name.replace(/_?(?:FILE|PATH)$/, '')) ?? /^(?:PGPASSFILE|NETRC)$/.test(name);
    return file && isSecret && /(?:FILE|PATH|NETRC|CREDENTIALS)$/.test(name) ? [path.resolve(root, file)] : [];
  });
  const home = variables.HOME ?? variables.USERPROFILE;
  const mounted = home ? listFolder(mountedSecrets).map(({ name }) => path.join(mountedSecrets, name)) : [];
  const logins = home ? inHome.map((file) => path.join(home, file)) : [];
  return [...named, ...logins, ...mounted].map((file) => ({ file, kind: 'secrets' }));
}
