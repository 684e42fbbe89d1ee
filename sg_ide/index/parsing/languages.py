"""One row for each language. docs/languages.md says how to add one. Cheap enough for the hook to import."""

import os
from functools import cache
from typing import Literal

from sg_ide.records import NamedTuple

QUERY_FOLDER = os.path.join(os.path.dirname(__file__), "queries")
TEMPLATE_EXTENSIONS = """
    html htm jinja jinja2 j2 erb haml slim ejs hbs mustache pug twig liquid njk eex heex jsp cshtml razor tmpl
    tpl gohtml"""
NAMESAKE_CONSTRUCTOR = "(new)"
"""What a constructor that is named after its class is filed under, so that the name still means the class."""


class LanguageRow(NamedTuple):
    """A list of words is one string, with white space between them."""

    name: str
    """Also that of its query file and, unless `grammar` is set, of its grammar in the language pack."""
    extensions: str
    file_names: str = ""
    cut_by: Literal["query", "scripts", "headings", "lines"] = "query"
    grammar: str = ""
    comment_starts: tuple[str, ...] = ()
    """Needed where comments start with none of `//`, `/*` and `#`. The longer one goes first."""
    comment_end: str = ""
    receivers: dict[str, str] = {}  # noqa: RUF012
    """The language's other words for `self` and `super`."""
    inner_functions: bool = False
    """Whether what is defined inside a function is a symbol of its own."""
    assignment_declares: bool = False
    """Whether assigning to a name makes it a variable of the whole function."""
    noise: bytes = b""
    """A pattern for text that misleads the grammar. It is blanked before the parse."""
    missing_semicolon: bytes = b""
    """A pattern whose last byte becomes `;` in a file with errors, where the grammar fails to imply one."""
    statement_end: bytes = b""
    """The same in every file, for a form that the grammar misreads without an error."""
    is_script: bool = False
    """Whether a top-level line of plain words is a command, and so no part of a preamble."""
    family: str = ""
    """Names resolve only within a family, which by default is the language alone."""
    namespace: Literal["file", "folder", "package", "program"] = "file"
    """Where a file's top-level names live: in the file alone, or shared with other files."""
    sees_outer_packages: bool = False
    """Whether the names of the package `a` are in reach in `a.b`."""
    modules: Literal[
        "dotted", "path", "include", "folder", "declared", "python", "js", "go", "rust", "dart"
    ] = "dotted"
    """What an import names: a file (`a.b`, `a/b`, `a/b.h`), a folder, declared names, or as one language
    has it."""
    source_roots: str = "src lib"
    """The folders, besides the root, from which a `dotted` or `path` import starts."""
    folder_file: str = ""
    """The file, without its extension, that an import of its folder loads."""
    exports_value: bool = False
    """Whether a module is one value, its `@default_export`, and so can be called."""
    manifests: str = ""
    """The files that mark the root of a project. `*.gemspec` stands for an extension."""
    constructor: str = ""
    implicit_self: bool = False
    """Whether a bare name can be a member of the enclosing type."""
    open_types: bool = False
    """Whether other files can add members to a type."""
    guesses_globals: bool = True
    """Whether a name can be in scope with nothing in the file to say so, which makes it worth a guess."""
    stores_every_use: bool = False
    """Whether its query marks every reference, which leaves nothing for a search by name to find."""
    standard_methods: str = ""
    standard_globals: str = ""
    """Names that the language or its standard library already has, which are never guessed at."""

    def is_standard_method(self, name: str) -> bool:
        return name in _words(_COMMON_METHODS) or name in _words(self.standard_methods)

    def is_standard_global(self, name: str) -> bool:
        return name in _words(self.standard_globals)


