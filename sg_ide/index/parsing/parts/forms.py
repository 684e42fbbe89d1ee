"""Which files have which parts, and how each is written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sg_ide.index.facts import PartKind
from sg_ide.index.parsing.languages import TEMPLATE_EXTENSIONS
from sg_ide.index.parsing.parts.cuts import Cut, Stretch, indented, keys_under, matched, paired
from sg_ide.index.parsing.parts.stylesheets import rules, rules_in_markup


class PartForm(NamedTuple):
    kind: PartKind
    extensions: str
    """Or whole names, for files that have none."""
    paths: str
    """A pattern for the path, which is in lower case after a slash. Empty for any."""
    cut: Cut


def _django_operations(path: str, text: str) -> Iterator[Stretch]:
    """Django names a table after the app and the model, unless the model says otherwise."""
    app = "".join(f"{folder}_" for folder in path.split("/")[-3:-2])
    for model, start, end in indented(_DJANGO)(path, text):
        own = re.search(r"""["']db_table["']: *["'](\w+)""", text[start:end])
        yield Stretch(own[1] if own else app + model.lower(), start, end)


def _prisma_models(path: str, text: str) -> Iterator[Stretch]:
    for model, start, end in indented(r"(?m)^[ \t]*+(?:model|view) +(?P<name>\w+) *\{")(path, text):
        own = re.search(r'@@map\((?:name: *)?"(\w+)', text[start:end])
        yield Stretch(f"{model}, {own[1]}" if own and own[1] != model else model, start, end)


_NAME = r"""["'`:](?:\w+\.)?(?P<name>\w+)"""
_SQL = (
    r"\b(?:(?:create|alter|drop)\s++(?:\w++\s++){0,3}?(?:table|view)"
    r"""|create\s++(?:unique\s++)?(?:index|policy)\s[^;(]{0,200}?\bon)\s++"""
    r"""(?:if\s++(?:not\s++)?exists\s++)?+(?:only\s++)?+(?:\\?["`\[]?\w++\\?["`\]]?\.){0,2}+\\?["`\[]?(?P<name>\w++)"""
)
# To its semicolon or, in a dialect without them, to the next statement.
_SQL_REST = r"(?:\s*+(?!(?<=\n)(?:create|go|(?:alter|drop) table)\b)[^;\s])*+(?:\s*+;)?"
_SQL_TEXT = r"(?s:/\*.*?(?:\*/|\Z))|--.*|'[^'\n]*+'"
_MIGRATION = (
    r"migrat\w*/(?:.*/)?[^/]*\d{3}[^/]*$|/(?:migrations?|schema)\.\w+$|/(?:alembic|migrations)/versions/"
)
_DJANGO = (
    r"migrations\.(?:\w+Model|\w+Field|\w+Index|\w+Constraint|Alter\w+)\(\s*+"
    r"""(?:(?:model_|old_)?name *= *)?["'](?P<name>\w+)"""
)
_ALEMBIC = (
    r"\bop\.(?:\w+_(?:table|column)\(\s*+"
    r"|(?:create|drop)_(?:index|foreign_key|\w*constraint)\([^,]{1,200}+,\s*+(?:table_name=)?)" + _NAME
)
_RAILS = (
    r"\b(?:create|drop|change|rename|add|remove)_(?:table|columns?|column_\w+|index|reference|foreign_key"
    r"|timestamps|check_constraint)[ (]+" + _NAME
)
_QUERY_BUILDERS = (  # Knex, Kysely, Sequelize, TypeORM and Drizzle
    r"(?:\.(?:(?:create|alter|drop|rename)Table\w*|table)|\b(?:pg|mysql|sqlite)Table"
    r"|\b(?:queryInterface|queryRunner)\.\w+(?:Columns?|Index|Constraint))\(\s*+(?:new Table\(\{\s*+name: )?"
    + _NAME
)
_ENTITY_FRAMEWORK = r'migrationBuilder\.(?:\w+Table\(\s*+name|\w++[^;]{0,300}?\btable): "(?P<name>\w+)'

_JINJA = r"\{%[-+~]?\s*+(?P<close>end)?(?:block|macro|partialdef)\b\s*+(?P<name>[\w-]*+)"
_GO_TEMPLATE = r'\{\{-?\s*+(?:(?:define|block)\s++"(?P<name>[^"\n]+)"|(?:if|range|with)\b|(?P<close>end)\b)'
_BLADE = r"""@(?:(?:section|push)\(["'](?P<name>[\w.-]+)["']\)|(?P<close>endsection|endpush|stop|show)\b)"""
_GITLAB_SETTINGS = (
    "default include stages variables workflow image services cache before_script after_script spec"
)

_HASH_COMMENT = r"(?m)(?:^|(?<=\s))#.*"
_TOML_TABLE = r"(?m:^)\[(?:%s)\](?:\n(?!\[).*|.)*+"
_TOML_KEY = r"""(?m)^[ \t]*+["']?(?!python\b(?!-))(?P<name>\w[\w-]*+)["']?(?:\.\w+)? *="""
_PYTHON_LISTS = (
    r"""(?m)\b(?:dependencies|install_requires) *= *\[(?:"[^"\n]*+"|'[^'\n]*+'|[^\]])*+|"""
    + _TOML_TABLE % r"project\.optional-dependencies|dependency-groups"
)
_REQUIREMENT = r"(?P<name>[A-Za-z][\w.-]*+)(?= *+(?:[\[<>=~!;@(\"']|$))"

# fmt: off
FORMS = (
    PartForm("selector", "css scss less", "", rules),
    PartForm("selector", "vue svelte astro html htm", "", rules_in_markup),

    PartForm("template", TEMPLATE_EXTENSIONS, "", paired(_JINJA, r"\{#[^\n]{0,500}?#\}")),
    PartForm("template", "html tmpl tpl gohtml", "", paired(_GO_TEMPLATE, r"(?s)\{\{-? ?/\*.*?(?:\*/|\Z)")),
    PartForm("template", "php", r"\.blade\.php$", paired(_BLADE, r"(?s)\{\{--.*?(?:--\}\}|\Z)")),
    PartForm("template", "erb haml slim", "", indented(rf"\bcontent_for[ (]{_NAME}\W{{1,3}}do\b")),
    PartForm("template", "pug", "", indented(r"(?m)^[ \t]*+(?:mixin|block) (?P<name>[\w-]+)")),

    PartForm("table", "sql", "", matched(f"(?i){_SQL}{_SQL_REST}", ignoring=_SQL_TEXT)),
    PartForm("table", "prisma", "", _prisma_models),
    PartForm("table", "py rb js ts mjs go rs php ex exs java kt cs swift dart", _MIGRATION,
             indented(rf"(?=[A-Z]{{4}}|(?<=[\"'`])[a-z])(?i:{_SQL})")),
    PartForm("table", "py", r"/migrations/\d[^/]*$", _django_operations),
    PartForm("table", "py", _MIGRATION, indented(_ALEMBIC)),
    PartForm("table", "rb", r"/migrate/|schema\.rb$", indented(_RAILS)),
    PartForm("table", "js cjs mjs ts", r"migrat|schema|/db/", indented(_QUERY_BUILDERS)),
    PartForm("table", "php", r"/migrations/",
             indented(rf"\bSchema::(?:create|table|drop\w*|rename)\({_NAME}")),
    PartForm("table", "exs", r"/migrations/",
             indented(rf"\b(?:create|alter|drop)\w*[ (]\w*(?:table|index)\({_NAME}")),
    PartForm("table", "cs", r"/migrations/", indented(_ENTITY_FRAMEWORK)),

    PartForm("service", "yml yaml", r"compose[^/]*$|/docker-stack[^/]*$", keys_under("services")),

    PartForm("job", "yml yaml", r"/\.(?:github|gitea|forgejo)/workflows/|/\.circleci/", keys_under("jobs")),
    PartForm("job", "yml yaml", r"\.gitlab-ci\.\w+$|/\.gitlab/ci/", keys_under("", but=_GITLAB_SETTINGS)),
    PartForm("job", "yml yaml", r"azure-pipelines", indented(r"- (?:job|deployment): *['\"]?(?P<name>\w+)")),

    PartForm("dependency", "json", r"/(?:package|composer)\.json$", matched(
        r'"(?P<name>[\w@][\w@./-]*+)"\s*+:\s*+"',
        within=r'"(?:(?:dev|peer|optional)D|d)ependencies"\s*+:\s*+\{[^{}]*+|"require(?:-dev)?"\s*+:\s*+\{[^{}]*+')),
    PartForm("dependency", "txt", r"requirements[^/]*$|/requirements/",
             matched(f"(?m)^{_REQUIREMENT}", ignoring=_HASH_COMMENT)),
    PartForm("dependency", "toml py", r"/(?:pyproject\.toml|setup\.py)$", matched(
        rf"""(?<![=<>] )(?<![\w=\]*])["']{_REQUIREMENT}""", within=_PYTHON_LISTS, ignoring=_HASH_COMMENT)),
    PartForm("dependency", "toml pipfile", r"/(?:pyproject\.toml|cargo\.toml|pipfile)$", matched(
        _TOML_KEY, within=_TOML_TABLE % r"(?!project\.)[^\]\n]*dependencies|(?:dev-)?packages")),
    PartForm("dependency", "toml", r"/cargo\.toml$",
             matched(r"(?m)^\[[\w.-]*dependencies\.(?P<name>[\w-]+)\]")),
    PartForm("dependency", "mod", r"/go\.mod$",
             matched(r"(?m)^(?:require)?[ \t]++(?P<name>[\w./~-]++) v\S++(?!.*(?:=>|// indirect))")),
    PartForm("dependency", "gemfile gemspec", "",
             matched(r"""(?m)^[ \t]*+(?:gem|\w+\.add_\w*dependency)[ (]+["'](?P<name>[\w.-]+)""")),
    PartForm("dependency", "xml", r"/pom\.xml$", matched(
        r"<dependency>\s*+<groupId>(?P<scope>[^<]++)</groupId>\s*+<artifactId>(?P<name>[^<]++)"
        r"(?s:.{0,2000}?)</dependency>", ignoring=r"(?s)<!--.*?(?:-->|\Z)")),
    PartForm("dependency", "gradle kts sbt", r"\.(?:gradle|gradle\.kts|sbt)$", matched(
        r"""["'](?P<scope>\w++\.[\w.-]++)(?::|" ++%++ ++")(?P<name>[\w.-]+)""",
        ignoring=r"(?m)^[ \t]*+//.*")),
    PartForm("dependency", "csproj fsproj props", "",
             matched(r'<Package(?:Reference|Version) +Include="(?P<name>[\w.-]+)')),
    PartForm("dependency", "exs", r"/mix\.exs$",
             matched(r'\{:(?P<name>\w+), *(?:"|git|path)', ignoring=_HASH_COMMENT)),
    *(PartForm("dependency", "yaml", r"/pubspec\.yaml$", keys_under(section))
      for section in ("dependencies", "dev_dependencies")),
)
# fmt: on
