const editorLink =
  /\[((?:[^[\]]|\[\d*\]){1,400})\]\((?:vscode-[\w-]+:|file:|https:\/\/(?:file|vscode-remote|untitled)\+)(?:[^()]|\([^()]*\))*\)|<a href=['"][^>]*>([^<]*)<\/a>/g;

/** Output copied from a VS Code notebook has its paths and line numbers as links. This leaves their text. */
export function withoutLinks(line: string): string {
  return line.includes('](') || line.includes('</a>') ? line.replace(editorLink, '$1$2') : line;
}
