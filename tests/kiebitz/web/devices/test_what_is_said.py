"""Laptop and phone say of the camera only what is true now."""

from playwright.sync_api import expect

from benchmarks.fake_phone import IPHONE
from tests.kiebitz.web.taps import awaited, move, tap


def test_before_the_scan_without_a_picture_and_in_a_pause(evening, device):
    evening.open()
    laptop = device()
    laptop.get_by_role("combobox", name="Camera", exact=True).select_option("phone")
    address = laptop.locator("kiebitz-camera .address").first.inner_text()
    expect(laptop.locator(".preview")).to_contain_text("once the phone sends it")
    expect(laptop.get_by_text("Opening the camera")).to_have_count(0)

    phone = device(address, script=IPHONE)
    expect(laptop.locator(".findings .fine").first).to_be_visible(timeout=90_000)
    phone.evaluate("phone.call", True)
    expect(laptop.locator(".findings .fine")).to_have_count(0)
    expect(phone.get_by_text("is good")).to_have_count(0)
    phone.evaluate("phone.call", False)

    choices = {"players": ["Anna", "Ben"], "source": "phone", "speak": False}
    assert evening.post("play", **choices).status_code == 200
    expect(phone.get_by_role("status")).to_contain_text("Kiebitz is watching")
    tap(laptop, "Pause")
    expect(awaited(laptop)).to_contain_text("Pause")
    expect(phone.get_by_role("status")).to_contain_text("Kiebitz is paused")
    expect(phone.get_by_text("Kiebitz is watching")).to_have_count(0)

    tap(laptop, "Menu", "Rename a player", "Ben")
    laptop.get_by_role("textbox").fill("Bernd")
    move(evening, laptop, "Done")
    expect(laptop.locator(".player .name")).to_contain_text(["Anna", "Bernd"])
    assert list(evening.running.camera.seats) == ["Anna", "Bernd"]
