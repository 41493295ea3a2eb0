# The hooks take no file names: those leave out deleted files and come in batches, while a
# check needs the whole change. Each hook asks git instead, and exits at once if no data changed.
- id: lakelint
  name: lakelint
  description: Check contracts, prints, what compiles and breaking changes in one process.
  entry: lakelint hook all
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: lakelint-contracts
  name: lakelint contracts
  description: Check data contracts against the governance rules.
  entry: lakelint hook contracts
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: lakelint-prints
  name: lakelint prints
  description: Check dbprint prints against their format and configuration.
  entry: lakelint hook prints
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: lakelint-breaking
  name: lakelint breaking
  description: Stop a change that cannot be built, or that breaks a consumer.
  entry: lakelint hook breaking
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
