import type { Language } from '../../failure';

/** C, C++ and Swift tools print alike, so the file's name decides. */
export function languageOfFile(file: string): Language | undefined {
  if (/\.(?:c|h|m)$/.test(file)) return 'c';
  if (/\.(?:cc|cpp|cxx|c\+\+|C|hh|hpp|hxx|tcc|ipp|inl|mm|cu|ino)$|\/c\+\+\//.test(file)) return 'cpp';
  return file.endsWith('.swift') ? 'swift' : undefined;
}
