project:
  id: demo
  title: timespan, a small library that reads and writes spans of time
  language: javascript
  repo: history.mbox # the history as text; it always rebuilds to the same commits
  runner: node-test

bugs:
  - id: b1
    fix_sha: 324b8914fb017b7c1248ebaef8b9da4b0dec82ed
    title: Negative spans lose their sign
    ticket: |
      Our countdown shows "1m 30s" both before and after the deadline. format(-90000)
      should give "-1m 30s". A span that rounds to nothing should stay "0s".
    oracle_from_fix: [test/format.test.js]

  - id: b2
    fix_sha: 0eeaa544374a0e36cb87a634519dc9e4c9640f03
    title: '"1.5h" is read as five hours'
    ticket: |
      I set a timeout of "1.5h" and the job ran for five hours. Decimal amounts, with or
      without a leading digit, should mean what they say.
    oracle_from_fix: [test/parse.test.js]

  - id: b3
    fix_sha: 488d67da0d18ed86f0de481ca0b553ebcba0bfce
    title: A wait of half a second takes eight hours
    ticket: |
      parse("500ms") returns 30000000. It should return 500.
    # The fix came with no test, so this oracle is a file of its own.
    oracle_test: oracles/milliseconds.js
    oracle: { target: test/milliseconds.test.js, inject: write }

  - id: b4
    fix_sha: d94178ef70f7e6f195fdfa56e039f4184769c8a0
    title: Part of a span is lost when it is typed in capitals
    ticket: |
      A user typed "1H 30m" and got thirty minutes. It should mean the same as "1h 30m".
    oracle_from_fix: [test/parse.test.js]

  - id: b5
    fix_sha: 00ae07a08afed7f339dcc29b3e732f1d06f709f4
    title: A span in the past comes back as one in the future
    ticket: |
      We store "-1m 30s", as format() wrote it, and parse() gives 90000 for that. It should give -90000.
    oracle_from_fix: [test/parse.test.js]
