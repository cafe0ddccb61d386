"""The commands that run games: play, resume, demo, and the start page. One game follows another."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.cli.game_loop import IDLE_SECONDS, QUIT, Attendant
from kiebitz.cli.setups import DEMO, Options, Setup, demo_game, new_game, resumed_game
from kiebitz.cli.terminal import Keyboard, Terminal
from kiebitz.i18n.phrases import choose_language
from kiebitz.session.new_match import new_match, open_deck
from kiebitz.storage.journal import CannotRecord
from kiebitz.web.wishes import Wish
from kiebitz.web.wording import wording
from referee import InputError, Match

if TYPE_CHECKING:
    from kiebitz.web.house import House
    from kiebitz.web.server import Server

__all__ = ["DEMO", "Options", "demo", "host", "play", "resume", "start"]


def _share(server: "Server", terminal: Terminal) -> None:
    from kiebitz.web.refusals import Refusal
    from kiebitz.web.server import printed_qr_code

    try:
        server.share()
    except Refusal as refusal:
        terminal.warn(refusal.message)
        return
    addresses = [invitation["address"] for invitation in server.house.invitations]
    terminal.show(printed_qr_code(addresses[0]), "white on black")
    for address in addresses:
        terminal.show(wording("terminal.phones", address=address).text(terminal.language))


@contextmanager
def _served(options: Options, language: str, is_needed: bool) -> Iterator["House | None"]:
    if not options.page:
        yield None
        return
    from kiebitz.web import network
    from kiebitz.web.server import Server

    terminal = Terminal(language)
    try:
        server = Server(language, needs_token=options.share)
    except OSError as error:
        if is_needed:
            raise InputError(f"cannot serve the start page: {error.strerror}") from None
        terminal.warn(wording("terminal.no-page", cause=error.strerror))
        yield None
        return
    with closing(server):
        key = "terminal.start" if is_needed else "terminal.address"
        terminal.show(wording(key, address=server.address).text(language))
        if options.share:
            _share(server, terminal)
        if is_needed:
            terminal.show(wording("terminal.stop").text(language))
        network.open_browser(server.address)
        yield server.house


def _once_more(last: Setup) -> AbstractContextManager[Setup]:
    match = last.sitting.match
    players = [name for name, stage in match.view.standings.items() if stage.key != "stage.left"]
    options = replace(last.options, language=last.sitting.language, is_from_page=True)
    return new_game(Match(match.game, players, match.rules, match.deck), None, options)


def _as_chosen(wish: Wish) -> AbstractContextManager[Setup]:
    chosen = wish.choices
    assert chosen
    options = Options(language=chosen.language, mute=not chosen.speak, is_from_page=True)
    if wish.word == "demo":
        return demo_game(chosen.game, options)
    options = replace(
        options, source=chosen.source, mirror=chosen.is_mirrored, listen=chosen.listen
    )
    if wish.word == "resume":
        return resumed_game(wish.record, options)
    deck = open_deck(chosen.deck)
    match = new_match(chosen.game, chosen.players, chosen.rules.get(chosen.game, {}), deck)
    return new_game(match, None, replace(options, deck=deck))


def _wish_on_start_page(house: "House", keyboard: Keyboard) -> Wish:
    while not any(line.casefold() in QUIT for line in keyboard.lines()):
        if wish := house.next_wish(IDLE_SECONDS):
            return wish
    return Wish("quit")


def host(setup: Setup | None, game: ExitStack, house: "House | None", keyboard: Keyboard) -> None:
    """Run games until one ends by itself or someone quits. `game` holds what each has open."""
    wish: Wish | None = Wish("play")
    last: Setup | None = None
    try:
        while wish:
            if setup:
                attendant = Attendant(setup, keyboard, house)
                wish = attendant.run(has_begun=wish.answer)
                options = replace(setup.options, mute=attendant.loudspeaker.is_muted)
                last = replace(setup, options=options)
                game.close()
            else:
                assert house
                house.show(None)
                wish.answer()
                wish, last = _wish_on_start_page(house, keyboard), None
            setup = None
            if not wish or wish.word == "quit":
                return
            try:
                if wish.choices:
                    setup = game.enter_context(_as_chosen(wish))
                elif wish.word == "again" and last:
                    setup = game.enter_context(_once_more(last))
            except (InputError, CannotRecord) as error:
                assert house
                house.show(None)
                wish.answer(error)
    finally:
        if wish:
            wish.answer()


def _run(first: AbstractContextManager[Setup] | None, options: Options) -> None:
    if options.share and not options.page:
        raise InputError("choose --share or --no-page, not both")
    with ExitStack() as game:
        # The game comes first, so that bad input opens no page.
        setup = game.enter_context(first) if first else None
        language = setup.sitting.language if setup else choose_language(options.language)
        try:
            with _served(options, language, is_needed=setup is None) as house:
                host(setup, game, house, Keyboard())
        except KeyboardInterrupt:
            print(file=sys.stderr)


def play(match: Match, record: Path | None, options: Options) -> None:
    _run(new_game(match, record, options), options)


def resume(path: Path | None, options: Options) -> None:
    _run(resumed_game(path, options), options)


def demo(game: str, options: Options) -> None:
    _run(demo_game(game, options), options)


def start(share: bool) -> None:
    from kiebitz.web.choices import remembered

    language = remembered(choose_language(None)).language
    _run(None, Options(language=language, page=True, share=share))