_COMMON_METHODS = """
    add all any append apply call clear clone close compare concat contains copy count delete each empty
    equals error exists extend filter find first flush format get has hash index insert items join keys last
    len length lock log map match max merge min name new next open parse pop print push put read reduce
    remove replace reset reverse run search send set size sort split start stop sum trim unlock update value
    values wait warn write
"""
_THIS = {"this": "self"}
_BEFORE_GENERIC_CALL = (  # An interface's `<T>(key: T): T` on the line after another member.
    rb"""(?:[\w\])}'"]|(?<!=)>)\r?\n(?:[ \t]*+(?:(?:/[/*]|\*)[^\n]*+)?\r?\n){0,60}+[ \t]++"""
    rb"(?=<(?:\r?\n|const |\w++(?: extends |,| =|>\()))"
)
_C_MACROS = rb"""(?mx)
    (?:(?<=class\ )|(?<=struct\ )) [A-Z][A-Z0-9_]++ (?=\ (?!final)[A-Za-z]\w*+\s*+(?:[{:]|final))
  | \b (?:CALLBACK|WINAPI|APIENTRY) (?=\ \w)
  | ^ [ \t]*+ [A-Z][A-Z0-9]*+_[A-Z0-9_]++ $ (?!\s*+[),?:|&+\]])
"""

