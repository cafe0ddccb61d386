"""The application. Its public surface is the command line; the library is `referee`."""
