/** Whether a line begins a declaration, and so is a safe place to start colouring code. */
export function startsDeclaration(line: string): boolean {
  return /^\s*(?:async |export |pub )*(?:def|class|function|func|fn|impl|const|interface|public|private) \w/.test(line);
}
