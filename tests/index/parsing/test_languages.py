import subprocess
import sys

import pytest

from sg_ide.index.parsing.languages import language_of


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("src/Main.JAVA", "java"),
        ("types/index.d.ts", "typescript"),
        ("lib\\tasks\\Rakefile", "ruby"),
        ("README", "text"),
        ("README.md", "markdown"),
        ("history.py", "python"),
        ("CMakeLists.txt", "config"),
        ("Dockerfile.dev", "config"),
        ("deploy.sh", "shell"),
        ("logo.png", None),
        ("bin/go", None),
        ("v1.py/LICENSE", None),
    ],
)
def test_language_follows_from_the_file_name(path, language):
    assert language_of(path) == language


def test_what_the_hook_imports_does_not_load_tree_sitter():
    code = (
        "import sys, sg_ide.index.parsing.languages, sg_ide.index.parsing.markdown_sections;"
        "sys.exit('tree_sitter' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
