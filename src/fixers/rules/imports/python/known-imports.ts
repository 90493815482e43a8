import { namesByModule } from '../../known/python-library';
import { keysListing, namesUnder, type NameTable } from '../../spelling/vocabulary';
import { namesByOtherModule } from './module-table';

/** The names that are usually imported one by one, and that mean one thing wherever they are met. */
const usualNames: NameTable = {
  abc: 'ABC ABCMeta abstractmethod',
  argparse: 'ArgumentParser Namespace',
  array: 'array',
  base64: 'b64decode b64encode urlsafe_b64decode urlsafe_b64encode',
  bisect: 'bisect bisect_left bisect_right insort',
  calendar: 'isleap monthrange',
  collections: 'ChainMap Counter OrderedDict UserDict UserList defaultdict deque namedtuple',
  'collections.abc': 'MutableMapping MutableSequence MutableSet',
  'concurrent.futures': 'ProcessPoolExecutor ThreadPoolExecutor as_completed',
  configparser: 'ConfigParser',
  contextlib:
    'ExitStack asynccontextmanager closing contextmanager nullcontext redirect_stderr redirect_stdout suppress',
  contextvars: 'ContextVar',
  copy: 'copy deepcopy',
  csv: 'DictReader DictWriter',
  dataclasses: 'InitVar asdict astuple dataclass field fields is_dataclass',
  datetime: 'date datetime timedelta timezone',
  decimal:
    'Decimal InvalidOperation ROUND_CEILING ROUND_DOWN ROUND_FLOOR ROUND_HALF_EVEN ROUND_HALF_UP ROUND_UP getcontext',
  difflib: 'SequenceMatcher get_close_matches unified_diff',
  'email.message': 'EmailMessage',
  'email.mime.multipart': 'MIMEMultipart',
  'email.mime.text': 'MIMEText',
  enum: 'Enum Flag IntEnum IntFlag StrEnum auto',
  fnmatch: 'fnmatch',
  fractions: 'Fraction',
  functools: 'cache cached_property cmp_to_key lru_cache partial reduce singledispatch total_ordering wraps',
  getpass: 'getpass',
  glob: 'glob',
  graphlib: 'TopologicalSorter',
  hashlib: 'md5 sha1 sha256 sha512',
  heapq: 'heapify heappop heappush heappushpop nlargest nsmallest',
  http: 'HTTPStatus',
  'html.parser': 'HTMLParser',
  importlib: 'import_module',
  io: 'BytesIO StringIO TextIOBase TextIOWrapper',
  ipaddress: 'ip_address ip_network',
  itertools: `accumulate chain combinations combinations_with_replacement count cycle dropwhile filterfalse groupby islice
    pairwise permutations product repeat starmap takewhile tee zip_longest`,
  json: 'JSONDecodeError JSONEncoder',
  logging: 'getLogger',
  math: 'acos asin atan atan2 ceil cos degrees exp fabs factorial floor fsum gcd hypot isclose isnan isqrt log10 log2 pi prod radians sin sqrt tan',
  operator: 'attrgetter itemgetter methodcaller',
  os: 'environ getcwd getenv listdir makedirs',
  'os.path': 'abspath basename dirname expanduser isdir isfile splitext',
  pathlib: 'Path PurePath PurePosixPath PureWindowsPath',
  pprint: 'pformat pprint',
  queue: 'LifoQueue PriorityQueue Queue',
  random: 'Random choice randint random randrange sample shuffle uniform',
  statistics: 'fmean mean median pstdev stdev variance',
  string: 'Template ascii_letters ascii_lowercase ascii_uppercase punctuation',
  subprocess: 'CalledProcessError PIPE Popen check_output',
  sys: 'argv stderr stdin stdout',
  tempfile: 'NamedTemporaryFile TemporaryDirectory mkdtemp',
  textwrap: 'dedent shorten',
  threading: 'Lock RLock Thread',
  time: 'monotonic perf_counter sleep time',
  types: 'MappingProxyType MethodType SimpleNamespace',
  typing: `Annotated Any AsyncIterator Awaitable Callable ClassVar DefaultDict Deque Dict Final FrozenSet Generator Generic
    Hashable IO Iterable Iterator List Literal Mapping NamedTuple NewType NoReturn Optional Protocol Self Sequence Set
    TYPE_CHECKING TextIO Tuple Type TypeVar TypedDict Union cast overload runtime_checkable`,
  unittest: 'TestCase',
  'unittest.mock': 'AsyncMock MagicMock Mock patch',
  'urllib.parse': 'parse_qs parse_qsl quote quote_plus unquote urlencode urljoin urlparse urlsplit',
  'urllib.request': 'urlopen',
  uuid: 'UUID uuid4 uuid5',
  zipfile: 'ZipFile',
  zoneinfo: 'ZoneInfo',
};

