import { matchesIn, type TextRange } from './ranges';

// Each pattern starts at a word boundary and cannot match inside its own run, which keeps the scan linear.
const keyShapes = [
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])/,
  /(?:gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt)-|dckr_pat_|pypi-AgE|xox[abeoprs]-|xapp-\d|GOCSPX-|ya29\.|hvs\.|sntry[su]_)[\w-]{16,}/,
  /(?:[sr]k_(?:live|test)_|whsec_)[A-Za-z0-9]{10,}/,
  /sk-(?:(?:proj|ant|svcacct|admin|or|live|test)-[\w-]{12,}|(?=[\w-]{0,60}[A-Z\d])[\w-]{20,})/,
  /(?:npm_|hf_|gsk_|r8_|xai-|pplx-|shp(?:at|ca|pa|ss)_|do[opr]_v1_|lin_api_|sbp_|ntn_|AGE-SECRET-KEY-)[A-Za-z0-9]{30,}/,
  // Most services now issue a short prefix and a long run of random letters, in both cases, and digits.
  /(?!sha\d)[a-z]{2,8}[_-](?:[A-Za-z\d]{1,20}[_-]){0,2}(?=[A-Za-z]{0,60}\d[\dA-Z]{0,20}[a-z]{0,20}[A-Z][A-Za-z]{0,40}\d)(?=[A-Z\d]{0,60}[a-z])(?![A-Za-z\d]{0,200}[a-z]{9})[A-Za-z\d]{30,}[\w-]*(?!\.\w)/,
  // As a test runner shortens one.
  /(?:AKIA|AIza|eyJ|gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[abp]-|npm_|hf_|shpat_)(?=[\w-]{0,40}[\dA-Z])[\w-]{4,60}(?:\.{3}|…)[\w-]*/,
  /AIza[\w-]{30,}/,
  /SG\.[\w-]{16,64}\.[\w-]{16,}/,
  /(?:SK|dapi|key-)[0-9a-f]{32}(?![A-Za-z0-9])/,
  /\d{8,10}:AA[\w-]{30,}/,
  /eyJ[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]*){0,3}/,
];
// In quoted output a key may follow an escape such as \n.
const knownKey = new RegExp(
  String.raw`(?<=^|[^\w-]|\\[nrt]|%[0-9A-F]{2})(?!(?<=\\)[nrt])(${keyShapes.map((shape) => shape.source).join('|')})`,
  'dg',
);
const urlPassword = /:\/\/[^\s:/?#"'<>]{0,256}:([^\s/"'`<>]{1,512})@(?=[\w[{$])/dg;
// A password with a raw slash is what breaks a connection string, so it is common in failures.
const databasePassword =
  /\b(?:postgres|mysql|mariadb|mongodb|redis|amqp|mssql)[\w+]{0,20}:\/\/[^\s:/@"']{0,256}:([^\s"'@]{1,256})@(?=\w)/dg;
// With no scheme: Go's `user:…@tcp(db)/shop`, and `user:…@db:3306`.
const bareLogin =
  /(?<=^|[\s"'`=(])(?!mailto:|npm:|workspace:)[\w.-]{1,64}:(?!\/\/)([^\s"'`]{1,256}?)@(?=(?:tcp6?|unix|cloudsql)?\(|\/\w|localhost\b|[\w.-]{1,253}(?::\d{2,5}\b|\/\w))/dgm;
const hostLogin =
  /(?<=["'`])(?!mailto:)\w{1,64}:(?!\/\/)((?=[^@]{0,64}\d)[^\s"'`@]{6,64})@(?=[a-z][\w.-]{1,253}["'`])/dg;
// Oracle's `user/…@host`. A package or an action with its version has the same form.
const oracleLogin =
  /(?<=^|[\s"'`=(]|thin:|oci:)[A-Za-z]\w{0,63}\/([^\s/"'`@]{3,128})@(?!v?\d+(?!\d|(?:\.\d+){3})|(?:main|master|latest|next|beta|stable|release|dev|sha256|[\da-f]{7,40})\b)(?=[\w/(])/dgm;
// In ADO and ODBC strings a password runs to the next semicolon, and in libpq's to the next space.
const connectionKey = String.raw`\b(?:server|data source|host|user id|uid|user(?:name)?|database|dbname|initial catalog|driver|dsn|port)`;
const adoValue = String.raw`(?:password|pwd)(?:=| = )(\{[^\r\n]{1,200}?\}(?=;)|[^;"'\x60\r\n]{1,200})`;
const adoPassword = new RegExp(
  String.raw`(?:${connectionKey}=|(?<=["'])${connectionKey} = )[^"'\r\n]{0,300}?; {0,4}${adoValue}`,
  'dgi',
);
const adoPasswordFirst = new RegExp(String.raw`(?<=["'])${adoValue}; {0,4}${connectionKey} ?=`, 'dgi');
const libpqPassword = new RegExp(
  String.raw`${connectionKey}=[^\s,"']{1,200} (?:\w{1,30}=[^\s,]{1,200} ){0,8}password=('[^'\r\n]{1,200}'|[^\s"'\x60]{1,200})`,
  'dg',
);
const sqlPassword =
  /\b(?:(?:USER|ROLE|LOGIN)\b[^\r\n;]{1,100}? PASSWORD(?: ?= ?| )|IDENTIFIED (?:WITH \w{1,40} )?BY )\\?'([^'\r\n\\]{1,200})\\?'/dgi;
const encodedLogin =
  /\b(?:btoa|b64encode|Buffer\.from(?=[^\r\n]{0,300}base64))\(b?["'][\w.@-]{1,80}:(?!\/\/)([^\s"']{2,200})["']/dg;
const urlToken = /:\/\/([A-Za-z0-9_-]{20,512})@(?=\w)/dg;
const webhook = /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{16,})/dg;
const authorization =
  /authorization\\?["']?\]?[ \t]{0,8}(?:=>|[:=,])[ \t]{0,8}[bf]?\\?["'`]?(?:basic|bearer|token|negotiate|ntlm|bot|api-?key) {1,8}([\w.~+/=:-]{3,})/dgi;
const bearer = /\bBearer ((?=[\w.~+/-]{0,64}\d)[\w.~+/-]{12,}=*)/dg;
const cookie = /\b(?:set-)?cookie\\?["']?: {0,8}\\?["']?([\w.-]{1,80}=[^\r\n"'\\]{4,})/dgi;
const userFlag = /(?<![\w-])(?:-u|--user|--proxy-user)(?:[ =]|["'], ?)["']?[\w.@-]{1,80}:(?!\d+\b|\/\/)([^\s"']+)/dg;
const shortPasswordFlag =
  /\b(?:(?:mysql\w{0,8}|mariadb)\b[^\r\n]{0,200}?[ "']-p|(?:sshpass|docker login|mongo(?:sh)?)\b[^\r\n]{0,200}? -p (?!\d+\b)|redis-cli\b[^\r\n]{0,200}? -a )["']?([^\s"',]{2,})/dg;
const netrcPassword = /\bmachine \S{1,253}\s{1,20}login \S{1,100}\s{1,20}password ([^\s"'\\]{1,200})/dg;
const patterns = [
  knownKey,
  urlPassword,
  databasePassword,
  bareLogin,
  hostLogin,
  oracleLogin,
  adoPassword,
  adoPasswordFirst,
  libpqPassword,
  sqlPassword,
  encodedLogin,
  urlToken,
  webhook,
  authorization,
  bearer,
  cookie,
  userFlag,
  shortPasswordFlag,
  netrcPassword,
];

/** Whether a value is a slot that the program fills in, or has been hidden already. */
export function isTemplate(value: string): boolean {
  return /^(?:\$?\{\{?[^{}]*\}\}?|\$\(.*|\$[A-Z_][A-Z_\d]*|\$[a-z_]+|%(?:\(\w+\))?[sr]|%\w+%|<[^<>]*>|\*+|\.{3})$/.test(
    value,
  );
}

const keyBoundary = /-----(BEGIN|END) [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----/g;
// A 16,384-bit RSA key has about 12,500 characters.
const longestKey = 20_000;
// What may part two lines of a key: quotes, escapes, indentation and line numbers.
const widestGap = 60;
const onlyDecoration = /^(?:\\[nr]|[^A-Za-z])*$/;

/** The body of each private key, line by line, whatever quotes, escapes or line numbers surround it. */
function privateKeyRanges(text: string): TextRange[] {
  const boundaries = [...text.matchAll(keyBoundary)];
  return boundaries.flatMap((boundary, index) => {
    const [previous, next] = [boundaries[index - 1], boundaries[index + 1]];
    const opens = boundary[1] === 'BEGIN';
    // Output may be cut, so a key can lack either of its boundaries.
    if (!opens && previous?.[1] === 'BEGIN') return [];
    const from = opens
      ? boundary.index + boundary[0].length
      : Math.max(previous?.index ?? 0, boundary.index - longestKey);
    const to = opens ? Math.min(next?.index ?? text.length, from + longestKey) : boundary.index;
    return keyLines(text, { start: from, end: to }, opens, !opens || next?.[1] === 'END');
  });
}

function keyLines(text: string, body: TextRange, isOpened: boolean, isClosed: boolean): TextRange[] {
  const ranges: TextRange[] = [];
  for (const { found: run, start, end } of matchesIn(text, body, /\\[nr]|[A-Za-z0-9+/]+=*/g)) {
    if (/^(?:\\.|\d{1,6}|\+|REDACTED|SECRET)$/.test(run)) continue;
    const inPlace = start - (ranges.at(-1)?.end ?? (isOpened ? body.start : -Infinity)) <= widestGap;
    const isFullLine = run.length >= 40 && /[A-Z\d]/.test(run.slice(1)) && (inPlace || isClosed);
    const isCutLine = run.length >= 12 && /\d/.test(run);
    const isLastLine = isClosed && body.end - end <= widestGap && onlyDecoration.test(text.slice(end, body.end));
    if (isFullLine || (inPlace && (isCutLine || isLastLine))) ranges.push({ start, end });
  }
  return ranges;
}

/** Secrets that show by their own form or by the protocol around them. */
export function findShapedSecrets(text: string): TextRange[] {
  const ranges = privateKeyRanges(text);
  // `matchAll` copies its pattern, which costs more than searching a short text.
  for (const pattern of patterns.filter((each) => text.search(each) >= 0)) {
    for (const match of text.matchAll(pattern)) {
      const [start = 0, end = 0] = match.indices?.[1] ?? [];
      // ODBC puts a password in braces, where a template has a name.
      const value = text.slice(start, end).replace(/^\{(?![\w.[\]()]*\}$|\{)|^'(?=.*'$)|(?<=^'.*)'$/g, '');
      if (!isTemplate(value)) ranges.push({ start, end });
    }
  }
  return ranges;
}
