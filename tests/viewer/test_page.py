from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.runtime.hosts import ClaudeCode
from tests.support.shop import DISCOUNT_PROMPT


def open_page(browser, repo):
    page = repo.path.parent / "map.html"
    repo.json("view", "--export", page)
    browser.get(page.as_uri())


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
