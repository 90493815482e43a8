import bash from 'highlight.js/lib/languages/bash';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import json from 'highlight.js/lib/languages/json';
import php from 'highlight.js/lib/languages/php';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import sql from 'highlight.js/lib/languages/sql';
import swift from 'highlight.js/lib/languages/swift';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { createLowlight } from 'lowlight';

/** A run of one line's text in one colour. */
export interface Span {
  readonly text: string;
  /** highlight.js's class names. */
  readonly scope: string;
  /** It differs from the other side of a diff. */
  readonly marked?: boolean;
}

const lowlight = createLowlight({ bash, cpp, csharp, go, ini, java, json, php, python, ruby, rust, sql, swift });
lowlight.register({ typescript, xml, yaml });
lowlight.registerAlias({ typescript: ['javascript', 'js', 'jsx', 'mjs', 'cjs'], cpp: 'c', python: 'pyi', ini: 'cfg' });

/** Minified code takes the grammars far too long. */
const longestLine = 2000;

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

/** Each line's spans. `language` is a name or a file's extension; an unknown one gets no colours. */
export function highlight(lines: readonly string[], language: string): Span[][] {
  if (!lowlight.registered(language) || lines.some((line) => line.length > longestLine)) {
    return lines.map((text) => [{ text, scope: '' }]);
  }
  const rows: Span[][] = [[]];
  const visit = (node: Node, scope: string): void => {
    if (node.type === 'element') {
      for (const child of node.children) visit(child, (node.properties.className as string[]).join(' '));
    } else if (node.type === 'text') {
      node.value.split('\n').forEach((text, index) => {
        if (index > 0) rows.push([]);
        if (text) rows.at(-1)?.push({ text, scope });
      });
    }
  };
  for (const node of lowlight.highlight(language, lines.join('\n')).children) visit(node, '');
  return rows;
}
