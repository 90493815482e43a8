import { secretsOf, type HttpRequest } from '../../system/http-request';

const most = 200;
let secrets: readonly string[] = [];

export function learnSecretsOf(request: HttpRequest): void {
  secrets = [...new Set([...secretsOf({ request }), ...secrets])].slice(0, most);
}

/** The credentials in the requests that failed in this window. A failure may quote one, whether or not it is run again. */
export function recordedSecrets(): readonly string[] {
  return secrets;
}
