import { comparisonView, profileView } from '../../../src/editor/review/measurement-views';
import { describeFiles } from '../../../src/editor/review/diff-view';
import type { PanelState, ReviewView, VerdictView } from '../../../src/protocol/views';
import type { Profile } from '../../../src/system/profile';

const cart = `def total(cart, coupon=None):
    """The price of a cart.

    A coupon takes a share off.
    """
    # Prices are in cents.
    price = sum(item["prise"] * item.get("count", 1) for item in cart)
    return round(price * (1 - coupon.share), 2) if coupon else price
`;
const fixWith = (key: string) =>
  describeFiles({ changes: [{ path: 'shop/cart.py', before: cart, after: cart.replace('prise', key) }] });
const newTest = describeFiles({
  changes: [
    {
      path: 'tests/test_cart.py',
      before: null,
      after: 'from shop.cart import total\n\n\ndef test_total():\n    assert total([{"price": 250}]) == 250\n',
    },
  ],
});
const rates = (factor: number) =>
  Array.from({ length: 1000 }, (_, row) => `export const rate${row} = scale('row ${row}', ${factor}); // cents\n`);
const traceback = `Traceback (most recent call last):\n  File "/srv/main.py", line 12, in <module>\n  File "/srv/shop/cart.py", line 7, in total\nKeyError: 'prise'`;

const verified: VerdictView = {
  outcome: 'verified',
  reason: 'The crash is gone. No test checks the result.',
  behaviour: [{ call: "total([{'price': 250, 'count': 3}])", before: "KeyError: 'prise'", after: '750' }],
  checks: [
    { title: 'Before the fix', status: 'passed', detail: 'The command fails at shop/cart.py:7.' },
    { title: 'After the fix', status: 'passed', detail: 'The command exits with 0.' },
    { title: 'Which code ran', status: 'passed', detail: 'The copy loaded shop/cart.py.' },
    { title: 'Rest of the project', status: 'empty', detail: 'No other test was found.' },
    { title: 'Review of the diff', status: 'passed', detail: 'Nothing is hidden.' },
  ],
  runs: [
    { title: 'Output before the fix (exit status 1)', output: traceback },
    { title: 'Output after the fix (exit status 0)', output: 'Total: 7.50', isOpen: true },
  ],
};
const withChecks = (...statuses: VerdictView['checks'][number]['status'][]) =>
  verified.checks.map((check, index) => ({ ...check, status: statuses[index], detail: '' }));

const cpu = (...amounts: number[]): Profile => ({
  kind: 'cpu',
  total: amounts.reduce((sum, amount) => sum + amount, 40),
  rows: ['find_duplicates', 'total', '<module>'].map((name, index) => ({
    function: name,
    path: 'shop/cart.py',
    line: 7 + index * 10,
    amount: amounts[index],
  })),
  summary: 'Most of the time goes to find_duplicates at shop/cart.py:7.',
  savedFile: '/state/cart.prof',
});

const steps: ReviewView['steps'] = [
  { number: 1, kind: 'action', title: 'Read shop/cart.py', detail: cart, places: [{ path: 'shop/cart.py' }] },
  {
    number: 2,
    kind: 'finding',
    title: 'The total is rounded',
    detail: '',
    places: [{ path: 'shop/cart.py', line: 8 }],
    hypothesis: 'Rounding loses a cent.',
    confidence: 'low',
    withdrawn: true,
  },
  { number: 3, kind: 'backtrack', title: 'Went back to step 1', detail: 'Rounding is not reached.', places: [] },
  { number: 4, kind: 'question', title: 'Do coupons cover shipping?', detail: 'No, only goods.', places: [] },
  {
    number: 5,
    kind: 'finding',
    title: 'Items have no such key',
    detail: 'main.py:12 builds them with "price".',
    places: [{ path: 'main.py', line: 12 }],
    methods: ['total'],
    hypothesis: 'The key is misspelt.',
    confidence: 'high',
  },
];

