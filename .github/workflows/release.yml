# Run this on main, once lakelint/__init__.py has the new version. It makes the tag.
name: release

on: workflow_dispatch

permissions:
  contents: write
  packages: write

concurrency: release

jobs:
  release:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Publish the image, and tag the release
        env:
          # Such as this repository's container registry, followed by owner/name in lower case.
          IMAGE: ${{ vars.IMAGE }}
          TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
        run: .github/release.sh