/** The attributes that tell a class from a variable or module of the same name. */
const classMembers: NameTable = {
  datetime:
    'combine fromisoformat fromordinal fromtimestamp max min now strftime strptime today utcfromtimestamp utcnow',
  date: 'fromisocalendar fromisoformat fromordinal fromtimestamp max min today',
  timezone: 'utc',
  chain: 'from_iterable',
  patch: 'dict object',
  environ: 'get items pop setdefault copy',
  stderr: 'write flush',
  stdout: 'write flush',
  stdin: 'read readline readlines',
};

/** Modules, by the name that they are usually given. */
const aliases: NameTable = {
  ET: 'xml.etree.ElementTree',
  dt: 'datetime',
  ft: 'functools',
  it: 'itertools',
  mp: 'multiprocessing',
  op: 'operator',
  osp: 'os.path',
  tk: 'tkinter',
  np: 'numpy',
  npt: 'numpy.typing',
  nn: 'torch.nn',
  nx: 'networkx',
  pd: 'pandas',
  plt: 'matplotlib.pyplot',
  px: 'plotly.express',
  sa: 'sqlalchemy',
  sns: 'seaborn',
  st: 'streamlit',
  tf: 'tensorflow',
  ElementTree: 'xml.etree.ElementTree',
  minidom: 'xml.dom.minidom',
  mock: 'unittest.mock',
  path: 'os.path',
  ttk: 'tkinter.ttk',
};

/** The names of a standard module, where they are listed. */
export function standardNames(module: string): ReadonlySet<string> | undefined {
  return namesUnder(namesByModule, module) ?? namesUnder(namesByOtherModule, module);
}

export function listedModules(): string[] {
  return [...Object.keys(namesByModule), ...Object.keys(namesByOtherModule)];
}

/** Whether a standard module has every one of the names. Undefined when its names are not listed. */
export function standardModuleHas(module: string, wanted: readonly string[]): boolean | undefined {
  const names = standardNames(module);
  const isInner = (name: string): boolean =>
    listedModules().some((other) => `${other}.`.startsWith(`${module}.${name}.`));
  if (!names && !wanted.some(isInner)) return undefined;
  const mayBeUnlisted = (name: string): boolean =>
    name.startsWith('_') || (/^[A-Z\d_]+$/.test(name) && !Object.hasOwn(namesByModule, module));
  return wanted.every((name) => names?.has(name) || isInner(name) || mayBeUnlisted(name));
}

/** The listed standard modules that have the name. */
export function standardModulesWith(name: string): string[] {
  return listedModules().filter((module) => standardNames(module)?.has(name));
}

/** The standard module that a name such as `defaultdict` is usually imported from. */
export function usualModuleOf(name: string): string | undefined {
  return keysListing(usualNames, name)[0];
}

export function isClassMember(name: string, member: string): boolean {
  return namesUnder(classMembers, name)?.has(member) ?? false;
}

/** The module behind a conventional short name, such as `np` or `ET`. */
export function moduleKnownAs(name: string): string | undefined {
  return Object.hasOwn(aliases, name) ? aliases[name] : undefined;
}

/** Python 2's modules, by where their contents went. */
export const movedModules: ReadonlyMap<string, string> = new Map(
  Object.entries({
    cPickle: 'pickle',
    cStringIO: 'io',
    cookielib: 'http.cookiejar',
    HTMLParser: 'html.parser',
    httplib: 'http.client',
    StringIO: 'io',
    urllib2: 'urllib.request',
    urlparse: 'urllib.parse',
  }),
);

/** The names that well-known libraries supply. */
export const libraryNames: NameTable = {
  'django.http': 'Http404 HttpResponse HttpResponseRedirect JsonResponse',
  'django.shortcuts': 'get_object_or_404 redirect render',
  'django.urls': 'include path re_path reverse reverse_lazy',
  fastapi: 'APIRouter BackgroundTasks Body Depends FastAPI HTTPException Query Request Response UploadFile status',
  flask: `Blueprint Flask Response abort current_app flash g jsonify make_response redirect render_template
    render_template_string request send_file send_from_directory session url_for`,
  jinja2: 'DictLoader Environment FileSystemLoader PackageLoader StrictUndefined Template select_autoescape',
  pydantic: 'BaseModel ConfigDict EmailStr Field ValidationError field_validator model_validator',
  pytest: 'approx fixture mark raises',
  sqlalchemy: 'Boolean Column DateTime Float ForeignKey Integer String Text create_engine func select',
  'sqlalchemy.orm': 'DeclarativeBase Mapped Session declarative_base mapped_column relationship sessionmaker',
};
