/**
 * What other languages call things, by the type that lacks the name. In a form, `$` is the receiver and `$1` an argument.
 * The key gives the count of arguments, or has no parentheses for a plain read. A form that starts with `.` only renames.
 */
export type Habits = Readonly<Record<string, string>>;

const pythonSized: Habits = {
  'length size len length() size() len()': 'len($)',
  'isEmpty() is_empty()': 'not $',
  'includes(1) contains(1) has(1)': '$1 in $',
  'toString() to_string()': 'str($)',
};

export const pythonHabits: Readonly<Record<string, Habits>> = {
  list: {
    ...pythonSized,
    'push(1) add(1) push_back(1)': '.append',
    'addAll(1)': '.extend',
    'shift()': '$.pop(0)',
    'unshift(1)': '$.insert(0, $1)',
    'join(1)': '$1.join($)',
    'concat(1)': '$ + $1',
    'slice(2)': '$[$1:$2]',
    'slice(1)': '$[$1:]',
    'get(1) at(1)': '$[$1]',
  },
  tuple: pythonSized,
  str: {
    ...pythonSized,
    'trim()': '.strip',
    'trimStart() trimLeft()': '.lstrip',
    'trimEnd() trimRight()': '.rstrip',
    'toUpperCase() toUpper() upcase() uppercase() to_upper()': '.upper',
    'toLowerCase() toLower() downcase() lowercase() to_lower()': '.lower',
    'indexOf(1)': '.find',
    'lastIndexOf(1)': '.rfind',
    'replaceAll(2)': '.replace',
    'padStart(1) padStart(2)': '.rjust',
    'padEnd(1) padEnd(2)': '.ljust',
    'charAt(1)': '$[$1]',
    'substring(2) slice(2)': '$[$1:$2]',
    'substring(1) slice(1)': '$[$1:]',
    'equals(1)': '$ == $1',
    'repeat(1)': '$ * $1',
  },
  dict: {
    ...pythonSized,
    'has_key(1) containsKey(1) hasOwnProperty(1)': '$1 in $',
    'iteritems() entries() entrySet()': '.items',
    'iterkeys() keySet()': '.keys',
    'itervalues()': '.values',
    'getOrDefault(2)': '.get',
    'put(2) set(2)': '$[$1] = $2',
  },
  set: { ...pythonSized, 'append(1) push(1)': '.add', 'delete(1)': '.discard', 'extend(1) addAll(1)': '.update' },
  deque: { ...pythonSized, 'push(1)': '.append', 'shift()': '.popleft', 'unshift(1)': '.appendleft' },
  json: { 'stringify(1)': '.dumps', 'parse(1)': '.loads' },
  int: { 'toString()': 'str($)' },
  float: { 'toString()': 'str($)' },
};

const scriptSized: Habits = {
  'size len count length() size() len() count()': '$.length',
  'isEmpty()': '$.length === 0',
  'contains(1) has(1) include(1)': '.includes',
  'index(1)': '.indexOf',
};
const scriptCollection: Habits = {
  'length length() size()': '$.size',
  'isEmpty()': '$.size === 0',
  'includes(1) contains(1) containsKey(1)': '.has',
  'remove(1) discard(1)': '.delete',
};

export const scriptHabits: Readonly<Record<string, Habits>> = {
  list: {
    ...scriptSized,
    'append(1) add(1)': '.push',
    'extend(1) addAll(1)': '$.push(...$1)',
    'insert(2)': '$.splice($1, 0, $2)',
    'copy()': '.slice',
    'any(1)': '.some',
    'all(1)': '.every',
    'each(1)': '.forEach',
    'get(1)': '$[$1]',
  },
  text: {
    ...scriptSized,
    'strip()': '.trim',
    'lstrip()': '.trimStart',
    'rstrip()': '.trimEnd',
    'upper() toUpper() upcase()': '.toUpperCase',
    'lower() toLower() downcase()': '.toLowerCase',
    'find(1)': '.indexOf',
    'rfind(1)': '.lastIndexOf',
    'rjust(1) rjust(2) padLeft(1) padLeft(2)': '.padStart',
    'ljust(1) ljust(2) padRight(1) padRight(2)': '.padEnd',
    'zfill(1)': "$.padStart($1, '0')",
    'join(1)': '$1.join($)',
    'equals(1)': '$ === $1',
  },
  set: { ...scriptCollection, 'push(1) append(1)': '.add' },
  map: { ...scriptCollection, 'put(2)': '.set', 'items()': '.entries', 'keySet()': '.keys' },
  json: { 'dumps(1)': '.stringify', 'loads(1)': '.parse' },
  mapping: { 'keys()': 'Object.keys($)', 'values()': 'Object.values($)', 'items() entries()': 'Object.entries($)' },
};

/** Undefined names, and what this language has in their place. */
export const pythonNameHabits: Habits = {
  'null nil': 'None',
  this: 'self',
  'xrange(1) xrange(2) xrange(3)': 'range',
  'raw_input() raw_input(1)': 'input',
  'unicode(1) String(1)': 'str',
  'parseInt(1)': 'int',
  'parseFloat(1)': 'float',
  'println(1) puts(1)': 'print',
};

export const scriptNameHabits: Habits = {
  'None nil': 'null',
  self: 'this',
  'print(1) print(2) print(3) println(1)': 'console.log',
  'str(1)': 'String',
  'float(1)': 'Number',
  'len(1)': '$1.length',
};

/** `count` is undefined for a name that is not called. */
export function formOf(habits: Habits | undefined, name: string, count: number | undefined): string | undefined {
  const key = count === undefined ? name : `${name}(${count || ''})`;
  return Object.entries(habits ?? {}).find(([keys]) => keys.split(' ').includes(key))?.[1];
}
