"""The page says only what is true now, and offers only what can be."""

from playwright.sync_api import expect

from tests.kiebitz.web.taps import (
    awaited,
    broken_words,
    button,
    is_wider_than_the_screen,
    move,
    tap,
)

LIED = "middle 7h 8s Kd", "Anna swap 9c for Kd", "Anna schnauz", "Ben pass", "Ben show 7c 8c 7d"


def test_a_round_that_a_correction_cancels_says_so(evening, visit):
    evening.play("schnauz", ["Anna", "Ben", "Cem", "Jo"], "lose Anna", "lose Ben", lives=1)
    evening.running.input.enter("fix 6 lose Ben")
    assert evening.table["moves"][-1]["said"] == ["Ben was already out, and loses no life."]
    page = visit()
    page.get_by_role("button", name="Ben was already out").click()
    tap(page, "Someone else lost")
    expect(page.locator("dialog .choices button")).to_have_text(["Cem", "Jo"])


def test_after_a_correction_the_ruling_names_no_turn_that_is_over(evening):
    evening.play("schnauz", ["Anna", "Ben", "Cem"], "middle 7h 8s Kd", "pass")
    evening.running.input.enter("fix 5 middle 7h 8s Ad")
    assert evening.table["said"] == ["Corrected: move 1."]


def test_a_cheat_that_the_last_move_proves_can_be_penalised(evening, visit):
    evening.play("schnauz", ["Anna", "Ben"], *LIED, "Anna show Kd Qd 7s", lives=1)
    page = visit()
    expect(awaited(page)).to_contain_text("Anna wins!")
    move(evening, page, "Penalty for Anna")
    expect(awaited(page)).to_contain_text("Ben wins!")
    expect(page.locator(".news.foul")).to_have_count(0)


def test_a_blitz_among_nine_is_one_line_and_a_player_is_renamed(evening, visit):
    evening.play("schnauz", [f"P{n}" for n in range(9)], "P0 Blitz")
    page = visit(phone=True)
    expect(page.locator(".said")).to_have_text("8 players each lose a life.")
    tap(page, "Menu", "Rename a player", "P3")
    page.get_by_role("textbox").fill("Eva Maria")
    move(evening, page, "Done")
    expect(button(page, "Eva Maria")).to_be_visible()
    assert evening.match.scores["Eva Maria"] == 1


def test_an_answer_shows_what_it_changes_and_a_long_game_ends_with_its_page(evening, visit):
    swaps = "Anna swap 9c for Kd; Ben swap Ad for 9c; Anna swap Kd for Ad; Ben swap 9c for Kd;"
    rounds = f"middle 7h 8s Kd; {swaps} redeal;" * 8
    evening.store("old", f"game schnauz; players Anna Ben; {rounds} lose Ben ask=loser")
    page = visit(evening.open().server.address)
    page.locator(".games a").click()
    tap(page, "Anna")
    expect(page.get_by_role("dialog")).to_contain_text("Anna loses round 1 instead of Ben.")
    assert page.evaluate("document.documentElement.scrollHeight") < 1500
    tap(page, "Apply")
    expect(page.locator(".player", has_text="Anna")).to_contain_text("3 lives left")


def test_a_double_tap_on_the_seasons_undo_undoes_one_edit(evening, visit):
    evening.store("old", "game schnauz; players Anna Ben; rule lives=1; lose Ben")
    for old, new in (("Anna", "Anne"), ("Ben", "Bernd")):
        evening.post("rename", old=old, new=new)
    page = visit(evening.open().server.address)
    page.get_by_role("link", name="Season").click()
    button(page, "Undo").first.click()
    expect(button(page, "Undo")).to_have_count(1)
    button(page, "Undo").dispatch_event("click", {"detail": 2})
    tap(page, "Menu")
    assert len(evening.get("season").json()["edits"]) == 1


def test_a_long_name_breaks_only_between_its_words(evening, visit):
    evening.play("schnauz", ["Hans Peter", "Jürgen", "Maximiliane von Hohenzollern", "Mohammed"])
    page = visit(phone=True)
    expect(awaited(page)).to_contain_text("Hans Peter to deal the next round")
    assert broken_words(page, ".player .name, .calls button") == []
    assert not is_wider_than_the_screen(page)


def test_the_turn_and_its_hint_wait_for_the_shapes(evening, visit):
    evening.play("kraak-de-code", ["Anna", "Ben"], "Ben row ? ? ? ? ? ?", hints="yes")
    page = visit(phone=True)
    expect(awaited(page)).to_contain_text("the shapes on the backs")
    expect(page.locator(".turn")).to_be_hidden()
    expect(button(page, "Hint")).to_have_count(0)
    move(evening, page, "Skip")
    expect(page.locator(".turn")).to_be_visible()
    expect(button(page, "Hint")).to_be_visible()


# As Safari sends them: each is a first click. The second lands on what the first brought up.
DOUBLE_TAP = """(first) => {
  const tap = (control) => {
    control.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true, pointerType: "touch" }));
    control.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1, clientX: 9 }));
  };
  tap(first);
  tap(document.querySelector("dialog .choices button"));
}"""


def test_a_fingers_double_tap_chooses_nothing_in_the_dialog_that_it_opens(evening, visit):
    evening.play("schnauz", ["Anna", "Ben", "Cem"])
    page = visit(phone=True)
    button(page, "Blitz").evaluate(DOUBLE_TAP)
    move(evening, page, "Cem")
    assert evening.match.scores == {"Anna": 1, "Ben": 1, "Cem": 0}


def test_a_remark_is_no_open_question(evening, visit):
    moves = "lose Ben ask=loser; # Remark @9.0: A glass."
    evening.store("old", f"game schnauz; players Anna Ben; {moves}")
    page = visit(evening.open().server.address)
    page.locator(".games a").click()
    expect(page.locator(".past-game")).to_contain_text("still open: 1.")
    page.locator(".news.question").get_by_role("button", name="Ben").click()
    expect(page.locator(".past-game")).not_to_contain_text("still open")
    expect(page.locator(".news")).to_have_text("Remark at 0:09: A glass.")


def test_the_banner_marks_a_guess_and_counts_unseen_cards(evening):
    evening.play("schnauz", ["Ben", "Cem", "Anna"], "middle ? ? 7h")
    assert "7 of hearts and two unseen cards." in evening.table["said"][0]
    evening.running.input.enter("Anna swap ? ? ? for ? ? 7h inferred=yes")
    swap = "Anna swaps three unseen cards for 7 of hearts and two unseen cards."
    assert evening.table["said"][0] == f"{swap} (inferred)"
    for line, said in ("Ben pass inferred=yes", " (inferred)"), ("Cem pass", ""):
        evening.running.input.enter(line)
        assert evening.table["said"][0] == f"{line[:3]} passes.{said}"
