import json
import random
import re
import subprocess
import sys
from re import _parser

import pytest

from sg_ide.index.current import current_index
from sg_ide.masking import MASK, SHAPE_HINTS, mask_secrets
from sg_ide.masking.shapes import SHAPES

# Put together here so that secret scanners do not flag this file.
RANDOM = "a1B2c3D4e5F6g7H8i9J0" * 2
SECRETS = [
    ("key = '{}'", "AKIA" + "IOSFODNN7EXAMPLE"),
    ("use {} here", "ghp_" + RANDOM),
    ('client("{}")', "sk-ant-api03-" + RANDOM),
    ("{}", "sk_live_" + RANDOM),
    ("{}", "xoxb-" + "123456789012-abcdefghij"),
    ("Authorization: Bearer {}", RANDOM),
    ("postgres://app:{}@db/shop", "hunter2pass"),
    ('API_KEY: str = "{}"', RANDOM),
    ('{{"dbPassword": "{}"}}', "tr0ub4dor&3x"),
    ("export AWS_SECRET_ACCESS_KEY={}", RANDOM),
    ("  token: {}", RANDOM),
]


@pytest.mark.parametrize(("template", "secret"), SECRETS)
def test_a_secret_is_masked_in_place(template, secret):
    assert (
        mask_secrets(f"before\n{template.format(secret)}\nafter") == f"before\n{template.format(MASK)}\nafter"
    )


def test_a_private_key_keeps_its_lines():
    key = "-----BEGIN RSA PRIVATE KEY-----\n{0}\n{0}\n-----END RSA PRIVATE KEY-----"
    assert mask_secrets(key.format(RANDOM)) == key.format(MASK)


def test_a_long_name_after_a_private_key_is_no_part_of_it():
    code = "-----END RSA PRIVATE KEY-----\n\nvoid loadClientConfigMissingFileReturnsTheDefault() {}\n"
    assert mask_secrets(code, "A.java") == code


@pytest.mark.parametrize(
    ("path", "template", "secret"),
    [
        ("", "use password={} to connect", "letmein"),
        ("", "log in as bob with password {}", "s3cr3t_pass"),
        ("services/messages/application.properties", "db.password={}", "letmein"),
    ],
)
def test_a_weak_password_is_masked_where_its_place_leaves_no_doubt(path, template, secret):
    assert mask_secrets(template.format(secret), path) == template.format(MASK)


@pytest.mark.parametrize(
    "line",
    [
        "password = request.form['password']",
        "token=base64_encoded_value",
        'secret_key = os.environ["SECRET_KEY"]',
        'password_field = "new_password"',
        'class="task-list-item-checkbox-wrapper"',
        "postgres://{user}:{password}@host/db",
        "https://example.invalid:8080/path@v2",
    ],
)
def test_ordinary_code_is_left_alone(line):
    assert mask_secrets(line) == line


def test_a_token_in_source_is_neither_stored_nor_served_and_the_file_stays(repo):
    repo.write({"client.py": f'def connect(token="ghp_{RANDOM}"):\n    """Uses ghp_{RANDOM}."""\n'})
    for command in ("search", "get", "expand"):
        output = repo.run(command, "connect").stdout
        assert MASK in output
        assert RANDOM not in output
    with current_index(repo.root) as index:
        terms = [term for (term,) in index.db.execute("SELECT term FROM source_terms")]
    assert "connect" in terms
    assert not [term for term in terms if "a1b2" in term]
    assert RANDOM.encode() not in (repo.path / ".sg/local/index.db").read_bytes()


