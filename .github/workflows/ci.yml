name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    # Debian has Chromium as a package, and the tests install what they need as root. Bubblewrap
    # needs the privileges to make its namespaces.
    container:
      image: node:24-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
