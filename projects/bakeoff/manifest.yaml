project:
  id: bakeoff
  title: bakeoff itself, from real fixes in its history
  language: typescript
  repo: .
  local_only: true
  runner: node-test
  build: node scripts/build.mjs
  suite: false # it takes minutes, and starts sandboxes of its own
  repeats: 2

bugs:
  - id: unused-runner
    fix_sha: 5bc7d4dac4a7a24d71826a99786119bc1f7fbac9
    title: A manifest is refused for a runner that it never uses
    ticket: |
      My project says "runner: bats", and gives its own oracle.run for every bug. Loading it fails with
      "unknown runner", though bakeoff has no command to compose. It should load.
    oracle_from_fix: [test/manifest/input.test.ts]
    oracle_match: is a label

  - id: stuck-reference
    fix_sha: cf18e44eb8cdf3c991d8beaf37cfa7aa4747f58f
    title: A bug stays red-at-fix after I correct its oracle
    ticket: |
      I listed a source file in oracle_from_fix by mistake, and ran arm. After I took it out of the list, arm
      says red-at-fix, until I delete the cache. Then the same manifest arms.
    oracle_from_fix: [test/bin/incremental.test.ts]
    oracle_match: leaves oracle_from_fix

  - id: ava-ids
    fix_sha: e0f773a5ace1e7d9790052a9707d2e4e2f8c64b7
    title: With ava, pass-to-pass is empty when the oracle is a second test file
    ticket: |
      My project has one ava test file, and the oracle adds another. The bug arms with no pass-to-pass tests.
      When several files run, ava prints "unit › other › my title". The id should be "my title" either way.
    oracle_from_fix: [test/adapters/ava.test.ts]
