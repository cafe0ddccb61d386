#!/bin/sh
# Double-click this on a Mac to open the start page.
PATH="$PATH:/usr/local/bin:/opt/homebrew/bin"
if ! python3 -c "" 2>/dev/null; then
    echo "Kiebitz needs Python 3.13 from python.org."
    echo "Kiebitz braucht Python 3.13 von python.org."
    echo "Kiebitz heeft Python 3.13 van python.org nodig."
    exit 1
fi
exec python3 "$(dirname "$0")/run.py" "$@"
