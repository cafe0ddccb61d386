"""The terminal while games run: it reads the keyboard, shows the status, and serves the pages."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.audio.speaking.loudspeaker import Loudspeaker
from kiebitz.cli.terminal import Keyboard, Terminal
from kiebitz.i18n.phrases import choose_language, phrase
from kiebitz.session.host import Warn
from kiebitz.session.runner import IDLE_SECONDS, Runner
from kiebitz.session.setups import BROWSER_CAMERAS, Options
from kiebitz.session.station import Station
from kiebitz.session.table import Table
from kiebitz.session.tables import Tables
from referee import InputError

if TYPE_CHECKING:
    from kiebitz.web.hub import Hub
    from kiebitz.web.server import Server

_QUIT = ("quit", "exit", "stop", "ende", "beenden", "einde", "stoppen")
_HELP = ("help", "?", "hilfe", "hulp")
_LAST_WORDS_SECONDS = 20.0


class Console:
    """The tables' host. What is typed goes to the first table."""

    def __init__(self) -> None:
        self.tables = Tables(self)
        self._hub: Hub | None = None
        self._terminals: dict[str, Terminal] = {}
        self._greeted: Runner | None = None

    @cached_property
    def _keyboard(self) -> Keyboard:
        return Keyboard()

    @property
    def _is_at_terminal(self) -> bool:
        return self._keyboard.is_terminal and not self._keyboard.is_closed

    @property
    def is_watched(self) -> bool:
        return sys.stdout.isatty() or bool(self._hub and self._hub.has_pages)

    @property
    def is_attended(self) -> bool:
        is_visited = bool(self._hub and self._hub.was_visited)
        return self._is_at_terminal or is_visited or self.tables.is_club

    def display(self, language: str) -> Terminal:
        return self._terminals.setdefault(language, Terminal(language))

    def voice(self, language: str, warn: Warn, is_muted: bool, station: Station) -> Loudspeaker:
        return Loudspeaker(language, warn, is_muted, station)

    def check_listening(self) -> None:
        from kiebitz.audio import listening

        listening.check_ready()

    def listen(
        self, table: Table, video: Path | None, warn: Warn
    ) -> AbstractContextManager[Callable[[], None]]:
        from kiebitz.audio import listening

        return listening.attach(table, video, warn)

    def _show_status(self, table: Table) -> None:
        if not self.tables.is_club:
            with table.lock:
                self.display(table.language).status(table.status())

    def _show_help(self, table: Table) -> None:
        game, terminal = table.match.timeline.game, self.display(table.language)
        moves = phrase(f"typed-help.{game.name}")
        terminal.show(moves.text(table.language) if moves.exists else " | ".join(game.verbs))
        for more in (phrase("typed-help.corrections"), phrase("typed-help.more")):
            terminal.show(more.text(table.language))

    def _first_table(self) -> Runner | None:
        """A new one is introduced, and shows its status from then on."""
        if (runner := self.tables.first) and runner is not self._greeted:
            self._greeted, table = runner, runner.table
            if table.journal:
                for line in (phrase("play.record", path=table.journal.path), phrase("play.hint")):
                    self.display(table.language).show(line.text(table.language))
            self.display(table.language).status([])
            with table.lock:
                table.on_change.append(lambda: self._show_status(table))
            self._show_status(table)
        return runner

    def _read_keyboard(self, wait: float) -> bool:
        """False once the user has typed quit."""
        for line in self._keyboard.lines(wait):
            if line.casefold() in _QUIT:
                return False
            if runner := self._first_table():
                table = runner.table
                with table.lock:
                    if line.casefold() in _HELP:
                        self._show_help(table)
                    elif not table.is_closed:
                        table.input.type([line], runner.is_watching, self._keyboard.is_terminal)
                    self._show_status(table)
        return True

    def _is_over(self, runner: Runner) -> bool:
        """A game begun at the terminal ends with its video, or else with the input."""
        if runner.options.is_from_page or runner.is_watching:
            return False
        if not runner.source:
            return self._keyboard.is_closed
        return not (runner.table.questions.open and self._is_at_terminal)

    def _attend(self) -> float:
        """Returns how long the voice may take for its last words."""
        self._first_table()
        goes_on = self._read_keyboard(0)
        self.tables.start()
        while goes_on and not self.tables.has_ended:
            # Neither the end nor the fault of one table ends the others.
            if (runner := self._first_table()) and not self.tables.is_club:
                is_over = self._is_over(runner)
                if runner.failure:
                    raise runner.failure
                if is_over:
                    return _LAST_WORDS_SECONDS
            goes_on = self._read_keyboard(IDLE_SECONDS)
        return 0

    def run(self, hub: "Hub | None") -> None:
        """Until a game ends by itself, or someone quits."""
        self._hub, patience = hub, 0.0
        try:
            patience = self._attend()
        finally:
            self.tables.end(patience)


def _share(server: "Server", terminal: Terminal) -> None:
    from kiebitz.web.refusals import Refusal
    from kiebitz.web.server import printed_qr_code

    try:
        server.share()
    except Refusal as refusal:
        terminal.warn(refusal.message)
        return
    addresses = [invitation["address"] for invitation in server.hub.invitations()]
    terminal.show(printed_qr_code(addresses[0]), "qr")
    for address in addresses:
        terminal.show(phrase("terminal.phones", address=address).text(terminal.language))


@contextmanager
def _served(tables: Tables, options: Options) -> Iterator["Hub | None"]:
    if not options.page:
        yield None
        return
    from kiebitz.web import network
    from kiebitz.web.server import Server

    game = tables.first
    language = game.table.language if game else choose_language(options.language)
    terminal = Terminal(language)
    try:
        server = Server(tables, language)
    except OSError as error:
        if not game:
            raise InputError(phrase("terminal.no-start-page", cause=error.strerror)) from None
        terminal.warn(phrase("terminal.no-page", cause=error.strerror))
        yield None
        return
    with closing(server):
        key = "terminal.address" if game else "terminal.start"
        terminal.show(phrase(key, address=server.address).text(language))
        if options.share:
            _share(server, terminal)
        if not game:
            terminal.show(phrase("terminal.stop").text(language))
        network.open_browser(server.address)
        yield server.hub


def run(options: Options, open_game: Callable[[Tables], object] = lambda _: None) -> None:
    """Run a game, or with none the start page, and whatever games the pages begin after it."""
    if options.share and not options.page:
        raise InputError(phrase("terminal.share-or-no-page"))
    if (options.source or "").casefold() in BROWSER_CAMERAS and not options.page:
        raise InputError(phrase("terminal.needs-page", source=options.source))
    console = Console()
    # The game comes first, so that bad input opens no page.
    open_game(console.tables)
    try:
        with _served(console.tables, options) as hub:
            console.run(hub)
    except KeyboardInterrupt:
        print(file=sys.stderr)
    finally:
        console.tables.end()