# fmt: off
_JAVASCRIPT = LanguageRow(
    "javascript", "js jsx mjs cjs", receivers=_THIS, inner_functions=True, family="js", modules="js",
    exports_value=True, manifests="package.json", constructor="constructor",
    standard_methods="""
        abort addEventListener addListener appendChild assign at bind blur catch charAt charCodeAt click
        debug destroy dispatchEvent emit end endsWith entries every exec fill finally findIndex findLast
        flat flatMap focus forEach from getAttribute getHeader getItem getTime hasOwnProperty includes
        indexOf info json lastIndexOf listen localeCompare matchAll now off on once padEnd padStart pause
        pipe postMessage preventDefault querySelector querySelectorAll reduceRight reject
        removeAllListeners removeChild removeEventListener removeHeader removeItem removeListener repeat
        replaceAll resolve resume return setAttribute setEncoding setHeader setItem setTimeout shift slice
        some splice startsWith stopPropagation stringify substr substring test text then throw toFixed
        toISOString toJSON toLowerCase toString toUpperCase trimEnd trimStart unref unshift valueOf
        writeHead""",
    standard_globals="""
        AbortController Array ArrayBuffer Blob Boolean Buffer Date Element Error Event File FormData
        Function Headers Image Iterable Iterator JSON Map Math Node Number Object Promise Proxy Range
        RangeError Record Reflect RegExp Request Response Set String Symbol Text TypeError URL
        URLSearchParams WeakMap WeakSet WebSocket Worker after afterAll afterEach alert assert before
        beforeAll beforeEach boolean clearInterval clearTimeout confirm console context crypto describe
        document expect fetch global globalThis isFinite isNaN it jest localStorage location navigator
        number parseFloat parseInt performance process prompt queueMicrotask require setImmediate
        setInterval setTimeout string structuredClone suite vi window""",
)
_JAVA = LanguageRow(
    "java", "java", receivers=_THIS, family="jvm", namespace="package", modules="declared",
    manifests="pom.xml build.gradle build.gradle.kts", constructor=NAMESAKE_CONSTRUCTOR, implicit_self=True,
    guesses_globals=False,
    standard_methods="""
        accept addAll also anyMatch build cast charAt collect compareTo computeIfAbsent containsAll
        containsKey debug endsWith entrySet equalsIgnoreCase execute flatMap forEach getBytes getCause
        getClass getKey getMessage getName getOrDefault getSimpleName getTime getType getValue group
        hasNext hashCode indexOf info intValue invoke isAssignableFrom isBlank isEmpty isInstance
        isPresent iterator keySet lastIndexOf let longValue matcher matches newInstance notify notifyAll
        of ordinal orElse peek poll println putAll putIfAbsent removeAll replaceAll setLength setValue
        startsWith stream subList subSequence submit substring test toArray toCharArray toList toLowerCase
        toString toUpperCase valueOf""",
    standard_globals="android java javax kotlin",
)
_C = LanguageRow(
    "c", "c h", noise=_C_MACROS, family="c", namespace="program", modules="include",
    constructor=NAMESAKE_CONSTRUCTOR, implicit_self=True, open_types=True, guesses_globals=False,
    standard_methods="""
        assign at back begin c_str capacity cbegin cend data emplace emplace_back end erase front load
        pop_back pop_front push_back push_front rbegin release rend reserve resize rfind store str substr
        swap top what""",
    standard_globals="""
        abort assert calloc close exit fprintf free malloc memcmp memcpy memmove memset open printf read
        realloc snprintf std strcmp strcpy strlen write""",
)
_ROWS = (
    _JAVASCRIPT,
    _JAVASCRIPT._replace(name="typescript", extensions="ts mts cts", missing_semicolon=_BEFORE_GENERIC_CALL),
    _JAVASCRIPT._replace(name="tsx", extensions="tsx", missing_semicolon=_BEFORE_GENERIC_CALL),
    _JAVASCRIPT._replace(name="vue", extensions="vue", cut_by="scripts"),
    _JAVASCRIPT._replace(name="svelte", extensions="svelte", cut_by="scripts"),
    _JAVASCRIPT._replace(name="astro", extensions="astro", cut_by="scripts"),
    _JAVA,
    _JAVA._replace(name="kotlin", extensions="kt kts"),
    _JAVA._replace(
        name="scala", extensions="scala sc", manifests="build.sbt", constructor="apply",
        sees_outer_packages=True, standard_globals="java javax scala",
        standard_methods=_JAVA.standard_methods + """
            asInstanceOf asJava asScala be collectFirst distinct drop filterNot flatten fold foldLeft
            foldRight forall foreach getOrElse groupBy head headOption isDefined mkString must nonEmpty
            recover should sortBy tail take to toInt toLong toMap toOption toSeq toSet until zip""",
    ),
    _C,
    _C._replace(name="cpp", receivers=_THIS,
                extensions="cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp ino cu cuh"),
    LanguageRow(
        "python", "py pyi pyw", receivers={"cls": "self", "self.__class__": "self"}, modules="python",
        folder_file="__init__", manifests="pyproject.toml setup.py setup.cfg", constructor="__init__",
        assignment_declares=True,
        standard_methods="""
            accept acquire add_argument add_argument_group add_mutually_exclusive_group add_parser
            add_subparsers addCleanup addHandler appendleft astimezone bind cancel capitalize casefold center
            combine commit communicate compile connect critical cursor date debug decode difference digest
            discard done dump dumps encode end endswith exception execute executemany expandtabs fetchall
            fetchmany fetchone fileno findall finditer format_map fullmatch get_nowait getvalue glob group
            groupdict groups hex hexdigest info intersection is_alive is_dir is_file is_set isalnum isalpha
            isatty isdigit isdisjoint isidentifier islower isoformat isspace issubset issuperset isupper
            iterdir kill listen ljust load loads lower lstrip mkdir most_common move_to_end notify now
            parse_args parse_known_args partition poll popitem popleft print_help read_bytes read_text
            readable readline readlines recv relative_to release removeprefix removesuffix rename resolve
            result rfind rglob rindex rjust rmdir rollback rpartition rsplit rstrip seek seekable sendall
            set_defaults setdefault setLevel setUp setUpClass shutdown skipTest span splitlines startswith
            stat strftime strip strptime sub submit subn subTest swapcase tearDown tearDownClass tell
            terminate throw time timestamp timetuple title today total_seconds touch translate truncate tzname
            union unlink upper utcoffset warning weekday writable write_bytes write_text writelines writerow
            writerows zfill""",
        standard_globals="""
            abs all any bin bool bytearray bytes callable chr classmethod compile complex delattr dict dir
            divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash hex id input
            int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
            print property range repr reversed round set setattr slice sorted staticmethod str sum super tuple
            type vars zip AssertionError AttributeError BaseException ConnectionError DeprecationWarning
            EOFError Exception FileNotFoundError IOError ImportError IndexError KeyError LookupError NameError
            NotImplementedError OSError PermissionError RuntimeError StopIteration SyntaxError TimeoutError
            TypeError ValueError Warning""",
    ),
    LanguageRow(
        "go", "go", namespace="folder", modules="go", manifests="go.mod", open_types=True,
        guesses_globals=False,
        standard_methods="""
            Add After Before Bytes Cleanup Close Context Decode Do Done Encode Equal Err Error Errorf Exec
            Fatal Fatalf Flush Format Get Grow Header Helper IsDir IsZero Len Less Load Lock Log Logf
            MarshalJSON Match MatchString ModTime Mode Name Next Open Parallel Parse Peek Pop Print Printf
            Println Push Put Query RLock RUnlock Range Read ReadAt ReadByte ReadFrom ReadString Remove Reset
            Run Scan Seek ServeHTTP Set Size Skip Start Stat Stop Store String Sub Sum Swap Sync Text Truncate
            Type Unix Unlock UnmarshalJSON Unwrap Value Wait Write WriteByte WriteHeader WriteRune WriteString
            WriteTo""",
        standard_globals="error string",
    ),
    LanguageRow(
        "rust", "rs", receivers={"Self": "self"}, modules="rust", manifests="Cargo.toml", open_types=True,
        standard_methods="""
            and_then as_bytes as_deref as_mut as_os_str as_path as_ptr as_ref as_slice as_str borrow
            borrow_mut bytes chain char_indices chars cloned cmp collect contains_key copied dedup default
            deref deref_mut display drain drop ends_with entry enumerate eq err expect extend_from_slice
            filter_map find_map flat_map flatten fmt fold for_each from from_iter from_str get_mut
            get_or_insert get_or_insert_with into into_inner into_iter into_owned is_empty is_err is_none
            is_ok is_some iter iter_mut kind lines load map_err map_or next_back nth ok ok_or ok_or_else or
            or_default or_else or_insert partial_cmp path peek peekable poll position push_str recv reserve
            retain rev seek size_hint skip sort_by sort_by_key source spawn split_at split_once splitn
            starts_with store strip_prefix strip_suffix sum swap take then to_lowercase to_owned to_str
            to_string to_string_lossy to_uppercase to_vec trim_end trim_start truncate try_from try_into
            type_id unwrap unwrap_err unwrap_or unwrap_or_default unwrap_or_else with_capacity write_all
            write_char write_fmt write_str zip""",
        standard_globals="""
            Box Clone Copy Debug Default Drop Eq Err Error Fn FnMut FnOnce From Into IntoIterator Iterator
            None Ok Option Ord PartialEq Result Send Some String Sync Vec alloc assert assert_eq bool cfg char
            core dbg doc drop eprintln f32 f64 i32 i64 matches panic println std str todo u16 u32 u64 u8
            unreachable usize vec writeln""",
    ),
    LanguageRow(
        "csharp", "cs csx", receivers={"this": "self", "base": "super"}, namespace="package",
        modules="declared", manifests="*.csproj", constructor=NAMESAKE_CONSTRUCTOR, implicit_self=True,
        open_types=True, guesses_globals=False, sees_outer_packages=True,
        standard_methods="""
            Add AddRange Any Append AppendLine Clear Clone Close CompareTo ConfigureAwait Contains ContainsKey
            CopyTo Count Dequeue Dispose EndsWith Enqueue Equals First FirstOrDefault Flush Format
            GetEnumerator GetHashCode GetType GetValue IndexOf Insert Invoke Last Max Min MoveNext OrderBy
            Peek Pop Push Read Remove RemoveAt Replace Reset Select SetValue Single Skip Sort Split Start
            StartsWith Stop Substring Sum Take ToArray ToList ToLower ToString ToUpper Trim TryGetValue Wait
            Where Write WriteLine""",
        standard_globals="int object string",
    ),
    LanguageRow(
        "ruby", "rb rake gemspec ru jbuilder thor",
        file_names="rakefile gemfile guardfile capfile podfile fastfile vagrantfile",
        receivers={"new": "self", "self.class": "self"}, namespace="program", modules="path",
        source_roots="lib test spec", manifests="Gemfile *.gemspec", constructor="initialize",
        assignment_declares=True,
        implicit_self=True, open_types=True,
        standard_methods="""
            all? any? begin between? blank? chars chomp class collect compact detect dig downcase drop dup
            each_char each_cons each_line each_pair each_slice each_value each_with_index each_with_object
            empty? end end_with? eql? equal? fetch flat_map flatten freeze grep group_by gsub include? inject
            inspect is_a? key? lines lstrip match? message method nil? none? one? partition path prepend
            present? puts reject respond_to? rstrip scan select shift slice sort_by start_with? strip sub take
            tap times to_a to_f to_h to_i to_json to_proc to_s to_sym tr uniq unshift upcase zero? zip""",
        standard_globals="""
            ARGV Array Class Comparable Date Dir ENV Enumerable Exception File Float Hash IO Integer JSON
            Kernel Logger Module Numeric Object Pathname Proc Process Range Regexp Set StandardError String
            Struct Symbol Thread Time URI YAML abort attr_accessor attr_reader attr_writer before context
            describe exit expect fail format include it lambda let load loop open p print private proc puts
            raise require sleep subject system""",
    ),
    LanguageRow(
        "php", "php phtml", receivers={"$this": "self", "static": "self", "parent": "super"},
        namespace="package", modules="declared", manifests="composer.json", constructor="__construct",
        guesses_globals=False,
        standard_methods="""
            current execute fetch getCode getFile getIterator getLine getMessage getName getPrevious
            getTimestamp getTrace jsonSerialize key offsetExists offsetGet offsetSet prepare query rewind
            setTimezone valid""",
    ),
    LanguageRow(
        "swift", "swift", receivers={"Self": "self"}, namespace="program", modules="declared",
        manifests="Package.swift", constructor="init", implicit_self=True, open_types=True,
        guesses_globals=False,
        standard_methods="""
            async compactMap components decode dropFirst dropLast encode enumerated flatMap forEach hasPrefix
            hasSuffix joined lowercased prefix removeAll removeValue resume reversed sorted suffix sync
            uppercased""",
        standard_globals="""
            Array Data Date Dictionary Double Int Optional Result Set String URL max min print""",
    ),
    LanguageRow(
        "elixir", "ex exs", receivers={"__MODULE__": "self"}, namespace="program", modules="declared",
        manifests="mix.exs", implicit_self=True, guesses_globals=False,
    ),
    LanguageRow(
        "lua", "lua", comment_starts=("--[[", "--"), comment_end="]]", source_roots="src lib lua",
        folder_file="init", exports_value=True,
        standard_methods="byte gmatch gsub lines lower rep seek setvbuf sub upper",
        standard_globals="""
            _G assert coroutine debug describe error getmetatable io ipairs load math next os package pairs
            pcall print rawget rawset require select setmetatable string table tonumber tostring type unpack
            utf8 vim xpcall""",
    ),
    LanguageRow(
        "dart", "dart", receivers=_THIS, inner_functions=True, modules="dart", manifests="pubspec.yaml",
        constructor=NAMESAKE_CONSTRUCTOR, implicit_self=True, open_types=True,
        standard_methods="""
            addAll addError addListener allMatches cancel cast catchError compareTo complete containsKey
            dispose elementAt endsWith every expand firstMatch firstWhere fold forEach hasMatch indexOf listen
            putIfAbsent removeAt removeListener removeWhere replaceAll skip startsWith sublist substring take
            then toList toLowerCase toSet toString toUpperCase transform where whenComplete writeln""",
        standard_globals="""
            DateTime Duration Error Exception Function Future Iterable List Map Object RegExp Set Stream
            String StringBuffer Uri double expect group identical int print setState setUp tearDown""",
    ),
    LanguageRow(
        "shell", "sh bash zsh ksh bats", grammar="bash", comment_starts=("#",), modules="include",
        statement_end=rb"(?m)^[ \t]*+@test [^\n]{1,500} (?=\{)", is_script=True,
        standard_globals="""
            awk cat cd chmod command cp curl cut date docker echo env eval exec exit export git grep head kill
            ln ls make mkdir mv node npm popd printf pushd pwd python rm sed sleep ssh sudo tail tar test
            touch tr trap true which""",
    ),
    LanguageRow(
        "terraform", "tf tofu tftest.hcl", namespace="folder", modules="folder", guesses_globals=False,
        stores_every_use=True,
    ),
    LanguageRow(
        "protobuf", "proto", grammar="proto", namespace="package", sees_outer_packages=True,
        modules="include", guesses_globals=False,
    ),
    LanguageRow("markdown", "md markdown mdx mdc", cut_by="headings"),
    LanguageRow(
        "code", cut_by="lines",
        extensions="""
            fish ps1 psm1 bat cmd awk sql pyx pxd pxi groovy clj cljs cljc erl
            hrl hs ml mli fs fsx vb r jl pl pm m mm zig nim cr elm sol coffee tcl el vim lisp rkt f f90 f95
            asm s v sv vhd y l glsl hlsl wgsl thrift graphql gql prisma css scss sass less
            styl""" + TEMPLATE_EXTENSIONS,
    ),
    LanguageRow(
        "text", "rst txt adoc asciidoc rdoc org tex pod", cut_by="lines",
        file_names="readme changelog changes history news contributing",
    ),
    LanguageRow(
        "config", cut_by="lines",
        extensions="""
            yaml yml toml json jsonc json5 ini cfg conf properties xml xsd plist csproj fsproj props targets
            gradle sbt cmake mk hcl nix bzl bazel dockerfile""",
        file_names="""
            dockerfile containerfile makefile gnumakefile justfile jenkinsfile procfile pipfile cmakelists.txt
            requirements.txt go.mod go.work manifest.in meson.build build.bazel .editorconfig .eslintrc
            .babelrc .prettierrc .flake8 .pylintrc .coveragerc""",
    ),
)
# fmt: on

LANGUAGES = {
    row.name: row._replace(family=row.name) if row.cut_by == "query" and not row.family else row
    for row in _ROWS
}
"""A row that is left with no family is not linked."""
# The earlier row has an extension, so a new language need not be struck from the list of `code`.
_BY_EXTENSION = {word: row.name for row in reversed(_ROWS) for word in row.extensions.split()}
_BY_NAME = {word: row.name for row in reversed(_ROWS) for word in row.file_names.split()}


def language_of(path: str) -> str | None:
    """A language's name; `code`, `text` or `config` for files with no grammar; None for the rest."""
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    stem, dot, extension = name.rpartition(".")
    language = _BY_NAME.get(name) or _BY_EXTENSION.get(f"{stem.rpartition('.')[2]}.{extension}")
    language = language or (_BY_EXTENSION.get(extension) if dot else None)
    if language is None and stem in ("dockerfile", "makefile"):
        return "config"
    return language


def row_of(path: str) -> LanguageRow:
    return LANGUAGES[language_of(path) or "text"]


def relatives_of(language: str) -> list[str]:
    """The languages whose code can call this one's."""
    return [row.name for row in LANGUAGES.values() if row.family and row.family == LANGUAGES[language].family]


@cache
def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())
