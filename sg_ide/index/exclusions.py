"""Why a folder or file is left out of the index."""

import re
from collections.abc import Collection

from sg_ide.index.file_types import has_known_type, size_limit
from sg_ide.index.notebooks import is_notebook
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.roles import APPLICATION_DOT_FOLDERS

MAX_CONFIG_BYTES = 100_000
MAX_FOLDER_DEPTH = 64
MINIFIED_MEAN_LINE_LENGTH = 300

# Too common to be worth a line in `status`.
UNREPORTED_FOLDERS = {".git", ".hg", ".svn", ".sg", "__pycache__"}

HIDDEN = "hidden folder in which git tracks nothing"
UNKNOWN_TYPE = "unknown type"
TOO_LARGE = "larger than"
AGENT_FILE = "agent configuration"
WIRED = "kept in step by `wire`"
SECRET_FILE, SECRET_FOLDER = "secret file", "folder of secrets"
_TOO_DEEP = f"more than {MAX_FOLDER_DEPTH} folders deep"

_FOLDERS_BY_REASON = {
    "dependencies": "node_modules bower_components site-packages Pods .yarn .pnpm-store .venv .terraform",
    "build output": ".next .nuxt .output .svelte-kit .astro .docusaurus .build .dart_tool .gradle .turbo",
    "a tool's own folder": """.idea .vs .obsidian .cache .tox .nox .history .ipynb_checkpoints .specstory
        .entire""",
}
_FOLDER_REASONS = {name: reason for reason, names in _FOLDERS_BY_REASON.items() for name in names.split()}
_SECRET_FOLDER = re.compile(
    r"\.(ssh|gnupg|aws|azure|gcloud|kube|envs?|secrets?|credentials?|keys|certs|auth|private|password-store)"
    r"|\.git-(crypt|secret)|\.gitsecret"
)
_DATA_EXTENSIONS = frozenset(
    """png jpg jpeg gif webp avif ico icns bmp tif tiff svg psd ai eps heic pdf doc docx xls xlsx ppt pptx odt
    rtf ttf otf woff woff2 eot mp3 mp4 m4a wav ogg flac webm mov avi zip gz tgz bz2 xz zst 7z tar jar war whl
    egg exe dll so dylib a o lib class pyc wasm bin dat db sqlite sqlite3 dump csv tsv jsonl ndjson geojson
    parquet npy npz pkl pt onnx h5 log out snap golden stderr stdout map po pot mo xlf xliff patch diff sum
    lockb har eml drawio excalidraw""".split()  # noqa: SIM905
)
# A file of an unknown type has no shape that masking could go by, so a doubtful name is enough.
_DOUBTFUL_NAME = re.compile(
    r"secret|credential|passw|token|private|(^|[._-])(api)?keys?($|[._-])|[._-](env|tfvars|tfstate|pem)[._-]"
    r"|\.(asc|gpg|pgp|age|enc|crt|cer|csr|der|pub|ovpn|rdp|pubxml|publishsettings|mobileprovision|vars|vault"
    r"|keytab|jwk|jwt|license|lic|local|bak|backup|old|orig)$"
)
# A folder with one of these names is a tool's output only next to that tool's manifest.
_OUTPUT_FOLDERS = {
    "dist": ("build output", {"package.json", "pyproject.toml", "setup.py"}),
    "target": ("build output", {"Cargo.toml", "pom.xml"}),
    "_build": ("build output", {"mix.exs", "conf.py"}),
    "deps": ("dependencies", {"mix.exs"}),
    "vendor": ("dependencies", {"go.mod", "composer.json", "Cargo.toml", "Gemfile"}),
}
_MARKER_FILES = {"pyvenv.cfg": "virtual environment", "CACHEDIR.TAG": "cache"}

