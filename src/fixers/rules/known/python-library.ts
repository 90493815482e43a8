// Public names, as `dir()` gives them in any of Python 3.9 to 3.13. Rules run nothing, so they cannot ask the user's.

export const builtinNames = `
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception ExceptionGroup
  False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError ImportError
  ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError
  MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented NotImplementedError OSError
  OverflowError PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError RecursionError
  ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError
  SyntaxWarning SystemError SystemExit TabError TimeoutError True TypeError UnboundLocalError UnicodeDecodeError
  UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning
  ZeroDivisionError abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile
  complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash
  help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
  print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars
  zip`;

export const standardModuleNames = `
  abc aifc antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii binhex bisect
  builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall
  concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal
  difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch
  fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http
  idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging
  lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt
  ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil
  platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat
  queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex
  shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl
  stat statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib
  tempfile termios textwrap this threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty
  turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg
  winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`;

export const namesByModule: Readonly<Record<string, string>> = {
  asyncio: `
    ALL_COMPLETED AbstractChildWatcher AbstractEventLoop AbstractEventLoopPolicy AbstractServer Barrier BaseEventLoop
    BaseProtocol BaseTransport BoundedSemaphore BrokenBarrierError BufferedProtocol CancelledError Condition
    DatagramProtocol DatagramTransport DefaultEventLoopPolicy Event EventLoop FIRST_COMPLETED FIRST_EXCEPTION
    FastChildWatcher Future Handle IncompleteReadError InvalidStateError LifoQueue LimitOverrunError Lock
    MultiLoopChildWatcher PidfdChildWatcher PriorityQueue Protocol Queue QueueEmpty QueueFull QueueShutDown
    ReadTransport Runner SafeChildWatcher SelectorEventLoop Semaphore SendfileNotAvailableError Server StreamReader
    StreamReaderProtocol StreamWriter SubprocessProtocol SubprocessTransport Task TaskGroup ThreadedChildWatcher
    Timeout TimeoutError TimerHandle Transport WriteTransport all_tasks as_completed coroutine
    create_eager_task_factory create_subprocess_exec create_subprocess_shell create_task current_task
    eager_task_factory ensure_future gather get_child_watcher get_event_loop get_event_loop_policy get_running_loop
    iscoroutine iscoroutinefunction isfuture new_event_loop open_connection open_unix_connection run
    run_coroutine_threadsafe set_child_watcher set_event_loop set_event_loop_policy shield sleep start_server
    start_unix_server timeout timeout_at to_thread wait wait_for wrap_future`,
  base64: `
    a85decode a85encode b16decode b16encode b32decode b32encode b32hexdecode b32hexencode b64decode b64encode
    b85decode b85encode decode decodebytes encode encodebytes standard_b64decode standard_b64encode urlsafe_b64decode
    urlsafe_b64encode z85decode z85encode`,
  collections: `ChainMap Counter OrderedDict UserDict UserList UserString defaultdict deque namedtuple`,
  copy: `Error copy deepcopy replace`,
  csv: `
    Dialect DictReader DictWriter Error QUOTE_ALL QUOTE_MINIMAL QUOTE_NONE QUOTE_NONNUMERIC QUOTE_NOTNULL
    QUOTE_STRINGS Sniffer excel excel_tab field_size_limit get_dialect list_dialects reader register_dialect
    unix_dialect unregister_dialect writer`,
  datetime: `MAXYEAR MINYEAR UTC date datetime time timedelta timezone tzinfo`,
  functools: `
    WRAPPER_ASSIGNMENTS WRAPPER_UPDATES cache cached_property cmp_to_key lru_cache partial partialmethod reduce
    singledispatch singledispatchmethod total_ordering update_wrapper wraps`,
  glob: `escape glob iglob translate`,
  hashlib: `
    algorithms_available algorithms_guaranteed blake2b blake2s file_digest md5 new pbkdf2_hmac sha1 sha224 sha256
    sha384 sha3_224 sha3_256 sha3_384 sha3_512 sha512 shake_128 shake_256`,
  heapq: `heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest`,
  itertools: `
    accumulate batched chain combinations combinations_with_replacement compress count cycle dropwhile filterfalse
    groupby islice pairwise permutations product repeat starmap takewhile tee zip_longest`,
  json: `JSONDecodeError JSONDecoder JSONEncoder dump dumps load loads`,
  logging: `
    BASIC_FORMAT BufferingFormatter CRITICAL DEBUG ERROR FATAL FileHandler Filter Formatter Handler INFO LogRecord
    Logger LoggerAdapter NOTSET NullHandler StreamHandler WARN WARNING addLevelName basicConfig captureWarnings
    critical debug disable error exception fatal getHandlerByName getHandlerNames getLevelName getLevelNamesMapping
    getLogRecordFactory getLogger getLoggerClass info lastResort log makeLogRecord raiseExceptions setLogRecordFactory
    setLoggerClass shutdown warn warning`,
  math: `
    acos acosh asin asinh atan atan2 atanh cbrt ceil comb copysign cos cosh degrees dist e erf erfc exp exp2 expm1
    fabs factorial floor fma fmod frexp fsum gamma gcd hypot inf isclose isfinite isinf isnan isqrt lcm ldexp lgamma
    log log10 log1p log2 modf nan nextafter perm pi pow prod radians remainder sin sinh sqrt sumprod tan tanh tau
    trunc ulp`,
  os: `
    DirEntry abort access altsep chdir chmod chown chroot close closerange confstr confstr_names copy_file_range
    cpu_count ctermid curdir defpath device_encoding devnull dup dup2 environ environb error extsep fchdir fchmod
    fchown fdatasync fdopen fork forkpty fpathconf fsdecode fsencode fspath fstat fstatvfs fsync ftruncate fwalk
    get_blocking get_exec_path get_inheritable get_terminal_size getcwd getcwdb getegid getenv getenvb geteuid getgid
    getgrouplist getgroups getloadavg getlogin getpgid getpgrp getpid getppid getpriority getrandom getresgid
    getresuid getsid getuid getxattr grantpt initgroups isatty kill killpg lchown linesep link listdir listxattr lockf
    login_tty lseek lstat major makedev makedirs memfd_create minor mkdir mkfifo mknod name nice open openpty pardir
    path pathconf pathconf_names pathsep pidfd_open pipe pipe2 popen pread preadv ptsname putenv pwrite pwritev read
    readlink readv register_at_fork remove removedirs removexattr rename renames replace rmdir scandir sendfile sep
    set_blocking set_inheritable setegid seteuid setgid setgroups setns setpgid setpgrp setpriority setregid setresgid
    setresuid setreuid setsid setuid setxattr splice stat stat_result statvfs statvfs_result strerror
    supports_bytes_environ symlink sync sysconf sysconf_names system tcgetpgrp tcsetpgrp terminal_size times
    times_result truncate ttyname umask uname uname_result unlink unlockpt unsetenv unshare urandom utime wait wait3
    wait4 waitid waitid_result waitpid waitstatus_to_exitcode walk write writev`,
  'os.path': `
    abspath altsep basename commonpath commonprefix curdir defpath devnull dirname exists expanduser expandvars extsep
    getatime getctime getmtime getsize isabs isdevdrive isdir isfile isjunction islink ismount join lexists normcase
    normpath pardir pathsep realpath relpath samefile sameopenfile samestat sep split splitdrive splitext splitroot
    supports_unicode_filenames`,
  pathlib: `Path PosixPath PurePath PurePosixPath PureWindowsPath UnsupportedOperation WindowsPath`,
  pickle: `
    ADDITEMS APPEND APPENDS BINBYTES BINBYTES8 BINFLOAT BINGET BININT BININT1 BININT2 BINPERSID BINPUT BINSTRING
    BINUNICODE BINUNICODE8 BUILD BYTEARRAY8 DEFAULT_PROTOCOL DICT DUP EMPTY_DICT EMPTY_LIST EMPTY_SET EMPTY_TUPLE EXT1
    EXT2 EXT4 FALSE FLOAT FRAME FROZENSET GET GLOBAL HIGHEST_PROTOCOL INST INT LIST LONG LONG1 LONG4 LONG_BINGET
    LONG_BINPUT MARK MEMOIZE NEWFALSE NEWOBJ NEWOBJ_EX NEWTRUE NEXT_BUFFER NONE OBJ PERSID POP POP_MARK PROTO PUT
    PickleBuffer PickleError Pickler PicklingError READONLY_BUFFER REDUCE SETITEM SETITEMS SHORT_BINBYTES
    SHORT_BINSTRING SHORT_BINUNICODE STACK_GLOBAL STOP STRING TRUE TUPLE TUPLE1 TUPLE2 TUPLE3 UNICODE Unpickler
    UnpicklingError dump dumps load loads`,
  random: `
    Random SystemRandom betavariate binomialvariate choice choices expovariate gammavariate gauss getrandbits getstate
    lognormvariate normalvariate paretovariate randbytes randint random randrange sample seed setstate shuffle
    triangular uniform vonmisesvariate weibullvariate`,
  re: `
    A ASCII DOTALL I IGNORECASE L LOCALE M MULTILINE Match NOFLAG Pattern PatternError RegexFlag S U UNICODE VERBOSE X
    compile error escape findall finditer fullmatch match purge search split sub subn template`,
  shutil: `
    Error ExecError SameFileError SpecialFileError chown copy copy2 copyfile copyfileobj copymode copystat copytree
    disk_usage get_archive_formats get_terminal_size get_unpack_formats ignore_patterns make_archive move
    register_archive_format register_unpack_format rmtree unpack_archive unregister_archive_format
    unregister_unpack_format which`,
  statistics: `
    NormalDist StatisticsError correlation covariance fmean geometric_mean harmonic_mean kde kde_random
    linear_regression mean median median_grouped median_high median_low mode multimode pstdev pvariance quantiles
    stdev variance`,
  string: `
    Formatter Template ascii_letters ascii_lowercase ascii_uppercase capwords digits hexdigits octdigits printable
    punctuation whitespace`,
  subprocess: `
    CalledProcessError CompletedProcess DEVNULL PIPE Popen STDOUT SubprocessError TimeoutExpired call check_call
    check_output getoutput getstatusoutput run`,
  sys: `
    abiflags activate_stack_trampoline addaudithook api_version argv audit base_exec_prefix base_prefix breakpointhook
    builtin_module_names byteorder call_tracing copyright deactivate_stack_trampoline displayhook dont_write_bytecode
    exc_info excepthook exception exec_prefix executable exit flags float_info float_repr_style get_asyncgen_hooks
    get_coroutine_origin_tracking_depth get_int_max_str_digits getallocatedblocks getdefaultencoding getdlopenflags
    getfilesystemencodeerrors getfilesystemencoding getprofile getrecursionlimit getrefcount getsizeof
    getswitchinterval gettrace getunicodeinternedsize hash_info hexversion implementation int_info intern
    is_finalizing is_stack_trampoline_active maxsize maxunicode meta_path modules orig_argv path path_hooks
    path_importer_cache platform platlibdir prefix pycache_prefix set_asyncgen_hooks
    set_coroutine_origin_tracking_depth set_int_max_str_digits setdlopenflags setprofile setrecursionlimit
    setswitchinterval settrace stderr stdin stdlib_module_names stdout thread_info unraisablehook version version_info
    warnoptions`,
  tempfile: `
    NamedTemporaryFile SpooledTemporaryFile TMP_MAX TemporaryDirectory TemporaryFile gettempdir gettempdirb
    gettempprefix gettempprefixb mkdtemp mkstemp mktemp tempdir`,
  textwrap: `TextWrapper dedent fill indent shorten wrap`,
  threading: `
    Barrier BoundedSemaphore BrokenBarrierError Condition Event ExceptHookArgs Lock RLock Semaphore TIMEOUT_MAX Thread
    ThreadError Timer active_count current_thread enumerate excepthook get_ident get_native_id getprofile gettrace
    local main_thread setprofile setprofile_all_threads settrace settrace_all_threads stack_size`,
  time: `
    CLOCK_BOOTTIME CLOCK_MONOTONIC CLOCK_MONOTONIC_RAW CLOCK_PROCESS_CPUTIME_ID CLOCK_REALTIME CLOCK_TAI
    CLOCK_THREAD_CPUTIME_ID altzone asctime clock_getres clock_gettime clock_gettime_ns clock_settime clock_settime_ns
    ctime daylight get_clock_info gmtime localtime mktime monotonic monotonic_ns perf_counter perf_counter_ns
    process_time process_time_ns pthread_getcpuclockid sleep strftime strptime struct_time thread_time thread_time_ns
    time time_ns timezone tzname tzset`,
  typing: `
    AbstractSet Annotated Any AnyStr AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator Awaitable BinaryIO
    ByteString Callable ChainMap ClassVar Collection Concatenate Container ContextManager Coroutine Counter
    DefaultDict Deque Dict Final ForwardRef FrozenSet Generator Generic Hashable IO ItemsView Iterable Iterator
    KeysView List Literal LiteralString Mapping MappingView Match MutableMapping MutableSequence MutableSet NamedTuple
    Never NewType NoDefault NoReturn NotRequired Optional OrderedDict ParamSpec ParamSpecArgs ParamSpecKwargs Pattern
    Protocol ReadOnly Required Reversible Self Sequence Set Sized SupportsAbs SupportsBytes SupportsComplex
    SupportsFloat SupportsIndex SupportsInt SupportsRound TYPE_CHECKING Text TextIO Tuple Type TypeAlias TypeAliasType
    TypeGuard TypeIs TypeVar TypeVarTuple TypedDict Union Unpack ValuesView assert_never assert_type cast
    clear_overloads dataclass_transform final get_args get_origin get_overloads get_protocol_members get_type_hints
    is_protocol is_typeddict no_type_check no_type_check_decorator overload override reveal_type runtime_checkable`,
  uuid: `
    Enum NAMESPACE_DNS NAMESPACE_OID NAMESPACE_URL NAMESPACE_X500 RESERVED_FUTURE RESERVED_MICROSOFT RESERVED_NCS
    RFC_4122 SafeUUID UUID bytes_ getnode int_ main uuid1 uuid3 uuid4 uuid5`,
};

