"""The entry point. A hand's value is wanted at once, and the full command line is slow to load."""

import sys
from contextlib import suppress


def main() -> None:
    if len(sys.argv) == 5 and sys.argv[1] == "score":
        from kiebitz.cli.hand_values import hand_line
        from referee import InputError
        from referee.cards import parse_cards

        # Options and mistakes are left to the full command.
        with suppress(InputError):
            print(hand_line(parse_cards(sys.argv[2:])))
            return
    try:
        from kiebitz.cli import app

        app.main()
    except ImportError as error:
        # Windows says no more than this when ONNX Runtime or OpenCV misses Microsoft's runtime.
        if "DLL load failed" not in str(error):
            raise
        from kiebitz.i18n.phrases import choose_language, phrase

        sys.exit(phrase("doctor.no-runtime").text(choose_language(None)))


if __name__ == "__main__":
    main()