const item = [
  { name: 'price', type: 'int', preview: '250' },
  { name: 'title', type: 'str', preview: "'Green tea'" },
];
const started: ReviewView = {
  id: 'patch-1',
  key: 'review-1',
  task: 'fix',
  phase: 'working',
  headline: "KeyError: 'prise'",
  place: { path: 'shop/cart.py', line: 7 },
  origin: 'python main.py',
  linkable: ['shop/cart.py', 'main.py', '/srv/shop/cart.py', '/srv/main.py'],
  stage: null,
  progress: '',
  draft: '',
  waiting: null,
  question: null,
  problem: null,
  recording: null,
  hang: null,
  profile: null,
  output: null,
  steps: [],
  diagnosis: null,
  choices: [],
  files: [],
  verdict: null,
  stale: false,
  regressionTest: null,
  conversation: [],
  asking: false,
  followUpProblem: null,
  evidence: null,
  command: 'python main.py',
  declinedCommand: null,
  hasModel: true,
  canSetCommand: true,
  canVerifyInTerminal: false,
  canInvestigate: false,
  requestsSent: 0,
  usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 },
};
const recording: ReviewView['recording'] = {
  frames: [
    { path: 'main.py', line: 12, function: '<module>', variables: [] },
    {
      path: 'shop/cart.py',
      line: 7,
      function: 'total',
      variables: [
        { name: 'item', type: 'dict', preview: "{'price': 250, 'title': 'Green tea'}", children: item, cut: true },
        { name: 'coupon', type: 'NoneType', preview: 'None' },
      ],
    },
  ],
};
const diagnosis = {
  rootCause: '`total` reads the key `"prise"` at shop/cart.py:7, but main.py:12 builds each item with `"price"`.',
  manualChecks: ['Restart the server.', 'Open /cart with one item.'],
};
const fixed: Partial<ReviewView> = {
  phase: 'review',
  recording,
  diagnosis,
  files: fixWith('price'),
  verdict: verified,
  evidence: { sections: [{ title: 'shop/cart.py:1-8', text: cart }], omitted: [], notes: [] },
  requestsSent: 2,
  usage: { modelCalls: 2, inputTokens: 3120, outputTokens: 214, cost: 0.0112 },
};

const empty: PanelState = {
  entries: [],
  saved: [],
  unreadable: [],
  unwatched: [],
  mutedCount: 0,
  model: 'qwen3 (ollama)',
  notice: null,
  box: null,
  attachments: [],
  review: null,
};
const entries = Array.from({ length: 200 }, (_, index) => ({
  id: String(index),
  headline: index % 2 ? `TypeError: Cannot read properties of undefined (reading 'row${index}')` : "KeyError: 'prise'",
  place: 'shop/cart.py:7',
  origin: index === 2 ? 'python -m pytest -q tests/test_cart.py --maxfail=100' : 'python main.py',
  count: index === 1 ? 12 : 1,
  tests: index === 2 ? ['test_total', 'test_coupon'] : [],
}));
const attachments = [
  { kind: 'image', name: 'checkout.png' },
  { kind: 'text', name: 'server.log' },
] as const;
const showing = (review: Partial<ReviewView>): PanelState => ({ ...empty, review: { ...started, ...review } });
const measured = { phase: 'measured', place: null, canInvestigate: true } as const;
const waitingIn = (name: string, line: number) => [
  { path: '/usr/lib/python3/threading.py', line: 1012, function: 'run', library: true },
  { path: '/srv/shop/cart.py', line, function: name, library: false },
];