export const namesByType: Readonly<Record<string, string>> = {
  str: `
    capitalize casefold center count encode endswith expandtabs find format format_map index isalnum isalpha isascii
    isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip
    maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines
    startswith strip swapcase title translate upper zfill`,
  bytes: `
    capitalize center count decode endswith expandtabs find fromhex hex index isalnum isalpha isascii isdigit islower
    isspace istitle isupper join ljust lower lstrip maketrans partition removeprefix removesuffix replace rfind rindex
    rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill`,
  list: `append clear copy count extend index insert pop remove reverse sort`,
  tuple: `count index`,
  dict: `clear copy fromkeys get items keys pop popitem setdefault update values`,
  set: `
    add clear copy difference difference_update discard intersection intersection_update isdisjoint issubset
    issuperset pop remove symmetric_difference symmetric_difference_update union update`,
  int: `as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer numerator real to_bytes`,
  float: `as_integer_ratio conjugate fromhex hex imag is_integer real`,
  Counter: `
    clear copy elements fromkeys get items keys most_common pop popitem setdefault subtract total update values`,
  OrderedDict: `clear copy fromkeys get items keys move_to_end pop popitem setdefault update values`,
  defaultdict: `clear copy default_factory fromkeys get items keys pop popitem setdefault update values`,
  deque: `append appendleft clear copy count extend extendleft index insert maxlen pop popleft remove reverse rotate`,
  datetime: `
    astimezone combine ctime date day dst fold fromisocalendar fromisoformat fromordinal fromtimestamp hour
    isocalendar isoformat isoweekday max microsecond min minute month now replace resolution second strftime strptime
    time timestamp timetuple timetz today toordinal tzinfo tzname utcfromtimestamp utcnow utcoffset utctimetuple
    weekday year`,
  date: `
    ctime day fromisocalendar fromisoformat fromordinal fromtimestamp isocalendar isoformat isoweekday max min month
    replace resolution strftime timetuple today toordinal weekday year`,
  timedelta: `days max microseconds min resolution seconds total_seconds`,
  Path: `
    absolute anchor as_posix as_uri chmod cwd drive exists expanduser from_uri full_match glob group hardlink_to home
    is_absolute is_block_device is_char_device is_dir is_fifo is_file is_junction is_mount is_relative_to is_reserved
    is_socket is_symlink iterdir joinpath lchmod link_to lstat match mkdir name open owner parent parents parser parts
    read_bytes read_text readlink relative_to rename replace resolve rglob rmdir root samefile stat stem suffix
    suffixes symlink_to touch unlink walk with_name with_segments with_stem with_suffix write_bytes write_text`,
  TextIOWrapper: `
    buffer close closed detach encoding errors fileno flush isatty line_buffering name newlines read readable readline
    readlines reconfigure seek seekable tell truncate writable write write_through writelines`,
  Match: `end endpos expand group groupdict groups lastgroup lastindex pos re regs span start string`,
  Pattern: `findall finditer flags fullmatch groupindex groups match pattern scanner search split sub subn`,
  Logger: `
    addFilter addHandler callHandlers critical debug error exception fatal filter findCaller getChild getChildren
    getEffectiveLevel handle hasHandlers info isEnabledFor log makeRecord manager removeFilter removeHandler root
    setLevel warn warning`,
  ArgumentParser: `
    add_argument add_argument_group add_mutually_exclusive_group add_subparsers convert_arg_line_to_args error exit
    format_help format_usage get_default parse_args parse_intermixed_args parse_known_args parse_known_intermixed_args
    print_help print_usage register set_defaults`,
  Connection: `
    DataError DatabaseError Error IntegrityError InterfaceError InternalError NotSupportedError OperationalError
    ProgrammingError Warning autocommit backup blobopen close commit create_aggregate create_collation create_function
    create_window_function cursor deserialize execute executemany executescript getconfig getlimit in_transaction
    interrupt isolation_level iterdump rollback row_factory serialize set_authorizer set_progress_handler
    set_trace_callback setconfig setlimit text_factory total_changes`,
  Cursor: `
    arraysize close connection description execute executemany executescript fetchall fetchmany fetchone lastrowid
    row_factory rowcount setinputsizes setoutputsize`,
};
