import type { Redactor } from '../system/redaction';
import { recordedSecrets } from './capture/recorded-secrets';
import type { Inbox } from './inbox/inbox';
import type { ModelConnection } from './model/connection';
import { workspaceRoots } from './workspace';

/** For text that may come from anywhere in the window. It knows every folder's secrets, each launch's, and the keys. */
export async function workspaceRedactor(connection: ModelConnection, inbox: Inbox): Promise<Redactor> {
  const [{ createRedactor }, { learnSecrets }] = await Promise.all([
    import('../system/redaction'),
    import('../system/secrets/learn'),
  ]);
  const launches = new Set(inbox.entries.flatMap(({ capture }) => (capture.env ? [capture.env] : [])));
  const learnt = await Promise.all([
    ...workspaceRoots().map((root) => learnSecrets(root, {})),
    ...[...launches].map((env) => learnSecrets(undefined, env)),
  ]);
  return createRedactor({
    secrets: [...connection.knownKeys, ...recordedSecrets(), ...learnt.flatMap(({ secrets }) => secrets)],
  });
}