/** Every state of the panel that has a look of its own. */
export const states = {
  empty: { ...empty, model: null },
  list: {
    ...empty,
    entries: entries.slice(0, 3),
    mutedCount: 2,
    unwatched: ['npm run dev'],
    saved: (
      [
        { outcome: 'verified', standing: 'accepted' },
        { outcome: 'verified', standing: 'undecided', folder: 'shop' },
        { outcome: 'verified', standing: 'stale' },
        { outcome: 'unverified', standing: 'rejected' },
        { outcome: 'no-fix', isInterrupted: true },
        { outcome: 'no-fix' },
      ] as const
    ).map((ending, index) => ({
      id: `saved-${index}`,
      headline: entries[index].headline,
      folder: null,
      savedAt: '2026-03-02T10:15:00Z',
      ...ending,
    })),
    unreadable: ['/state/history/1.json is damaged, and was left as it is. Restore or delete it.'],
  },
  paste: { ...empty, box: 'paste', notice: { message: 'No failure was found.', actions: ['describe'], tone: 'error' } },
  describe: { ...empty, box: 'describe', attachments },
  consent: showing({
    canVerifyInTerminal: true,
    question: {
      kind: 'consent',
      command: 'python main.py',
      facts: [
        ['Folder', '/srv'],
        ['Interpreter', '/srv/.venv/bin/python'],
      ],
      caveat: 'Tracefix cannot see what was exported or activated in that terminal.',
      server: { afterwards: 'nothing', known: null, text: '', note: null, canRestart: false, isRestarted: false },
    },
  }),
  'consent-server': showing({
    question: {
      kind: 'consent',
      command: 'flask run',
      facts: [['Folder', '/srv']],
      caveat: null,
      server: {
        afterwards: 'request',
        known: null,
        text: '',
        note: 'The log names POST /orders, but not what it sent.',
        canRestart: true,
        isRestarted: false,
      },
    },
  }),
  waiting: showing({ stage: 'analyze', draft: 'The cart reads a key that', recording }),
  question: showing({ steps, question: { kind: 'fact', text: 'Is `count` ever zero?' } }),
  'new-test': showing({
    question: { kind: 'command', line: 'python -m pytest', reason: 'To run this new test.', files: newTest },
  }),
  risk: showing({ files: fixWith('price'), question: { kind: 'risk', risks: ['shop/cart.py:7 starts a process'] } }),
  access: showing({ question: { kind: 'access', text: 'The fixed code connects to localhost:5432, for real.' } }),
  cancelled: showing({
    phase: 'stopped',
    problem: { message: 'Cancelled. No fix was applied.', actions: [], tone: 'cancelled' },
  }),
  interrupted: showing({
    phase: 'stopped',
    text: traceback,
    isReopened: true,
    command: null,
    declinedCommand: 'python main.py',
    problem: { message: 'Interrupted: this investigation did not end.', actions: [], tone: 'cancelled' },
  }),
  error: showing({
    phase: 'stopped',
    problem: { message: 'Ollama did not answer. Start it, then try again.', actions: ['connectModel'], tone: 'error' },
  }),
  'no-rule': {
    ...showing({
      phase: 'review',
      hasModel: false,
      recording,
      evidence: fixed.evidence,
      problem: { message: 'No built-in rule fixes this failure.', actions: ['connectModel'], tone: 'info' },
    }),
    model: null,
  },
  'no-code-change': showing({
    phase: 'review',
    headline: "ModuleNotFoundError: No module named 'requests'",
    diagnosis: {
      rootCause: '`requests` is not installed for the Python that ran this.',
      userAction: 'Install it with `/srv/.venv/bin/python -m pip install requests`.',
      manualChecks: [],
    },
  }),
  choices: showing({
    phase: 'review',
    diagnosis: { rootCause: 'Two keys are as near to `"prise"`.', manualChecks: [] },
    choices: ['price', 'prize'].map((key) => ({ label: `Use \`"${key}"\``, files: fixWith(key) })),
  }),
  'what-changed': showing({
    phase: 'review',
    whatChanged: {
      findings: ['The failure came in with commit 3f2a91c ("Tidy the cart").'],
      files: fixWith('prize'),
      deprecations: [],
      offer: null,
    },
    choices: [{ label: 'Undo this part of commit 3f2a91c', files: fixWith('price') }],
  }),
  verified: showing(fixed),
  unverified: showing({
    ...fixed,
    command: null,
    verdict: {
      outcome: 'unverified',
      reason: 'The program is still running.',
      checks: withChecks('skipped', 'skipped', 'skipped', 'skipped', 'doubt'),
      runs: [],
    },
  }),
  'awaits-confirmation': showing({
    ...fixed,
    command: null,
    files: [...fixWith('price'), ...newTest],
    regressionTest: 'tests/test_cart.py',
    verdict: {
      outcome: 'unverified',
      reason:
        'tests/test_cart.py fails without the fix and passes with it, but only you can say that it tests what you meant.',
      awaitsConfirmation: true,
      checks: withChecks('doubt', 'passed', 'passed', 'passed', 'passed'),
      runs: [],
    },
  }),
  refuted: showing({
    ...fixed,
    steps,
    verdict: {
      ...verified,
      outcome: 'refuted',
      reason: 'It still fails.',
      checks: withChecks('passed', 'failed', 'passed', 'skipped', 'passed'),
    },
  }),
  accepted: showing({ ...fixed, phase: 'accepted', stale: true }),
  rejected: showing({ ...fixed, phase: 'rejected' }),
  opinion: {
    ...showing({
      ...fixed,
      steps: [...steps, { number: 6, kind: 'opinion', title: 'Second opinion', detail: 'It agrees.', places: [] }],
      diagnosis: { ...diagnosis, prevention: 'Make items a dataclass.', searches: ['python TypedDict key check'] },
      files: [...fixWith('price'), ...newTest],
      regressionTest: 'tests/test_cart.py',
      conversation: [{ question: 'Anywhere else?', answer: 'No. See main.py:12:\n```py\nitem = {"price": 250}\n```' }],
    }),
    attachments,
  },
  hang: showing({
    ...measured,
    task: 'hang',
    headline: 'Where it is stuck',
    hang: {
      kind: 'deadlock',
      summary: 'Two threads each wait for a lock that the other holds, in `reserve` at shop/cart.py:7.',
      threads: ['reserve', 'release'].map((name, index) => ({
        name: `Thread-${index + 1}`,
        kind: 'thread',
        state: 'blocked',
        variables: { count: '3', name: "'tea'" },
        frames: waitingIn(name, 7 + index * 9),
      })),
      handles: ['Timeout'],
    },
  }),
  profile: showing({ ...measured, task: 'cpu', headline: 'CPU profile', profile: profileView(cpu(1800, 420, 35)) }),
  faster: showing({
    ...fixed,
    task: 'cpu',
    headline: 'CPU profile',
    recording: null,
    verdict: {
      ...verified,
      runs: [],
      measurement: comparisonView({ before: cpu(1800, 420, 35), after: cpu(9, 410, 30) }),
    },
  }),
  'long-diff': showing({
    ...fixed,
    files: describeFiles({ changes: [{ path: 'rates.ts', before: rates(10).join(''), after: rates(100).join('') }] }),
  }),
} satisfies Record<string, PanelState>;

export const fullList: PanelState = { ...empty, entries };
