# Runs the flows on a virtual desktop. The runner has Chrome; any other app needs a step that builds or installs it.
name: tapsight

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  flows:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install a desktop
        run: sudo apt-get update && sudo apt-get install -y xvfb openbox dbus at-spi2-core fonts-dejavu-core
      - name: Install the project's packages
        run: npm install
      - name: Run the flows
        run: |
          npx --no tapsight session start --virtual
          npx --no tapsight test flows --retries 1 --junit tapsight-results/junit.xml --report tapsight-results/report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: tapsight-results
          path: tapsight-results
