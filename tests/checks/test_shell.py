"""What a command line runs, reads and writes."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sg_ide.checks.shell.file_access import files_read, files_written
from sg_ide.checks.shell.options import is_command
from sg_ide.checks.shell.programs import invocations
from sg_ide.errors import SgError


def runs(line, rule, escape="\\"):
    return any(is_command(each, invocations(rule)[0]) for each in invocations(line, escape))


@pytest.mark.parametrize(
    "line",
    [
        "git push --force",
        "git push origin main --force",
        "git push -f",
        "git push -uf origin x",
        "git -C ../other -c a=b --no-pager push --force",
        "make test && git push --force",
        "false || git push --force; echo done",
        "echo a | git push --force &",
        "echo a\ngit push \\\n  --force",
        "GIT_TRACE=1 A='b c' git push --force",
        "/usr/bin/git push --force 2>&1 >/dev/null",
        "git.exe 'push' \"--force\"",
        "g\\it pu''sh --force",
        "sudo -u ci env A=1 timeout 5 nice -n 3 git push --force",
        "bash -lc 'cd x && git push --force'",
        "sh -c \"eval 'git push --force'\"",
        "bash <<'EOF'\ngit push --force\nEOF",
        'echo "$(git push --force)"',
        "echo `git push --force`",
        "cat <<EOF\n$(git push --force)\nEOF",
        "cat <<'EOF' > notes\nit's fine\nEOF\ngit push --force",
        "(cd x; git push --force)",
        "{ git push --force; }",
        "if ! git push --force; then echo no; fi",
        "for r in a b; do git push $r --force; done",
        "diff <(git push --force) b",
        "echo a | xargs -n 1 git push --force",
        "find . -name .git -execdir git push --force \\;",
        "echo $((1 << 2)) $'it\\'s'\ngit push --force",
        "git commit -m \"$(cat <<'EOF'\nDon't (ever)\nEOF\n)\" && git push --force",
        "pwsh -Command git push --force",
    ],
)
def test_a_forbidden_command_is_found(line):
    assert runs(line, "git push --force")


@pytest.mark.parametrize(
    "line",
    [
        "git push",
        "git push --force-with-lease",
        "git push && rm --force x",
        "git stash push --force",
        "git --no-pager log push --force",
        "git push -- --force",
        "echo git push --force",
        "echo 'a; git push --force'",
        "echo '$(git push --force)'",
        'echo "\\$(git push --force)"',
        'git commit -m "never git push --force"',
        "git commit -m push --force",
        "grep -rn 'git push --force' docs",
        "ls # ; git push --force",
        "cat <<'EOF' > a.sh\ngit push --force\n$(git push --force)\nEOF",
        "git commit -m \"$(cat <<'EOF'\ngit push --force\nEOF\n)\"",
        "bash deploy.sh <<< 'git push --force'",
        "legit push --force",
    ],
)
def test_a_mention_or_a_look_alike_is_not(line):
    assert not runs(line, "git push --force")


@pytest.mark.parametrize(
    ("rule", "caught", "spared"),
    [
        (
            "rm -rf",
            ["rm -fr x", "rm -r -f x", "rm x -Rfv", "rm --recursive --force x"],
            ["rm -r x", "rm -f x"],
        ),
        ("rm -rf build", ["rm -rf a ./build/"], ["rm -rf builds"]),
        ("rm *", ["rm -f *"], ["rm a"]),
        ("git commit --no-verify", ["git commit -anm x"], ["git commit -m --no-verify", "git commit -mnew"]),
        ("git push main", ["git push origin main"], ["git push origin topic"]),
        ("git push --force*", ["git push --force-with-lease"], ["git push --follow-tags"]),
        (
            "pip install",
            ["python3 -m pip install x", "pip3.12 -q install x"],
            ["uv pip install x", "pip list"],
        ),
        ("npm", ["npm", "sudo npm i"], ["pnpm i", "command -v npm", "which npm"]),
        ("kubectl delete", ["kubectl -n prod delete pod a"], ["kubectl get delete"]),
        ("find -delete", ["find . -delete"], ["find . -depth -name l -type d"]),
        ("prisma migrate reset", ["npx -y prisma@5 migrate reset"], ["npx prisma migrate dev"]),
        ("helm install --env=prod", ["helm install a --env=prod"], ["helm install a --env=test"]),
        ("sudo", ["sudo ls"], ["echo sudo"]),
    ],
)
def test_other_rules(rule, caught, spared):
    assert [line for line in caught + spared if runs(line, rule)] == caught


def test_powershell_keeps_its_backslashes():
    assert runs('& "C:\\Program Files\\Git\\git.exe" push `\n --force', "git push --force", "`")
    assert files_read(invocations("Get-Content keys\\a.pem", "`")[0]) == ["keys\\a.pem"]


@pytest.mark.parametrize(
    ("line", "read", "written"),
    [
        ("cat a b > c 2>&1", "a b", "c"),
        ("echo .env >> .gitignore", "", ".gitignore"),
        ("grep -rn .env src --exclude-dir keys", "src", ""),
        ("rg -e .env -g keys src", "src", ""),
        ("sed -n 1,5p a", "a", ""),
        ("sed -i.bak 's/a/b/' a", "a", "a"),
        ("perl -pi -e 's/a/b/' a", "a", "a"),
        ("cp a b c", "a b", "c"),
        ("mv a b", "", "a b"),
        ("wc -l < a | tee -a b", "a", "b"),
        ("git show HEAD:a", "a", ""),
        ("git rm a; git rm --cached b; git add c; ls d", "", "a"),
        ("dd if=a of=b", "a", "b"),
    ],
)
def test_files(line, read, written):
    found = invocations(line)
    assert [word for each in found for word in files_read(each)] == read.split()
    assert [word for each in found for word in files_written(each)] == written.split()


def test_a_cd_lasts_until_its_subshell_ends():
    found = invocations("cd a && (cd b; cat x); cat y")
    assert [each.folder.replace("\\", "/") for each in found if each.program == "cat"] == ["a/b", "a"]


@pytest.mark.parametrize("line", ["$(" * 100, "a " * 300_000, "sudo " * 100, "a;" * 6_000], ids=len)
def test_a_line_past_a_limit_is_refused(line):
    with pytest.raises(SgError, match=r"more than|limit"):
        invocations(line)


@given(st.lists(st.sampled_from([*"'\"`\\$()<>&|;#\n -", "<<", "EOF", "bash -c ", "git", "cd ", "\0"])))
def test_any_line_is_read_or_refused(pieces):
    with contextlib.suppress(SgError):
        assert not runs("".join(pieces), "git push")
