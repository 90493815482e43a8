/** The address in OLLAMA_HOST, read as Ollama's own tools read it: `host`, `:port`, `host:port` or a URL. */
export function ollamaHost(): string | undefined {
  const given = process.env.OLLAMA_HOST?.trim().replace(/^["']|["']$/g, '');
  if (!given) return undefined;
  const parts = /^([a-z]+:\/\/)?(\[[^\]]*\]|[^:/]*)(:\d+)?(\/.*)?$/i.exec(given === '::' ? '[::]' : given);
  if (!parts) return given;
  const [, scheme, host = '', port, path = ''] = parts;
  // The server reads the same variable, where these mean every address of this machine.
  const reachable = host === '' || host === '0.0.0.0' ? '127.0.0.1' : host === '[::]' ? '[::1]' : host;
  return `${scheme ?? 'http://'}${reachable}${port ?? (scheme ? '' : ':11434')}${path}`;
}
