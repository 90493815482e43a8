const action = /\{\{([^]*?)\}\}|\{\{/g;
const input = /^-?\s*\.Input\.(\w+)\s*(?:\|\s*default\s+"((?:[^"\\]|\\.)*)"\s*)?-?$/;

/** The first action that is not `{{ .Input.name }}`, with or without `| default "text"`. Its line counts from 0. */
export function findBadAction(template: string): { text: string; line: number } | undefined {
  const bad = [...template.matchAll(action)].find(([, body = '']) => !input.test(body));
  return bad && { text: bad[0].slice(0, 60), line: template.slice(0, bad.index).split('\n').length - 1 };
}

/** One pass, so braces within a value stay text. */
export function renderTemplate(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(action, (whole, body: string = '') => {
    const [, name, fallback = ''] = input.exec(body) ?? [];
    if (name === undefined) return whole;
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    return value || fallback.replace(/\\(.)/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
  });
}
