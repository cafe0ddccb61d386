name: Quick tests and demo

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: "3.11" }
          - { os: windows-latest, python: "3.14" }
          - { os: macos-latest, python: "3.13" }
          - { os: macos-15-intel, python: "3.13" }
          - { os: ubuntu-latest, python: "3.12" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Set up, and referee the demo
        run: python run.py demo --mute --no-page
      - name: Tests that need no browser, card art or speech model
        run: >-
          python run.py test tests/referee tests/vision/sources tests/kiebitz/audio/speaking
          tests/kiebitz/storage tests/kiebitz/cli
