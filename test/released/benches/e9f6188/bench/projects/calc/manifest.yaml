project:
  id: calc
  repo: history.mbox
  runner: node-test
  repeats: 1
bugs:
  - id: b1
    fix_sha: f97b9e68c21a478264a48eef20e737287e5a483a
    ticket: Adding two and three gives minus one, where everybody expects five.
    oracle_from_fix:
      - test/add.test.js
  - id: b2
    fix_sha: 35a66aafd604ba565c9c20307a934d6f03a29a3c
    ticket: Half of eight comes out as sixteen, where everybody expects four.
    oracle_from_fix:
      - test/half.test.js
    needs_review: true
