import { Agent } from 'undici';

export { fetch } from 'undici';

// Node's own fetch gives up after 300 s of silence, and a model on a CPU can need longer to read its prompt.
export const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
