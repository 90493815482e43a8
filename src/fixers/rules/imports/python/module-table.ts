// Public names in any of Python 3.9 to 3.13, without long runs of constants: a name that is absent may still exist.

export const namesByOtherModule: Readonly<Record<string, string>> = {
  abc: `ABC ABCMeta WeakSet abstractclassmethod abstractmethod abstractproperty abstractstaticmethod get_cache_token
    update_abstractmethods`,
  argparse: `Action ArgumentDefaultsHelpFormatter ArgumentError ArgumentParser ArgumentTypeError BooleanOptionalAction
    FileType HelpFormatter MetavarTypeHelpFormatter Namespace ONE_OR_MORE OPTIONAL PARSER REMAINDER
    RawDescriptionHelpFormatter RawTextHelpFormatter SUPPRESS ZERO_OR_MORE`,
  array: `ArrayType array typecodes`,
  ast: `AST Add And AnnAssign Assert Assign AsyncFor AsyncFunctionDef AsyncWith Attribute AugAssign AugLoad AugStore
    Await BinOp BitAnd BitOr BitXor BoolOp Break Bytes Call ClassDef Compare Constant Continue Del Delete Dict
    DictComp Div Ellipsis Eq ExceptHandler Expr Expression ExtSlice FloorDiv For FormattedValue FunctionDef
    FunctionType GeneratorExp Global Gt GtE If IfExp Import ImportFrom In Index IntEnum Interactive Invert Is IsNot
    JoinedStr LShift Lambda List ListComp Load Lt LtE MatMult Match MatchAs MatchClass MatchMapping MatchOr
    MatchSequence MatchSingleton MatchStar MatchValue Mod Module Mult Name NameConstant NamedExpr NodeTransformer
    NodeVisitor Nonlocal Not NotEq NotIn Num Or Param ParamSpec Pass Pow PyCF_ALLOW_TOP_LEVEL_AWAIT PyCF_ONLY_AST
    PyCF_OPTIMIZED_AST PyCF_TYPE_COMMENTS RShift Raise Return Set SetComp Slice Starred Store Str Sub Subscript Suite
    Try TryStar Tuple TypeAlias TypeIgnore TypeVar TypeVarTuple UAdd USub UnaryOp While With Yield YieldFrom alias arg
    arguments auto boolop cmpop comprehension contextmanager copy_location dump excepthandler expr expr_context
    fix_missing_locations get_docstring get_source_segment increment_lineno iter_child_nodes iter_fields keyword
    literal_eval main match_case mod nullcontext operator parse pattern slice stmt type_ignore type_param unaryop
    unparse walk withitem`,
  atexit: `register unregister`,
  binascii: `Error Incomplete a2b_base64 a2b_hex a2b_hqx a2b_qp a2b_uu b2a_base64 b2a_hex b2a_hqx b2a_qp b2a_uu crc32
    crc_hqx hexlify rlecode_hqx rledecode_hqx unhexlify`,
  bisect: `bisect bisect_left bisect_right insort insort_left insort_right`,
  bz2: `BZ2Compressor BZ2Decompressor BZ2File compress decompress open`,
  calendar: `Calendar Day FRIDAY HTMLCalendar IllegalMonthError IllegalWeekdayError LocaleHTMLCalendar
    LocaleTextCalendar MONDAY Month SATURDAY SUNDAY THURSDAY TUESDAY TextCalendar WEDNESDAY calendar day_abbr day_name
    firstweekday isleap leapdays month month_abbr month_name monthcalendar monthrange prcal prmonth setfirstweekday
    timegm weekday weekheader`,
  cmath: `acos acosh asin asinh atan atanh cos cosh e exp inf infj isclose isfinite isinf isnan log log10 nan nanj
    phase pi polar rect sin sinh sqrt tan tanh tau`,
  cmd: `Cmd`,
  code: `InteractiveConsole InteractiveInterpreter compile_command interact`,
  codecs: `BOM BOM32_BE BOM32_LE BOM64_BE BOM64_LE BOM_BE BOM_LE BOM_UTF16 BOM_UTF16_BE BOM_UTF16_LE BOM_UTF32
    BOM_UTF32_BE BOM_UTF32_LE BOM_UTF8 Codec CodecInfo EncodedFile IncrementalDecoder IncrementalEncoder StreamReader
    StreamReaderWriter StreamRecoder StreamWriter backslashreplace_errors decode encode getdecoder getencoder
    getincrementaldecoder getincrementalencoder getreader getwriter ignore_errors iterdecode iterencode lookup
    lookup_error namereplace_errors open register register_error replace_errors strict_errors
    xmlcharrefreplace_errors`,
  'collections.abc': `AsyncGenerator AsyncIterable AsyncIterator Awaitable Buffer ByteString Callable Collection
    Container Coroutine Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping
    MutableSequence MutableSet Reversible Sequence Set Sized ValuesView`,
  colorsys: `hls_to_rgb hsv_to_rgb rgb_to_hls rgb_to_hsv rgb_to_yiq yiq_to_rgb`,
  'concurrent.futures': `ALL_COMPLETED BrokenExecutor CancelledError Executor FIRST_COMPLETED FIRST_EXCEPTION Future
    InvalidStateError ProcessPoolExecutor ThreadPoolExecutor TimeoutError as_completed wait`,
  configparser: `BasicInterpolation ConfigParser ConverterMapping DEFAULTSECT DuplicateOptionError
    DuplicateSectionError ExtendedInterpolation Interpolation InterpolationDepthError InterpolationError
    InterpolationMissingOptionError InterpolationSyntaxError LegacyInterpolation MAX_INTERPOLATION_DEPTH
    MissingSectionHeaderError MultilineContinuationError NoOptionError NoSectionError ParsingError RawConfigParser
    SafeConfigParser SectionProxy UNNAMED_SECTION`,
  contextlib: `AbstractAsyncContextManager AbstractContextManager AsyncExitStack ContextDecorator ExitStack aclosing
    asynccontextmanager chdir closing contextmanager nullcontext redirect_stderr redirect_stdout suppress`,
  contextvars: `Context ContextVar Token copy_context`,
  dataclasses: `Field FrozenInstanceError InitVar KW_ONLY MISSING asdict astuple dataclass field fields is_dataclass
    make_dataclass replace`,
  decimal: `BasicContext Clamped Context ConversionSyntax Decimal DecimalException DecimalTuple DefaultContext
    DivisionByZero DivisionImpossible DivisionUndefined ExtendedContext FloatOperation HAVE_CONTEXTVAR HAVE_THREADS
    Inexact InvalidContext InvalidOperation MAX_EMAX MAX_PREC MIN_EMIN MIN_ETINY Overflow ROUND_05UP ROUND_CEILING
    ROUND_DOWN ROUND_FLOOR ROUND_HALF_DOWN ROUND_HALF_EVEN ROUND_HALF_UP ROUND_UP Rounded Subnormal Underflow
    getcontext localcontext setcontext`,
  difflib: `Differ HtmlDiff IS_CHARACTER_JUNK IS_LINE_JUNK Match SequenceMatcher context_diff diff_bytes
    get_close_matches ndiff restore unified_diff`,
  dis: `Bytecode EXTENDED_ARG HAVE_ARGUMENT Instruction cmp_op code_info dis disassemble disco distb findlabels
    findlinestarts get_instructions hasarg hascompare hasconst hasexc hasfree hasjabs hasjrel hasjump haslocal hasname
    hasnargs opmap opname show_code stack_effect`,
  doctest: `COMPARISON_FLAGS DONT_ACCEPT_BLANKLINE DONT_ACCEPT_TRUE_FOR_1 DebugRunner DocFileSuite DocTest
    DocTestFailure DocTestFinder DocTestParser DocTestRunner DocTestSuite ELLIPSIS Example FAIL_FAST
    IGNORE_EXCEPTION_DETAIL NORMALIZE_WHITESPACE OutputChecker REPORTING_FLAGS REPORT_CDIFF REPORT_NDIFF
    REPORT_ONLY_FIRST_FAILURE REPORT_UDIFF SKIP UnexpectedException debug debug_src register_optionflag
    run_docstring_examples script_from_examples set_unittest_reportflags testfile testmod testsource`,
  email: `base64mime charset encoders errors feedparser generator header iterators message message_from_binary_file
    message_from_bytes message_from_file message_from_string mime parser quoprimime utils`,
  'email.message': `EmailMessage Message`,
  'email.mime.multipart': `MIMEMultipart`,
  'email.mime.text': `MIMEText`,
  'email.utils': `collapse_rfc2231_value decode_params decode_rfc2231 encode_rfc2231 format_datetime formataddr
    formatdate getaddresses make_msgid mktime_tz parseaddr parsedate parsedate_to_datetime parsedate_tz unquote`,
  enum: `CONFORM CONTINUOUS EJECT Enum EnumCheck EnumDict EnumMeta EnumType Flag FlagBoundary IntEnum IntFlag KEEP
    NAMED_FLAGS ReprEnum STRICT StrEnum UNIQUE auto global_enum global_enum_repr global_flag_repr global_str member
    nonmember pickle_by_enum_name pickle_by_global_name property unique verify`,
  errno: `errorcode`,
  filecmp: `DEFAULT_IGNORES clear_cache cmp cmpfiles dircmp`,
  fileinput: `FileInput close filelineno filename fileno hook_compressed hook_encoded input isfirstline isstdin lineno
    nextfile`,
  fnmatch: `filter fnmatch fnmatchcase translate`,
  fractions: `Fraction gcd`,
  gc: `DEBUG_COLLECTABLE DEBUG_LEAK DEBUG_SAVEALL DEBUG_STATS DEBUG_UNCOLLECTABLE callbacks collect disable enable
    freeze garbage get_count get_debug get_freeze_count get_objects get_referents get_referrers get_stats
    get_threshold is_finalized is_tracked isenabled set_debug set_threshold unfreeze`,
  getopt: `GetoptError error getopt gnu_getopt`,
  getpass: `GetPassWarning getpass getuser`,
  gettext: `Catalog GNUTranslations NullTranslations bind_textdomain_codeset bindtextdomain dgettext dngettext
    dnpgettext dpgettext find gettext install ldgettext ldngettext lgettext lngettext ngettext npgettext pgettext
    textdomain translation`,
  graphlib: `CycleError TopologicalSorter`,
  gzip: `BadGzipFile GzipFile compress decompress open`,
  hmac: `HMAC compare_digest digest digest_size new trans_36 trans_5C`,
  html: `escape unescape`,
  'html.parser': `HTMLParser`,
  http: `HTTPMethod HTTPStatus`,
  'http.client': `BadStatusLine CannotSendHeader CannotSendRequest HTTPConnection HTTPException HTTPResponse
    HTTPSConnection ImproperConnectionState IncompleteRead InvalidURL LineTooLong NotConnected RemoteDisconnected
    ResponseNotReady UnimplementedFileMode UnknownProtocol UnknownTransferEncoding error responses`,
  'http.server': `BaseHTTPRequestHandler CGIHTTPRequestHandler HTTPServer SimpleHTTPRequestHandler
    ThreadingHTTPServer`,
  importlib: `import_module invalidate_caches reload`,
  'importlib.util': `LazyLoader Loader MAGIC_NUMBER cache_from_source contextmanager decode_source find_spec
    module_for_loader module_from_spec resolve_name set_loader set_package source_from_cache source_hash
    spec_from_file_location spec_from_loader`,
  inspect: `ArgInfo ArgSpec Arguments Attribute BlockFinder BoundArguments BufferFlags ClassFoundException ClosureVars
    EndOfBlock FrameInfo FullArgSpec OrderedDict Parameter Signature Traceback attrgetter classify_class_attrs
    cleandoc currentframe findsource formatannotation formatannotationrelativeto formatargspec formatargvalues
    get_annotations getabsfile getargs getargspec getargvalues getasyncgenlocals getasyncgenstate getattr_static
    getblock getcallargs getclasstree getclosurevars getcomments getcoroutinelocals getcoroutinestate getdoc getfile
    getframeinfo getfullargspec getgeneratorlocals getgeneratorstate getinnerframes getlineno getmembers
    getmembers_static getmodule getmodulename getmro getouterframes getsource getsourcefile getsourcelines indentsize
    isabstract isasyncgen isasyncgenfunction isawaitable isbuiltin isclass iscode iscoroutine iscoroutinefunction
    isdatadescriptor isframe isfunction isgenerator isgeneratorfunction isgetsetdescriptor ismemberdescriptor ismethod
    ismethoddescriptor ismethodwrapper ismodule isroutine istraceback k markcoroutinefunction mod_dict modulesbyfile
    namedtuple signature stack trace unwrap v walktree`,
  io: `BlockingIOError BufferedIOBase BufferedRWPair BufferedRandom BufferedReader BufferedWriter BytesIO
    DEFAULT_BUFFER_SIZE FileIO IOBase IncrementalNewlineDecoder RawIOBase SEEK_CUR SEEK_END SEEK_SET StringIO
    TextIOBase TextIOWrapper UnsupportedOperation open open_code text_encoding`,
  ipaddress: `AddressValueError IPV4LENGTH IPV6LENGTH IPv4Address IPv4Interface IPv4Network IPv6Address IPv6Interface
    IPv6Network NetmaskValueError collapse_addresses get_mixed_type_key ip_address ip_interface ip_network
    summarize_address_range v4_int_to_packed v6_int_to_packed`,
  keyword: `iskeyword issoftkeyword kwlist softkwlist`,
  locale: `CHAR_MAX Error LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC LC_TIME atof atoi currency
    format format_string getdefaultlocale getencoding getlocale getpreferredencoding localeconv normalize resetlocale
    setlocale str strcoll strxfrm`,
  'logging.config': `BaseConfigurator ConvertingDict ConvertingList ConvertingMixin ConvertingTuple
    DEFAULT_LOGGING_CONFIG_PORT DictConfigurator IDENTIFIER RESET_ERROR StreamRequestHandler ThreadingTCPServer
    dictConfig dictConfigClass fileConfig listen stopListening valid_ident`,
  'logging.handlers': `BaseRotatingHandler BufferingHandler DEFAULT_HTTP_LOGGING_PORT DEFAULT_SOAP_LOGGING_PORT
    DEFAULT_TCP_LOGGING_PORT DEFAULT_UDP_LOGGING_PORT DatagramHandler HTTPHandler MemoryHandler NTEventLogHandler
    QueueHandler QueueListener RotatingFileHandler SMTPHandler ST_DEV ST_INO ST_MTIME SYSLOG_TCP_PORT SYSLOG_UDP_PORT
    SocketHandler SysLogHandler TimedRotatingFileHandler WatchedFileHandler`,
  lzma: `LZMACompressor LZMADecompressor LZMAError LZMAFile compress decompress is_check_supported open`,
  mimetypes: `MimeTypes add_type common_types encodings_map guess_all_extensions guess_extension guess_file_type
    guess_type init inited knownfiles read_mime_types suffix_map types_map`,
  multiprocessing: `Array AuthenticationError Barrier BoundedSemaphore BufferTooShort Condition Event JoinableQueue
    Lock Manager Pipe Pool Process ProcessError Queue RLock RawArray RawValue Semaphore SimpleQueue TimeoutError Value
    active_children allow_connection_pickling cpu_count current_process freeze_support get_all_start_methods
    get_context get_logger get_start_method log_to_stderr parent_process reducer set_executable set_forkserver_preload
    set_start_method`,
  numbers: `Complex Integral Number Rational Real`,
  operator: `abs add and_ attrgetter call concat contains countOf delitem eq floordiv ge getitem gt iadd iand iconcat
    ifloordiv ilshift imatmul imod imul index indexOf inv invert ior ipow irshift is_ is_not isub itemgetter itruediv
    ixor le length_hint lshift lt matmul methodcaller mod mul ne neg not_ or_ pos pow rshift setitem sub truediv truth
    xor`,
  platform: `AndroidVer DEV_NULL IOSVersionInfo android_ver architecture dist freedesktop_os_release ios_ver java_ver
    libc_ver linux_distribution mac_ver machine node platform popen processor python_branch python_build
    python_compiler python_implementation python_revision python_version python_version_tuple release system
    system_alias uname uname_result version win32_edition win32_is_iot win32_ver`,
  pprint: `PrettyPrinter isreadable isrecursive pformat pp pprint saferepr`,
  queue: `Empty Full LifoQueue PriorityQueue Queue ShutDown SimpleQueue`,
  sched: `scheduler`,
  secrets: `SystemRandom choice compare_digest randbelow randbits token_bytes token_hex token_urlsafe`,
  select: `epoll error poll select`,
  shelve: `BsdDbShelf DbfilenameShelf Shelf open`,
  shlex: `join quote shlex split`,
  signal: `Handlers ItimerError Sigmasks Signals alarm default_int_handler getitimer getsignal pause pidfd_send_signal
    pthread_kill pthread_sigmask raise_signal set_wakeup_fd setitimer siginterrupt signal sigpending sigtimedwait
    sigwait sigwaitinfo strsignal struct_siginfo valid_signals`,
  smtplib: `SMTP SMTPAuthenticationError SMTPConnectError SMTPDataError SMTPException SMTPHeloError
    SMTPNotSupportedError SMTPRecipientsRefused SMTPResponseException SMTPSenderRefused SMTPServerDisconnected
    SMTP_SSL quoteaddr quotedata`,
  socket: `AF_DECnet AddressFamily SocketKind SocketType close create_connection create_server dup error fromfd
    gaierror getaddrinfo getdefaulttimeout getfqdn gethostbyaddr gethostbyname gethostbyname_ex gethostname
    getnameinfo getprotobyname getservbyname getservbyport has_dualstack_ipv6 has_ipv6 herror htonl htons
    if_indextoname if_nameindex if_nametoindex inet_aton inet_ntoa inet_ntop inet_pton ntohl ntohs recv_fds send_fds
    setdefaulttimeout sethostname socket socketpair timeout`,
  sqlite3: `Binary Blob Cache Connection Cursor DataError DatabaseError Date DateFromTicks Error IntegrityError
    InterfaceError InternalError NotSupportedError OperationalError OptimizedUnicode PrepareProtocol ProgrammingError
    Row Statement Time TimeFromTicks Timestamp TimestampFromTicks Warning adapt adapters apilevel complete_statement
    connect converters enable_callback_tracebacks enable_shared_cache paramstyle register_adapter register_converter
    sqlite_version sqlite_version_info threadsafety version version_info`,
  stat: `filemode`,
  struct: `Struct calcsize error iter_unpack pack pack_into unpack unpack_from`,
  tarfile: `AbsoluteLinkError AbsolutePathError CompressionError DEFAULT_FORMAT ENCODING ExtractError FilterError
    GNU_FORMAT HeaderError LinkOutsideDestinationError OutsideDestinationError PAX_FORMAT ReadError SpecialFileError
    StreamError TarError TarFile TarInfo USTAR_FORMAT data_filter fully_trusted_filter is_tarfile open tar_filter`,
  timeit: `Timer default_timer repeat timeit`,
  token: `tok_name`,
  tokenize: `TokenError TokenInfo detect_encoding generate_tokens open tok_name tokenize untokenize`,
  tomllib: `TOMLDecodeError load loads`,
  traceback: `FrameSummary StackSummary TracebackException clear_frames extract_stack extract_tb format_exc
    format_exception format_exception_only format_list format_stack format_tb print_exc print_exception print_last
    print_stack print_tb walk_stack walk_tb`,
  types: `AsyncGeneratorType BuiltinFunctionType BuiltinMethodType CapsuleType CellType ClassMethodDescriptorType
    CodeType CoroutineType DynamicClassAttribute EllipsisType FrameType FunctionType GeneratorType GenericAlias
    GetSetDescriptorType LambdaType MappingProxyType MemberDescriptorType MethodDescriptorType MethodType
    MethodWrapperType ModuleType NoneType NotImplementedType SimpleNamespace TracebackType UnionType
    WrapperDescriptorType coroutine get_original_bases new_class prepare_class resolve_bases`,
  unicodedata: `UCD bidirectional category combining decimal decomposition digit east_asian_width is_normalized lookup
    mirrored name normalize numeric ucd_3_2_0 ucnhash_CAPI unidata_version`,
  unittest: `FunctionTestCase IsolatedAsyncioTestCase SkipTest TestCase TestLoader TestResult TestSuite TextTestResult
    TextTestRunner addModuleCleanup defaultTestLoader doModuleCleanups enterModuleContext expectedFailure
    findTestCases getTestCaseNames installHandler main makeSuite registerResult removeHandler removeResult skip skipIf
    skipUnless`,
  'unittest.mock': `ANY AsyncMock DEFAULT FILTER_DIR MagicMock Mock NonCallableMagicMock NonCallableMock PropertyMock
    ThreadingMock call create_autospec mock_open patch seal sentinel`,
  'urllib.error': `ContentTooShortError HTTPError URLError`,
  'urllib.parse': `DefragResult DefragResultBytes ParseResult ParseResultBytes SplitResult SplitResultBytes parse_qs
    parse_qsl quote quote_from_bytes quote_plus unquote unquote_plus unquote_to_bytes urldefrag urlencode urljoin
    urlparse urlsplit urlunparse urlunsplit`,
  'urllib.request': `AbstractBasicAuthHandler AbstractDigestAuthHandler BaseHandler CacheFTPHandler DataHandler
    FTPHandler FancyURLopener FileHandler HTTPBasicAuthHandler HTTPCookieProcessor HTTPDefaultErrorHandler
    HTTPDigestAuthHandler HTTPErrorProcessor HTTPHandler HTTPPasswordMgr HTTPPasswordMgrWithDefaultRealm
    HTTPPasswordMgrWithPriorAuth HTTPRedirectHandler HTTPSHandler OpenerDirector ProxyBasicAuthHandler
    ProxyDigestAuthHandler ProxyHandler Request URLopener UnknownHandler build_opener getproxies install_opener
    pathname2url url2pathname urlcleanup urlopen urlretrieve`,
  warnings: `catch_warnings deprecated filterwarnings formatwarning resetwarnings showwarning simplefilter warn
    warn_explicit`,
  weakref: `CallableProxyType ProxyType ProxyTypes ReferenceType WeakKeyDictionary WeakMethod WeakSet
    WeakValueDictionary finalize getweakrefcount getweakrefs proxy ref`,
  webbrowser: `Error get open open_new open_new_tab register`,
  'xml.dom.minidom': `Attr AttributeList CDATASection CharacterData Childless Comment DOMImplementation
    DOMImplementationLS Document DocumentFragment DocumentLS DocumentType EMPTY_NAMESPACE EMPTY_PREFIX Element
    ElementInfo EmptyNodeList Entity Identified NamedNodeMap Node NodeList Notation ProcessingInstruction
    ReadOnlySequentialNamedNodeMap StringTypes Text TypeInfo XMLNS_NAMESPACE defproperty getDOMImplementation parse
    parseString`,
  'xml.etree.ElementTree': `C14NWriterTarget Comment Element ElementTree PI ParseError ProcessingInstruction QName
    SubElement TreeBuilder VERSION XML XMLID XMLParser XMLPullParser canonicalize dump fromstring fromstringlist
    indent iselement iterparse parse register_namespace tostring tostringlist`,
  zipfile: `BadZipFile BadZipfile LargeZipFile Path PyZipFile ZIP_BZIP2 ZIP_DEFLATED ZIP_LZMA ZIP_STORED ZipFile
    ZipInfo error is_zipfile`,
  zlib: `adler32 compress compressobj crc32 decompress decompressobj error`,
  zoneinfo: `InvalidTZPathWarning TZPATH ZoneInfo ZoneInfoNotFoundError available_timezones reset_tzpath`,
};
