project:
  id: tab
  title: tab, a Rust workspace that shares bills
  language: rust
  runner: cargo
  # It stands for a private repository inside a meta checkout. scripts/smoke.ts builds one from this history.
  repo: history.mbox
  local_only: true
  repo_envs: [TAB_REPO, BUGFIX_BAKEOFF_META_REPO]
  repo_subdir: services/tab

bugs:
  - id: r1
    fix_sha: beed862722ca0bcdf351fd99d14016d01449478b
    title: '"4.5" is read as four and five cents'
    ticket: I typed 4.5 and was charged 4.05. It should mean 4.50.
    oracle_from_fix: [money/src/lib.rs]

  - id: r2
    fix_sha: 9a425c7e2c1595e4a44367f93556d9ead91dfc1c
    title: A refund of under one unit is shown as a charge
    ticket: Minus fifty cents is printed as 0.50. It should be -0.50.
    oracle_from_fix: [money/src/lib.rs]

  - id: r3
    fix_sha: 60c1966a2b171b731de34092b7626c000b255ac7
    title: Shares do not add up to the bill
    ticket: Three people sharing 10.00 pay 3.33 each. The first people should each pay one of the cents left over.
    oracle_from_fix: [bill/tests/bill.rs]

  - id: r4
    fix_sha: d63b03601c0d44e1f9b824aff1382f2bde9fede2
    title: Tips are always rounded down
    ticket: A tip of 15% on 9.99 comes to 1.49. It should be rounded to 1.50, with half a cent going up.
    oracle_from_fix: [bill/tests/bill.rs]