# Where `@@` stands, even a plain word is a secret.
PLACES = {
    "a.yml": [
        "password: @@",
        "  db_password: '@@'  # staging",
        "password: &shared @@",
        "password: |\n  @@\nuser: app",
        "password: >-\n  @@\n  @@",
        "password:\n  @@",
        "- name: DB_PASSWORD\n  value: @@",
        '- name: DB_PASSWORD\n  value: "@@"',
        "- value: @@\n  name: DB_PASSWORD",
        "- POSTGRES_PASSWORD=@@",
        '- "POSTGRES_PASSWORD=@@"',
        "db: { user: app, password: @@ }",
        "password: ${DB_PASSWORD:@@}",
        "mysql_user: name=app password=@@ state=present",
        "command: redis-server --requirepass @@",
        "api-key: @@",
        "args:\n- --password\n- @@",
        "- name: DB_PASSWORD\n  # staging\n  value: @@",
    ],
    "a.properties": [
        "spring.datasource.password=@@",
        "mail.pass : @@",
        "url=jdbc:mysql://h/d?password=@@&ssl=1",
    ],
    "a.ini": ["Password = @@", "\ufeffpwd=@@", "aws_secret_access_key = @@", "; password = @@"],
    "a.conf": ["requirepass @@"],
    "a.toml": ['password = "@@"', 'db = { password = "@@" }', 'password = """\n@@\n"""'],
    "a.json": [
        '{"ClientSecret": "@@"}',
        '{"db": "Password=@@;Server=db"}',
        '{"db": "Driver=x;PWD=@@;"}',
        '{"db": "Server=db; Password = @@; Pooling=1"}',
        '{"db": "Server=db;User Id=sa;Password=@@;"}',
        '{"name": "DB_PASSWORD", "value": "@@"}',
        '{"body": "{\\"password\\": \\"@@\\"}"}',
    ],
    "a.xml": [
        "<password>@@</password>",
        '<setting name="Password" serializeAs="String">\n  <value>@@</value>',
        '<a c="Server=db;Password=&quot;@@&quot;"/>',
        '<wsse:Password Type="text">@@</wsse:Password>',
        "<password>\n  <![CDATA[@@]]>\n</password>",
        '<user name="app" password="@@"/>',
        '<add key="SmtpPassword" value="@@" />',
        '<property value="@@" name="password"/>',
        '<property name="connection.password">@@</property>',
        "<key>Password</key>\n<string>@@</string>",
        '<add connectionString="Data Source=db;Pwd=@@" />',
    ],
    "Dockerfile": ["ENV DB_PASSWORD @@", "ENV A=1 DB_PASSWORD=@@ B=2", "ARG NPM_TOKEN=@@"],
    "a.sh": [
        "PGPASSWORD=@@ psql",
        'echo "root:@@" | chpasswd',
        'DB_PASS="${1:-@@}"',
        "tool --password @@ --force",
        "mysqldump -u root \\\n  -p@@ shop",
        "curl -s -u admin:@@ localhost",
        "sshpass -p '@@' ssh host",
        "docker login -u app -p @@ host",
    ],
    "a.sql": ["CREATE USER app IDENTIFIED BY '@@';", "alter role app with password '@@';"],
    "a.tf": ['  password = "@@"', 'variable "db_password" {\n  default = "@@"\n}'],
    "Makefile": ["DB_PASSWORD ?= @@"],
    "a.cs": ['string Password { get; set; } = "@@";', 'var c = @"Server=db;\n  Password=@@;";'],
    "a.py": ['PASSWORD = "@@"', 'config["password"] = "@@"', 'os.environ.get("DB_PASSWORD", "@@")'],
    "a.js": ['process.env.DB_PASSWORD || "@@"', 'connect("host=db user=app password=@@")'],
    "a.java": ['source.setPassword("@@");', 'open("jdbc:oracle:thin:app/@@@db:1521")'],
    "a.go": ['var password string = "@@"', 'Open("app:@@@tcp(db)/shop")'],
    "a.php": ["define('DB_PASSWORD', '@@');", "'password' => '@@',"],
    "a.md": ["```yaml\npassword: @@\n```", "```\nexport DB_PASSWORD=@@\n```"],
    "": ["login fails, my password is @@.", "the password is '@@' here", "redis://:@@@cache", "password: @@"],
}
# Here it takes a digit or a symbol.
LOOSE_PLACES = {
    "a.yml": ["PASSWORD_ADMIN: @@"],
    "a.java": ['getConnection(url, "app", "@@")'],
    "a.rs": ['const API_TOKEN: &str = "@@";'],
    "a.py": ['if password == "@@":', 'get(url, auth=("app", "@@"))', "# password: @@"],
    "a.sh": ['curl -H "X-Api-Key: @@"', "curl -H 'Authorization: Token @@'"],
    "": [
        "The password for the admin user is @@, try it",
        "log in with password @@ and look",
        "set the password to @@",
        "İstanbul user: app, password: @@ fails",
        "**Password:** `@@`",
    ],
}
CASES = [
    (path, template, secret)
    for places, secrets in ((PLACES, ["marzipan", "Tulip#2031x"]), (LOOSE_PLACES, ["Tulip2031!"]))
    for path, templates in places.items()
    for template in templates
    for secret in [*secrets, RANDOM]
]


@pytest.mark.parametrize(("path", "template", "secret"), CASES)
def test_an_everyday_password_is_masked_and_nothing_beside_it(path, template, secret):
    for line_end in ("\n", "\r\n"):
        text = f"{template}\n".replace("\n", line_end)
        masked = mask_secrets(text.replace("@@", secret), path)
        assert masked == text.replace("@@", MASK)
        assert mask_secrets(masked, path) == masked


