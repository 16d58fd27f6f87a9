# Installs the package as a user would, on real Windows and macOS and beside an Android emulator, and has it drive a real app.
name: self-check

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  TAPSIGHT_HOME: ${{ github.workspace }}/.cache/state

jobs:
  self-check:
    strategy:
      fail-fast: false
      matrix:
        # The macOS images come with the Accessibility and Screen Recording permissions granted to the runner.
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - name: Install the packed package
        shell: bash
        run: npm pack && npm install --global ./tapsight-*.tgz

      # The session outlives this command. If it held PowerShell's pipe, the outer shell would wait for it to end.
      - name: Capture the first command's output in PowerShell
        if: runner.os == 'Windows'
        timeout-minutes: 2
        shell: pwsh
        run: |
          foreach ($shell in 'pwsh', 'powershell') {
            $answer = & $shell -NoProfile -Command 'tapsight.cmd list-windows --json' | Out-String | ConvertFrom-Json
            if (-not $answer.ok) { exit 1 }
            tapsight session stop
            while ((tapsight session status --json | ConvertFrom-Json).data.running) { Start-Sleep -Milliseconds 100 }
          }

      - run: tapsight self-check
        if: ${{ !cancelled() }}

      - name: Pass text and a point through PowerShell
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        shell: pwsh
        run: |
          [Console]::OutputEncoding = [Text.UTF8Encoding]::new()
          tapsight clipboard-set '--' '-한글 & more'
          if ((tapsight clipboard-get --json | ConvertFrom-Json).data.text -cne '-한글 & more') { exit 1 }
          $look = (tapsight launch notepad --json | ConvertFrom-Json).data.id
          tapsight hover "$look`:40",80 --force
          if ($LASTEXITCODE) { exit 1 }
          tapsight close-app --force
      - name: Pass text through cmd
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        shell: cmd
        run: |
          call tapsight clipboard-set "two words" || exit /b 1
          call tapsight clipboard-get | findstr /c:"two words"

      - name: Keep the session's log and images
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: state-${{ matrix.os }}
          include-hidden-files: true
          path: |
            .cache/state/sessions/*/resident.log
            .cache/state/sessions/*/scratch

  android:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - name: Install the packed package
        run: npm pack && npm install --global ./tapsight-*.tgz
      - name: Let the emulator use KVM
        run: sudo chmod 666 /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: 34
          arch: x86_64
          profile: pixel_6
          script: tapsight android self-check

      - name: Keep the session's log and images
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: state-android
          include-hidden-files: true
          path: |
            .cache/state/sessions/*/resident.log
            .cache/state/sessions/*/scratch
