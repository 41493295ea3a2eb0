name: lakelint
description: Stop a bad data change by checking contracts, prints, what compiles and what breaks.
branding:
  icon: droplet
  color: blue

inputs:
  checks:
    description: Any of contracts, prints, compile and breaking, separated by commas, or all that apply.
    default: all
  paths:
    description: Files and folders to check, one a line, relative to the workspace.
    default: .
  with:
    description: Other checkouts to read for their consumers, one folder a line, relative to the workspace.
    default: ""
  base:
    description: A branch, tag or commit to compare with, instead of the event's base.
    default: ""
  exact:
    description: Compare with the `base` input itself, and not with the merge base.
    default: "false"
  fail-on:
    description: The least severity that fails the step (error, warning, note or never).
    default: error
  strict:
    description: Make a possibly breaking change an error.
    default: "false"
  new-only:
    description: Report only findings that the base lacks (true, false, or auto whenever there is a base).
    default: auto
  max-age:
    description: A print that is older than this is an error, such as 7d or 12h. Empty for each print's own limit.
    default: ""
  sarif-file:
    description: Where in the workspace to write SARIF. Empty for nowhere.
    default: lakelint.sarif
  explore-file:
    description: Where in the workspace to write the lineage as one HTML page, which opens on the change. Empty for nowhere.
    default: ""
  comment:
    description: Keep the summary as one comment on the pull request, and post fixes and removals on their lines.
    default: "false"
  name:
    description: Names the check run and the comment. Give each use on one commit its own, unlike any job's.
    default: ""
  token:
    description: Fetches the base, and writes annotations and the comment.
    default: ${{ github.token }}

outputs:
  sarif-file:
    description: The SARIF file's path. Empty if none was written.
  explore-file:
    description: The lineage page's path. Empty if none was written.
  errors:
    description: How many errors were reported.
  warnings:
    description: How many warnings were reported.
  notes:
    description: How many notes were reported.
  breaking:
    description: How many schema changes are proven to break a consumer and have no waiver.
  waived:
    description: How many schema changes are waived.
  base:
    description: The commit that was compared with. Empty if there was none.
  dbt-select:
    description: A selector for `dbt build --select` of the tables whose data can differ from the base's.

runs:
  using: docker
  image: Dockerfile
