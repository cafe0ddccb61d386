"""Ways to tap and read a page, by the names that a screen reader would say."""

import re

from referee.messages import say

# Another address of this computer's loopback stands in for the home network.
WIFI = "127.0.0.2"


def button(page, name):
    """A call's button begins with its player's name, which may be left out here."""
    text = re.escape(name).replace("/", r"\/")
    named = re.compile(f"^(?!Correct in)(.+ ?: )?{text}( Removes move .+)?$")
    within_reach = page.locator("dialog[open], body:not(:has(dialog[open]))")
    return within_reach.get_by_role("button", name=named)


def tap(page, *names):
    for name in names:
        button(page, str(name)).click()


def cards(text):
    return [say("table.middle", cards=card).text().split(": ")[1] for card in text.split()]


def move(evening, page, *names):
    """Tap until the game has moved on, and the page shows that."""
    before = evening.table["version"]
    tap(page, *names)
    evening.until(lambda: evening.table["version"] != before)
    now = evening.table["version"]
    page.locator(f'.table-page[data-version="{now}"]').wait_for()
    page.get_by_role("dialog").wait_for(state="hidden")


def is_cut(page, selector):
    """Whether any of these elements hides a part of its text."""
    hides = "all => all.some(one => one.scrollWidth > one.clientWidth + 1)"
    return page.locator(selector).evaluate_all(hides)


def broken_words(page, selector):
    """The words in these elements that run over two lines."""
    find = """all => all.flatMap(({ firstChild: text }) =>
      [...(text?.data ?? "").matchAll(/\\p{L}+/gu)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length > 1;
      }).map(([word]) => word))"""
    return page.locator(selector).evaluate_all(find)


def awaited(page):
    return page.locator(".awaited")


def serious_faults(page):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], [node["html"] for node in fault["nodes"]]) for fault in serious]


def is_wider_than_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
