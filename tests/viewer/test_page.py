import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.runtime.hosts import ClaudeCode
from tests.support.shop import DISCOUNT_PROMPT

DISCOUNT = "#shop/pricing.py::apply_discount"


def open_page(browser, repo, address=""):
    page = repo.path.parent / "map.html"
    repo.json("view", "--export", page)
    browser.get(page.as_uri() + address)


def find(browser, selector):
    return browser.find_element("css selector", selector)


def shows(browser, selector, *texts):
    return WebDriverWait(browser, 20).until(lambda _: all(t in find(browser, selector).text for t in texts))


def test_folders_open_to_files_and_symbols(browser, shop):
    open_page(browser, shop)
    for label in ("shop, folder", "pricing.py, file", "add_vat, function"):
        find(browser, f"#map [aria-label='{label}'] span").click()
        assert shows(browser, "#trail", label.partition(",")[0])
    assert shows(browser, "#panel", "def add_vat(total, country)", "shop/pricing.py:8-9")


def test_search_leads_to_callers_and_to_the_impact_that_the_command_gives(browser, shop):
    open_page(browser, shop)
    find(browser, "#query").send_keys("discount", Keys.ENTER)
    assert shows(browser, "#links", "checkout", "test_half_price")
    find(browser, "[data-tab=impact]").click()
    totals = shop.json("impact", "apply_discount")["totals"]
    assert shows(browser, "#panel", f"{totals['callers']} caller and {totals['tests']} test")
    assert find(browser, "#map [aria-label='checkout, function']").get_attribute("data-mark") == "1"


def test_prompts_show_their_code_and_markup_stays_text(browser, shop):
    markup = "</script><img src=x onerror=alert(1)> $data"
    shop.write({"shop/pricing.py": shop.read("shop/pricing.py").replace("Take a", markup)})
    ClaudeCode(shop).say(f"{DISCOUNT_PROMPT} {markup}")
    open_page(browser, shop)
    find(browser, "[data-tab=prompts]").click()
    find(browser, "#panel summary").click()
    assert shows(browser, "#panel", f"coupon {markup}", f"{markup} percentage")
    assert browser.execute_script("return document.images.length") == 0


def test_an_export_can_leave_the_prompts_out(shop):
    ClaudeCode(shop).say(DISCOUNT_PROMPT)
    assert shop.json("view", "--export=../map.html", "--no-prompts")["prompts"] == 0
    assert "coupon" not in shop.read("../map.html")


def tile(browser, label):
    return find(browser, f"#map [aria-label='{label}']")


def area(element):
    return element.rect["width"] * element.rect["height"]


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def search(browser, query):
    find(browser, "#query").clear()
    find(browser, "#query").send_keys(query, Keys.ENTER)


def test_area_is_lines_and_a_parent_takes_its_own_click(browser, repo):
    helper = "  function helper() {\n    return 1\n  }\n"
    repo.write({"long.js": "function parent() {\n" + helper + "  n++\n" * 95 + "}\n" + "// More.\n" * 100})
    open_page(browser, repo, "#long.js")
    whole = area(find(browser, "#map"))
    assert area(tile(browser, "parent, function")) / whole == pytest.approx(100 / 200, rel=0.1)
    assert area(tile(browser, "helper, function")) / whole == pytest.approx(3 / 200, rel=0.1)
    tile(browser, "parent, function").click()
    assert shows(browser, "#panel", "long.js:1-100")


def test_a_class_field_that_is_a_function_has_its_callees(browser, repo):
    field = "json: Respond = <T>(body: T) => {\n    if (body) { return encode(body) }\n  }"
    repo.write({"reply.ts": f"function encode(x) {{}}\nclass Reply {{\n  {field}\n}}\n"})
    open_page(browser, repo, "#reply.ts::Reply.json")
    assert shows(browser, "#callees", "encode")
    names = [each.text for each in browser.find_elements("css selector", "#map a")]
    assert sorted(names) == ["Reply", "encode", "json"]


def test_a_zero_says_what_it_could_not_see(browser, repo):
    twins = "class A:\n    def book_it(self): ...\nclass B:\n    def book_it(self): ...\ndef idle(): ...\n"
    repo.write({"twins.py": twins, "pay.py": "def pay(x):\n    x.book_it()\n"})
    open_page(browser, repo, "#twins.py::A.book_it?tab=impact&strict=1")
    assert shows(browser, "#panel", "0 callers", "1 call of the same name could not be resolved: pay.py:2.")
    open_page(browser, repo, "#twins.py::idle?tab=impact")
    assert shows(browser, "#panel", "idle", "0 callers", "as a value", "at run time")