NO_SECRETS = {
    "a.py": [
        'TOKEN_URL = "https://oauth2.googleapis.com/token"',
        "TOKEN_STRINGS = '[A-Za-z0-9._~+/-]+=*'",
        'TOKENIZER = "cl100k_base"',
        'PASSWORD_HASHER = "pbkdf2_sha256"',
        "private_key: Ed25519PrivateKey | None",
        'return "http://localhost:8080?email=a@b.c"',
        "connect(password=password2, token=oauth2token)",
        'dsn = "password=" + password + ";"',
        'dsn = f"host=db password={password}"',
        'FIELDS = ("password", "address1")',
        'RESET_PASSWORD = "recover"',
        'CLIENT_SECRET = "client_secret"',
        'getpass("Password: ")',
        'login(password="secret", api_key="test-key-123")',
        'eos_token = "<|endoftext|>"',
    ],
    "a.ts": ['{ password: "Enter your password" }', 'fetch(url, { credentials: "same-origin" })'],
    "a.php": ["'password' => 'required|min:8',"],
    "a.rb": ['get "/login/new_password" => "login#new_password"'],
    "a.yml": [
        "id-token: write",
        "token: ${{ secrets.DEPLOY }}",
        'password: "{{ vault_password }}"',
        "password: *shared",
        "password: !vault |",
        "password:\n  type: string",
        "password: <your password>",
        "- DB_PASSWORD=/run/secrets/db",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {}",
        "existingSecret: shop-db",
        "max_tokens: 4096",
    ],
    "config/locales/de.yml": ["password: Kennwort"],
    "a.json": ['{"jsonwebtoken": "^9.0.2", "password": "Password", "secret": true}'],
    "a.tf": ["password = random_password.db.result"],
    "a.conf": ["proxy_pass backend;"],
    "a.sh": ['mysql -p"$DB_PASSWORD"', "mysql -p shop", "PASSWORD=$(cat file)", "docker run -p 80:80 mysql"],
    "a.sql": ["UPDATE users SET password = new_hash;"],
    "": [
        "Never log the password: use the vault.",
        "my password is rejected.",
        "the password is hashed with argon2id",
        "the token is base64-encoded",
        "password: str",
    ],
}


@pytest.mark.parametrize(("path", "text"), [(path, text) for path in NO_SECRETS for text in NO_SECRETS[path]])
def test_what_only_looks_like_a_secret_is_left_alone(path, text):
    assert mask_secrets(text, path) == text


def test_a_private_key_is_masked_when_cut_short_or_escaped():
    begin, end = "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----"
    for key in (f"{begin}\n@@\n@@", f"{begin}\\n@@\\n@@\\n{end}"):
        assert mask_secrets(key.replace("@@", RANDOM)) == key.replace("@@", MASK)


def test_any_mixture_keeps_its_lines():
    chance = random.Random(0)
    pieces = [
        piece for _, template, _ in CASES for piece in re.split(r"(\W)", template.replace("@@", RANDOM))
    ]
    for _ in range(3000):
        text = "".join(
            chance.choices([*pieces[:: chance.randrange(20, 60)], "password", "\n", "\ud800"], k=30)
        )
        assert mask_secrets(text, chance.choice(list(PLACES))).count("\n") == text.count("\n")


def repeats(node):
    if isinstance(node, tuple) and str(node[0]).endswith("_REPEAT"):
        yield node[1][1]
    if isinstance(node, tuple | list | _parser.SubPattern):
        for child in node:
            yield from repeats(child)


def test_every_pattern_reads_a_bounded_stretch(monkeypatch):
    used, compile_pattern = set(SHAPES.values()), re._compile
    with monkeypatch.context() as patch:
        patch.setattr(
            re, "_compile", lambda pattern, flags: used.add(pattern) or compile_pattern(pattern, flags)
        )
        for path, template, secret in CASES:
            mask_secrets(template.replace("@@", secret), path)
    assert len(used) > len(SHAPES) + 15
    assert SHAPES.keys() == SHAPE_HINTS.keys()
    assert max(repeats(_parser.parse("(a|b+)c"))) > 16_000
    assert [pattern for pattern in used if max(repeats(_parser.parse(pattern)), default=0) > 16_000] == []


@pytest.mark.parametrize(
    "unit", ["password=", "token ", '"secret":"', "://a:", "mysql -", "<password>", "eyJ"]
)
def test_a_secret_is_found_after_a_long_hostile_line(unit):
    assert mask_secrets(f"{unit * 3000}\npassword: marzipan", "a.yml").endswith(f"\npassword: {MASK}")


@pytest.mark.parametrize(
    ("prompt", "modules"),
    [
        ("sort by key so that the tests pass", []),
        ("why is the token lost in parse_header?", ["names", "named"]),
    ],
)
def test_an_ordinary_prompt_loads_no_pattern(prompt, modules):
    script = (
        "import re, sys; from sg_ide.masking import mask_secrets; before = set(sys.modules);"
        "re._compile = None; mask_secrets(sys.argv[1]); print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, prompt], text=True).split()
    assert {*loaded} == {f"sg_ide.masking.{name}" for name in modules}


def test_a_plain_password_in_config_is_neither_stored_nor_served(repo):
    repo.write(
        {"db.yml": "password: marzipan\nhost: warehouse\n", "app.json": json.dumps({"pwd": "marzipan"})}
    )
    for command in (("search", "warehouse"), ("expand", "db.yml"), ("expand", "app.json")):
        output = repo.run(*command).stdout
        assert MASK in output
        assert "marzipan" not in output
    with current_index(repo.root) as index:
        assert not index.db.execute("SELECT 1 FROM source_terms WHERE term LIKE 'marzip%'").fetchall()
