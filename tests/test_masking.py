import pytest

from sg_ide.index.current import current_index
from sg_ide.masking import MASK, mask_secrets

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