_DATA_SUFFIX = r"(\.(json|ya?ml|toml|ini|cfg|conf|txt|xml|properties|csv))"
_NAME_RULES = (
    (
        SECRET_FILE,
        re.compile(
            r"^\.env($|[._-]|rc$)|\.(env|pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|tfvars|tfstate)(\.json)?$"
            r"|^id_(rsa|dsa|ecdsa|ed25519)|^[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)$"
            rf"|(^|[._-])(secrets?|credentials?|service[_-]?account|kubeconfig)([._-][\w.-]*)?{_DATA_SUFFIX}$"
            r"|^\.?(secrets|credentials|kubeconfig)$"
        ),
    ),
    ("minified", re.compile(r"[.-]min\.(js|mjs|css)$|\.bundle\.js$")),
    ("lock file", re.compile(r"(-lock\.(json|yaml)|\.lock(\.hcl|file)?|^package\.resolved)$")),
    (
        AGENT_FILE,
        re.compile(r"^((agents?|claude|gemini)(\.local|\.override)?\.md|\.mcp\.json|opencode\.jsonc?)$"),
    ),
)
# Settings, which may hold keys, and the rules that an editor loads by itself.
_EDITOR_FILE = re.compile(
    r"(^|/)(\.(claude|codex|cursor|gemini|agents|cline|continue|devin|windsurf|roo|opencode|zed|kiro)/"
    r"([^/]+\.(jsonc?|toml|ya?ml)$|rules/|mcpservers/)|\.clinerules/(?!hooks/|skills/|workflows/)"
    r"|\.github/(copilot-instructions\.md$|instructions/|hooks/[^/]+\.json$)|\.[^/]+/mcp[^/]*\.json$)"
)
# As `editors.entries.OWNED_MARK`, in a comment near the top.
_WIRED_HEADER = re.compile(r"(?:.*\n){0,8}\W{1,8}.{0,200}sg-ide:managed")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def printable_name(name: str) -> str:
    return _UNPRINTABLE.sub("?", name)


def is_hidden(folder: str) -> bool:
    """Whether it is, or lies in, a dot folder that is indexed only as far as git tracks it."""
    return any(name.startswith(".") and name not in APPLICATION_DOT_FOLDERS for name in folder.split("/"))


def folder_name_reason(path: str, siblings: Collection[str]) -> str | None:
    name = path.rpartition("/")[2]
    if name in _FOLDER_REASONS:
        return _FOLDER_REASONS[name]
    if name.endswith(".egg-info"):
        return "build output"
    if _SECRET_FOLDER.fullmatch(name.lower()):
        return SECRET_FOLDER
    if path.count("/") >= MAX_FOLDER_DEPTH:
        return _TOO_DEEP
    reason, manifests = _OUTPUT_FOLDERS.get(name, (None, set()))
    return reason if not manifests.isdisjoint(siblings) else None


def folder_content_reason(names: Collection[str]) -> str | None:
    return next((reason for marker, reason in _MARKER_FILES.items() if marker in names), None)


def file_name_reason(path: str) -> str | None:
    lowered = path.lower()
    name = lowered.rpartition("/")[2]
    reason = next((reason for reason, pattern in _NAME_RULES if pattern.search(name)), None)
    return reason or (AGENT_FILE if "/." in f"/{path}" and _EDITOR_FILE.search(lowered) else None)


def gives_way(reason: str | None) -> bool:
    """Whether `include` in the policy overrules this reason of a name."""
    return reason not in (SECRET_FILE, SECRET_FOLDER, _TOO_DEEP)


def type_reason(name: str) -> str | None:
    if has_known_type(name):
        return None
    return "data or media" if name.rpartition(".")[2].lower() in _DATA_EXTENSIONS else UNKNOWN_TYPE


def is_other_text(name: str) -> bool:
    """Whether it has an extension that we do not know, and is worth a look if git tracks it."""
    has_extension = "." in name and not name.startswith(".")
    return has_extension and type_reason(name) == UNKNOWN_TYPE and not _DOUBTFUL_NAME.search(name.lower())


def file_size_reason(size: int, path: str, *, is_included: bool = False) -> str | None:
    is_data = language_of(path) == "config" or is_other_text(path.rpartition("/")[2])
    limit = MAX_CONFIG_BYTES if is_data and not is_included else size_limit(path)
    return f"{TOO_LARGE} {limit:,} bytes" if size > limit else None


def file_content_reason(text: str, path: str) -> str | None:
    if "\0" in text:
        return "binary, or not saved as UTF-8"
    if "/." in f"/{path}" and _WIRED_HEADER.match(text[:2000]):
        return WIRED
    if language_of(path) in ("markdown", "text") or is_notebook(path):
        return None
    is_dense = len(text) > 2000 and len(text) / (text.count("\n") + 1) > MINIFIED_MEAN_LINE_LENGTH
    return "minified" if is_dense else None
