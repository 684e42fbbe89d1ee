import pytest

from sg_ide import Engine
from tests.models.provider import HANG
from tests.support.sandbox import HOST_ENVIRONMENT

NETWORK_PREFIXES = ("HF_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_", "REQUESTS_CA_")


@pytest.fixture
def endpoint(provider, monkeypatch):
    for name, value in {"PROVIDER": "compatible", "URL": provider.url, "MODEL": "one"}.items():
        monkeypatch.setenv(f"SG_IDE_EMBEDDINGS_{name}", value)
    return provider


def test_an_endpoint_finds_by_meaning_and_a_search_sends_no_code(shop, endpoint):
    assert "sg-ide warm" in shop.json("search", "reimburse")["notices"][0]
    assert endpoint.requests == []
    shop.run("warm")
    endpoint.requests.clear()
    best = shop.json("search", "reimburse")["results"][0]
    assert (best["symbol"], best["reasons"]) == ("issue_refund", ["close in meaning"])
    assert "issue_refund" in Engine(shop.root).query("reimburse", profile="implementation").context
    assert [request["input"] for request in endpoint.requests] == [["reimburse"]] * 2


def test_warming_resumes_and_is_cached_by_content_and_model(shop, endpoint):
    shop.write({"shop/many.py": "".join(f"def step{n}():\n    pass\n" for n in range(40))})
    endpoint.replies = ["", 400, ""]
    shop.run("warm", code=1)
    resumed = shop.json("warm")
    assert resumed["cached"] == 32 and resumed["embedded"] == resumed["symbols"] - 32
    shop.write({"shop/cart.py": shop.read("shop/cart.py").replace("rebate", "cut")}).run("index", "--force")
    assert shop.json("warm")["embedded"] == 1
    assert shop.json("warm", env={"SG_IDE_EMBEDDINGS_MODEL": "two"})["cached"] == 0


def test_a_timeout_falls_back_and_says_so(shop, endpoint):
    shop.run("warm")
    endpoint.replies = [HANG]
    text = shop.run("search", "apply_discount", env={"SG_IDE_TIMEOUT": "1"}).stdout
    assert "Ranked without embeddings" in text and "shop/pricing.py:1-5" in text


def test_a_missing_model_falls_back_and_says_so(shop):
    found = shop.json("search", "apply_discount", env={"SG_IDE_EMBEDDINGS_PROVIDER": "local"})
    assert found["results"] and "not on this machine" in found["notices"][0]


def test_the_real_model_finds_code_that_shares_no_word_with_the_query(shop):
    query = "authenticate someone's password"
    assert shop.json("search", query)["results"] == []
    shop.run("config", "set", "embeddings.provider", "local")
    hub = {
        name: value for name, value in HOST_ENVIRONMENT.items() if name.upper().startswith(NETWORK_PREFIXES)
    }
    hub = {name: value for name, value in hub.items() if "TOKEN" not in name}
    warmed = shop.run("warm", env=hub, code=None)
    if "could not be downloaded" in warmed.stderr and not HOST_ENVIRONMENT.get("CI"):
        pytest.skip("the embedding model cannot be downloaded from here")
    assert warmed.returncode == 0, warmed.stderr
    assert shop.json("search", query, env=hub)["results"][0]["symbol"] == "verify_credentials"
