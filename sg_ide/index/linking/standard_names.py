"""Names that a language or its standard library already has, and that are therefore never guessed at."""

from functools import cache

_COMMON_METHODS = """
    add all any append apply call clear clone close compare concat contains copy count delete each empty
    equals error exists extend filter find first flush format get has hash index insert items join keys last
    len length lock log map match max merge min name new next open parse pop print push put read reduce
    remove replace reset reverse run search send set size sort split start stop sum trim unlock update value
    values wait warn write
"""
_METHODS = {
    "python": """
        accept acquire add_argument add_argument_group add_mutually_exclusive_group add_parser
        add_subparsers addCleanup addHandler appendleft astimezone bind cancel capitalize casefold center
        combine commit communicate compile connect critical cursor date debug decode difference digest
        discard done dump dumps encode end endswith exception execute executemany expandtabs fetchall
        fetchmany fetchone fileno findall finditer format_map fullmatch get_nowait getvalue glob group
        groupdict groups hex hexdigest info intersection is_alive is_dir is_file is_set isalnum isalpha
        isatty isdigit isdisjoint isidentifier islower isoformat isspace issubset issuperset isupper iterdir
        kill listen ljust load loads lower lstrip mkdir most_common move_to_end notify now parse_args
        parse_known_args partition poll popitem popleft print_help read_bytes read_text readable readline
        readlines recv relative_to release removeprefix removesuffix rename resolve result rfind rglob
        rindex rjust rmdir rollback rpartition rsplit rstrip seek seekable sendall set_defaults setdefault
        setLevel setUp setUpClass shutdown skipTest span splitlines startswith stat strftime strip strptime
        sub submit subn subTest swapcase tearDown tearDownClass tell terminate throw time timestamp
        timetuple title today total_seconds touch translate truncate tzname union unlink upper utcoffset
        warning weekday writable write_bytes write_text writelines writerow writerows zfill
    """,
    "js": """
        abort addEventListener addListener appendChild assign at bind blur catch charAt charCodeAt click
        debug destroy dispatchEvent emit end endsWith entries every exec fill finally findIndex findLast
        flat flatMap focus forEach from getAttribute getHeader getItem getTime hasOwnProperty includes
        indexOf info json lastIndexOf listen localeCompare matchAll now off on once padEnd padStart pause
        pipe postMessage preventDefault querySelector querySelectorAll reduceRight reject removeAllListeners
        removeChild removeEventListener removeHeader removeItem removeListener repeat replaceAll resolve
        resume return setAttribute setEncoding setHeader setItem setTimeout shift slice some splice
        startsWith stopPropagation stringify substr substring test text then throw toFixed toISOString
        toJSON toLowerCase toString toUpperCase trimEnd trimStart unref unshift valueOf writeHead
    """,
    "go": """
        Add After Before Bytes Cleanup Close Context Decode Do Done Encode Equal Err Error Errorf Exec Fatal
        Fatalf Flush Format Get Grow Header Helper IsDir IsZero Len Less Load Lock Log Logf MarshalJSON
        Match MatchString ModTime Mode Name Next Open Parallel Parse Peek Pop Print Printf Println Push Put
        Query RLock RUnlock Range Read ReadAt ReadByte ReadFrom ReadString Remove Reset Run Scan Seek
        ServeHTTP Set Size Skip Start Stat Stop Store String Sub Sum Swap Sync Text Truncate Type Unix
        Unlock UnmarshalJSON Unwrap Value Wait Write WriteByte WriteHeader WriteRune WriteString WriteTo
    """,
    "rust": """
        and_then as_bytes as_deref as_mut as_os_str as_path as_ptr as_ref as_slice as_str borrow borrow_mut
        bytes chain char_indices chars cloned cmp collect contains_key copied dedup default deref deref_mut
        display drain drop ends_with entry enumerate eq err expect extend_from_slice filter_map find_map
        flat_map flatten fmt fold for_each from from_iter from_str get_mut get_or_insert get_or_insert_with
        into into_inner into_iter into_owned is_empty is_err is_none is_ok is_some iter iter_mut kind lines
        load map_err map_or next_back nth ok ok_or ok_or_else or or_default or_else or_insert partial_cmp
        path peek peekable poll position push_str recv reserve retain rev seek size_hint skip sort_by
        sort_by_key source spawn split_at split_once splitn starts_with store strip_prefix strip_suffix sum
        swap take then to_lowercase to_owned to_str to_string to_string_lossy to_uppercase to_vec trim_end
        trim_start truncate try_from try_into type_id unwrap unwrap_err unwrap_or unwrap_or_default
        unwrap_or_else with_capacity write_all write_char write_fmt write_str zip
    """,
    "jvm": """
        accept addAll also anyMatch build cast charAt collect compareTo computeIfAbsent containsAll
        containsKey debug endsWith entrySet equalsIgnoreCase execute flatMap forEach getBytes getCause
        getClass getKey getMessage getName getOrDefault getSimpleName getTime getType getValue group hasNext
        hashCode indexOf info intValue invoke isAssignableFrom isBlank isEmpty isInstance isPresent iterator
        keySet lastIndexOf let longValue matcher matches newInstance notify notifyAll of ordinal orElse peek
        poll println putAll putIfAbsent removeAll replaceAll setLength setValue startsWith stream subList
        subSequence submit substring test toArray toCharArray toList toLowerCase toString toUpperCase
        valueOf
    """,
    "csharp": """
        Add AddRange Any Append AppendLine Clear Clone Close CompareTo ConfigureAwait Contains ContainsKey
        CopyTo Count Dequeue Dispose EndsWith Enqueue Equals First FirstOrDefault Flush Format GetEnumerator
        GetHashCode GetType GetValue IndexOf Insert Invoke Last Max Min MoveNext OrderBy Peek Pop Push Read
        Remove RemoveAt Replace Reset Select SetValue Single Skip Sort Split Start StartsWith Stop Substring
        Sum Take ToArray ToList ToLower ToString ToUpper Trim TryGetValue Wait Where Write WriteLine
    """,
    "c": """
        assign at back begin c_str capacity cbegin cend data emplace emplace_back end erase front load
        pop_back pop_front push_back push_front rbegin release rend reserve resize rfind store str substr
        swap top what
    """,
    "ruby": """
        all? any? begin between? blank? chars chomp class collect compact detect dig downcase drop dup
        each_char each_cons each_line each_pair each_slice each_value each_with_index each_with_object
        empty? end end_with? eql? equal? fetch flat_map flatten freeze grep group_by gsub include? inject
        inspect is_a? key? lines lstrip match? message method nil? none? one? partition path prepend
        present? puts reject respond_to? rstrip scan select shift slice sort_by start_with? strip sub take
        tap times to_a to_f to_h to_i to_json to_proc to_s to_sym tr uniq unshift upcase zero? zip
    """,
    "php": """
        current execute fetch getCode getFile getIterator getLine getMessage getName getPrevious
        getTimestamp getTrace jsonSerialize key offsetExists offsetGet offsetSet prepare query rewind
        setTimezone valid
    """,
    "swift": """
        async compactMap components decode dropFirst dropLast encode enumerated flatMap forEach hasPrefix
        hasSuffix joined lowercased prefix removeAll removeValue resume reversed sorted suffix sync
        uppercased
    """,
}
_GLOBALS = {
    "python": """
        abs all any bin bool bytearray bytes callable chr classmethod compile complex delattr dict dir
        divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash hex id input
        int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
        print property range repr reversed round set setattr slice sorted staticmethod str sum super tuple
        type vars zip AssertionError AttributeError BaseException ConnectionError DeprecationWarning
        EOFError Exception FileNotFoundError IOError ImportError IndexError KeyError LookupError NameError
        NotImplementedError OSError PermissionError RuntimeError StopIteration SyntaxError TimeoutError
        TypeError ValueError Warning
    """,
    "js": """
        AbortController Array ArrayBuffer Blob Boolean Buffer Date Element Error Event File FormData
        Function Headers Image Iterable Iterator JSON Map Math Node Number Object Promise Proxy Range
        RangeError Record Reflect RegExp Request Response Set String Symbol Text TypeError URL
        URLSearchParams WeakMap WeakSet WebSocket Worker after afterAll afterEach alert assert before
        beforeAll beforeEach boolean clearInterval clearTimeout confirm console context crypto describe
        document expect fetch global globalThis isFinite isNaN it jest localStorage location navigator
        number parseFloat parseInt performance process prompt queueMicrotask require setImmediate
        setInterval setTimeout string structuredClone suite vi window
    """,
    "go": "error string",
    "rust": """
        Box Clone Copy Debug Default Drop Eq Err Error Fn FnMut FnOnce From Into IntoIterator Iterator None
        Ok Option Ord PartialEq Result Send Some String Sync Vec alloc assert assert_eq bool cfg char core
        dbg doc drop
        eprintln f32 f64 i32 i64 matches panic println std str todo u16 u32 u64 u8 unreachable usize vec
        writeln
    """,
    "jvm": "android java javax kotlin",
    "csharp": "int object string",
    "c": """
        abort assert calloc close exit fprintf free malloc memcmp memcpy memmove memset open printf read
        realloc snprintf std strcmp strcpy strlen write
    """,
    "ruby": """
        ARGV Array Class Comparable Date Dir ENV Enumerable Exception File Float Hash IO Integer JSON Kernel
        Logger Module Numeric Object Pathname Proc Process Range Regexp Set StandardError String Struct
        Symbol Thread Time URI YAML abort attr_accessor attr_reader attr_writer before context describe exit
        expect fail format include it lambda let load loop open p print private proc puts raise require
        sleep subject system
    """,
    "swift": "Array Data Date Dictionary Double Int Optional Result Set String URL max min print",
}


@cache
def standard_methods(family: str) -> frozenset[str]:
    return frozenset(f"{_COMMON_METHODS} {_METHODS.get(family, '')}".split())


@cache
def standard_globals(family: str) -> frozenset[str]:
    return frozenset(_GLOBALS.get(family, "").split())