def test_switching_tests_on_draws_the_affected_ones_apart(browser, shop):
    open_page(browser, shop, DISCOUNT)
    press(browser, "i")
    find(browser, "#shelves [value=test]").click()
    test, source = tile(browser, "test_half_price, function"), tile(browser, "checkout, function")
    assert test.get_attribute("data-mark") == source.get_attribute("data-mark") == "1"
    assert source.value_of_css_property("background-image") == "none"
    assert "gradient" in test.value_of_css_property("background-image")


def test_reload_and_back_keep_the_overlay_the_tab_and_the_filters(browser, shop):
    def picture():
        return [
            find(browser, part).get_attribute("innerHTML") for part in ("#map", "#bar", "#tabs", "#panel")
        ]

    open_page(browser, shop, DISCOUNT)
    for control in ("[data-tab=impact]", "#shelves [value=test]", "#strict", "#depth option"):
        find(browser, control).click()
    find(browser, "#panel a.row").click()
    assert shows(browser, "#trail", "checkout")
    find(browser, "[data-tab=impact]").click()
    assert shows(browser, "#panel h2", "apply_discount")
    before = picture()
    browser.refresh()
    assert picture() == before and find(browser, "#strict").is_selected()
    find(browser, "[data-tab=details]").click()
    assert picture() != before
    browser.back()
    assert WebDriverWait(browser, 20).until(lambda _: picture() == before)


def test_a_folder_counts_only_the_files_that_are_switched_on(browser, shop):
    test = "from accounts.login import verify_credentials\ndef test_login():\n    verify_credentials(1, 2)\n"
    open_page(browser, shop.write({"shop/test_login.py": test}), "#shop/")
    assert [find(browser, f"#{side} .count").text for side in ("callers", "callees")] == ["0", "0"]
    find(browser, "#shelves [value=test]").click()
    assert shows(browser, "#callees", "accounts") and shows(browser, "#callers", "tests")


def test_the_symbol_count_is_squared_with_that_of_status(browser, shop):
    shop.write({"settings.py": "import os\n" + "os.environ['A'] = 'b'\n" * 5})
    open_page(browser, shop)
    drawn, total = shop.json("view")["symbols"], shop.json("status")["symbols"]
    assert drawn < total
    assert shows(browser, "#panel", f"{drawn} symbols", f"counts {total} symbols, with {total - drawn} block")
    assert f"also counts {total - drawn} block" in shop.run("view").stdout


def test_on_a_phone_a_tap_changes_what_is_on_the_screen(browser, shop):
    def is_on_screen(element):
        script = """const box = arguments[0].getBoundingClientRect();
            return arguments[0].contains(document.elementFromPoint(box.left + 9, box.bottom - 9));"""
        return browser.execute_script(script, element)

    phone = {"width": 390, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    open_page(browser, shop, DISCOUNT)
    for control in ("#callers a.row", "[data-tab=impact]"):
        find(browser, control).click()
        assert shows(browser, "#panel h2", "checkout")
        assert all(is_on_screen(find(browser, part)) for part in ("#map [aria-current]", "#panel h2"))
    assert browser.execute_script("return document.documentElement.scrollWidth") == 390


def test_the_arrow_keys_work_at_once(browser, shop):
    open_page(browser, shop)
    assert shows(browser, "#legend", "Arrow keys")
    press(browser, Keys.RIGHT)
    assert browser.switch_to.active_element == tile(browser, "shop, folder")
    press(browser, Keys.RIGHT, Keys.ENTER)
    assert shows(browser, "#panel h2", "accounts")


def test_search_takes_calls_modules_and_places(browser, shop):
    open_page(browser, shop)
    for query, place in {
        "add_vat()": "shop/pricing.py:8-9",
        "shop.pricing": "shop/pricing.py",
        "`checkout(cart)`": "shop/cart.py:4-5",
        "shop.pricing.add_vat": "shop/pricing.py:8-9",
        "shop/cart.py:5": "shop/cart.py:4-5",
        "shop/pricing.py:1-5": "shop/pricing.py:1-5",
        "shop\\cart.py:999": "shop/cart.py",
        "pricing::add_vat": "shop/pricing.py:8-9",
    }.items():
        search(browser, query)
        assert find(browser, "#panel .place").text == place, query


def test_a_stale_link_says_so_and_grades_need_no_hover(browser, shop):
    open_page(browser, shop, "#shop/pricing.py::<b>gone%?depth=x&tab=constructor")
    assert shows(browser, "#notice", "shop/pricing.py::", "is not on this page")
    assert find(browser, "#panel .place").text == "shop/pricing.py"
    search(browser, "apply_discount")
    assert not find(browser, "#notice").is_displayed()
    assert shows(browser, "#panel", "Found through an import")
