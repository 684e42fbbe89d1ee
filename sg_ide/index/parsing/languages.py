"""Which language a file is in, judged by its name. Cheap enough for the hook to import."""

_EXTENSIONS = {
    "python": "py pyi pyw",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "csharp": "cs csx",
    "c": "c h",
    "cpp": "cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp ino cu cuh",
    "ruby": "rb rake gemspec ru jbuilder thor",
    "php": "php phtml",
    "kotlin": "kt kts",
    "swift": "swift",
    "elixir": "ex exs",
    "vue": "vue",
    "svelte": "svelte",
    "markdown": "md markdown mdx mdc",
    "code": """
        sh bash zsh fish ps1 psm1 bat cmd awk sql lua scala sc dart pyx pxd pxi groovy clj cljs cljc
        erl hrl hs ml mli fs fsx vb r jl pl pm m mm zig nim cr elm sol coffee tcl el vim lisp rkt
        f f90 f95 asm s v sv vhd y l glsl hlsl wgsl proto thrift graphql gql prisma
        html htm astro jinja jinja2 j2 erb haml slim ejs hbs mustache pug twig liquid njk eex heex
        jsp cshtml razor tmpl tpl gohtml css scss sass less styl
    """,
    "text": "rst txt adoc asciidoc rdoc org tex pod",
    "config": """
        yaml yml toml json jsonc json5 ini cfg conf properties xml xsd plist csproj fsproj props
        targets gradle sbt cmake mk tf hcl nix bzl bazel dockerfile
    """,
}
_FILE_NAMES = {
    "ruby": "rakefile gemfile guardfile capfile podfile fastfile vagrantfile",
    "text": "readme changelog changes history news contributing",
    "config": """
        dockerfile containerfile makefile gnumakefile justfile jenkinsfile procfile pipfile
        cmakelists.txt requirements.txt go.mod go.work manifest.in meson.build build.bazel
        .editorconfig .eslintrc .babelrc .prettierrc .flake8 .pylintrc .coveragerc
    """,
}

_BY_EXTENSION = {word: language for language, words in _EXTENSIONS.items() for word in words.split()}
_BY_NAME = {word: language for language, words in _FILE_NAMES.items() for word in words.split()}


def language_of(path: str) -> str | None:
    """A language's name; `code`, `text` or `config` for files with no grammar; None for the rest."""
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    stem, dot, extension = name.rpartition(".")
    language = _BY_NAME.get(name) or (_BY_EXTENSION.get(extension) if dot else None)
    if language is None and stem in ("dockerfile", "makefile"):
        return "config"
    return language
