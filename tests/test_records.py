import pickle
import typing

import pytest

from sg_ide import records


@pytest.fixture(params=[typing.NamedTuple, records.NamedTuple])
def place(request):
    class Place(request.param):
        path: str
        line: int = 1

        @property
        def label(self):
            return f"{self.path}:{self.line}"

    return Place


def test_a_record_behaves_as_the_standard_one(place):
    assert place("a") == place(line=1, path="a") == place._make(["a", 1]) == ("a", 1)
    assert place("a")._replace(line=2).label == "a:2"
    assert place("a", 3)._asdict() == {"path": "a", "line": 3}
    assert repr(place("a")) == "Place(path='a', line=1)"
    with pytest.raises(AttributeError):
        place("a").line = 2


@pytest.mark.parametrize(
    "misuse",
    [lambda p: p(), lambda p: p("a", 1, 2), lambda p: p("a", path="b"), lambda p: p("a")._replace(column=1)],
)
def test_wrong_fields_are_refused(place, misuse):
    with pytest.raises((TypeError, ValueError)):
        misuse(place)


class Pair(records.NamedTuple):
    first: int
    second: int


def test_a_record_can_go_to_another_process():
    assert pickle.loads(pickle.dumps(Pair(1, 2))).second == 2
