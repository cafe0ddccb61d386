"""The start page and the table page, and the server behind them. See docs/page.md."""
